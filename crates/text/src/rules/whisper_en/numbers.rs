//! Number words to digits, exactly as Whisper's normaliser does it, faults included.

use std::ops::Range;

use super::characters::CURRENCIES;
use super::figure::{Figure, is_numeral};
use super::vocabulary::{Entry, Part, bare, look_up};
use crate::rules::draft::Pass;
use crate::rules::spacing::words;

#[derive(Clone, Copy, Default)]
struct Word<'a> {
    text: &'a str,
    entry: Option<Entry>,
}

impl Word<'_> {
    fn may_be_numeric(self) -> bool {
        self.entry.is_some() || is_numeral(self.text)
    }
}

pub(super) fn to_digits(text: &str, pass: &mut Pass) {
    let mut writer = Writer { pass, figure: None, sign: None, source: None };
    let mut words = words(text).map(|text| Word { text, entry: look_up(text) }).peekable();
    let mut previous = None;
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or_default();
        let took_next = writer.take(previous, word, next);
        if writer.figure.is_some() || writer.sign.is_some() {
            writer.include(word.text);
            writer.include(if took_next { next.text } else { word.text });
        }
        previous =
            bare(if took_next { words.next().and_then(|next| next.entry) } else { word.entry });
    }
    writer.close("");
}

struct Writer<'a, 'b> {
    pass: &'a mut Pass<'b>,
    /// The number that later words may still change.
    figure: Option<Figure>,
    /// Goes before whatever is written next.
    sign: Option<char>,
    /// The bytes that the figure and the sign were read from.
    source: Option<Range<usize>>,
}

impl Writer<'_, '_> {
    /// Takes one word, and tells whether it took the next with it.
    fn take(&mut self, previous: Option<Part>, word: Word, next: Word) -> bool {
        let Some(Entry { part, ending }) = word.entry else {
            self.take_other(word.text);
            return false;
        };
        let is_open = self.figure.is_some();
        match (part, bare(next.entry)) {
            (Part::Zero, _) => self.extend("0"),
            (Part::Unit(value) | Part::Tens(value), _) => self.take_value(value, previous),
            (Part::Scale(zeros), _) => self.take_scale(zeros),
            (Part::Sign(sign), _) if next.may_be_numeric() => {
                self.close("");
                self.sign = Some(sign);
            }
            (Part::Currency(sign), _) if is_open => {
                self.sign = Some(sign);
                self.close_after(word.text, "");
            }
            (Part::Percent, _) if is_open => self.close_after(word.text, "%"),
            (Part::Per, _) if is_open && next.text == "cent" => {
                self.close_after(next.text, "%");
                return true;
            }
            (Part::And, _) if next.may_be_numeric() && matches!(previous, Some(Part::Scale(_))) => {
            }
            (Part::Repeat(times), Some(repeated @ (Part::Zero | Part::Unit(_)))) => {
                let value = if let Part::Unit(value) = repeated { value } else { 0 };
                self.extend(&value.to_string().repeat(times));
                return true;
            }
            (Part::Point, Some(Part::Zero | Part::Unit(_) | Part::Tens(_))) => self.extend("."),
            (Part::Point, _) if is_numeral(next.text) => self.extend("."),
            // Before any other number word, "point" vanishes.
            (Part::Point, _) if next.may_be_numeric() => {}
            _ => self.write_word(word.text),
        }
        if let Some(ending) = ending {
            self.close_after(word.text, ending);
        }
        false
    }

    fn take_other(&mut self, word: &str) {
        let numeral = word.strip_prefix(CURRENCIES).unwrap_or(word);
        if !is_numeral(numeral) {
            self.write_word(word);
        } else if let Some(figure) = self.figure.as_mut().filter(|open| open.digits.ends_with('.'))
        {
            figure.digits += word;
        } else {
            self.close("");
            self.sign = word.chars().next().filter(|c| CURRENCIES.contains(c)).or(self.sign);
            self.figure = Some(Figure::from_numeral(numeral));
        }
    }

    fn take_value(&mut self, value: u8, previous: Option<Part>) {
        let Some(figure) = &mut self.figure else {
            self.figure = Some(Figure::amount(value.to_string()));
            return;
        };
        let adds_up = match previous {
            Some(Part::Tens(_)) if value < 10 => true,
            Some(Part::Unit(_)) if value < 20 => false,
            _ => figure.is_amount,
        };
        if adds_up { figure.fill(value) } else { figure.append(value) }
    }

    fn take_scale(&mut self, zeros: usize) {
        if !self.figure.as_mut().is_some_and(|figure| figure.scale(zeros)) {
            self.close("");
            self.figure = Some(Figure::power_of_ten(zeros));
        }
    }

    fn extend(&mut self, digits: &str) {
        self.figure = Some(Figure::extended(self.figure.take(), digits));
    }

    /// Writes the open figure, if there is one, with this ending.
    fn close(&mut self, ending: &str) {
        if let Some(figure) = self.figure.take() {
            self.write(&(figure.digits + ending));
        }
    }

    fn close_after(&mut self, last_word: &str, ending: &str) {
        self.include(last_word);
        self.close(ending);
    }

    /// Counts a word of the input as a source of what is written next.
    fn include(&mut self, word: &str) {
        let bytes = self.pass.bytes_of(word);
        self.source.get_or_insert(bytes.clone()).end = bytes.end;
    }

    fn write_word(&mut self, word: &str) {
        self.close("");
        self.include(word);
        self.write(word);
    }

    fn write(&mut self, word: &str) {
        let source = self.source.take().unwrap_or_default();
        match self.sign.take() {
            Some(sign) => self.pass.push_word(&format!("{sign}{word}"), source),
            None => self.pass.push_word(word, source),
        }
    }
}
