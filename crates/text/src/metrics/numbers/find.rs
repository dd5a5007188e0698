//! The numbers on one side of a pair, once `lenient` has written them in digits.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use super::dates::{self, LINKS, day, is_year};
use super::phrases;
use crate::compare::scan::words;
use crate::metrics::Mark;
use crate::metrics::aligned::Side;
use crate::metrics::letters;
use crate::rules::{NumberWords, Rules};

/// What completes an amount or a time, beside the rules' own units: its language, the words, and
/// the unit that they are.
const ENDINGS: [(&str, &str, &str); 11] = [
    ("en", "am", "am"),
    ("en", "a m", "am"),
    ("en", "pm", "pm"),
    ("en", "p m", "pm"),
    ("ru", "утра", "am"),
    ("ru", "вечера", "pm"),
    ("fa", "صبح", "am"),
    ("fa", "عصر", "pm"),
    ("fa", "تومان", "تومان"),
    ("fa", "تومن", "تومان"),
    ("fa", "ریال", "ریال"),
];
/// Persian for nine, and for "no".
const NINE_OR_NO: &str = "نه";
/// Beside these words, "one" is a pronoun.
const BEFORE_PRONOUN: [&str; 10] =
    ["the", "this", "that", "which", "each", "every", "any", "another", "last", "next"];
const AFTER_PRONOUN: [&str; 9] =
    ["of", "another", "who", "can", "could", "must", "might", "should", "из"];

pub(super) struct Number<'a> {
    pub side: &'a Side<'a>,
    pub steps: Range<usize>,
    /// The steps that are figures, as a month or a unit is not.
    pub digits: Vec<usize>,
    /// Its words. A date has its month as a number, where its language writes that in digits.
    pub parts: Vec<Cow<'a, str>>,
    pub is_date: bool,
    /// Whether its language writes the month before the day.
    pub is_month_first: bool,
}

impl Number<'_> {
    /// Whether it is an everyday word that the rules read as a number: "one of them", "first of
    /// all", "a second".
    fn is_word(&self) -> bool {
        let (side, step) = (self.side, self.steps.start);
        let is_beside = |step: Option<usize>, words: &[&str]| {
            step.is_some_and(|step| words.contains(&side.word(step)))
        };
        let is_ambiguous = match &self.parts[..] {
            [one] if one == "1" => {
                is_beside(side.previous(step), &BEFORE_PRONOUN)
                    || is_beside(side.next(step), &AFTER_PRONOUN)
            }
            [ordinal] => ordinal == "1st" || ordinal == "2nd",
            _ => false,
        };
        is_ambiguous
            && !(side.raw.contains(letters::is_figure)
                && side.written(step).contains(letters::is_figure))
    }
}

pub(super) struct Vocabulary<'a> {
    words: NumberWords,
    language: &'a str,
}

impl<'r> Vocabulary<'r> {
    pub fn of(rules: &'r Rules) -> Option<Self> {
        let language = rules.language().and_then(|tag| tag.split('-').next()).unwrap_or("en");
        Some(Self { words: rules.number_words()?, language })
    }

    pub fn is_any_in(&self, raw: &str, text: &str) -> bool {
        let has_digits = LazyCell::new(|| raw.contains(letters::is_figure));
        has_digit(text)
            || !self.words.small.is_empty()
                && words(text).any(|word| self.is_small(word, || *has_digits))
    }

    /// The rules leave some small numbers as words. One is an article too, so it counts only where
    /// it was written as a digit.
    fn is_small(&self, word: &str, was_digit: impl FnOnce() -> bool) -> bool {
        let index = self.words.small.iter().position(|&small| small == word);
        index.is_some_and(|index| index > 0 && word != NINE_OR_NO || was_digit())
    }

    pub fn find<'a>(&self, side: &'a Side<'a>) -> Vec<Number<'a>> {
        let has_digits = LazyCell::new(|| side.raw.contains(letters::is_figure));
        let is_figure = |step: usize| {
            let was_digit = || *has_digits && side.written(step).contains(letters::is_figure);
            // A step has several words where the other side joins them.
            has_digit(side.word(step))
                || !self.words.small.is_empty()
                    && words(side.word(step)).any(|word| self.is_small(word, was_digit))
        };
        let (mut numbers, mut free) = (Vec::new(), 0);
        while let Some(step) = (free..side.steps.len()).find(|&step| is_figure(step)) {
            let number = self
                .date(side, step, free)
                .unwrap_or_else(|| self.amount(side, [free, step], is_figure));
            free = number.steps.end;
            numbers.extend((!number.is_word()).then_some(number));
        }
        numbers
    }

