//! Text in which a line with a time heads each stretch: YouTube's SBV and copied transcripts, and
//! the `Ann Lee  0:03` or `00:00:03 Ann Lee: ...` of meeting programs.

use super::cues::{Cue, Line, is_time};
use crate::{filled_lines, parse_clock_time};

const MOST_WORDS_IN_A_NAME: usize = 4;
const OTTERS_FOOTER: &str = "Transcribed by https://otter.ai";

/// `None` unless the file starts with a heading, and its times run forwards.
pub(super) fn cues(text: &str) -> Option<Vec<Cue>> {
    let (mut cues, mut reached_s) = (Vec::<Cue>::new(), 0.0);
    for (_, line) in filled_lines(text).filter(|(_, line)| *line != OTTERS_FOOTER) {
        // A time that is spoken may stand alone on a line too, but not in order with the others.
        match heading(line).filter(|(time_s, _)| *time_s >= reached_s) {
            Some((time_s, cue))
                if cues
                    .last()
                    .is_none_or(|last| !last.lines.is_empty() || last.end_s.is_some()) =>
            {
                reached_s = time_s;
                cues.push(cue);
            }
            _ => cues.last_mut()?.push(Line::plain(line)),
        }
    }
    let is_whole = cues.last().is_some_and(|last| !last.lines.is_empty() || last.end_s.is_some());
    (is_whole && (cues.len() > 1 || cues[0].end_s.is_some())).then_some(cues)
}

/// A lone time may be the time of day, and has no end, so only a pair becomes the cue's own.
fn heading(line: &str) -> Option<(f64, Cue)> {
    let time = |written: &str| {
        let written = Some(written.trim_matches(['[', ']', '(', ')'])).filter(|it| is_time(it))?;
        parse_clock_time(written)
    };
    if let Some((start_s, end_s)) =
        line.split_once(',').and_then(|(start, end)| time(start).zip(time(end)))
    {
        let (end_s, cue) = (Some(end_s.max(start_s)), Cue::default());
        return Some((start_s, Cue { start_s: Some(start_s), end_s, ..cue }));
    }
    if let Some((first, said)) = line.split_once(char::is_whitespace)
        && let Some(time_s) = time(first).filter(|_| first.matches(':').count() == 2)
    {
        let mut cue = Cue::default();
        cue.push(Line::plain(said));
        return Some((time_s, cue));
    }
    let line = line.trim_end_matches(':');
    let (name, last) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
    let name = name.trim_matches(|c: char| c.is_whitespace() || "[]-:".contains(c));
    let is_name = name.split(' ').count() <= MOST_WORDS_IN_A_NAME
        && !name.split(' ').any(|word| word.starts_with(char::is_lowercase));
    let speaker = Some(name.to_owned()).filter(|name| !name.is_empty());
    Some((time(last).filter(|_| is_name)?, Cue { speaker, ..Cue::default() }))
}
