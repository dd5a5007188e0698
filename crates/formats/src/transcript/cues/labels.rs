//! Speakers' labels at the starts of cues: Zoom's `Ann Lee:`, WhisperX's `[SPEAKER_00]:`.
//!
//! One `Word:` may be speech, so a bare name is told by how such names run through the file.

use asrmark_types::speaker_names::{MOST_WORDS_IN_A_NAME, is_heading, is_name};
use foldhash::{HashMap, HashSet};

use super::line::Mark;
use super::{Cue, Line};

const MOST_LETTERS: usize = 60;
/// Meeting programs show whatever people call themselves, such as `Ann Lee (Acme, she/her)`.
const MOST_WORDS: usize = 8;

struct Candidate {
    cue: usize,
    line: usize,
    name: String,
    /// Where the speech would begin.
    end: usize,
    is_bracketed: bool,
}

/// Gives each line that has a label its name, and the start of its speech.
pub(super) fn find(cues: &mut [Cue]) {
    if have_name_lines(cues) {
        for line in cues.iter_mut().map(|cue| &mut cue.lines[0]) {
            (line.label, line.start) = (Some(line.said().to_owned()), line.text.len());
        }
        return;
    }
    let candidates = candidates(cues);
    let mut uses = HashMap::<&str, usize>::default();
    candidates.iter().for_each(|it| *uses.entry(&it.name).or_default() += 1);
    let opened = candidates.iter().filter(|it| it.line == 0).count();
    let (in_most, in_nearly_all) = (opened * 2 > cues.len(), opened * 10 >= cues.len() * 9);
    let opens_file = candidates.first().is_some_and(|it| it.cue == 0 && is_name(&it.name));
    let has_names = uses.keys().any(|name| is_name(name));
    let may_take_turns = |name: &str| is_name(name) && !name.starts_with(char::is_lowercase);
    let take_turns = uses.keys().filter(|name| may_take_turns(name)).count() > 1
        && uses.iter().any(|(name, uses)| *uses > 1 && may_take_turns(name));
    let lines = cues.iter().flat_map(|cue| &cue.lines);
    let mut speech = lines.filter_map(|line| line.said().rsplit(':').next());
    let has_capitals = speech.any(|speech| speech.contains(char::is_uppercase));
    let some_recur = uses.values().any(|&uses| uses > 1);
    let has_one_cue = cues.len() == 1;
    for Candidate { cue, line: index, name, end, is_bracketed } in &candidates {
        let line = &mut cues[*cue].lines[*index];
        let is_capital = name.starts_with(char::is_uppercase);
        let is_in_capitals = is_capital && !name.contains(char::is_lowercase);
        let uses = uses[name.as_str()];
        // A wrapped sentence may put any word at the start of a later line.
        let opens_turn = *index == 0 || uses > 1 || is_in_capitals || line.said().starts_with('-');
        let opens_sentence = line.text[*end..].trim_start().starts_with(char::is_uppercase);
        let is_label = match is_name(name) {
            _ if *is_bracketed => true,
            _ if !opens_turn => false,
            true if candidates.len() == 1 => {
                has_one_cue && is_capital && (name.contains(' ') || opens_sentence)
            }
            true if is_in_capitals => true,
            // A list such as `Paris: the capital`, `Lyon: a port` goes on in small letters.
            true if in_most => opens_sentence || !has_capitals || some_recur,
            // Subtitles name a speaker only where a turn begins, and so does a sentence.
            true => {
                (is_capital && opens_file || take_turns && may_take_turns(name))
                    && (uses > 1 || opens_sentence || !has_capitals)
            }
            false => in_most && uses > 2 || in_nearly_all && has_names,
        };
        if is_label {
            (line.label, line.start) = (Some(name.clone()), *end);
        }
    }
}

/// Older Teams transcripts put the name on a line of its own, in every cue.
fn have_name_lines(cues: &[Cue]) -> bool {
    let is_name_line = |line: &str| {
        line.split(' ').all(|word| word.starts_with(char::is_uppercase))
            && line.split(' ').count() <= MOST_WORDS_IN_A_NAME
            && line.ends_with(char::is_alphanumeric)
            && !line.contains(':')
    };
    cues.iter().all(|cue| cue.lines.len() > 1 && is_name_line(cue.lines[0].said()))
        && HashSet::from_iter(cues.iter().map(|cue| cue.lines[0].said())).len() < cues.len()
}

fn candidates(cues: &[Cue]) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (cue, lines) in cues.iter().map(|cue| &cue.lines).enumerate() {
        for (index, line) in lines.iter().enumerate() {
            let Some((name, rest, is_bracketed)) = split_label(&line.text[line.start..]) else {
                continue;
            };
            if !has_another_voice(line, name) {
                let (name, end) = (name.to_owned(), line.text.len() - rest.len());
                all.push(Candidate { cue, line: index, name, end, is_bracketed });
            }
        }
    }
    all
}

fn has_another_voice(line: &Line, name: &str) -> bool {
    line.marks.iter().any(|(_, mark)| matches!(mark, Mark::Voice(voice) if voice != name))
}

/// What could be a label, the rest, and whether brackets leave no doubt.
fn split_label(line: &str) -> Option<(&str, &str, bool)> {
    let line = line.trim_start_matches(['-', '–', '—', ' ', '\u{200e}', '\u{200f}', '\u{202b}']);
    if let Some(inside) = line.strip_prefix(['[', '(']) {
        let (name, rest) = inside.split_once([']', ')'])?;
        let is_numbered = name.to_lowercase().starts_with("speaker")
            && name.ends_with(|c: char| c.is_ascii_digit() || c == '?');
        return Some((name, rest.strip_prefix(':').or(is_numbered.then_some(rest))?, true));
    }
    let (name, rest) = line.split_once([':', '：'])?;
    let is_inside_word =
        line[name.len()..].starts_with(':') && rest.starts_with(|c: char| !c.is_whitespace());
    let name = name.trim();
    let fits = (1..=MOST_LETTERS).contains(&name.chars().count())
        && name.split(' ').count() <= MOST_WORDS
        && !name.contains(['?', '!', '"', '«'])
        && !is_heading(name);
    (fits && !is_inside_word).then_some((name, rest, false))
}
