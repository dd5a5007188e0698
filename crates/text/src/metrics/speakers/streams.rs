//! Each speaker's words under the text rules, with their times.

use asrmark_types::{Word, append_words};

use super::readings;
use super::turns::{filled_times, numbered};
use crate::compare::scan::words;
use crate::compare::{Piece, Prepared, Reference};
use crate::rules::Rules;

/// A speaker who goes on within this time was only interrupted, perhaps in the middle of a number.
const INTERRUPTION_S: f64 = 0.5;

/// One side of a recording: a stream for each speaker, by first appearance.
pub struct Streams(pub(super) Vec<Stream>);

#[derive(Default)]
pub(super) struct Stream {
    pub text: String,
    /// One for each word of `text`, if they were asked for.
    pub times_s: Vec<[f64; 2]>,
    /// Where it has alternatives or unintelligible speech.
    readings: Option<Prepared>,
}

impl Streams {
    /// `pieces` are those of a reference that has alternatives.
    pub fn untimed(rules: &Rules, words: &[Word], pieces: Option<&[Piece]>) -> Self {
        Self::new(rules, words, pieces, false)
    }

    /// A segment's time is shared among its words by their lengths. Words with no times at all
    /// overlap nothing.
    pub fn timed(rules: &Rules, words: &[Word], pieces: Option<&[Piece]>) -> Self {
        Self::new(rules, words, pieces, true)
    }

    fn new(rules: &Rules, words: &[Word], pieces: Option<&[Piece]>, is_timed: bool) -> Self {
        let (names, numbers) = numbered(words);
        let times_s = filled_times(words).unwrap_or_else(|| vec![[f64::NAN; 2]; words.len()]);
        let mut places = vec![Vec::new(); names.len()];
        numbers.iter().enumerate().for_each(|(at, &speaker)| places[speaker].push(at));
        let pieces = pieces.and_then(|pieces| readings::by_word(pieces, words));
        let side = Side { rules, words, times_s, pieces, is_timed };
        Self(places.iter_mut().map(|places| side.stream(places)).collect())
    }
}

impl Stream {
    pub fn has_readings(&self) -> bool {
        self.readings.is_some()
    }

    pub fn with_prepared<T>(&self, read: impl FnOnce(&Prepared) -> T) -> T {
        match &self.readings {
            Some(readings) => read(readings),
            None => read(&Prepared::plain(self.text.clone())),
        }
    }

    /// Adds normalised words that were said between two times.
    fn add_times<'a>(&mut self, words: impl Iterator<Item = &'a str>, [start_s, end_s]: [f64; 2]) {
        let (first, mut letters) = (self.times_s.len(), 0.0);
        self.times_s.extend(words.map(|word| {
            let before = letters;
            letters += word.chars().count() as f64;
            [before, letters]
        }));
        let each_s = (end_s - start_s) / letters;
        match &mut self.times_s[first..] {
            [only] => *only = [start_s, end_s],
            all => all.iter_mut().flatten().for_each(|at| *at = start_s + each_s * *at),
        }
    }
}

struct Side<'a> {
    rules: &'a Rules,
    words: &'a [Word],
    times_s: Vec<[f64; 2]>,
    pieces: Option<Vec<Vec<Piece>>>,
    is_timed: bool,
}

impl Side<'_> {
    fn stream(&self, places: &mut [usize]) -> Stream {
        // Single words keep their order, since an engine's times for them may be rough.
        if places.iter().all(|&at| self.words[at].is_segment) {
            places.sort_by(|&a, &b| self.times_s[a][0].total_cmp(&self.times_s[b][0]));
        }
        // The rules read a turn whole, since "twenty" and "five" may come as two words.
        let is_one_turn = |&a: &usize, &b: &usize| {
            !self.rules.is_whitespace_only()
                && (b == a + 1 || self.times_s[b][0] - self.times_s[a][1] < INTERRUPTION_S)
        };
        let (mut stream, mut raw, mut text) = (Stream::default(), String::new(), String::new());
        for turn in places.chunk_by(is_one_turn) {
            raw.clear();
            turn.iter().for_each(|&at| append_words(&mut raw, &self.words[at].text));
            if self.is_timed && turn.len() > 1 {
                text = self.add_spread_times(&mut stream, turn, &raw);
            } else {
                self.rules.normalize_into(&raw, &mut text);
                if self.is_timed {
                    stream.add_times(words(&text), self.times_s[turn[0]]);
                }
            }
            self.add_readings(&mut stream, turn, &raw, &text);
            append_words(&mut stream.text, &text);
        }
        stream
    }

    /// Times each word by the segments that it came from, and returns the normalised text.
    fn add_spread_times(&self, stream: &mut Stream, turn: &[usize], raw: &str) -> String {
        let ends = Vec::from_iter(turn.iter().scan(0, |end, &at| {
            let length = self.words[at].text.len();
            *end += length + usize::from(*end > 0 && length > 0);
            Some(*end)
        }));
        let source = |byte| turn[ends.partition_point(|&end| end <= byte).min(turn.len() - 1)];
        let normalized = self.rules.normalize_with_spans(raw);
        let sources = Vec::from_iter(
            normalized
                .spans
                .iter()
                .map(|span| [source(span.start), source(span.end.max(span.start + 1) - 1)]),
        );
        let mut rest = words(&normalized.text);
        for group in sources.chunk_by(|a, b| a[0] == b[0]) {
            let [first, last] = group[group.len() - 1].map(|at| self.times_s[at]);
            // A word that runs on into another segment of many must not stretch this one.
            let is_word = !self.words[group[group.len() - 1][1]].is_segment;
            let end_s = if is_word || group.len() == 1 { last[1].max(first[1]) } else { first[1] };
            stream.add_times(rest.by_ref().take(group.len()), [first[0], end_s]);
        }
        drop(rest);
        normalized.text
    }

    fn add_readings(&self, stream: &mut Stream, turn: &[usize], raw: &str, text: &str) {
        let own =
            |pieces: &Vec<Vec<Piece>>| readings::joined(turn.iter().flat_map(|&at| &pieces[at]));
        let prepared = match self.pieces.as_ref().map(own) {
            Some(pieces) => Prepared::new(self.rules, Reference::Pieces(&pieces)),
            None if self.rules.unintelligible(raw).next().is_some() => {
                Prepared::new(self.rules, Reference::Plain(raw))
            }
            None if stream.has_readings() => Prepared::plain(text.to_owned()),
            None => return,
        };
        let so_far = || Prepared::plain(stream.text.clone());
        stream.readings.get_or_insert_with(so_far).append(prepared);
    }
}
