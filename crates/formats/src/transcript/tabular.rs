//! Transcripts in the columns of a table, or the fields of JSON Lines.

use super::{Identity, Reading, Side, Utterance, Wording};
use crate::{Result, Row, Table, TableKind, TableOptions, excerpt};

const IDS: &[&str] = &[
    "id",
    "utt_id",
    "utterance_id",
    "utt",
    "segment_id",
    "key",
    "recording_id",
    "audio_id",
    "file_id",
    "recording",
    "audio_filepath",
    "audio_path",
    "audio_file",
    "audio",
    "path",
    "file_path",
    "file_name",
    "file",
    "wav",
    "файл",
    "شناسه",
];
const REFERENCES: &[&str] = &[
    "reference",
    "ref",
    "ref_text",
    "reference_text",
    "ground_truth",
    "truth",
    "target",
    "эталон",
];
const HYPOTHESES: &[&str] = &[
    "pred_text",
    "hypothesis",
    "hyp",
    "hyp_text",
    "hypothesis_text",
    "prediction",
    "pred",
    "predicted_text",
    "predicted",
    "гипотеза",
];
/// Names that either side may use.
const TEXTS: &[&str] = &["text", "sentence", "transcript", "transcription", "текст", "متن"];
const SPEAKERS: &[&str] = &["speaker", "speaker_id", "spk", "spk_id", "client_id"];

impl Reading<'_> {
    /// Reads the table from `text`, or from the file where it is a workbook.
    pub(super) fn table(
        &mut self,
        kind: TableKind,
        text: Option<&str>,
    ) -> Result<(Vec<Utterance>, Identity)> {
        let named: Vec<&str> = [&self.options.id_column, &self.source.column]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        let known = [&named, IDS, REFERENCES, HYPOTHESES, TEXTS, SPEAKERS].concat();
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
        let columns = Columns::find(&table, self)?;
        if table.is_unnamed() {
            self.note("it has no header, so its two columns were read as id and text");
        } else if table.columns().len() > 2 {
            let ids = columns.id.map_or("no ids".into(), |id| {
                format!("ids from {}", excerpt(&table.columns()[id]))
            });
            self.note(format!(
                "{} from {}, {ids}",
                self.side.texts(),
                excerpt(&table.columns()[columns.text])
            ));
        }
        let offsets = columns.offset.map(|offset| table.numbers(offset)).transpose()?;
        let read = |(index, row)| {
            columns.utterance(
                &table,
                row,
                offsets.as_ref().and_then(|offsets| offsets[index]),
                self.side,
            )
        };
        let utterances = table.rows().enumerate().map(read).collect::<Result<_>>()?;
        Ok((utterances, if columns.id.is_some() { Identity::Ids } else { Identity::Position }))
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
    fn find(table: &Table, reading: &Reading) -> Result<Self> {
        let id = match &reading.options.id_column {
            Some(name) => Some(table.require(&[name], "name one of them with --id-column")?),
            None => table.column(IDS),
        };
        let way_out = format!(
            "name the one that holds the {} with {}-column",
            reading.side.texts(),
            reading.side.flag()
        );
        let text = match (&reading.source.column, reading.side) {
            (Some(name), _) => table.require(&[name], &way_out)?,
            (None, Side::Reference) => table.require(&[REFERENCES, TEXTS].concat(), &way_out)?,
            (None, Side::Hypothesis { in_reference_file }) => {
                // Scoring the references against themselves would be a perfect, false result.
                let shares_text = in_reference_file && table.column(REFERENCES).is_none();
                table.require(
                    &[HYPOTHESES, if shares_text { &[] } else { TEXTS }].concat(),
                    &way_out,
                )?
            }
        };
        let is_path = id.is_some() && id == table.column(&["audio_filepath"]);
        let offset = table.column(&["offset"]).filter(|_| is_path);
        let speaker = table.column(SPEAKERS);
        let used = [id, offset, Some(text), speaker, table.column(HYPOTHESES)];
        let is_tag = |column: &usize| {
            reading.side == Side::Reference
                && !used.contains(&Some(*column))
                && !table.columns()[*column].is_empty()
        };
        Ok(Self {
            id,
            offset,
            text,
            speaker,
            tags: (0..table.columns().len()).filter(is_tag).collect(),
        })
    }

    fn utterance(
        &self,
        table: &Table,
        row: Row,
        offset: Option<f64>,
        side: Side,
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
        let text = row.get(self.text);
        if row.is_nested(self.text) || (text.is_none() && side == Side::Reference) {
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
            wording: text.map(|text| Wording::Plain(text.to_owned())),
            speaker: self.speaker.and_then(|speaker| row.filled(speaker)).map(str::to_owned),
            tags: self.tags.iter().filter_map(tag).collect(),
        })
    }
}
