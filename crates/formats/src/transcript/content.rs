//! What a file says of one recording: a transcript, and the places where it has other readings.

use asrmark_types::{Entity, Transcript, Word, append_words};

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
    entities: Vec<Entity>,
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self { text, details: None }
    }
}

impl From<Transcript> for Content {
    fn from(Transcript { text, words }: Transcript) -> Self {
        let has_words = !words.is_empty();
        let details = Details { words, covered: text.len(), ..Details::default() };
        Self { text, details: has_words.then(|| details.into()) }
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

    /// What the file tags in [`Content::text`], in order of their starts. They may overlap.
    pub fn entities(&self) -> &[Entity] {
        self.details.as_ref().map_or(&[], |details| &details.entities)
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
        let has_readings = !places.is_empty();
        for [stretch, word, byte] in places.into_iter().rev() {
            if let Some((word, &reading)) = words.get_mut(word).zip(chosen.get(stretch)) {
                let (readings, (before, rest)) = (&stretches[stretch], word.text.split_at(byte));
                let after = rest.trim_start().strip_prefix(&readings[0]).unwrap_or_default();
                word.text = joined([before.trim_end(), &readings[reading], after.trim_start()]);
            }
        }
        words.retain(|word| !has_readings || !word.text.is_empty());
        Transcript { text, words }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.stretches().is_empty()
    }

    pub(crate) fn has_speakers(&self) -> bool {
        self.details.iter().flat_map(|details| &details.words).any(|word| word.speaker.is_some())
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
        let Details { words, covered, stretches, places, .. } =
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
        let has_readings =
            details.places.last().is_some_and(|[_, at, _]| *at == details.words.len());
        details.words.extend((has_readings || !word.text.is_empty()).then_some(word));
        details.covered = self.text.len();
    }

    pub(crate) fn tag(&mut self, entities: Vec<Entity>) {
        self.details.get_or_insert_default().entities = entities;
    }

    /// Adds an stm's segment.
    pub(crate) fn push_segment(&mut self, segment: Self) {
        let Details { words, stretches, .. } = *segment.details.unwrap_or_default();
        if stretches.is_empty() {
            self.push_words(&segment.text);
        }
        stretches.into_iter().for_each(|readings| self.push_readings(readings));
        words.into_iter().for_each(|word| self.describe(word));
    }

    /// Drops words by the time of their middles. Returns false if the text has no times.
    pub(crate) fn drop_words_at(&mut self, is_dropped: impl Fn(f64) -> bool) -> bool {
        let words = self.details.as_ref().map_or(&[][..], |details| &details.words);
        let middle_s = |word: &Word| Some(word.start_s?.midpoint(word.end_s?));
        if words.iter().all(|word| middle_s(word).is_none()) {
            return self.text.is_empty();
        }
        let is_kept = |word: &&Word| !middle_s(word).is_some_and(&is_dropped);
        if !words.iter().all(|word| is_kept(&word)) {
            *self = Transcript::of_words(words.iter().filter(is_kept).cloned().collect()).into();
        }
        true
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
