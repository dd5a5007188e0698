//! Subtitles that show the same words in several cues, though they were said once.
//!
//! A cue that merely equals the one before stays: it may be an engine's loop, which is an error.

use super::line::Mark;
use super::{Cue, Line};

/// A cue this short cannot be read, and a gap this short cannot be seen.
const INSTANT_S: f64 = 0.05;

pub(in crate::transcript) fn remove_repeats(cues: &mut Vec<Cue>) {
    join_highlighted(cues);
    let scrolled = cues.windows(2).filter(|pair| scrolls(&pair[0], &pair[1])).count();
    let has_instants = cues.iter().any(is_instant);
    let filled = cues.iter().filter(|cue| !cue.lines.is_empty()).count();
    let rolls = scrolled * 2 >= filled && (scrolled > 1 || has_instants)
        || cues.iter().flat_map(|cue| &cue.lines).any(Line::has_times) && scrolled > 0;
    if rolls {
        let repeated = Vec::from_iter(cues.windows(2).map(|pair| carried(&pair[0], &pair[1])));
        cues.iter_mut().skip(1).zip(repeated).for_each(|(cue, count)| _ = cue.lines.drain(..count));
    }
}

/// Whisper's `--highlight_words` writes a cue for each word, with all the line and that word
/// underlined, and one with no underline for each pause.
fn join_highlighted(cues: &mut Vec<Cue>) {
    let mut reached = cues.first().and_then(highlight);
    cues.dedup_by(|cue, first| {
        let own = highlight(cue);
        let moves_on = own > reached || own.is_none() && reached.is_some();
        let is_repeat = moves_on && touch(first, cue) && same(&first.lines, &cue.lines);
        if is_repeat {
            first.end_s = cue.end_s;
        }
        reached = if is_repeat { own.or(reached) } else { own };
        is_repeat
    });
}

/// The line and the byte of the last highlight.
fn highlight(cue: &Cue) -> Option<(usize, usize)> {
    cue.lines.iter().enumerate().rev().find_map(|(index, line)| {
        let (at, _) = line.marks.iter().rfind(|(_, mark)| matches!(mark, Mark::Highlight))?;
        Some((index, *at))
    })
}

/// Whether `cue` follows as in rolling captions, where a line moves up as the next appears.
fn scrolls(before: &Cue, cue: &Cue) -> bool {
    carried(before, cue) > 0 && (is_instant(cue) || !same(&before.lines, &cue.lines))
}

/// How many of a cue's first lines were the last of the one before. A line with times is new.
fn carried(before: &Cue, cue: &Cue) -> usize {
    const MOST_LINES_SHOWN: usize = 4;
    let is_carried = |&count: &usize| {
        let (old, new) = (&before.lines, &cue.lines[..count]);
        count <= old.len()
            && same(&old[old.len() - count..], new)
            && !new.iter().any(Line::has_times)
    };
    let all = Some(cue.lines.len()).filter(|_| is_instant(cue) || touch(before, cue));
    (1..cue.lines.len().min(MOST_LINES_SHOWN)).rev().chain(all).find(is_carried).unwrap_or(0)
}

fn same(a: &[Line], b: &[Line]) -> bool {
    a.iter().map(Line::said).eq(b.iter().map(Line::said))
}

fn touch(before: &Cue, cue: &Cue) -> bool {
    before.end_s.zip(cue.start_s).is_some_and(|(end_s, start_s)| start_s - end_s <= INSTANT_S)
}

fn is_instant(cue: &Cue) -> bool {
    // A length of nothing is an engine's, in a loop.
    let length_s = cue.start_s.zip(cue.end_s).map(|(start_s, end_s)| end_s - start_s);
    length_s.is_some_and(|length_s| length_s > 0.0 && length_s <= INSTANT_S)
}
