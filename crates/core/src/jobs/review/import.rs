//! `--import`: an exported file, filled in and perhaps saved by a spreadsheet.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use asrmark_formats::{Row, Table, TableOptions, excerpt, same_name};
use asrmark_render::csv::without_guards;
use asrmark_render::figures::count;
use asrmark_summary::review::{Answer, Clip, Review};
use asrmark_types::placeholder::{is_formula_error, is_not_transcribed};
use serde::Serialize;

use super::run_audio::Sources;
use super::sheet::{COLUMNS, fingerprint, parse_clip_name};
use super::{ReviewSettings, Standing};
use crate::{Error, Result};

const FAULTS_NAMED: usize = 20;
/// Transcribers' usual marks, where one stands for the whole clip.
const CANNOT_TELL: [&str; 5] =
    ["cannot tell", "can't tell", "inaudible", "unintelligible", "unclear"];

#[derive(Debug, Default, Serialize)]
pub struct Counts {
    /// Answers that were new to the run.
    pub taken: usize,
    /// Those of them that replace another answer.
    pub replaced: usize,
    pub unchanged: usize,
    pub blank: usize,
}

#[derive(Debug, Serialize)]
pub struct Imported {
    #[serde(flatten)]
    pub counts: Counts,
    pub review: Standing,
}

/// Takes every answer in the file, or none.
pub fn import(
    review: &mut Review,
    path: &Path,
    sources: &Sources,
    settings: &ReviewSettings,
) -> Result<Imported> {
    let sheet = Sheet::read(path, settings.encoding.as_deref())?;
    let (mut counts, mut faults, mut answers) = (Counts::default(), Vec::new(), Vec::new());
    let mut firsts = HashMap::new();
    for row in sheet.table.rows() {
        let (clip, answer) = match sheet.answer(&row, review, &|id| sources.has(id)) {
            Ok((clip, Some(answer))) => (clip, answer),
            Ok((_, None)) => {
                counts.blank += 1;
                continue;
            }
            Err(fault) => {
                faults.push(row.error(fault).to_string());
                continue;
            }
        };
        let (line, first) = firsts.entry(clip.id.clone()).or_insert((row.line, answer.clone()));
        if *first != answer {
            let fault = format!("item {} has another text on line {line}; keep one", clip.id);
            faults.push(row.error(fault).to_string());
        } else if *line == row.line {
            match review.answer(&clip.id) {
                Some(earlier) if earlier == answer => counts.unchanged += 1,
                earlier => {
                    counts.replaced += usize::from(earlier.is_some());
                    answers.push((clip.id, answer));
                }
            }
        }
    }
    if !faults.is_empty() {
        let more = faults.len().saturating_sub(FAULTS_NAMED);
        faults.truncate(FAULTS_NAMED);
        faults.extend((more > 0).then(|| format!("and {more} more")));
        return Err(Error::input(format!("nothing was imported:\n  {}", faults.join("\n  "))));
    }
    review.decide(&answers).map_err(Error::journal)?;
    counts.taken = answers.len();
    Ok(Imported { counts, review: Standing::of(review, &settings.run)? })
}

/// Whether the file is an export of this run, and replacing it loses nobody's work.
pub fn holds_nothing_new(review: &Review, path: &Path) -> bool {
    let empty = asrmark_render::csv::of_texts(COLUMNS, []);
    let is_empty = path.metadata().is_ok_and(|file| file.len() <= empty.len() as u64)
        && std::fs::read(path).is_ok_and(|bytes| empty.starts_with(&bytes));
    let is_known = |sheet: &Sheet, row: &Row| match sheet.answer(row, review, &|_| false) {
        Ok((clip, answer)) => answer.is_none() || answer == review.answer(&clip.id),
        Err(_) => false,
    };
    is_empty
        || Sheet::read(path, None).is_ok_and(|sheet| {
            sheet.table.columns() == COLUMNS && sheet.table.rows().all(|row| is_known(&sheet, &row))
        })
}

struct Sheet {
    table: Table,
    item: usize,
    text: usize,
}

impl Sheet {
    fn read(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let options = TableOptions { encoding, known: &COLUMNS, ..TableOptions::default() };
        let table = Table::read(path, &options).map_err(Error::input)?;
        let [item, text] = ["item", "text"].map(|name| {
            table.require(&[name], "keep the columns that --export wrote").map_err(Error::input)
        });
        Ok(Self { item: item?, text: text?, table })
    }

    /// A row's item, with its answer unless that is blank, or else what is wrong with the row.
    fn answer(
        &self,
        row: &Row,
        review: &Review,
        is_recording: &dyn Fn(&str) -> bool,
    ) -> Result<(Clip, Option<Answer>), String> {
        let id =
            row.filled(self.item).ok_or("the row names no item; restore it, or remove the row")?;
        let clip = review.item(&id.trim_start_matches('\'').to_lowercase()).ok_or_else(|| {
            format!(
                "this run has exported no item {}; check that the file is this run's, and that \
                 the cell is as it was exported",
                excerpt(id)
            )
        })?;
        let answer = self
            .check_unchanged(row, &clip, is_recording)
            .and_then(|()| filled(row, self.text).map(answer_in).transpose());
        match answer {
            Ok(answer) => Ok((clip, answer)),
            Err(fault) => Err(format!("item {} {fault}", clip.id)),
        }
    }

