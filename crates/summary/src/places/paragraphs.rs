//! A long recording cut into paragraphs, at the same points of the speech for every engine.

use asrmark_text::compare::Edit;
use asrmark_text::rules::Normalized;
use asrmark_types::Word;

use super::words::{Carried, Words, ends_word, split};
use crate::Details;

/// A text of at most this many words is read whole.
const LONGEST_WHOLE: usize = 120;
/// A paragraph ends with a sentence once it has this many words, and anyway at twice as many.
const WORDS_IN_PARAGRAPH: usize = 18;

pub struct Paragraph<'a> {
    pub start_s: Option<f64>,
    /// Where another speaker takes over.
    pub speaker: Option<&'a str>,
}

/// Where each paragraph starts for one engine.
pub struct Cuts {
    pub edits: Vec<usize>,
    /// In its text as written.
    pub bytes: Vec<usize>,
}

/// They follow the reference or, where there is none, the first engine that has words.
pub struct Paragraphs<'a> {
    pub all: Vec<Paragraph<'a>>,
    /// Where each starts in the text that they follow.
    pub bytes: Vec<usize>,
    details: &'a Details,
    recording: usize,
    text: &'a str,
    normalized: Normalized,
}

impl<'a> Paragraphs<'a> {
    /// `None` where that text is short.
    pub fn of(details: &'a Details, recording: usize) -> Option<Self> {
        let transcripts = &details.transcripts;
        let item = &transcripts.items[recording];
        let (text, timed) = match item.untranscribed {
            false => (item.text.as_str(), transcripts.reference_words.of(recording)),
            true => transcripts.systems.iter().find_map(|system| {
                let text = system.texts[recording].as_deref().filter(|it| !it.trim().is_empty())?;
                Some((text, system.words.of(recording)))
            })?,
        };
        split(text).nth(LONGEST_WHOLE)?;
        let (words, timed) = (Words::of_text(text), Timed::of(text, timed));
        let (mut all, mut bytes, mut first, mut last_speaker) = (Vec::new(), Vec::new(), 0, None);
        for (number, &byte) in words.at.iter().enumerate() {
            let (start_s, speaker) = timed.at(byte);
            let speaker = speaker.filter(|_| speaker != last_speaker);
            let ends_sentence =
                || words.words[number - 1].ends_with(['.', '?', '!', '؟', '…', '。', '！', '？']);
            let is_full = number - first >= 2 * WORDS_IN_PARAGRAPH
                || number - first >= WORDS_IN_PARAGRAPH && ends_sentence();
            if number == 0 || speaker.is_some() || is_full {
                all.push(Paragraph { start_s, speaker });
                bytes.push(if number == 0 { 0 } else { byte });
                (first, last_speaker) = (number, speaker.or(last_speaker));
            }
        }
        let normalized = details.rules.of(recording).normalize_with_spans(text);
        Some(Self { all, bytes, details, recording, text, normalized })
    }

    /// Cuts an engine's diff and text. Its times serve the paragraphs that have none yet.
    pub fn cut(&mut self, engine: usize, edits: &[Edit]) -> Cuts {
        let Self { details, recording, .. } = *self;
        let system = &details.transcripts.systems[engine];
        let text = system.texts[recording].as_deref().unwrap_or_default();
        let starts = |carried: Carried, from: &[usize]| {
            let later = from[1..].iter().map(|&position| carried.start(position));
            Vec::from_iter([0].into_iter().chain(later))
        };
        let followed = Words::of_normalized(&self.normalized, self.text);
        let normalized = details.rules.of(recording).normalize_with_spans(text);
        let heard = Words::of_normalized(&normalized, text);
        let in_diff = starts(followed.clone().onto(Words::said(edits)), &self.bytes);
        let mut bytes = match details.transcripts.items[recording].untranscribed {
            true => starts(followed.onto(heard), &self.bytes),
            false => starts(Words::heard(edits).onto(heard), &in_diff),
        };
        // A sign or a quotation mark stays with its word.
        let mut last = 0;
        for byte in &mut bytes {
            let before = &text[last..last.max(*byte)];
            let kept = if *byte < text.len() {
                before.trim_end_matches(|c| !ends_word(c))
            } else {
                before
            };
            last += kept.len();
            *byte = last;
        }
        let timed = Timed::of(text, system.words.of(recording));
        for (paragraph, &byte) in self.all.iter_mut().zip(&bytes) {
            paragraph.start_s = paragraph.start_s.or_else(|| timed.at(byte).0);
        }
        Cuts { edits: in_diff, bytes }
    }
}

/// When and by whom each word of a text was spoken, as far as its source tells.
struct Timed<'a> {
    by_word: Vec<(Option<f64>, Option<&'a str>)>,
    carried: Carried,
}

impl<'a> Timed<'a> {
    /// A segment's words share its time evenly.
    fn of(text: &str, segments: &'a [Word]) -> Self {
        let (mut words, mut by_word) = (Vec::new(), Vec::new());
        for Word { text, start_s, end_s, speaker, .. } in segments {
            words.extend(split(text));
            let count = words.len() - by_word.len();
            let each_s =
                end_s.zip(*start_s).map_or(0.0, |(end, start)| (end - start) / count as f64);
            let at = |nth| start_s.map(|start| start + each_s * nth as f64);
            by_word.extend((0..count).map(|nth| (at(nth), speaker.as_deref())));
        }
        let words = Words::new(words.into_iter().zip(0..), by_word.len());
        Self { by_word, carried: Words::of_text(text).onto(words) }
    }

    fn at(&self, byte: usize) -> (Option<f64>, Option<&'a str>) {
        self.by_word.get(self.carried.start(byte)).copied().unwrap_or_default()
    }
}
