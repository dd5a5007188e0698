//! The tiers of a TextGrid. Its long and short forms differ only in the words around the values.

use std::path::Path;

use asrmark_types::Word;

use crate::text::LineCounter;
use crate::transcript::backwards;
use crate::{Error, Result};

const MAX_TIERS: usize = 200;
/// What aligners write for a pause.
const PAUSES: [&str; 7] = ["", "sil", "sp", "<sil>", "<eps>", "<p:>", "{sl}"];

pub(super) struct Tier {
    pub name: String,
    pub line: u32,
    /// Without the pauses.
    pub intervals: Vec<Word>,
}

enum Value {
    Number(f64),
    Text(String),
}

struct Values<'a> {
    path: &'a Path,
    text: &'a str,
    rest: &'a str,
    lines: LineCounter,
    /// Of the latest value.
    line: u32,
}

/// The interval tiers. Tiers of points mark tones and events, and are left out.
pub(super) fn tiers(path: &Path, text: &str) -> Result<Vec<Tier>> {
    let mut values = Values { path, text, rest: text, lines: LineCounter::default(), line: 1 };
    if !values.text()?.starts_with("ooTextFile") || values.text()? != "TextGrid" {
        return Err(values.fault("the start of a TextGrid"));
    }
    values.span()?;
    let count = values.number()? as usize;
    if count > MAX_TIERS {
        let message = format!("this is over the limit of {MAX_TIERS} tiers; remove some");
        return Err(Error::at_line(path, values.line, message));
    }
    let mut tiers = Vec::new();
    for _ in 0..count {
        let (class, name, line) = (values.text()?, values.text()?, values.line);
        values.span()?;
        let count = values.number()? as usize;
        if class != "IntervalTier" {
            (0..count).try_for_each(|_| values.number().and_then(|_| values.text()).map(drop))?;
            continue;
        }
        let mut intervals = Vec::new();
        for _ in 0..count {
            let (start_s, end_s) = values.span()?;
            let text = Vec::from_iter(values.text()?.split_whitespace()).join(" ");
            if !PAUSES.iter().any(|pause| pause.eq_ignore_ascii_case(&text)) {
                let (start_s, end_s) = (Some(start_s), Some(end_s));
                intervals.push(Word { text, start_s, end_s, ..Word::default() });
            }
        }
        tiers.push(Tier { name: name.trim().to_owned(), line, intervals });
    }
    match values.next() {
        Some(_) => Err(values.fault("the end, by the sizes that the file states")),
        None => Ok(tiers),
    }
}

impl Values<'_> {
    fn next(&mut self) -> Option<Value> {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '=');
            let first = self.rest.chars().next()?;
            self.line = self.lines.line_at(self.text, self.text.len() - self.rest.len());
            let length = match first {
                '"' => return self.quoted().map(Value::Text),
                '!' => self.rest.find('\n'),
                '[' => self.rest.find(']'),
                _ => self.rest.find(|c: char| c.is_whitespace() || c == '=' || c == '"'),
            };
            let word;
            (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
            if (first.is_ascii_digit() || "-.".contains(first))
                && let Ok(number) = word.replace(',', ".").parse::<f64>()
                && number.is_finite()
            {
                return Some(Value::Number(number));
            }
        }
    }

    /// A quote inside a text is doubled.
    fn quoted(&mut self) -> Option<String> {
        let mut parts = Vec::new();
        while let Some(inside) = self.rest.strip_prefix('"') {
            let part;
            (part, self.rest) = inside.split_once('"')?;
            parts.push(part);
        }
        Some(parts.join("\""))
    }

    fn text(&mut self) -> Result<String> {
        match self.next() {
            Some(Value::Text(text)) => Ok(text),
            _ => Err(self.fault("a text in quotes")),
        }
    }

    fn number(&mut self) -> Result<f64> {
        match self.next() {
            Some(Value::Number(number)) => Ok(number),
            _ => Err(self.fault("a number")),
        }
    }

    fn span(&mut self) -> Result<(f64, f64)> {
        match (self.number()?, self.number()?) {
            (start_s, end_s) if end_s < start_s => {
                Err(backwards(self.path, self.line, start_s, end_s))
            }
            span => Ok(span),
        }
    }

    fn fault(&self, expected: &str) -> Error {
        let message = format!(
            "this should be {expected}; check that the TextGrid is whole, or save it from Praat \
             again as a text file"
        );
        Error::at_line(self.path, self.line, message)
    }
}
