//! A row for each engine and recording, as a spreadsheet opens it.

use std::collections::BTreeSet;

use asrmark_summary::{Details, Metric, RecordingScore, Report, Summary};
use asrmark_text::compare::Counts;
use serde_json::Value;

use crate::clean::clean;
use crate::content::is_live;
use crate::figures;

/// Without it Excel reads the file in the system's code page, and garbles Russian and Persian.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Excel's cells hold 32,767 UTF-16 units, and it breaks the row at a longer one.
const CELL_UNITS: usize = 32_000;
const STARTS_FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const FIGURES: [&str; 11] = [
    "wer",
    "word_errors",
    "reference_words",
    "substitutions",
    "deletions",
    "insertions",
    "cer",
    "character_errors",
    "reference_characters",
    "invented",
    "loop",
];
const AS_WRITTEN: [&str; 6] =
    ["wer", "word_errors", "reference_words", "cer", "character_errors", "reference_characters"];

/// The rows of runs that are kept apart come last, each with the reason.
pub fn report(report: &Report) -> Result<Vec<u8>, csv::Error> {
    let Report { summary, details } = report;
    let runs = [(summary, details)].into_iter().chain(summary.apart.iter().zip(&details.apart));
    let all = || runs.clone().map(|(_, details)| &details.transcripts);
    let items = || all().flat_map(|transcripts| &transcripts.items);
    let systems = all().flat_map(|transcripts| &transcripts.systems);
    let hypotheses = systems.flat_map(|system| system.texts.iter().flatten());
    let texts = items().map(|item| &item.text).chain(hypotheses);
    let columns = Columns {
        tags: items().flat_map(|item| item.tags.keys()).collect(),
        cells_for_a_text: match details.is_anonymous {
            true => 0,
            false => texts.map(|text| split(text).len()).max().unwrap_or(1),
        },
        time: time_column(summary),
        metrics: (runs.clone().flat_map(|(summary, _)| &summary.metrics))
            .map(|verdict| verdict.metric)
            .collect(),
        has_apart: !summary.apart.is_empty(),
    };
    let mut writer = new_writer();
    writer.write_record(header(&columns))?;
    for (summary, details) in runs {
        write_rows(&mut writer, summary, details, &columns)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Any table of texts, as a spreadsheet opens it.
pub fn of_texts<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<u8> {
    let mut writer = new_writer();
    for row in [header.map(String::from)].into_iter().chain(rows) {
        writer
            .write_record(row.map(|cell| without_formulas(&cell)))
            .expect("rows are equally long");
    }
    writer.into_inner().expect("memory takes any bytes")
}

fn new_writer() -> csv::Writer<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    builder.terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK))
}

struct Columns<'a> {
    tags: BTreeSet<&'a String>,
    cells_for_a_text: usize,
    time: String,
    metrics: BTreeSet<Metric>,
    has_apart: bool,
}

fn write_rows(
    writer: &mut csv::Writer<Vec<u8>>,
    summary: &Summary,
    details: &Details,
    columns: &Columns,
) -> Result<(), csv::Error> {
    let (transcripts, tags) = (&details.transcripts, &columns.tags);
    // Times at two boundaries never share a column.
    let shares_boundary = time_column(summary) == columns.time;
    for (engine, (system, scores)) in transcripts.systems.iter().zip(&details.scores).enumerate() {
        let rows = transcripts.items.iter().zip(&system.texts).zip(scores);
        for (recording, ((item, text), score)) in rows.enumerate() {
            let mut row = vec![
                without_formulas(&system.name),
                without_formulas(&item.id),
                text.is_some().to_string(),
            ];
            row.extend(error_figures(score));
            row.extend([
                shown(item.duration_s),
                shown(score.time_ms.filter(|_| shares_boundary)),
                without_formulas(&summary.rules),
            ]);
            row.extend(tags.iter().map(|tag| tag_cell(item.tags.get(*tag))));
            let texts = [split(&item.text), split(text.as_deref().unwrap_or_default())];
            for part in 0..columns.cells_for_a_text {
                row.extend(
                    texts.iter().map(|parts| without_formulas(parts.get(part).unwrap_or(&""))),
                );
            }
            for counts in [score.as_written.words, score.as_written.chars] {
                row.extend(rate_and_counts(counts));
            }
            row.push(shown(score.words.map(|_| score.dropped.words)));
            for &metric in &columns.metrics {
                row.extend(rate_and_counts(details.further(metric, engine, recording)));
            }
            let why_apart = summary.apart_because.as_deref().unwrap_or_default();
            row.extend(columns.has_apart.then(|| without_formulas(why_apart)));
            writer.write_record(row)?;
        }
    }
    Ok(())
}

fn time_column(summary: &Summary) -> String {
    match summary.boundary {
        _ if is_live(summary) => "final_ms".into(),
        Some(boundary) => format!("{boundary}_ms").replace('-', "_"),
        None => "time_ms".into(),
    }
}

