//! Ids from a table's own column, or else from its file names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use asrmark_formats::{Row, Table};

use crate::Recording;
use crate::error::Result;
use crate::load::paths::stem;

pub(super) fn fill(
    table: &Table,
    column: Option<usize>,
    recordings: &mut [Recording],
) -> Result<()> {
    let ids = match column {
        Some(column) => {
            let id = |row: Row| {
                row.filled(column)
                    .map(str::to_owned)
                    .ok_or_else(|| row.error("its id is empty; give it one"))
            };
            table.rows().map(id).collect::<std::result::Result<_, _>>()?
        }
        None if recordings.iter().all(|each| each.embedded.is_some()) => return Ok(()),
        None => from_files(recordings),
    };
    recordings.iter_mut().zip(ids).for_each(|(recording, id)| recording.id = id);
    Ok(())
}

/// The shortest form of the path that tells the files apart, then the part where a file has several.
fn from_files(recordings: &[Recording]) -> Vec<String> {
    let mut uses = HashMap::new();
    recordings
        .iter()
        .for_each(|recording| *uses.entry(recording.audio.as_path()).or_insert(0) += 1);
    let whole: fn(&Path) -> String = |path| path.to_string_lossy().into();
    let shorter: [fn(&Path) -> String; 2] =
        [stem, |path| path.with_extension("").to_string_lossy().into()];
    let is_distinct = |name: &fn(&Path) -> String| {
        uses.keys().map(|path| name(path)).collect::<HashSet<_>>().len() == uses.len()
    };
    let name = shorter.into_iter().find(is_distinct).unwrap_or(whole);
    let id = |recording: &Recording| {
        let mut id = name(&recording.audio);
        if uses[recording.audio.as_path()] > 1 {
            id.extend(recording.channel.map(|channel| format!("-ch{channel}")));
            id.extend(recording.start_s.map(|start_s| format!("-{start_s:.3}")));
            id.extend(recording.end_s.map(|end_s| format!("-{end_s:.3}")));
        }
        id
    };
    recordings.iter().map(id).collect()
}
