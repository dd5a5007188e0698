//! Counting errors between two normalised texts that can each be read in only one way.

use asrmark_align::{Aligner, Alignment, EditKind, Symbol};

use super::letters::Letters;
use super::scan::{common_end, common_start, count_words, words};
use super::{Counts, OnEdit};

pub fn count_word_errors(
    aligner: &mut Aligner,
    reference: &str,
    hypothesis: &str,
    on_edit: Option<OnEdit>,
) -> Counts {
    let (start, end) = common_words(reference, hypothesis);
    let (said, heard) = (middle(reference, start, end), middle(hypothesis, start, end));
    let alignment = aligner.align_words(words(said), words(heard));
    if let Some(on_edit) = on_edit {
        words(&reference[..start]).for_each(|word| on_edit(EditKind::Equal, word, word));
        report(alignment, said, heard, on_edit);
        words(&reference[reference.len() - end..]).for_each(|w| on_edit(EditKind::Equal, w, w));
    }
    Counts::of(alignment, count_words(reference))
}

/// The texts' whitespace need not be tidy.
pub fn count_char_errors(
    aligner: &mut Aligner,
    reference: &str,
    hypothesis: &str,
    letters: Letters,
) -> Counts {
    let length = letters.count(reference);
    if reference == hypothesis {
        return Counts { reference: length as u64, ..Counts::default() };
    }
    let start = reference.floor_char_boundary(common_start(reference, hypothesis));
    let end = common_end(&reference[start..], &hypothesis[start..]);
    let end = reference.len() - reference.ceil_char_boundary(reference.len() - end);
    let fill = |said: &mut Vec<Symbol>, heard: &mut Vec<Symbol>| {
        letters.decode(middle(reference, start, end), said);
        letters.decode(middle(hypothesis, start, end), heard);
    };
    // Only rules that other tools have too need to settle ties as those do.
    let alignment = match letters.skip_half_spaces {
        true => aligner.align_any(usize::MAX, fill).expect("there is no limit"),
        false => aligner.align(fill),
    };
    Counts::of(alignment, length)
}

fn middle(text: &str, start: usize, end: usize) -> &str {
    &text[start..text.len() - end]
}

/// How many bytes of whole words the texts share at the start, and then at the end.
fn common_words(reference: &str, hypothesis: &str) -> (usize, usize) {
    let is_gap = |text: &[u8], at: usize| text.get(at).is_none_or(|&byte| byte == b' ');
    let (r, h) = (reference.as_bytes(), hypothesis.as_bytes());
    let mut start = common_start(reference, hypothesis);
    if !(is_gap(r, start) && is_gap(h, start)) {
        start = r[..start].iter().rposition(|&byte| byte == b' ').unwrap_or(0);
    }
    let mut end = common_end(&reference[start..], &hypothesis[start..]);
    let starts_word =
        |text: &[u8]| is_gap(&text[start..], (text.len() - start - end).wrapping_sub(1));
    if !(starts_word(r) && starts_word(h)) {
        end -= r[r.len() - end..].iter().position(|&byte| byte == b' ').unwrap_or(end);
    }
    (start, end)
}

fn report(alignment: Alignment, reference: &str, hypothesis: &str, on_edit: OnEdit) {
    let (mut reference, mut hypothesis) = (words(reference), words(hypothesis));
    for run in alignment.runs() {
        let mut said = reference.by_ref().take(run.reference.len());
        let mut heard = hypothesis.by_ref().take(run.hypothesis.len());
        for _ in 0..run.reference.len().max(run.hypothesis.len()) {
            on_edit(run.kind, said.next().unwrap_or(""), heard.next().unwrap_or(""));
        }
    }
}
