//! Words that hold digits or signs are written as they are read: `10:30`, `5-7`, `R&D`, `20€`.

use asrmark_types::append_words;

use super::grammar::is_year;
use super::lexicon::Lexicon;
use crate::compare::scan::{is_among, words};
use crate::rules::HALF_SPACE;
use crate::rules::draft::{Draft, find};
use crate::rules::standard::CURRENCIES;

/// Tells whether the text has any digit or sign.
pub(super) fn separate(draft: &mut Draft, lexicon: &Lexicon) -> bool {
    let has_sign = |text: &str| {
        let is_sign =
            |byte: u8| is_among(byte, b"#$%&+") | (byte.wrapping_sub(b'0') <= b'@' - b'0');
        find(text.as_bytes(), is_sign).is_some()
    };
    if !has_sign(draft.text()) {
        return false;
    }
    draft.edit(|text, pass| {
        let mut read = String::new();
        for word in words(text).filter(|word| has_sign(word)) {
            read.clear();
            write_word(word, lexicon, &mut read);
            if read != word {
                pass.replace(pass.bytes_of(word), &read);
            }
        }
    });
    true
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn write_word(word: &str, lexicon: &Lexicon, out: &mut String) {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut done = 0;
    for (at, c) in word.char_indices() {
        let (before, after) = (&word[..at], &word[at + c.len_utf8()..]);
        let read = match c {
            '-' if before.ends_with(|c| is_digit(c) || c == '%') => {
                Some(if lexicon.is_english { "to" } else { "" })
            }
            // C++ and C# are names.
            '+' | '#'
                if !(word.len() == 1
                    || after.starts_with(is_digit)
                    || before.ends_with(is_digit)) =>
            {
                None
            }
            _ => lexicon.sign_words.iter().find(|(sign, _)| *sign == c).map(|&(_, read)| read),
        };
        if let Some(read) = read {
            write_number(&word[done..at], lexicon, out);
            append_words(out, read);
            done = at + c.len_utf8();
        }
    }
    write_number(&word[done..], lexicon, out);
}

fn write_number(word: &str, lexicon: &Lexicon, out: &mut String) {
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || ".:/-".contains(c));
    let number = &word[..word.len() - unit.len()];
    let ending =
        lexicon.digit_endings.iter().find(|(from, _)| *from == unit.trim_start_matches(HALF_SPACE));
    if let Some((_, ending)) = ending.filter(|_| is_digits(number)) {
        append_words(out, number);
        out.push_str(ending);
    } else if let Some((hours, minutes)) = number.split_once(':') {
        write_time(hours, minutes, lexicon, out);
        append_words(out, unit);
    } else if let Some((above, below)) = number.split_once('/') {
        write_fraction(above, below, lexicon, out);
        out.push_str(unit);
    } else if !number.is_empty() && (unit.starts_with(CURRENCIES) || unit == "¢") {
        append_words(out, number);
        append_words(out, unit);
    } else {
        let (sign, rest) = word.split_at(
            word.len() - word.trim_start_matches(|c| c == '-' || CURRENCIES.contains(&c)).len(),
        );
        let zero = if rest.starts_with('.') { "0" } else { "" };
        append_words(out, &[sign, zero, rest].concat());
    }
}

fn write_time(hours: &str, minutes: &str, lexicon: &Lexicon, out: &mut String) {
    let is_clock = minutes.len() == 2 && is_digits(hours) && hours.len() <= 2;
    let hours = hours.strip_prefix('0').filter(|hour| is_clock && hour.len() == 1).unwrap_or(hours);
    append_words(out, hours);
    match (hours.parse(), minutes.parse()) {
        (_, Ok(0)) if is_clock && !lexicon.reads_zero_minutes => {}
        // "Nineteen thirty" has to match both 19:30 and 1930.
        (Ok(hours), Ok(rest)) if is_clock && lexicon.is_english && is_year(hours, rest) => {
            out.push_str(minutes)
        }
        _ => minutes.split(':').for_each(|part| append_words(out, part)),
    }
}

fn write_fraction(above: &str, below: &str, lexicon: &Lexicon, out: &mut String) {
    let name = match (above, below) {
        _ if !lexicon.is_english => None,
        ("24", "7") => Some("7"),
        ("1", "2") => Some("half"),
        ("1", "3") => Some("third"),
        ("2", "3") => Some("thirds"),
        ("1", "4") => Some("quarter"),
        ("3", "4") => Some("quarters"),
        _ => None,
    };
    append_words(out, above);
    match name {
        Some(name) => append_words(out, name),
        // A date.
        None if below.contains('/') => below.split('/').for_each(|part| append_words(out, part)),
        None => out.extend([if lexicon.has_decimal_slash { "." } else { "/" }, below]),
    }
}
