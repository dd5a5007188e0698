//! Pairing each reference with each system's hypothesis.

mod by_column;
mod by_id;
mod by_position;
mod by_time;
mod ids;
mod limits;
mod no_results;
mod whole_calls;
mod whole_recordings;

use crate::notes::Notes;
use crate::transcript::{self, Identity, OtherSide, TranscriptFile};
use crate::{Content, Format, ReadOptions, Result, Source, TableKind, Utterance};

#[derive(Debug)]
pub struct Joined {
    /// One with no content is not transcribed.
    pub references: Vec<Utterance>,
    /// One for each source of hypotheses, in order.
    pub systems: Vec<System>,
    /// How the files were read, where the user did not say.
    pub notes: Vec<String>,
    /// The references are speakers' turns with no words, as in RTTM.
    pub is_wordless: bool,
    /// How the references were read.
    pub format: Format,
}

#[derive(Debug, Default)]
pub struct System {
    /// One for each reference; `None` where it is missing.
    pub hypotheses: Vec<Option<Content>>,
    /// The ids that no reference has.
    pub extra: Vec<String>,
    /// The line of the first of them.
    pub extra_line: Option<u32>,
    /// These are speakers' turns with no words, as in RTTM.
    pub is_wordless: bool,
}

impl System {
    fn add_extra(&mut self, id: String, line: u32) {
        self.extra.push(id);
        self.extra_line.get_or_insert(line);
    }

    fn in_order(hypothesis: TranscriptFile) -> Self {
        Self {
            hypotheses: hypothesis.utterances.into_iter().map(|row| row.content).collect(),
            ..Self::default()
        }
    }
}

/// Reads references and hypotheses, and pairs them: by id, by time for stm with ctm, and by
/// position only where a file has no ids. An stm's segments are joined where the other side has
/// whole recordings.
pub fn read_pairs(
    reference: &Source,
    hypotheses: &[Source],
    options: &ReadOptions,
) -> Result<Joined> {
    let mut notes = Notes::default();
    let mut reference =
        transcript::read(reference, options, OtherSide::Hypotheses(hypotheses), &mut notes)?;
    let read = |source, reference: &_, notes: &mut _| {
        transcript::read(source, options, OtherSide::References(reference), notes)
    };
    // All systems are scored on the same pieces of an stm, so each has a say in what those are.
    let mut read_early = Vec::new();
    let mut is_whole = false;
    if reference.format == Format::Stm {
        let files = hypotheses.iter().map(|source| read(source, &reference, &mut notes));
        read_early = files.collect::<Result<_>>()?;
        is_whole = options.whole_recordings
            || read_early.iter().any(|file: &TranscriptFile| {
                file.tracks.is_empty() && whole_recordings::are_needed(&reference, file)
            });
    }
    if is_whole {
        whole_recordings::join_segments(&mut reference);
        notes.add(&reference.path, "each recording's segments were joined, in order of time");
    }
    let ids = || reference.utterances.iter().map(|row| &row.id);
    let contents = reference.utterances.iter().map(|row| &row.content);
    limits::check(&reference.path, ids().zip(contents), limits::IN_REFERENCE)?;
    let index = by_id::Index::new(&reference)?;
    let (mut systems, mut read_early) = (Vec::new(), read_early.into_iter());
    let mut common_rows = by_position::CommonRows::new(&reference);
    let mut formats = Vec::new();
    for source in hypotheses {
        let mut hypothesis =
            read_early.next().map_or_else(|| read(source, &reference, &mut notes), Ok)?;
        if whole_recordings::are_needed(&hypothesis, &reference) {
            whole_recordings::join_segments(&mut hypothesis);
        }
        if is_whole {
            whole_recordings::drop_ignored(&reference, &mut hypothesis)?;
        }
        let either_is =
            |identity| reference.identity == identity || hypothesis.identity == identity;
        let one_each = reference.utterances.len() == 1 && hypothesis.utterances.len() == 1;
        let is_wordless = hypothesis.is_wordless;
        formats.push(hypothesis.format);
        let system =
            if reference.format == Format::Stm && !is_whole && !hypothesis.tracks.is_empty() {
                by_time::join(&reference, &hypothesis)?
            } else if either_is(Identity::Position) || (either_is(Identity::Document) && one_each) {
                common_rows.join(hypothesis, &mut notes)?
            } else {
                if options.id_column.is_none() {
                    by_column::mend_ids(&reference, &mut hypothesis, &mut notes);
                }
                index.join(hypothesis, &mut notes)?
            };
        limits::check(&source.path, ids().zip(&system.hypotheses), limits::IN_HYPOTHESIS)?;
        systems.push(System { is_wordless, ..system });
    }
    let rows = common_rows.count()?;
    reference.utterances.truncate(rows);
    systems.iter_mut().for_each(|system| system.hypotheses.truncate(rows));
    let TranscriptFile { utterances: mut references, is_wordless, format, path, .. } = reference;
    for (system, format) in systems.iter_mut().zip(&formats) {
        if matches!(format, Format::Table(_)) && !options.as_written {
            no_results::drop_failures(&references, system);
        }
    }
    if whole_calls::join(&mut references, &mut systems) {
        notes.add(&path, "each call's turns were joined, since some hypotheses are of whole calls");
    }
    for ((system, source), format) in systems.iter_mut().zip(hypotheses).zip(formats) {
        if matches!(format, Format::Table(TableKind::Separated | TableKind::Sheet))
            && !options.as_written
            && let rows @ 1.. = no_results::drop_rows_not_run(&references, system)
        {
            let note = format!(
                "a column of hypotheses ends in {rows} blanks, which count as not run; where an \
                 engine heard nothing, write [silence]"
            );
            notes.add(&source.path, note);
        }
    }
    Ok(Joined { references, systems, notes: notes.into_lines(), is_wordless, format })
}
