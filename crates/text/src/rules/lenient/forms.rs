//! Different numbers that `lenient` writes alike, because one way to write them stands for both.
//!
//! `2` matches both «два» and «второй», and "nineteen thirty" both `19:30` and `1930`. That does not
//! make «два» and «второй» equal, which only the two texts together can show.

use foldhash::HashMap;

use super::lexicon::{Lexicon, Meaning};
use crate::compare::scan::{offset_in, words};
use crate::rules::{HALF_SPACE, Rules};

/// What kind of number was written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Cardinal,
    Ordinal,
    Time,
    /// It may stand for any of these.
    Open,
}

impl Form {
    fn differs_from(self, other: Self) -> bool {
        self != other && self != Self::Open && other != Self::Open
    }
}

/// See [`Rules::keep_numbers_apart`].
pub(in crate::rules) fn keep_apart(rules: &Rules, raw: [&str; 2], said: &str, heard: &mut String) {
    // The languages that a library reads write their ordinals' endings, or leave them as words.
    let lexicon = Lexicon::of(rules.conventions.language()).filter(|it| it.library.is_none());
    let Some(lexicon) = lexicon.filter(|it| may_differ(it, raw, [said, heard])) else { return };
    let [said, own] = raw.map(|raw| rules.normalize_with_spans(raw));
    if own.text != *heard {
        return;
    }
    let [in_said, in_heard] = [(&said, raw[0]), (&own, raw[1])].map(|(normalized, raw)| {
        let mut uses = HashMap::<&str, Vec<_>>::default();
        for (word, span) in words(&normalized.text).zip(&normalized.spans) {
            if word.starts_with(|c: char| c.is_ascii_digit())
                || lexicon.small_numbers.contains(&word)
            {
                let written =
                    raw[span.clone()].rsplit(char::is_whitespace).next().unwrap_or_default();
                let end = offset_in(&normalized.text, word) + word.len();
                uses.entry(word).or_default().push((form(lexicon, word, written), written, end));
            }
        }
        uses
    });
    let mut others = Vec::new();
    for (number, heard) in &in_heard {
        let Some(said) = in_said.get(number) else { continue };
        let only_form = said.iter().all(|it| it.0 == said[0].0).then_some(said[0].0);
        for (at, &(form, written, end)) in heard.iter().enumerate() {
            let rival = if said.len() == heard.len() { Some(said[at].0) } else { only_form };
            others.extend(rival.filter(|rival| rival.differs_from(form)).map(|_| (end, written)));
        }
    }
    others.sort_unstable();
    heard.clear();
    let mut done = 0;
    for (end, written) in others {
        heard.extend([
            &own.text[done..end],
            "(",
            &written.to_lowercase().replace(HALF_SPACE, ""),
            ")",
        ]);
        done = end;
    }
    heard.push_str(&own.text[done..]);
}

/// A quick look, which nearly every pair fails.
fn may_differ(lexicon: &Lexicon, raw: [&str; 2], normalized: [&str; 2]) -> bool {
    if lexicon.is_english {
        let has_clock = |text: &str| {
            let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
            memchr::memchr_iter(b':', text.as_bytes()).any(|at| is_digit(at + 1))
        };
        return raw.into_iter().any(has_clock);
    }
    let has_number = |text: &str| {
        text.bytes().any(|byte| byte.is_ascii_digit())
            || !lexicon.small_numbers.is_empty()
                && words(text).any(|word| lexicon.small_numbers.contains(&word))
    };
    let in_words = |text: &str| {
        let is_gap = |c: char| c.is_ascii() || matches!(c, '«' | '»' | '،' | '؛' | '؟' | '…');
        let words = text.split(is_gap).filter(|word| !word.is_empty());
        let mut distinct = Vec::new();
        for number in words.filter_map(|word| spelt(lexicon, word)) {
            distinct.extend((!distinct.contains(&number)).then_some(number));
        }
        distinct
    };
    let heard = if normalized.into_iter().all(has_number) { in_words(raw[1]) } else { Vec::new() };
    let has_rival = |one: &(Meaning, Form)| heard.iter().any(|it| one.0 == it.0 && one.1 != it.1);
    !heard.is_empty() && in_words(raw[0]).iter().any(has_rival)
}

fn form(lexicon: &Lexicon, number: &str, written: &str) -> Form {
    match lexicon.is_english {
        true if written == number => Form::Cardinal,
        true if written.replace(':', "") == number => Form::Time,
        true => Form::Open,
        false => spelt(lexicon, written).map_or(Form::Open, |(_, form)| form),
    }
}

/// The meaning and the form of a number word as it was written.
fn spelt(lexicon: &Lexicon, word: &str) -> Option<(Meaning, Form)> {
    let is_folded = |c: char| matches!(c, 'Ѐ'..='Я' | 'ё' | 'ي' | 'ك');
    let entry = match word.contains(is_folded) {
        true => lexicon
            .look_up(&word.to_lowercase().replace('ё', "е").replace('ي', "ی").replace('ك', "ک")),
        false => lexicon.look_up(word),
    }?;
    let form = if entry.is_ordinal { Form::Ordinal } else { Form::Cardinal };
    matches!(entry.meaning, Meaning::Value(_) | Meaning::Hundred | Meaning::Scale(_))
        .then_some((entry.meaning, form))
}
