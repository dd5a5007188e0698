//! Numbers in words become digits, with the percent or currency sign that is spoken beside them.

use super::grammar::{Number, Reader, Word};
use super::lexicon::{Lexicon, Meaning};
use crate::rules::HALF_SPACE;
use crate::rules::english::ordinal_suffix;
use crate::rules::spacing::push_word;

pub(super) fn to_digits(text: &mut String, lexicon: &Lexicon) {
    let word =
        |text| Word { text: without_digit_ending(text, lexicon), entry: lexicon.look_up(text) };
    let words: Vec<Word> = text.split_ascii_whitespace().map(word).collect();
    let reader = Reader { words: &words, lexicon };
    let mut out = String::with_capacity(text.len());
    let mut at = 0;
    while let Some(Word { text, .. }) = words.get(at) {
        let sign = text.chars().next().filter(|sign| matches!(sign, '$' | '€' | '£'));
        let price = sign.and_then(|sign| Number::from_digits(&text[sign.len_utf8()..], at + 1));
        at = match price.map(|price| reader.grown(price)).or_else(|| reader.number(at)) {
            Some(number) => write_number(number, sign, &reader, &mut out),
            None => {
                push_word(&mut out, text);
                at + 1
            }
        };
    }
    *text = out;
}

fn without_digit_ending<'a>(word: &'a str, lexicon: &Lexicon) -> &'a str {
    let after = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_ordinal = after.len() < word.len()
        && lexicon.digit_endings.contains(&after.trim_start_matches(HALF_SPACE));
    if is_ordinal { &word[..word.len() - after.len()] } else { word }
}

/// Gives the index of the next word to read.
fn write_number(number: Number, sign: Option<char>, reader: &Reader, out: &mut String) -> usize {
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
    match (1..).zip(lexicon.small_numbers).find(|&(value, _)| is_bare && value == number.digits) {
        Some((_, word)) => push_word(out, word),
        None => {
            push_word(out, &format!("{}{}{ending}", String::from_iter(sign), in_digits(number)))
        }
    }
    number.end + taken
}

fn in_digits(number: Number) -> String {
    let decimals = number.decimals as usize;
    let mut digits = format!("{:0width$}", number.digits, width = decimals + 1);
    if decimals > 0 {
        digits.insert(digits.len() - decimals, '.');
    }
    digits
}