    /// The digits of a whole number, which may be a small one in words.
    fn digits<'a>(&self, word: &'a str) -> &'a str {
        let index = self.words.small.iter().position(|&small| small == word);
        index.map_or(word, |index| dates::NUMBERS[index])
    }

    /// A phrase or a run of figures, and a unit.
    fn amount<'a>(
        &self,
        side: &'a Side<'a>,
        [free, first]: [usize; 2],
        is_figure: impl Fn(usize) -> bool,
    ) -> Number<'a> {
        let phrase = phrases::at(side, [free, first], |word| self.digits(word));
        let (start, mut last) = match &phrase {
            Some((steps, _)) => (*steps.start(), *steps.end()),
            None => (first, self.end_of_run(side, first, &is_figure)),
        };
        let digits = Vec::from_iter((first..=last).filter(|&step| is_figure(step)));
        let figures = digits.iter().flat_map(|&step| words(self.digits(side.word(step))));
        let mut parts: Vec<Cow<str>> = match phrase {
            Some((_, figures)) => figures.into_iter().map(Cow::Owned).collect(),
            None => figures.map(Cow::Borrowed).collect(),
        };
        let past_hour = || {
            let hour = side.next(last).filter(|&next| phrases::HOURS.contains(&side.word(next)))?;
            self.unit(side, hour).filter(|(unit, _)| ["am", "pm"].contains(unit))
        };
        if let Some((unit, end)) = past_hour().or_else(|| self.unit(side, last)) {
            parts.push(unit.into());
            last = end;
        }
        let is_month_first = self.language == "en";
        Number { side, steps: start..last + 1, digits, parts, is_date: false, is_month_first }
    }

    /// The last figure of a time or a string of digits.
    fn end_of_run(&self, side: &Side, first: usize, is_figure: impl Fn(usize) -> bool) -> usize {
        let figure = |step| self.digits(side.word(step));
        let is_bare = |step| figure(step).bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
        let are_single = |steps: [usize; 2]| steps.iter().all(|&step| figure(step).len() == 1);
        let mut last = first;
        while let Some(next) = side.next(last).filter(|&next| is_figure(next))
            && is_bare(last)
            && is_bare(next)
            && side.after(last).mark.is_none_or(|it| it == Mark::Comma && are_single([last, next]))
        {
            last = next;
        }
        last
    }

    /// The unit after this step, and its last step.
    fn unit<'a>(&self, side: &'a Side, figure: usize) -> Option<(&'a str, usize)> {
        let next = side.next(figure)?;
        let ends = side.next(next).into_iter().chain([next]);
        let mut units =
            ends.map(|end| (&side.text[side.steps[next].start..side.steps[end].end], end));
        let (unit, end) = units.find_map(|(words, end)| {
            let ending = ENDINGS.iter().find(|it| it.0 == self.language && it.1 == words);
            let unit = self.words.units.contains(&words).then_some(words);
            Some((ending.map(|it| it.2).or(unit)?, end))
        })?;
        side.after(figure).mark.is_none().then_some((unit, end))
    }

    /// A month with a day, a year or both, of which the first figure is at `first`. The steps
    /// before `free` belong to other numbers.
    fn date<'a>(&self, side: &'a Side<'a>, first: usize, free: usize) -> Option<Number<'a>> {
        let figure = self.digits(side.word(first));
        let is_day = day(figure).is_some();
        if !is_day && !is_year(figure) {
            return None;
        }
        let past_link = |step: usize, go: &dyn Fn(usize) -> Option<usize>| {
            go(step).and_then(
                |next| if LINKS.contains(&side.word(next)) { go(next) } else { Some(next) },
            )
        };
        let (next, previous) = (|step| side.next(step), |step| side.previous(step));
        let month_at = |step| Some((step, dates::month(self.language, side.word(step))?));
        let is_unbroken = |&(month, _): &(usize, &str)| side.after(month.min(first)).mark.is_none();
        let after =
            past_link(first, &next).filter(|_| is_day).and_then(month_at).filter(is_unbroken);
        let before = || {
            past_link(first, &previous)
                .filter(|&it| it >= free)
                .and_then(month_at)
                .filter(is_unbroken)
        };
        let (at, month) = after.or_else(before)?;

        let is_month_first = self.language == "en" || !is_day;
        let mut parts = if is_month_first { vec![month, figure] } else { vec![figure, month] };
        let (mut digits, mut last) = (vec![first], at.max(first));
        if let Some(year) = past_link(last, &next).filter(|&it| is_day && is_year(side.word(it)))
            && side.after(last).mark.is_none_or(|mark| mark == Mark::Comma)
        {
            parts.push(side.word(year));
            digits.push(year);
            last = year;
        }
        let (steps, parts) =
            (at.min(first)..last + 1, parts.into_iter().map(Cow::Borrowed).collect());
        Some(Number { side, steps, digits, parts, is_date: true, is_month_first })
    }
}

/// It does not stop early, so that it compiles to vector instructions.
fn has_digit(text: &str) -> bool {
    text.bytes().fold(false, |any, byte| any | byte.is_ascii_digit())
}
