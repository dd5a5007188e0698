//! Kaldi text: `id words` on each line.

use std::path::Path;

use super::Utterance;
use crate::keyed::split_keyed;
use crate::{Error, Result, excerpt};

pub(super) fn parse(path: &Path, text: &str) -> Result<Vec<Utterance>> {
    let rows: Vec<_> =
        split_keyed(text).map(|line| Utterance::plain(line.line, line.id, line.value)).collect();
    // In `u1|red fox` the first word would pass for a part of the id, and go unscored.
    let is_separator =
        |sign: &char| rows.iter().all(|row| row.id.trim_end_matches(*sign).contains(*sign));
    match (rows.first(), ['|', ';', ','].into_iter().find(is_separator)) {
        (Some(first), Some(sign)) if !text.contains('\t') => Err(Error::at_line(
            path,
            first.line,
            format!(
                "every id holds a `{sign}`, as {} does, so this looks like a table and not Kaldi text; \
                 pass --format csv, or put a tab after each id",
                excerpt(&first.id)
            ),
        )),
        _ => Ok(rows),
    }
}
