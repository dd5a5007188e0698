//! An alignment of normalised words that still point at their raw text.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use asrmark_align::{EditKind, ThreadAligner};
use asrmark_types::append_words;

use super::marks::Place;
use crate::compare::scan::{count_words, words};
use crate::compare::{Comparer, Metrics, Prepared, Reference};
use crate::rules::{HALF_SPACE, Normalized, Rules};

/// Follows the edits of a comparison that is made anyway, at almost no cost.
#[derive(Default)]
pub struct Steps {
    /// Each edit, with the bytes of its reference word and of its hypothesis words.
    lengths: Vec<(EditKind, [u32; 2])>,
    /// The reading that was chosen, where the reference has several.
    chosen: Option<String>,
}

impl Steps {
    pub fn start(&mut self, reference: &Prepared) {
        self.lengths.clear();
        self.chosen = reference.has_alternatives().then(String::new);
    }

    #[inline]
    pub fn push(&mut self, kind: EditKind, said: &str, heard: &str) {
        self.lengths.push((kind, [said.len() as u32, heard.len() as u32]));
        if let Some(chosen) = &mut self.chosen {
            append_words(chosen, said);
        }
    }

    /// `texts` are what `rules` made of the `raw` reference and hypothesis.
    pub fn aligned<'a>(
        &self,
        rules: &'a Rules,
        raw: [&'a str; 2],
        [said, heard]: [Cow<'a, str>; 2],
    ) -> Aligned<'a> {
        let side = |raw, text| {
            let steps = Vec::with_capacity(self.lengths.len());
            Side { rules, raw, text, steps, spans: OnceCell::new(), shared: None }
        };
        let said = self.chosen.clone().map_or(said, Cow::Owned);
        let (mut said, mut heard) = (side(raw[0], said), side(raw[1], heard));
        let (mut kinds, mut ends) = (Vec::with_capacity(self.lengths.len()), [0, 0]);
        for &(kind, lengths) in &self.lengths {
            let own = take(&said.text, &mut ends[0], lengths[0]);
            let other = take(&heard.text, &mut ends[1], lengths[1]);
            match said.steps.last_mut() {
                // The later words of a compound that the hypothesis joins.
                Some(last) if kind == EditKind::Equal && other.is_empty() => last.end = own.end,
                _ => {
                    kinds.push(kind);
                    said.steps.push(own);
                    heard.steps.push(other);
                }
            }
        }
        Aligned { rules, kinds, said, heard }
    }
}

/// The next `length` bytes of words after `end`, which moves past them.
fn take(text: &str, end: &mut usize, length: u32) -> Range<usize> {
    if length == 0 {
        return *end..*end;
    }
    let start = text.len() - text[*end..].trim_start_matches([' ', HALF_SPACE]).len();
    *end = text.floor_char_boundary(start + length as usize);
    start..*end
}

/// A pair in steps. A step has a word of either side or of both, or several that spell one.
pub struct Aligned<'a> {
    pub(super) rules: &'a Rules,
    pub(super) kinds: Vec<EditKind>,
    pub(super) said: Side<'a>,
    pub(super) heard: Side<'a>,
}

impl<'a> Aligned<'a> {
    pub fn of(rules: &'a Rules, reference: &'a str, hypothesis: &'a str) -> Self {
        let (said, heard) =
            Prepared::with_hypothesis(rules, Reference::Plain(reference), hypothesis);
        Self::of_normalized(rules, [reference, hypothesis], &said, heard)
    }

    pub fn of_normalized(
        rules: &'a Rules,
        raw: [&'a str; 2],
        reference: &Prepared,
        hypothesis: String,
    ) -> Self {
        let mut steps = Steps::default();
        steps.start(reference);
        let follow = |kind, said: &str, heard: &str| steps.push(kind, said, heard);
        Comparer::new(rules).compare(reference, &hypothesis, Metrics::WER, follow);
        steps.aligned(rules, raw, [reference.text().to_owned().into(), hypothesis.into()])
    }

    /// Keeps the places of the reference's words in `shared`, or takes them from there. That must
    /// serve only pairs with this reference and these rules.
    pub fn sharing(mut self, shared: &'a OnceLock<Normalized>) -> Self {
        self.said.shared = Some(shared);
        self
    }

    /// How many words were heard right.
    pub fn matches(&self) -> u64 {
        self.steps().filter(|&step| self.is_match(step)).count() as u64
    }

    pub(super) fn steps(&self) -> Range<usize> {
        0..self.kinds.len()
    }

    /// Whether this step is a word that was heard right.
    pub(super) fn is_match(&self, step: usize) -> bool {
        self.kinds[step] == EditKind::Equal && self.said.has(step)
    }

    /// Whether the hypothesis has no word at all, as where there is no result.
    pub(super) fn is_unanswered(&self) -> bool {
        self.heard.text.is_empty()
    }
}

pub(super) struct Side<'a> {
    rules: &'a Rules,
    pub raw: &'a str,
    pub text: Cow<'a, str>,
    /// Each step's bytes in `text`.
    pub steps: Vec<Range<usize>>,
    /// Each step's bytes in `raw`. Finding them means normalising again, so it waits until asked.
    spans: OnceCell<Vec<Range<usize>>>,
    shared: Option<&'a OnceLock<Normalized>>,
}

