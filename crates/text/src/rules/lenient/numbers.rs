//! Numbers in words become digits, with the percent or dollar sign that is spoken beside them.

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
        let price = text.strip_prefix('$').and_then(|digits| Number::from_digits(digits, at + 1));
        at = match price.map(|price| reader.grown(price)).or_else(|| reader.number(at)) {
            Some(number) => write_number(number, price.is_some(), &reader, &mut out),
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
fn write_number(number: Number, is_price: bool, reader: &Reader, out: &mut String) -> usize {
    let decimals = number.decimals as usize;
    let mut digits = format!("{:0width$}", number.digits, width = decimals + 1);
    if decimals > 0 {
        digits.insert(digits.len() - decimals, '.');
    }
    let text = |offset: usize| reader.words.get(number.end + offset).map(|word| word.text);
    let (before, after, taken) = match reader.meaning(number.end) {
        _ if number.is_ordinal && reader.lexicon.is_english => {
            ("", ordinal_suffix(number.digits), 0)
        }
        _ if number.is_ordinal => ("", "", 0),
        _ if is_price => ("$", "", 0),
        Some(Meaning::Dollars) => ("$", "", 1),
        Some(Meaning::Percent) => ("", "%", 1),
        _ if (text(0), text(1)) == (Some("per"), Some("cent")) => ("", "%", 2),
        _ => ("", "", 0),
    };
    push_word(out, &format!("{before}{digits}{after}"));
    number.end + taken
}
