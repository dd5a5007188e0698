//! Transcripts in the columns of a table, or the fields of JSON Lines.

use asrmark_types::CALL_TAG;
use foldhash::HashSet;

use super::reading::{Side, SourceReader};
use super::{Format, Identity, TranscriptFile, Utterance, answer};
use crate::column_names::{AUDIO, HYPOTHESIS, ID, JOIN_KEY, REFERENCE, SPEAKER, TEXT};
use crate::{Result, Row, Table, TableKind, TableOptions, excerpt};

impl SourceReader<'_> {
    /// Reads the table from `text`, or from the file where it is a workbook.
    pub(super) fn table(&mut self, kind: TableKind, text: Option<&str>) -> Result<TranscriptFile> {
        let named: Vec<&str> = [&self.options.id_column, &self.source.column]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let known = [&named, ID, JOIN_KEY, AUDIO, REFERENCE, HYPOTHESIS, TEXT, SPEAKER].concat();
        let options = TableOptions {
            kind: Some(kind),
            known: &known,
            unnamed: &["id", "text"],
            encoding: None,
        };
        let table = match text {
            Some(text) => Table::parse(&self.source.path, text, &options)?,
            None => Table::read(&self.source.path, &options)?,
        };
        let transcript = self.rows_of(&table, Format::Table(kind))?;
        Ok(TranscriptFile { table: Some(table), ..transcript })
    }

    pub(super) fn rows_of(&mut self, table: &Table, format: Format) -> Result<TranscriptFile> {
        let columns = self.columns(table)?;
        if table.is_unnamed() {
            self.note("it has no header, so its two columns were read as id and text");
        } else if table.columns().len() > 2 {
            let name = |column: usize| excerpt(&table.columns()[column]);
            let ids = columns.id.map(|id| format!(", ids from {}", name(id))).unwrap_or_default();
            self.note(format!("{} from {}{ids}", self.side.texts(), name(columns.text)));
        }
        let offsets = columns.offset.map(|offset| table.numbers(offset)).transpose()?;
        let read = |(index, row)| {
            columns.utterance(
                table,
                row,
                offsets.as_ref().and_then(|offsets| offsets[index]),
                self.side,
                self.options.as_written,
            )
        };
        let mut utterances: Vec<_> = table.rows().enumerate().map(read).collect::<Result<_>>()?;
        if self.side == Side::Reference {
            // Ids all differ, but for those of NeMo's segments.
            let is_id = |column: &usize| Some(*column) == columns.id && columns.offset.is_none();
            let calls = table.calls(table.column(AUDIO).filter(|column| !is_id(column)));
            for (utterance, call) in utterances.iter_mut().zip(calls.into_iter().flatten()) {
                utterance.tags.push((CALL_TAG.into(), call.into()));
            }
        }
        Ok(self.file_of(
            utterances,
            format,
            if columns.id.is_some() { Identity::Ids } else { Identity::Position },
        ))
    }

    fn columns(&self, table: &Table) -> Result<Columns> {
        let (text, speaker) = (self.text_column(table)?, table.column(SPEAKER));
        let taken = [
            Some(text),
            speaker,
            table.column(HYPOTHESIS),
            table.column(REFERENCE),
            table.column(&["duration"]),
        ];
        let unused = (0..table.columns().len()).filter(|column| !taken.contains(&Some(*column)));
        let id = match &self.options.id_column {
            _ if self.side == Side::HypothesisBesideReference => None,
            Some(name) => Some(table.require(&[name], "name one of them with --id-column")?),
            None => table.column(&[ID, JOIN_KEY, AUDIO].concat()),
        };
        let is_path = id.is_some() && id == table.column(&["audio_filepath"]);
        let offset = table.column(&["offset"]).filter(|_| is_path);
        let is_tag = |&column: &usize| {
            self.side == Side::Reference
                && ![id, offset].contains(&Some(column))
                && !table.columns()[column].is_empty()
        };
        let tags = unused.clone().filter(is_tag).collect();
        // pandas writes row numbers under no name, and the rows may have been renumbered after sorting.
        let (unnamed, named): (Vec<_>, Vec<_>) =
            unused.partition(|&column| table.columns()[column].is_empty());
        let id = id.or_else(|| {
            named.into_iter().chain(unnamed).find(|&column| self.holds_ids(table, column))
        });
        Ok(Columns { id, offset, text, speaker, tags })
    }

    fn text_column(&self, table: &Table) -> Result<usize> {
        let names = match (&self.source.column, self.side) {
            (Some(name), _) => vec![name.as_str()],
            (None, Side::Reference) => [REFERENCE, TEXT].concat(),
            // Scoring the references against themselves would be a perfect, false result.
            (None, Side::HypothesisBesideReference) if table.column(REFERENCE).is_none() => {
                HYPOTHESIS.to_vec()
            }
            (None, _) => [HYPOTHESIS, TEXT].concat(),
        };
        table.require(
            &names,
            &format!(
                "name the one that holds the {} with {}-column",
                self.side.texts(),
                self.side.flag()
            ),
        )
    }

    /// Whether a column with a name of the user's own, such as `call_id`, holds the ids. Passing it
    /// over would pair the rows in order, which may not be the same on both sides.
    fn holds_ids(&self, table: &Table, column: usize) -> bool {
        let name = table.columns()[column].to_lowercase();
        let mut seen = HashSet::default();
        let is_new = |row| {
            Row::filled(&row, column).is_some_and(|cell| !cell.contains(' ') && seen.insert(cell))
        };
        let holds_words = || table.numbers(column).is_err();
        let is_first =
            column == 0 || (column == 1 && table.columns()[0].is_empty() && holds_words());
        match self.side {
            Side::HypothesisBesideReference => false,
            Side::Hypothesis if name.ends_with("_id") || name.ends_with(" id") => true,
            _ => (is_first || name.ends_with("id")) && table.rows().all(is_new),
        }
    }
}

struct Columns {
    id: Option<usize>,
    /// NeMo's segments of one file differ only in this.
    offset: Option<usize>,
    text: usize,
    speaker: Option<usize>,
    tags: Vec<usize>,
}

impl Columns {
    fn utterance(
        &self,
        table: &Table,
        row: Row,
        offset: Option<f64>,
        side: Side,
        as_written: bool,
    ) -> Result<Utterance> {
        let lacks = |column: usize, way_out: &str| {
            row.error(format!("this row has no {}; {way_out}", excerpt(&table.columns()[column])))
        };
        let mut id = match self.id {
            Some(id) => {
                row.filled(id).ok_or_else(|| lacks(id, "give every row its id"))?.to_owned()
            }
            None => row.line.to_string(),
        };
        if let Some(offset) = offset.filter(|offset| *offset != 0.0) {
            id = format!("{id}@{offset}");
        }
        let text = match side {
            Side::Reference if as_written => row.reference_as_written(self.text),
            Side::Reference => row.reference(self.text),
            _ => row.shown(self.text),
        };
        if row.is_nested(self.text) {
            return Err(lacks(self.text, "write it as a string, which is \"\" for silence"));
        }
        let tag = |&column: &usize| {
            Some((
                table.columns()[column].clone(),
                row.value(column).filter(|_| !row.is_nested(column))?,
            ))
        };
        Ok(Utterance {
            id,
            line: row.line,
            content: text.and_then(answer::in_cell),
            speaker: self.speaker.and_then(|speaker| row.filled(speaker)).map(str::to_owned),
            tags: self.tags.iter().filter_map(tag).collect(),
        })
    }
}