impl Side<'_> {
    pub fn has(&self, step: usize) -> bool {
        !self.steps[step].is_empty()
    }

    pub fn word(&self, step: usize) -> &str {
        &self.text[self.steps[step].clone()]
    }

    #[inline]
    pub fn span(&self, step: usize) -> Range<usize> {
        self.spans.get_or_init(|| self.own_spans())[step].clone()
    }

    #[inline(never)]
    fn own_spans(&self) -> Vec<Range<usize>> {
        let find = || self.words_in(self.raw);
        match self.shared {
            Some(shared) => self.by_step(shared.get_or_init(find), self.raw),
            None => self.by_step(&find(), self.raw),
        }
    }

    pub fn written(&self, step: usize) -> &str {
        &self.raw[self.span(step)]
    }

    /// The next step in which this side has a word.
    pub fn next(&self, step: usize) -> Option<usize> {
        (step + 1..self.steps.len()).find(|&next| self.has(next))
    }

    pub fn previous(&self, step: usize) -> Option<usize> {
        (0..step).rfind(|&previous| self.has(previous))
    }

    /// What stands between this step's word and the next.
    #[inline]
    pub fn after(&self, step: usize) -> Place {
        let end = self.next(step).map_or(self.raw.len(), |next| self.span(next).start);
        Place::of(self.raw, self.span(step).end..end)
    }

    /// Each step's bytes in `raw`, which may be another reading of the text.
    pub fn spans_in(&self, raw: &str) -> Vec<Range<usize>> {
        self.by_step(&self.words_in(raw), raw)
    }

    fn words_in(&self, raw: &str) -> Normalized {
        match unchanged_words(raw, &self.text) {
            Some(spans) => Normalized { text: self.text.to_string(), spans },
            None => self.rules.normalize_with_spans(raw),
        }
    }

    fn by_step(&self, found: &Normalized, raw: &str) -> Vec<Range<usize>> {
        let spans =
            if found.text == self.text { &found.spans } else { &carried(found, &self.text) };
        let mut own = self.steps.iter().filter(|step| !step.is_empty());
        // Nearly always each step has one word.
        if own.clone().count() == spans.len()
            && own.all(|step| self.text.as_bytes().get(step.end).is_none_or(|&it| it == b' '))
            && spans.len() == count_words(&self.text)
        {
            let mut spans = spans.iter().cloned();
            let span = |step: &Range<usize>| if step.is_empty() { None } else { spans.next() };
            return self.steps.iter().map(span).map(Option::unwrap_or_default).collect();
        }
        let (mut done, mut word) = (0, 0);
        let mut span_at = |byte: usize| {
            word += self.text.as_bytes()[done..byte].iter().filter(|&&byte| byte == b' ').count();
            done = byte;
            spans.get(word).cloned().unwrap_or(raw.len()..raw.len())
        };
        let span = |step: &Range<usize>| match step.is_empty() {
            true => 0..0,
            false => span_at(step.start).start..span_at(step.end).end,
        };
        self.steps.iter().map(span).collect()
    }
}

/// The words' spans where the rules changed only case and punctuation, as in most utterances. That
/// is far quicker to check than to normalise again.
pub(super) fn unchanged_words(raw: &str, text: &str) -> Option<Vec<Range<usize>>> {
    let is_between = |c| {
        matches!(
            c,
            ' ' | ',' | '.' | '?' | '!' | ':' | ';' | '"' | '-' | '«' | '»' | '—' | '،' | '؟' | '؛'
        )
    };
    let small = |c: char| match c {
        'ё' | 'Ё' => 'е',
        'А'..='Я' => char::from_u32(u32::from(c) + 0x20).unwrap_or(c),
        _ => c.to_ascii_lowercase(),
    };
    let (mut spans, mut rest) = (Vec::with_capacity(text.len() / 4), raw);
    for word in words(text) {
        let next = rest.trim_start_matches(is_between);
        let (written, after) = next.split_at_checked(word.len())?;
        let is_apart = next.len() < rest.len() || spans.is_empty();
        if !is_apart || written != word && !written.chars().map(small).eq(word.chars()) {
            return None;
        }
        spans.push(raw.len() - next.len()..raw.len() - after.len());
        rest = after;
    }
    rest.chars().all(is_between).then_some(spans)
}

/// The spans of one reading's words, for the words of another.
fn carried(from: &Normalized, to: &str) -> Vec<Range<usize>> {
    let (mut aligner, mut spans) = (ThreadAligner::take(), Vec::new());
    let mut runs = aligner.align_words_any(words(to), words(&from.text)).runs().peekable();
    while let Some(run) = runs.next() {
        match run.kind {
            EditKind::Insert => {}
            // A longer reading's further words go with the word that was read otherwise.
            EditKind::Delete => {
                let is_next = runs.peek().is_some_and(|next| next.kind == EditKind::Substitute);
                let word = run.hypothesis.start.saturating_sub(usize::from(!is_next));
                spans.extend(run.reference.filter_map(|_| from.spans.get(word).cloned()));
            }
            _ => spans.extend_from_slice(&from.spans[run.hypothesis]),
        }
    }
    spans
}