fn header(columns: &Columns) -> Vec<String> {
    let &Columns { ref tags, cells_for_a_text, ref time, ref metrics, has_apart } = columns;
    let fixed =
        ["engine", "recording", "ok"].into_iter().chain(FIGURES).chain(["audio_s", time, "rules"]);
    let mut header: Vec<String> = fixed.map(String::from).collect();
    header.extend(tags.iter().map(|tag| without_formulas(&format!("tag_{tag}"))));
    header
        .extend(["reference", "hypothesis"].into_iter().take(2 * cells_for_a_text).map(Into::into));
    header.extend(
        (2..=cells_for_a_text).flat_map(|n| [format!("reference_{n}"), format!("hypothesis_{n}")]),
    );
    header.extend(AS_WRITTEN.map(|name| format!("as_written_{name}")));
    header.push("dropped_words".into());
    header.extend(metrics.iter().flat_map(|metric| metric.columns()));
    header.extend(has_apart.then(|| "apart_because".into()));
    debug_assert!(header.iter().all(|name| is_column(name)));
    header
}

/// Whether `head` starts a CSV as any release wrote it. People add columns of notes, and a
/// spreadsheet that saves the file writes `TRUE` for `true`.
pub fn is_as_written(head: &str) -> bool {
    let Some(head) = head.strip_prefix(BYTE_ORDER_MARK) else { return false };
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(head.as_bytes());
    let is_unsaved = |row: csv::StringRecord| matches!(row.get(2), Some("true" | "false"));
    head.starts_with("engine,recording,ok,wer,word_errors,reference_words,")
        && reader.headers().is_ok_and(|names| names.iter().all(is_column))
        && reader.records().flatten().take(1).all(is_unsaved)
}

/// Must know every name that [`header`] gives, or a CSV could not be written a second time.
fn is_column(name: &str) -> bool {
    const OTHERS: [&str; 7] =
        ["engine", "recording", "ok", "audio_s", "rules", "dropped_words", "apart_because"];
    let unnumbered = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    OTHERS.contains(&name)
        || FIGURES.contains(&name.strip_prefix("as_written_").unwrap_or(name))
        || ["reference", "hypothesis", "reference_", "hypothesis_"].contains(&unnumbered)
        || Metric::FURTHER.iter().flat_map(|metric| metric.columns()).any(|own| own == name)
        || name.starts_with("tag_")
        || name.ends_with("_ms")
}

fn error_figures(score: &RecordingScore) -> [String; FIGURES.len()] {
    let words = |count: fn(Counts) -> u64| shown(score.words.map(count));
    let chars = |count: fn(Counts) -> u64| shown(score.chars.map(count));
    [
        shown(score.words.and_then(|counts| counts.rate())),
        words(|counts| counts.errors()),
        words(|counts| counts.reference),
        words(|counts| counts.substitutions),
        words(|counts| counts.deletions),
        words(|counts| counts.insertions),
        shown(score.chars.and_then(|counts| counts.rate())),
        chars(|counts| counts.errors()),
        chars(|counts| counts.reference),
        score.invented.to_string(),
        score.looped.to_string(),
    ]
}

fn rate_and_counts(counts: Option<Counts>) -> [String; 3] {
    [
        shown(counts.and_then(|counts| counts.rate())),
        shown(counts.map(|counts| counts.errors())),
        shown(counts.map(|counts| counts.reference)),
    ]
}

fn shown(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

fn tag_cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(number @ Value::Number(_)) => figures::value(number),
        Some(other) => without_formulas(&figures::value(other)),
    }
}

/// The text in pieces that each fit a cell.
fn split(text: &str) -> Vec<&str> {
    if text.len() <= CELL_UNITS {
        return vec![text];
    }
    let (mut parts, mut start, mut units) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        if units >= CELL_UNITS {
            parts.push(&text[start..at]);
            (start, units) = (at, 0);
        }
        units += c.len_utf16();
    }
    parts.push(&text[start..]);
    parts
}

/// Puts an apostrophe before anything that could start a formula.
///
/// Where the list separator is a semicolon, as in Russia, Excel starts a cell after each semicolon
/// and line break, whatever our quotes say, so those places are guarded too.
fn without_formulas(text: &str) -> String {
    let text = clean(text);
    let mut out = String::with_capacity(text.len());
    for (index, piece) in text.split_inclusive([';', '\n']).enumerate() {
        let start = if index == 0 { piece.trim_start() } else { piece.trim_start_matches('"') };
        if start.starts_with(STARTS_FORMULA) {
            out.push('\'');
        }
        out += piece;
    }
    out
}

/// A cell that has come back, without the apostrophes that kept formulas from starting.
pub fn without_guards(cell: &str) -> String {
    let is_guarded = |rest: &&str| rest.trim_start_matches([' ', '"']).starts_with(STARTS_FORMULA);
    let pieces = cell.split_inclusive([';', '\n']);
    pieces.map(|piece| piece.strip_prefix('\'').filter(is_guarded).unwrap_or(piece)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_formula_can_start() {
        assert_eq!(without_formulas("=1+1"), "'=1+1");
        assert_eq!(without_formulas("\t@SUM(A1)"), "' @SUM(A1)");
        assert_eq!(without_formulas("a;=cmd|x;b\n-2+3"), "a;'=cmd|x;b\n'-2+3");
        assert_eq!(without_formulas("C++; a = b - c"), "C++; a = b - c");
    }

    #[test]
    fn a_long_text_goes_on_in_further_cells() {
        let text = "я".repeat(2 * CELL_UNITS + 5);
        let parts = split(&text);
        assert_eq!(
            parts.iter().map(|part| part.chars().count()).collect::<Vec<_>>(),
            [CELL_UNITS, CELL_UNITS, 5]
        );
        assert_eq!(parts.concat(), text);
    }
}
