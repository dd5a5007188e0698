//! Cells of a table that say that a system has no result, and not that it heard little or nothing.

use asrmark_types::placeholder::{is_no_value, is_not_transcribed};

use super::System;
use crate::{Content, Utterance};

/// So many blanks at the end of a column are no chance.
const FEWEST_NOT_RUN: usize = 5;

/// Takes out `#N/A`, `ERROR: 429` and the like, unless the system may have heard that word.
pub(super) fn drop_failures(references: &[Utterance], system: &mut System) {
    let texts = system.hypotheses.iter().flatten().map(Content::text);
    let mut speech = texts.filter(|text| failure_word(text).is_none());
    let writes_capitals = speech.clone().all(|text| !text.contains(char::is_lowercase))
        && speech.any(|text| text.contains(char::is_uppercase));
    for (reference, hypothesis) in references.iter().zip(&mut system.hypotheses) {
        let said = reference.content.as_ref().map_or("", Content::text);
        hypothesis.take_if(|heard| {
            let Some(word) = failure_word(heard.text()) else { return false };
            let mut words = said.split(|it: char| !it.is_alphabetic());
            let is_said = heard.text() == said || words.any(|it| it.eq_ignore_ascii_case(word));
            !(is_said || writes_capitals && ["NULL", "ERROR"].contains(&heard.text()))
        });
    }
}

/// The word by which a cell tells of a failure.
fn failure_word(cell: &str) -> Option<&str> {
    let bare = cell.trim_matches(['[', ']', '<', '>']);
    let is_message =
        bare == "ERROR" || bare.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("error:"));
    if is_message { Some("error") } else { is_no_value(cell).then_some(cell) }
}

/// A column that stops early was not run on the rest. Takes out its last blanks, if they are most
/// of those beside speech, and tells how many.
pub(super) fn drop_rows_not_run(references: &[Utterance], system: &mut System) -> usize {
    let is_blank = |content: &Option<Content>| content.as_ref().is_none_or(Content::is_empty);
    let Some(last) = system.hypotheses.iter().rposition(|heard| !is_blank(heard)) else { return 0 };
    let is_unanswered = |row: &usize| {
        system.hypotheses[*row].as_ref().is_some_and(Content::is_empty)
            && references[*row].content.as_ref().is_some_and(is_speech)
    };
    let rest = Vec::from_iter((last..references.len()).filter(is_unanswered));
    if rest.len() < FEWEST_NOT_RUN || rest.len() <= (0..last).filter(is_unanswered).count() {
        return 0;
    }
    rest.iter().for_each(|&row| system.hypotheses[row] = None);
    rest.len()
}

/// A note such as `[music]` or `TODO` is none.
fn is_speech(reference: &Content) -> bool {
    let text = reference.text();
    let is_note = text.starts_with(['[', '(', '<']) && text.ends_with([']', ')', '>']);
    text.contains(char::is_alphanumeric) && !is_note && !is_not_transcribed(text)
}
