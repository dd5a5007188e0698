//! What a report keeps of the user's files: the columns that were named, and no folder's name.

use asrmark_formats::column_names::LANGUAGE;
use asrmark_formats::{Format, Joined, same_name};
use asrmark_summary::Transcripts;
use asrmark_types::{CALL_TAG, private};
use foldhash::HashMap;

use super::ScoreSettings;
use crate::jobs::corpus::note_left_out;
use crate::settings::hint;
use crate::{Error, Observer, Result};

pub(super) fn keep_named_tags(
    joined: &mut Joined,
    settings: &ScoreSettings,
    observer: &dyn Observer,
) -> Result<()> {
    // An stm has no columns: its tags are our own.
    let is_stm = joined.format == Format::Stm;
    let named = settings.reading.tag.iter().chain(&settings.options.group_by).map(String::as_str);
    let named = Vec::from_iter(named.chain(LANGUAGE.iter().copied()).chain([CALL_TAG]));
    let (mut kept, mut left_out) = (HashMap::<String, bool>::default(), Vec::new());
    for reference in &mut joined.references {
        reference.tags.retain_mut(|(column, value)| {
            let is_kept = kept.get(column).copied().unwrap_or_else(|| {
                let is_kept = is_stm || named.iter().any(|name| same_name(name, column));
                kept.insert(column.clone(), is_kept);
                left_out.extend((!is_kept).then(|| column.clone()));
                is_kept
            });
            if is_kept {
                private::each_string(value, &private::mark);
            }
            is_kept
        });
    }
    let mut columns = Vec::from_iter(kept.keys().map(String::as_str).chain(["speaker"]));
    columns.sort_unstable();
    let is_absent = |name: &&String| !columns.iter().any(|column| same_name(column, name));
    for (flag, names) in [("tag", &settings.reading.tag), ("group-by", &settings.options.group_by)]
    {
        if let Some(name) = names.iter().find(is_absent).filter(|name| *name != "language") {
            let hint = hint(name, &columns);
            return Err(Error::usage(format!(
                "--{flag} {name} is no tag of the references; {hint}"
            )));
        }
    }
    left_out.retain(|column| !settings.reading.hyp_column.iter().any(|it| same_name(it, column)));
    note_left_out(&left_out, observer);
    Ok(())
}

/// A manifest's ids are often absolute paths.
pub(super) fn shorten_ids(transcripts: &mut Transcripts) {
    let Transcripts { items, systems, excluded, .. } = transcripts;
    let extra = systems.iter_mut().flat_map(|system| &mut system.extra);
    let ids =
        Vec::from_iter(items.iter_mut().map(|item| &mut item.id).chain(extra).chain(excluded));
    let short = private::short_names(&Vec::from_iter(ids.iter().map(|id| id.as_str())));
    ids.into_iter().zip(short.into_iter().flatten()).for_each(|(id, short)| *id = short);
}
