//! The tables of FLEURS and LJSpeech, which have no header and in which quotes are plain text.

use std::path::Path;

use super::{Table, TableOptions, same_name};
use crate::file_names::is_audio;
use crate::{Error, Result, filled_lines};

const ROWS_TRIED: usize = 20;

struct Layout {
    name: &'static str,
    separator: char,
    /// One that is empty is left out.
    columns: &'static [&'static str],
    is_row: fn(&[&str]) -> bool,
}

/// The names are those of the hub's Parquet copy. The first column numbers the sentence, which
/// several people read, so it is no id.
const FLEURS: Layout = Layout {
    name: "FLEURS",
    separator: '\t',
    columns: &[
        "sentence_id",
        "path",
        "raw_transcription",
        "transcription",
        "",
        "num_samples",
        "gender",
    ],
    is_row: |cells| {
        (6..=7).contains(&cells.len())
            && is_audio(cells[1].as_ref())
            && [cells[0], cells[5]].iter().all(|cell| cell.parse::<u64>().is_ok())
    },
};

/// The last column has numbers in words, as they are said.
const LJSPEECH: Layout = Layout {
    name: "LJSpeech",
    separator: '|',
    columns: &["audio", "written", "text"],
    is_row: |cells| {
        cells.len() == 3
            && cells[0].contains(char::is_numeric)
            && !cells[0].contains([' ', ',', ';', '\t'])
            // `file|speaker|text` and `file|text|speaker` are other layouts.
            && are_both_texts(cells[1], cells[2])
    },
};

/// They differ only where a number or an abbreviation is spelt out.
fn are_both_texts(written: &str, said: &str) -> bool {
    let shared = said.split(' ').filter(|word| written.split(' ').any(|it| same_name(it, word)));
    shared.count() * 4 >= said.split(' ').count()
}

/// A spreadsheet that saves such a table again may put quotes around a cell.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|text| !text.replace("\"\"", "").contains('"')).unwrap_or(cell)
}

/// `None` for any other table.
pub(super) fn parse(path: &Path, text: &str, options: &TableOptions) -> Result<Option<Table>> {
    let cells = |line, layout: &Layout| {
        Vec::from_iter(
            str::trim_end_matches(line, layout.separator).split(layout.separator).map(unquoted),
        )
    };
    let is_filled = |(_, line): &(u32, &str)| !line.trim_matches(['|', ' ']).is_empty();
    let lines = filled_lines(text).filter(is_filled);
    let is_it = |layout: &&Layout| {
        let top = Vec::from_iter(lines.clone().take(ROWS_TRIED).map(|(_, it)| cells(it, layout)));
        // The first row may be an odd one, but a header has no number in its first cell.
        top.first().is_some_and(|first| {
            (layout.is_row)(first)
                || first[0].contains(char::is_numeric)
                    && top.iter().filter(|row| (layout.is_row)(row)).count() * 2 >= top.len()
        })
    };
    let Some(layout) =
        [&FLEURS, &LJSPEECH].into_iter().find(is_it).filter(|_| !options.unnamed.is_empty())
    else {
        return Ok(None);
    };
    let (mut table, width) = (Table::with_fields(path), layout.columns.len());
    for (line, row) in lines {
        let mut cells = cells(row, layout);
        if !(width - 1..=width).contains(&cells.len()) {
            let Layout { name, separator, .. } = layout;
            let message = format!(
                "a row of {name} has {width} cells with {separator:?} between them; mend this one"
            );
            return Err(Error::at_line(path, line, message));
        }
        if layout.name == LJSPEECH.name && cells.len() < width {
            cells = vec![cells[0], cells[1], cells[1]];
        }
        let fields = layout.columns.iter().zip(cells).filter(|(name, _)| !name.is_empty());
        table.push_fields(
            line,
            fields.map(|(name, cell)| (name, cell.replace("\"\"", "\"").into())),
        )?;
    }
    Ok(Some(table))
}
