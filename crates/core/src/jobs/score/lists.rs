//! The lists that go with transcripts: terms, and groups of recordings.

use std::collections::HashMap;
use std::path::Path;

use asrmark_formats::{Error, Result, excerpt, filled_lines, keyed_lines, read_text};
use asrmark_summary::Item;
use asrmark_types::Term;

/// A term a line, with any spoken forms after a `|` or a tab.
pub(super) fn read_terms(path: &Path, encoding: Option<&str>) -> Result<Vec<Term>> {
    let term = |(_, line): (u32, &str)| {
        let mut forms = line
            .split(['|', '\t'])
            .map(str::trim)
            .filter(|form| !form.is_empty())
            .map(str::to_owned);
        Some(Term { written: forms.next()?, spoken: forms.collect() })
    };
    let terms: Vec<_> = filled_lines(&read_text(path, encoding)?).filter_map(term).collect();
    match terms.is_empty() {
        true => Err(Error::at_line(path, 1, "the file has no terms; write one on each line")),
        false => Ok(terms),
    }
}

/// Gives each item its group. An stm segment may take that of its file.
pub(super) fn assign_groups(path: &Path, encoding: Option<&str>, items: &mut [Item]) -> Result<()> {
    let text = read_text(path, encoding)?;
    let lines = keyed_lines(path, &text)?;
    if let Some(alone) = lines.iter().find(|line| line.value.is_empty()) {
        let message = format!(
            "{} has no group; write `id group`, with a space or tab between",
            excerpt(alone.id)
        );
        return Err(Error::at_line(path, alone.line, message));
    }
    let groups: HashMap<_, _> = lines.iter().map(|line| (line.id, line.value)).collect();
    for item in items {
        let by_file = || groups.get(item.tags.get("file")?.as_str()?);
        // A recording left on its own would count as independent, and narrow the intervals.
        let group = groups.get(item.id.as_str()).or_else(by_file).ok_or_else(|| {
            Error::in_file(
                path,
                format!(
                    "the recording {} has no group; add an `id group` line for every reference",
                    excerpt(&item.id)
                ),
            )
        })?;
        item.group = Some((*group).to_owned());
    }
    Ok(())
}