    /// Cells that no longer belong together mean that the text may be another clip's.
    fn check_unchanged(
        &self,
        row: &Row,
        clip: &Clip,
        is_recording: &dyn Fn(&str) -> bool,
    ) -> Result<(), String> {
        let cell = |name| filled(row, self.table.column(&[name])?).map(without_guards);
        let changed = |what: String| {
            Err(format!(
                "has changed: {what}. Check that its text is this clip's; then restore that cell, \
                 or empty it"
            ))
        };
        if let Some(named) = cell("recording").filter(|named| *named != clip.recording)
            && (is_recording(&named) || !could_be_shown_as(&clip.recording, &named))
        {
            let [own, named] = [&clip.recording, &named].map(|id| excerpt(id));
            return changed(format!("its recording is {own}, not {named}"));
        }
        let audio = cell("audio").unwrap_or_default().to_lowercase();
        let exported = parse_clip_name(&audio);
        if let Some((other, _)) = exported.filter(|(id, _)| *id != clip.id) {
            return changed(format!("its audio is that of {}", excerpt(other)));
        }
        let known = [fingerprint(clip, &clip.draft), exported.map_or("", |it| it.1).into()];
        let is_known = |draft: &str| known.contains(&fingerprint(clip, draft));
        // A draft with no letter may come back as a date.
        match cell("draft").filter(|it| !is_known(it) && !is_known("") && !is_formula_error(it)) {
            Some(draft) if draft.contains("??") => Err(LOST_LETTERS.into()),
            Some(draft) => changed(format!(
                "{} is not the draft that was exported, and corrections go in the column `text`",
                excerpt(&draft)
            )),
            None => Ok(()),
        }
    }
}

fn filled<'a>(row: &Row<'a>, column: usize) -> Option<&'a str> {
    row.shown(column).filter(|cell| !cell.is_empty())
}

const LOST_LETTERS: &str = "has question marks for letters, which the file's encoding could not \
                            hold; save the workbook as .xlsx or as CSV UTF-8";

fn answer_in(cell: &str) -> Result<Answer, String> {
    let text = Vec::from_iter(without_guards(cell).split_whitespace().map(String::from)).join(" ");
    let is_mark = |name: &str| text.starts_with(['[', '(', '<']) && same_name(&text, name);
    if is_mark("silence") {
        Ok(Answer::Text(String::new()))
    } else if CANNOT_TELL.into_iter().any(is_mark) {
        Ok(Answer::CannotTell)
    } else if is_formula_error(&text) {
        Err(format!(
            "has the spreadsheet's error {} for a text; type it again after an apostrophe",
            excerpt(&text)
        ))
    } else if is_not_transcribed(&text) {
        Err(format!(
            "has the placeholder {} for a text; leave the cell blank or, if that is said, end it \
             with a full stop",
            excerpt(&text)
        ))
    } else if text.contains(char::is_alphanumeric) {
        Ok(Answer::Text(text))
    } else {
        Err(format!(
            "has no word in its text {}; write what is said, [silence] or [cannot tell]",
            excerpt(&text)
        ))
    }
}

/// Whether a spreadsheet may have made `shown` of `id`, by taking it for a number or a date.
fn could_be_shown_as(id: &str, shown: &str) -> bool {
    let number = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    let is_short_number = |part: &str| part.len() <= 4 && part.parse::<u16>().is_ok();
    let parts = Vec::from_iter(id.split(['-', '/', '.', ':']));
    let is_date = (2..=3).contains(&parts.len()) && parts.into_iter().all(is_short_number);
    // Only a long number is rounded, and shown as 1.23E+15.
    let slack = if shown.contains("E+") { 0.01 } else { 1e-14 };
    same_name(id, shown)
        || (is_date && shown.contains(char::is_numeric))
        || number(id).zip(number(shown)).is_some_and(|(id, it)| (id - it).abs() <= slack * id.abs())
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Counts { taken, replaced, unchanged, blank } = self.counts;
        write!(f, "Took {}", count(taken, "answer"))?;
        let others = [
            (replaced, "in place of earlier ones"),
            (unchanged, "taken before"),
            (blank, "still blank"),
        ];
        for (number, what) in others.into_iter().filter(|(number, _)| *number > 0) {
            write!(f, "; {number} {what}")?;
        }
        write!(f, ".\n{}", self.review)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_no_answer() {
        let is_taken = ["TODO", "N/A", "pending", "Pending."].map(|cell| answer_in(cell).is_ok());
        assert_eq!(is_taken, [false, false, false, true]);
    }
}
