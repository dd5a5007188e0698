//! Timed stretches of text, as subtitles and saved console output have them.

mod labels;
mod line;
mod repeats;

use asrmark_types::{Transcript, Word, append_words};

use self::line::Mark;
pub(super) use self::line::{Line, is_time};
pub(super) use self::repeats::remove_repeats;
use super::Content;

#[derive(Debug, Default)]
pub(super) struct Cue {
    pub start_s: Option<f64>,
    pub end_s: Option<f64>,
    /// Where a heading names one.
    pub speaker: Option<String>,
    /// None of them is blank.
    pub lines: Vec<Line>,
    /// The file gives the times of single words.
    pub is_word: bool,
}

impl Cue {
    pub(super) fn push(&mut self, line: Line) {
        self.lines.extend((!line.said().is_empty()).then_some(line));
    }
}

/// What the cues say, without their speakers' labels. A label holds until the next.
pub(super) fn content(mut cues: Vec<Cue>) -> Content {
    cues.retain(|cue| !cue.lines.is_empty());
    labels::find(&mut cues);
    let (mut whole, mut label) = (Transcript::default(), None);
    for cue in &cues {
        add_stretches(cue, &mut label, &mut whole.words);
        cue.lines.iter().for_each(|line| append_words(&mut whole.text, line.said()));
    }
    whole.into()
}

/// Adds a cue as one stretch, or as several where a time or a speaker stands inside it.
fn add_stretches(cue: &Cue, label: &mut Option<String>, words: &mut Vec<Word>) {
    *label = cue.speaker.clone().or(label.take());
    let times_words = cue.is_word || cue.lines.iter().any(Line::has_times);
    let mut next = Word { start_s: cue.start_s, speaker: label.clone(), ..Word::default() };
    let mut finish = |next: &mut Word, end_s| {
        let text = std::mem::take(&mut next.text).trim().to_owned();
        let is_segment = !times_words || text.contains(' ');
        words.extend((!text.is_empty()).then(|| Word { text, end_s, is_segment, ..next.clone() }));
    };
    for line in &cue.lines {
        if line.label.is_some() {
            finish(&mut next, cue.end_s);
            label.clone_from(&line.label);
            next.speaker.clone_from(label);
        }
        let mut done = line.start;
        for (at, mark) in &line.marks {
            next.text += &line.text[done..done.max(*at)];
            done = done.max(*at);
            match mark {
                Mark::Time(time_s) => {
                    finish(&mut next, Some(*time_s));
                    next.start_s = Some(*time_s);
                }
                Mark::Voice(name) if next.speaker.as_ref() != Some(name) => {
                    finish(&mut next, cue.end_s);
                    next.speaker = Some(name.clone());
                }
                Mark::Voice(_) | Mark::Highlight => {}
            }
        }
        next.text += &line.text[done..];
        next.text.push(' ');
    }
    finish(&mut next, cue.end_s);
}
