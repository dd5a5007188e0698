//! Numbers in words become digits, with the percent or currency sign that is spoken beside them.

use super::grammar::{Number, Reader, Word};
use super::lexicon::{Lexicon, Meaning};
use crate::rules::HALF_SPACE;
use crate::rules::draft::Pass;
use crate::rules::english::ordinal_suffix;

pub(super) fn to_digits(text: &str, lexicon: &Lexicon, pass: &mut Pass) {
    let word =
        |text| Word { text: without_digit_ending(text, lexicon), entry: lexicon.look_up(text) };
    let words: Vec<Word> = text.split_ascii_whitespace().map(word).collect();
    let reader = Reader { words: &words, lexicon };
    let length = text.len();
    let mut at = 0;
    while let Some(Word { text, .. }) = words.get(at) {
        let sign = text.chars().next().filter(|sign| matches!(sign, '$' | '€' | '£'));
        let price = sign.and_then(|sign| Number::from_digits(&text[sign.len_utf8()..], at + 1));
        let number = price.map(|price| reader.extended(price)).or_else(|| reader.number(at));
        let Some((word, next)) = number.map(|number| spell(number, sign, &reader)) else {
            pass.push_word(text, pass.bytes_of(text));
            at += 1;
            continue;
        };
        let end = words.get(next).map_or(length, |next| pass.bytes_of(next.text).start - 1);
        pass.push_word(&word, pass.bytes_of(text).start..end);
        at = next;
    }
}

fn without_digit_ending<'a>(word: &'a str, lexicon: &Lexicon) -> &'a str {
    let after = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_ordinal = after.len() < word.len()
        && lexicon.digit_endings.contains(&after.trim_start_matches(HALF_SPACE));
    if is_ordinal { &word[..word.len() - after.len()] } else { word }
}

/// The number as one word, and the index of the next word to read.
fn spell(number: Number, sign: Option<char>, reader: &Reader) -> (String, usize) {
    let Reader { words, lexicon } = reader;
    let text = |offset: usize| words.get(number.end + offset).map(|word| word.text);
    let (sign, ending, taken) = match reader.meaning(number.end) {
        _ if number.is_ordinal && lexicon.is_english => (sign, ordinal_suffix(number.digits), 0),
        _ if number.is_ordinal || sign.is_some() => (sign, "", 0),
        Some(Meaning::Currency(sign)) => (Some(sign), "", 1),
        Some(Meaning::Percent) => (None, "%", 1),
        _ if (text(0), text(1)) == (Some("per"), Some("cent")) => (None, "%", 2),
        _ => (None, "", 0),
    };
    let is_bare = number.decimals == 0 && ending.is_empty() && sign.is_none();
    let word = match (1..)
        .zip(lexicon.small_numbers)
        .find(|&(value, _)| is_bare && value == number.digits)
    {
        Some((_, &word)) => word.into(),
        None => format!("{}{}{ending}", String::from_iter(sign), in_digits(number)),
    };
    (word, number.end + taken)
}

fn in_digits(number: Number) -> String {
    let decimals = number.decimals as usize;
    let mut digits = format!("{:0width$}", number.digits, width = decimals + 1);
    if decimals > 0 {
        digits.insert(digits.len() - decimals, '.');
    }
    digits
}
