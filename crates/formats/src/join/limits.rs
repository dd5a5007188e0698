//! How many alternatives one transcript may offer.

use std::path::Path;

use crate::{Content, Error, Result, excerpt};

/// At worst, the search through a reference's alternatives takes time with their square.
pub(super) const IN_REFERENCE: usize = 100_000;
/// Each of a hypothesis's alternatives costs an alignment.
pub(super) const IN_HYPOTHESIS: usize = 200;

/// Refuses the first of these transcripts, each with its id, that has over `most` alternatives.
pub(super) fn check<'a, 'b>(
    path: &Path,
    mut transcripts: impl Iterator<Item = (&'a String, &'b Option<Content>)>,
    most: usize,
) -> Result<()> {
    let is_over = |content: &Content| content.alternatives() > most;
    match transcripts.find(|(_, content)| content.as_ref().is_some_and(is_over)) {
        Some((id, _)) => Err(Error::in_file(
            path,
            format!(
                "{} is over the limit of {most} alternatives; score it in shorter segments",
                excerpt(id)
            ),
        )),
        None => Ok(()),
    }
}
