//! What a file says of one recording: a transcript, and the places where it has other readings.

use asrmark_types::{Transcript, Word, append_words};

/// The most readings that one place may have.
pub const MAX_READINGS: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Content {
    /// With the first of any alternatives.
    text: String,
    /// Boxed, so that the rows of a large table stay small.
    details: Option<Box<Details>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Details {
    words: Vec<Word>,
    /// How much of the text `words` cover.
    covered: usize,
    stretches: Vec<Vec<String>>,
    /// For each stretch with alternatives: its index, that of its word, and its byte in that word.
    places: Vec<[usize; 3]>,
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self { text, details: None }
    }
}

impl Content {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text in stretches, each with one or more readings; an empty reading makes its stretch
    /// optional. There are none where the text has only one reading.
    pub fn stretches(&self) -> &[Vec<String>] {
        self.details.as_ref().map_or(&[], |details| &details.stretches)
    }

    /// The text with the `chosen` reading of each stretch.
    pub fn reading(&self, chosen: &[usize]) -> String {
        joined(self.stretches().iter().zip(chosen).map(|(readings, &at)| readings[at].as_str()))
    }

    /// The transcript with the `chosen` reading of each stretch, or the first if `chosen` is empty.
    pub fn into_transcript(self, chosen: &[usize]) -> Transcript {
        let text = if chosen.is_empty() { self.text } else { self.reading(chosen) };
        let Some(details) = self.details else { return text.into() };
        let Details { mut words, stretches, places, .. } = *details;
        for [stretch, word, byte] in places.into_iter().rev() {
            if let Some((word, &reading)) = words.get_mut(word).zip(chosen.get(stretch)) {
                let (readings, (before, rest)) = (&stretches[stretch], word.text.split_at(byte));
                let after = rest.trim_start().strip_prefix(&readings[0]).unwrap_or_default();
                word.text = joined([before.trim_end(), &readings[reading], after.trim_start()]);
            }
        }
        words.retain(|word| !word.text.is_empty());
        Transcript { text, words }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.stretches().is_empty()
    }

    /// How many readings it has beyond the first at each place.
    pub(crate) fn alternatives(&self) -> usize {
        self.stretches().iter().map(|readings| readings.len() - 1).sum()
    }

    pub(crate) fn push_words(&mut self, words: &str) {
        append_words(&mut self.text, words);
        let Some(Details { stretches, .. }) = self.details.as_deref_mut() else { return };
        match stretches.last_mut().map(Vec::as_mut_slice) {
            None => {}
            Some([only]) => append_words(only, words),
            Some(_) => stretches.push(vec![words.to_owned()]),
        }
    }

    pub(crate) fn push_readings(&mut self, readings: Vec<String>) {
        if readings.len() <= 1 {
            return readings.iter().for_each(|only| self.push_words(only));
        }
        let Details { words, covered, stretches, places } =
            &mut **self.details.get_or_insert_default();
        if stretches.is_empty() && !self.text.is_empty() {
            stretches.push(vec![self.text.clone()]);
        }
        places.push([stretches.len(), words.len(), self.text[*covered..].trim_start().len()]);
        append_words(&mut self.text, &readings[0]);
        stretches.push(readings);
    }

    /// Adds the times, speaker and confidence of text that has just been pushed.
    pub(crate) fn describe(&mut self, word: Word) {
        let details = self.details.get_or_insert_default();
        details.words.push(word);
        details.covered = self.text.len();
    }

    /// Every way to read the whole, unless there are over [`MAX_READINGS`].
    pub(crate) fn into_readings(self) -> Option<Vec<String>> {
        if self.stretches().is_empty() {
            return Some(vec![self.text]);
        }
        self.stretches().iter().try_fold(vec![String::new()], |starts, stretch| {
            let pairs = starts.iter().flat_map(|start| stretch.iter().map(move |end| [start, end]));
            (starts.len() * stretch.len() <= MAX_READINGS)
                .then(|| pairs.map(|[start, end]| joined([&**start, end])).collect())
        })
    }
}

pub(super) fn joined<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut whole = String::new();
    texts.into_iter().for_each(|text| append_words(&mut whole, text));
    whole
}
