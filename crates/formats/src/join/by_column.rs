//! Tables whose ids are bare numbers, which may only count the rows. Where another column names
//! the recordings on both sides, and pairs them otherwise, that column is believed.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::ids::recording_name;
use crate::column_names::{AUDIO, ID, JOIN_KEY};
use crate::notes::Notes;
use crate::transcript::TranscriptFile;
use crate::{Table, excerpt, same_name};

/// A column whose values all differ, or the ids of a file that is no table.
struct Names<'a> {
    column: Option<&'a str>,
    values: Vec<Cow<'a, str>>,
}

/// Gives each hypothesis the id of its reference, if the numbers do not.
pub(super) fn mend_ids(
    reference: &TranscriptFile,
    hypothesis: &mut TranscriptFile,
    notes: &mut Notes,
) {
    let is_numbered = |file: &TranscriptFile| {
        file.table.is_some() && file.utterances.iter().all(|row| number(&row.id).is_some())
    };
    if !is_numbered(reference) && !is_numbered(hypothesis) {
        return;
    }
    let Some((column, ids)) = better_ids(reference, hypothesis) else { return };
    hypothesis.utterances.iter_mut().zip(ids).for_each(|(row, id)| row.id = id);
    let note = format!(
        "joined by the column {column}, since the rows' numbers do not pair the same recordings; \
         --id-column says otherwise"
    );
    notes.add(&hypothesis.path, note);
}

fn better_ids(
    reference: &TranscriptFile,
    hypothesis: &TranscriptFile,
) -> Option<(String, Vec<String>)> {
    let ours = names_in(reference, hypothesis);
    let mut places = HashMap::default();
    for (column, names) in ours.iter().enumerate() {
        for (row, value) in names.values.iter().enumerate() {
            places.entry(value.as_ref()).or_insert((column, row));
        }
    }
    let fewer = reference.utterances.len().min(hypothesis.utterances.len());
    let (column, theirs, rows) =
        names_in(hypothesis, reference).into_iter().find_map(|theirs| {
            let found = || theirs.values.iter().map(|value| places.get(value.as_ref()));
            let &(column, _) = found().flatten().next()?;
            let rows =
                Vec::from_iter(found().map(|it| it.filter(|it| it.0 == column).map(|it| it.1)));
            (rows.iter().flatten().count() * 2 > fewer).then_some((column, theirs, rows))
        })?;
    let its_id = |row: usize| &reference.utterances[row].id;
    let mut pairs = rows.iter().zip(&hypothesis.utterances);
    if pairs.all(|(row, own)| row.is_none_or(|row| *its_id(row) == own.id)) {
        return None;
    }
    let id = |(row, value): (&Option<usize>, &Cow<str>)| {
        row.map_or_else(|| value.to_string(), |row| its_id(row).clone())
    };
    let name = excerpt(theirs.column.or(ours[column].column)?);
    Some((name, rows.iter().zip(&theirs.values).map(id).collect()))
}

fn names_in<'a>(file: &'a TranscriptFile, other: &TranscriptFile) -> Vec<Names<'a>> {
    let Some(table) = &file.table else {
        let values = file.utterances.iter().map(|row| recording_name(&row.id)).collect();
        return vec![Names { column: None, values }];
    };
    let ids = || file.utterances.iter().map(|row| Some(row.id.as_str()));
    let id_column =
        (0..table.columns().len()).find(|&it| ids().eq(table.rows().map(|row| row.filled(it))));
    let names = |column: usize| {
        let texts = file.utterances.iter().map(|row| row.content.as_ref().map(|it| it.text()));
        // Clips numbered from 1 look like a counter, unless the other table has them in another order.
        let names_others = |other: &Table| {
            other.column(&[&table.columns()[column]]).is_some_and(|it| may_name(other, it))
        };
        let is_named = may_name(table, column)
            || Some(column) != id_column && other.table.as_ref().is_some_and(names_others);
        if texts.eq(table.rows().map(|row| row.shown(column))) || !is_named {
            return None;
        }
        let mut seen = HashSet::default();
        let cells = table.rows().map(|row| row.filled(column).filter(|cell| seen.insert(*cell)));
        let values = cells.map(|cell| cell.map(recording_name)).collect::<Option<_>>()?;
        Some(Names { column: Some(&table.columns()[column]), values })
    };
    (0..table.columns().len()).filter_map(names).collect()
}

/// Numbers are names only under a heading that says so, and never where they count the rows.
fn may_name(table: &Table, column: usize) -> bool {
    let numbers: Option<Vec<f64>> = table.rows().map(|row| number(row.get(column)?)).collect();
    let Some(numbers) = numbers else { return true };
    let name = &table.columns()[column];
    let is_id = name.to_lowercase().ends_with("id")
        || [ID, JOIN_KEY, AUDIO, &["clip", "call"]].concat().iter().any(|it| same_name(it, name));
    is_id && !(numbers[0] <= 1.0 && numbers.is_sorted())
}

/// Rows are also numbered `1.` or `1)`, and `1.0` by pandas.
fn number(cell: &str) -> Option<f64> {
    crate::parse_number(cell.trim_end_matches(['.', ')'])).ok()
}
