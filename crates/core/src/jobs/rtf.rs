//! The real-time-factor calculator.

use std::path::{Path, PathBuf};

use asrmark_formats::{self as formats, Row, Table, TableKind, TableOptions, excerpt};
use asrmark_summary::speed::{Seconds, Speed, Timed};

use crate::{Error, Observer, Result};

const AUDIO: &[&str] = &[
    "audio_s",
    "audio_seconds",
    "audio_sec",
    "audio_duration_s",
    "audio_duration",
    "audio_length",
    "audio_ms",
    "duration_s",
    "duration",
    "duration_ms",
    "audio",
];
const PROCESSING: &[&str] = &[
    "processing_s",
    "processing_seconds",
    "processing_sec",
    "processing_time_s",
    "processing_time",
    "processing",
    "processing_ms",
    "processing_time_ms",
    "elapsed_s",
    "elapsed",
    "elapsed_ms",
];
/// Labels of a spreadsheet's closing rows, which are no files.
const TOTALS: &[&str] =
    &["total", "totals", "grand total", "sum", "mean", "average", "итого", "всего", "جمع", "مجموع"];

#[derive(Debug, Clone, Default, clap::Args)]
pub struct RtfSettings {
    /// A file's length and the time that it took, in seconds
    #[arg(value_name = "AUDIO_S:PROCESSING_S", required_unless_present = "from")]
    pub pairs: Vec<String>,

    /// A table (CSV, TSV, Excel, JSON Lines) with the columns audio_s and processing_s
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,

    /// The table's column of audio lengths; a name that ends in ms, min or hours gives the unit
    #[arg(long, value_name = "NAME", requires = "from")]
    pub audio_column: Option<String>,

    /// The table's column of processing times, likewise
    #[arg(long, value_name = "NAME", requires = "from")]
    pub processing_column: Option<String>,

    /// The table's encoding, where it is neither UTF-8 nor UTF-16 with a byte-order mark
    #[arg(long, value_name = "NAME", requires = "from")]
    pub encoding: Option<String>,
}

pub fn rtf(settings: &RtfSettings, observer: &dyn Observer) -> Result<Speed> {
    let mut files = settings
        .pairs
        .iter()
        .map(|pair| parse_pair(pair).map_err(Error::usage))
        .collect::<Result<Vec<_>>>()?;
    if let Some(path) = &settings.from {
        files.extend(read_file(path, settings, observer).map_err(Error::input)?);
    }
    Speed::of(&files).ok_or_else(|| match files.is_empty() {
        true => Error::usage("there is nothing to work out; give AUDIO_S:PROCESSING_S, such as 120:30, or --from FILE"),
        false => Error::input("the durations are too large, or too far apart, to divide; check that they are in seconds"),
    })
}

fn parse_pair(pair: &str) -> Result<Timed, String> {
    let [audio, processing] = pair.split(':').collect::<Vec<_>>()[..] else {
        return Err(format!(
            "{} is not AUDIO_S:PROCESSING_S; write two numbers of seconds, such as 120:30",
            excerpt(pair)
        ));
    };
    let read = |written| formats::parse_number(written).map_err(|error| error.to_string());
    let both = read(audio).and_then(|audio| timed(Some(audio), Some(read(processing)?)));
    both.map_err(|cause| format!("in {}, {cause}", excerpt(pair)))
}

fn timed(audio: Option<f64>, processing: Option<f64>) -> Result<Timed, String> {
    let seconds = |value: Option<f64>, what: &str| {
        let value = value
            .ok_or_else(|| format!("the {what} time is missing; fill it in, or remove the row"))?;
        Seconds::new(value).ok_or_else(|| {
            format!("the {what} time is {value}; a duration must be finite and above zero")
        })
    };
    Ok(Timed { audio: seconds(audio, "audio")?, processing: seconds(processing, "processing")? })
}

fn read_file(
    path: &Path,
    settings: &RtfSettings,
    observer: &dyn Observer,
) -> formats::Result<Vec<Timed>> {
    let names = |named, usual: &[&'static str]| {
        Option::as_deref(named).map_or(usual.to_vec(), |name| vec![name])
    };
    let (audio, processing) =
        (names(&settings.audio_column, AUDIO), names(&settings.processing_column, PROCESSING));
    let known = [&audio[..], &processing].concat();
    let options = TableOptions {
        known: &known,
        unnamed: &[AUDIO[0], PROCESSING[0]],
        ..TableOptions::default()
    };
    let table = if TableKind::of(path).is_some_and(TableKind::is_binary) {
        Table::read(path, &options)?
    } else {
        let text = formats::read_text(path, settings.encoding.as_deref())?;
        let mut lines = formats::filled_lines(&text).peekable();
        if lines
            .peek()
            .is_some_and(|(_, first)| first.contains(':') && !first.contains(char::is_alphabetic))
        {
            return lines
                .map(|(line, pair)| {
                    parse_pair(pair).map_err(|cause| formats::Error::at_line(path, line, cause))
                })
                .collect();
        }
        Table::parse(path, &text, &options)?
    };
    if table.is_unnamed() {
        observer.note(&format!(
            "{}: it has no header, so its columns were read as audio and processing seconds",
            path.display()
        ));
    }
    let audio =
        seconds_in(&table, table.require(&audio, "name the audio's length with --audio-column")?)?;
    let processing = seconds_in(
        &table,
        table.require(&processing, "name the time taken with --processing-column")?,
    )?;
    let mut files = Vec::new();
    for (row, (audio, processing)) in table.rows().zip(audio.into_iter().zip(processing)) {
        match is_total(&table, row) {
            true => observer.note(&row.error("left out as a row of totals").to_string()),
            false => files.push(timed(audio, processing).map_err(|cause| row.error(cause))?),
        }
    }
    Ok(files)
}

/// A column in seconds, from the unit that ends its name.
fn seconds_in(table: &Table, column: usize) -> formats::Result<Vec<Option<f64>>> {
    let name =
        table.columns()[column].trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let ends_in = |units: &[&str]| units.iter().any(|unit| name.ends_with(unit));
    let to_seconds = |value: f64| match () {
        () if ends_in(&["ms", "msec", "milliseconds", "мс"]) => value / 1000.0,
        () if ends_in(&["min", "mins", "minutes", "мин"]) => value * 60.0,
        () if ends_in(&["_h", "(h", " h", "hours"]) => value * 3600.0,
        () => value,
    };
    Ok(table.numbers(column)?.into_iter().map(|value| value.map(to_seconds)).collect())
}

fn is_total(table: &Table, row: Row) -> bool {
    let first = (0..table.columns().len()).find_map(|column| row.filled(column));
    first.is_some_and(|label| TOTALS.contains(&label.trim_end_matches(':').to_lowercase().as_str()))
}
