//! Pairing each reference with each system's hypothesis.

mod by_id;
mod by_position;
mod by_time;
mod limits;

use crate::notes::Notes;
use crate::transcript::{self, Identity, OtherSide, TranscriptFile};
use crate::{Content, Format, ReadOptions, Result, Source, Utterance};

#[derive(Debug)]
pub struct Joined {
    /// Each has its content.
    pub references: Vec<Utterance>,
    /// One for each source of hypotheses, in order.
    pub systems: Vec<System>,
    /// How the files were read, where the user did not say.
    pub notes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct System {
    /// One for each reference; `None` where it is missing.
    pub hypotheses: Vec<Option<Content>>,
    /// The ids that no reference has.
    pub extra: Vec<String>,
}

impl System {
    fn in_order(hypothesis: TranscriptFile) -> Self {
        Self {
            hypotheses: hypothesis.utterances.into_iter().map(|row| row.content).collect(),
            extra: Vec::new(),
        }
    }
}

/// Reads references and hypotheses, and pairs them: by id, by time for stm with ctm, and by
/// position only where a file has no ids.
pub fn read_pairs(
    reference: &Source,
    hypotheses: &[Source],
    options: &ReadOptions,
) -> Result<Joined> {
    let mut notes = Notes::default();
    let other_side =
        OtherSide::Hypotheses { are_documents: hypotheses.iter().all(Source::is_document) };
    let mut reference = transcript::read(reference, options, other_side, &mut notes)?;
    let ids = || reference.utterances.iter().map(|row| &row.id);
    let contents = reference.utterances.iter().map(|row| &row.content);
    limits::check(&reference.path, ids().zip(contents), limits::IN_REFERENCE)?;
    let index = by_id::Index::new(&reference)?;
    let mut systems = Vec::new();
    let mut common_rows = by_position::CommonRows::new(&reference);
    for source in hypotheses {
        let hypothesis =
            transcript::read(source, options, OtherSide::References(&reference), &mut notes)?;
        let either_is =
            |identity| reference.identity == identity || hypothesis.identity == identity;
        let one_each = reference.utterances.len() == 1 && hypothesis.utterances.len() == 1;
        let system = if reference.format == Format::Stm && !hypothesis.tracks.is_empty() {
            by_time::join(&reference, &hypothesis)?
        } else if either_is(Identity::Position) || (either_is(Identity::Document) && one_each) {
            common_rows.join(hypothesis, &mut notes)?
        } else {
            index.join(hypothesis, &mut notes)?
        };
        limits::check(&source.path, ids().zip(&system.hypotheses), limits::IN_HYPOTHESIS)?;
        systems.push(system);
    }
    let rows = common_rows.count()?;
    reference.utterances.truncate(rows);
    systems.iter_mut().for_each(|system| system.hypotheses.truncate(rows));
    Ok(Joined { references: reference.utterances, systems, notes: notes.into_lines() })
}
