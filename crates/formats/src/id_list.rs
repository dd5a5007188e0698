//! A list of recordings' ids, as people type it or save it from a spreadsheet.

use std::path::Path;

use crate::column_names::{ID, JOIN_KEY};
use crate::text::is_direction_mark;
use crate::{Result, Table, TableKind, TableOptions, filled_lines, read_text};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// The ids in a file: one a line, with any remark after it, or a table's column of ids.
///
/// An id may itself hold spaces or commas, so `is_known` decides where it ends. Ids that are not
/// known are returned too, for the caller to name.
pub fn read_ids(
    path: &Path,
    encoding: Option<&str>,
    is_known: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let names = [ID, JOIN_KEY].concat();
    let options = TableOptions { encoding, known: &names, ..TableOptions::default() };
    let column = |table: Table| {
        let column = table.require(&names, "name the column of ids `id`")?;
        let ids = table.rows().filter_map(|row| row.get(column)).filter(|id| !id.is_empty());
        Ok(ids.map(str::to_owned).collect())
    };
    if TableKind::of(path).is_some_and(|kind| kind != TableKind::Separated) {
        return column(Table::read(path, &options)?);
    }
    let text = read_text(path, encoding)?;
    let is_header = |table: &Table| {
        table.columns().len() > 1 && !table.columns().iter().any(|name| is_known(name))
    };
    if let Some(table) = Table::parse(path, &text, &options).ok().filter(is_header) {
        return column(table);
    }
    let is_heading = |id: &str| names.iter().any(|name| name.eq_ignore_ascii_case(id));
    let ids = filled_lines(&text).flat_map(|(_, line)| ids_on(line, &is_known));
    let meant = |id: &&str| is_known(id) || !(id.starts_with('#') || is_heading(id));
    Ok(ids.filter(meant).map(str::to_owned).collect())
}

fn ids_on(line: &str, is_known: impl Fn(&str) -> bool) -> Vec<&str> {
    fn bare(cell: &str) -> &str {
        cell.trim_matches(|c: char| c.is_whitespace() || c == '"' || is_direction_mark(c))
    }
    if let Some(whole) = [line, bare(line)].into_iter().find(|whole| is_known(whole)) {
        return vec![whole];
    }
    let cells: Vec<_> = line.split(SEPARATORS).map(bare).filter(|cell| !cell.is_empty()).collect();
    let Some(&first) = cells.first() else { return cells };
    let words: Vec<_> = cells.iter().flat_map(|cell| cell.split_whitespace()).collect();
    let all_known = |parts: &&Vec<&str>| parts.iter().all(|part| is_known(part));
    match [&cells, &words].into_iter().find(all_known) {
        Some(several) => several.clone(),
        None if !is_known(first) && is_known(words[0]) => vec![words[0]],
        None => vec![first],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(text: &str) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), text).unwrap();
        read_ids(file.path(), None, |id| ["r1", "call 2", "a,b"].contains(&id)).unwrap()
    }

    #[test]
    fn a_list_is_read_however_it_was_saved() {
        for text in [
            "r1\ncall 2\n",
            "\u{feff}ID\r\n\r\n\"r1\"\r\n call 2 ",
            "# noisy\nr1  # clipped\ncall 2;wrong text\n;\n",
            "r1, call 2\n",
            "Bad ones\nwhy;id\nclipped;r1\n;call 2\n",
        ] {
            assert_eq!(ids(text), ["r1", "call 2"], "{text:?}");
        }
    }

    #[test]
    fn an_id_may_hold_a_separator_and_an_unknown_one_is_kept() {
        assert_eq!(ids("\"a,b\"\nr9\n"), ["a,b", "r9"]);
        assert!(ids("\n").is_empty());
    }
}
