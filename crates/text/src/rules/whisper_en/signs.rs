//! Points, commas, halves and money: the passes before and after number words become digits.

use super::characters::{after_word, is_digit, is_word, may_be_currency};
use super::vocabulary::{Part, bare, look_up};
use crate::rules::draft::Draft;
use crate::rules::spacing::is_space;

const WHOLE_CURRENCIES: [char; 3] = ['$', '£', '€'];

fn is_ascii_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn is_digit_byte(byte: u8) -> bool {
    byte.is_ascii_digit()
}

/// Drops a comma between digits. The digit after it is used up, so `1,2,3` becomes `12,3`.
pub(super) fn drop_commas_in_numbers(draft: &mut Draft) {
    let mut used_up_to = 0;
    draft.rewrite(
        |byte| byte == b',',
        |before, rest| {
            let next = rest[1..].chars().next().filter(|&c| is_digit(c))?;
            (before.ends_with(is_digit) && before.len() > used_up_to).then(|| {
                used_up_to = before.len() + 1 + next.len_utf8();
                (1, "")
            })
        },
    );
}

/// Makes a space of each of `signs` that stands before something other than a digit. That other
/// character is used up, so of two signs in a row the second stays.
pub(super) fn drop_signs_before_words(draft: &mut Draft, signs: &[char]) {
    let mut used_up_to = 0;
    draft.rewrite(
        |byte| (byte == b'.') | may_be_currency(byte),
        |before, rest| {
            let after = rest.strip_prefix(signs).filter(|_| before.len() >= used_up_to)?;
            after.chars().next().filter(|c| !c.is_ascii_digit())?;
            used_up_to = before.len() + rest.len() - after.len() + 1;
            Some((rest.len() - after.len(), " "))
        },
    );
}

/// Makes a space of a percent sign that follows no digit, in the same way.
pub(super) fn drop_stray_percent(draft: &mut Draft) {
    let mut used_up_to = 0;
    draft.rewrite(
        |byte| byte == b'%',
        |before, _| {
            (before.len() > used_up_to && !before.ends_with(is_ascii_digit)).then(|| {
                used_up_to = before.len() + 1;
                (1, " ")
            })
        },
    );
}

/// "and a half" after a number word becomes "point five", and after nothing it goes.
pub(super) fn spell_halves(draft: &mut Draft) {
    if !draft.text().contains("half") {
        return;
    }
    let mut last_end = 0;
    draft.rewrite(
        |byte| byte == b'a',
        |before, rest| {
            let after = past_spaces(past_spaces(rest.strip_prefix("and")?)?.strip_prefix('a')?)?;
            let after = after_word(after, "half").filter(|_| !before.ends_with(is_word))?;
            let last_word = before[last_end..].split(is_space).rfind(|word| !word.is_empty());
            last_end = before.len() + rest.len() - after.len();
            let replacement = match last_word.map(|word| bare(look_up(word))) {
                None => " ",
                Some(Some(Part::Zero | Part::Unit(_) | Part::Tens(_) | Part::Scale(_))) => {
                    " point five "
                }
                Some(_) => " and a half ",
            };
            Some((rest.len() - after.len(), replacement))
        },
    );
}

fn past_spaces(text: &str) -> Option<&str> {
    text.starts_with(is_space).then(|| text.trim_start_matches(is_space))
}

/// Separates digits from letters, but joins them to an ending such as "th".
pub(super) fn space_digits(draft: &mut Draft) {
    let is_letter = |c: char| c.is_ascii_lowercase();
    draft.rewrite(is_digit_byte, |before, rest| {
        let (digits, after) = split_digits(rest);
        let lead = if before.ends_with(is_letter) { " " } else { "" };
        let word = after.trim_start_matches(is_space);
        // A digit after the ending is separated from it too, so it ends the word.
        let is_ending = |ending: &&str| {
            word.strip_prefix(ending)
                .is_some_and(|next| !next.starts_with(is_word) || next.starts_with(is_ascii_digit))
        };
        Some(if ["st", "nd", "rd", "th", "s"].iter().any(is_ending) {
            (rest.len() - word.len(), format!("{lead}{digits}"))
        } else {
            (
                digits.len(),
                format!("{lead}{digits}{}", if after.starts_with(is_letter) { " " } else { "" }),
            )
        })
    });
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_ascii_digit(c)).unwrap_or(text.len()))
}

/// One or two digits that end a word, and the text after them.
fn cents(text: &str) -> Option<(u8, &str)> {
    let (digits, after) = split_digits(text);
    let cents = digits.parse().ok().filter(|_| digits.len() <= 2 && !after.starts_with(is_word))?;
    Some((cents, after))
}

/// `$2 and ¢7` becomes `$2.07`.
pub(super) fn join_cents(draft: &mut Draft) {
    draft.rewrite(may_be_currency, |_, rest| {
        let (whole, after) = split_digits(rest.strip_prefix(WHOLE_CURRENCIES)?);
        let amount = &rest[..rest.len() - after.len()];
        let after = after.strip_prefix(" and ¢").or_else(|| after.strip_prefix(" ¢"))?;
        let (cents, after) = cents(after).filter(|_| !whole.is_empty())?;
        Some((rest.len() - after.len(), format!("{amount}.{cents:02}")))
    });
}

/// `$0.07` becomes `¢7`. Any character will do for the point.
pub(super) fn only_cents(draft: &mut Draft) {
    draft.rewrite(may_be_currency, |_, rest| {
        let after =
            rest.strip_prefix(WHOLE_CURRENCIES)?.strip_prefix('0')?.strip_prefix(|_| true)?;
        let (cents, after) = cents(after)?;
        Some((rest.len() - after.len(), format!("¢{cents}")))
    });
}

/// `1` and `1s` go back to words, even inside `1.5`.
pub(super) fn spell_one(draft: &mut Draft) {
    draft.rewrite(
        |byte| byte == b'1',
        |before, rest| {
            let is_alone = after_word(rest, "1").or_else(|| after_word(rest, "1s")).is_some();
            (is_alone && !before.ends_with(is_word)).then_some((1, "one"))
        },
    );
}
