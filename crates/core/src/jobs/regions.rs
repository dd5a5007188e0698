//! `--uem`: the regions of each recording in which DER is counted.

use std::collections::BTreeMap;
use std::sync::Arc;

use asrmark_summary::{Metric, MetricChoice};
use asrmark_types::message::{count, short_list};

use crate::{Error, Observer, Result};

/// The choice with the regions that its UEM file gives these recordings.
pub(crate) fn read_regions<'a>(
    choice: &MetricChoice,
    ids: impl Iterator<Item = &'a str>,
    observer: &dyn Observer,
) -> Result<MetricChoice> {
    let Some(path) = &choice.uem else { return Ok(choice.clone()) };
    if !choice.wants(Metric::Der) {
        return Err(Error::usage(
            "--uem limits only DER; add der to --metrics, or leave --uem out",
        ));
    }
    let mut listed = BTreeMap::<String, Vec<[f64; 2]>>::new();
    for region in asrmark_formats::read_uem(path, None).map_err(Error::input)? {
        listed.entry(region.recording).or_default().push([region.start_s, region.end_s]);
    }
    let (mut by_id, mut unlisted) = (BTreeMap::new(), Vec::new());
    for id in ids {
        // AMI's UEM files say `EN2002a` of the recording `EN2002a.Mix-Headset`.
        match listed.get(id).or_else(|| listed.get(id.split('.').next()?)) {
            Some(regions) => drop(by_id.insert(id.to_owned(), regions.clone())),
            None => unlisted.push(id),
        }
    }
    let (path, how_many) = (path.display(), count(unlisted.len(), "recording"));
    let message = format!("{path} has no region for {how_many} ({})", short_list(&unlisted));
    if by_id.is_empty() {
        return Err(Error::input(format!("{message}; start each line with a recording's id")));
    }
    if !unlisted.is_empty() {
        observer.warn(&format!("{message}, which DER therefore leaves out"));
    }
    Ok(MetricChoice { regions_s: Some(Arc::new(by_id)), ..choice.clone() })
}
