//! Two stray quotes make one valid cell of all the rows between them.

use csv::StringRecord;

use crate::file_names::is_audio;

/// Whether a record that spans lines is really several rows: more than one of its lines has, in
/// the place of one of its other cells, something of that cell's form, such as a file's name.
pub(super) fn is_several_rows(raw: &str, record: &StringRecord, separator: char) -> bool {
    let Some(spanning) = record.iter().position(|cell| cell.contains('\n')) else { return false };
    let others = record.iter().enumerate().filter(|(column, _)| *column != spanning);
    others.into_iter().any(|(column, own)| {
        let has_its_like = |line: &&str| {
            let cells = Vec::from_iter(line.split(separator));
            // The text may hold separators, so the cells after it are counted from the end.
            let spare = cells.len().checked_sub(record.len());
            let cell =
                spare.map(|spare| cells[if column < spanning { column } else { column + spare }]);
            let is_prose = line.contains(&format!("{separator} "));
            cell.is_some_and(|cell| are_alike(own.trim(), cell.trim().trim_matches('"'), is_prose))
        };
        raw.lines().filter(has_its_like).count() > 1
    })
}

fn are_alike(one: &str, other: &str, is_prose: bool) -> bool {
    let form = |cell: &str| {
        let kind = |c: char| {
            if c.is_numeric() {
                '0'
            } else if c.is_alphabetic() {
                'a'
            } else {
                c
            }
        };
        let mut kinds = Vec::from_iter(cell.chars().map(kind));
        kinds.dedup();
        kinds
    };
    let is_key = !one.is_empty() && !one.contains(' ') && (!is_prose || form(one).len() > 1);
    (is_audio(one.as_ref()) && is_audio(other.as_ref())) || (is_key && form(one) == form(other))
}
