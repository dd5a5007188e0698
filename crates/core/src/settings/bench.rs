//! The settings of `run` and `live`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use asrmark_audio::{SAMPLE_RATE, TELEPHONE_RATE};
use asrmark_corpus::ImportOptions;
use asrmark_engines::EngineSpec;
use asrmark_journal::{Boundary, Codec, Endpointing, Phase, Shard};
use clap::Args;

use super::Given;
use crate::outputs::Page;
use crate::text_settings::TextSettings;

const TIMING: &str = "Timing and load";
const BOUNDS: &str = "Bounds";
const WEEK_S: f64 = 7.0 * 24.0 * 3600.0;

/// One `BENCH.toml` serves both jobs. A command line leaves out the other job's part with `()`.
#[derive(Debug, Clone, Args)]
pub struct Settings<Run: Args = RunSettings, Live: Args = LiveSettings> {
    /// corpus.json, its folder, hf:OWNER/NAME[/CONFIG][:SPLIT][@REVISION], or anything that `corpus import` reads
    /// (repeatable; each may have its own name, language and ways of reading: PATH,language=ru,sample=100)
    #[arg(long, value_name = "PATH")]
    pub corpus: Vec<PathBuf>,

    /// The run folder [default: runs/DATE-TIME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// pcm for uncompressed audio, or opus to send all engines the same compressed packets
    #[arg(long, default_value_t)]
    pub codec: Codec,

    /// 16000, or 8000 to send telephone audio bit for bit
    #[arg(long, value_name = "HZ", default_value_t = SAMPLE_RATE, value_parser = sample_rate)]
    pub sample_rate: u32,

    /// final, or preliminary for a run that stays out of rankings
    #[arg(long, default_value_t)]
    pub phase: Phase,

    /// Untimed calls on audio from outside the corpus
    #[arg(long, value_name = "N", help_heading = TIMING)]
    #[arg(default_value_t = 1, value_parser = whole(0..=1000_u32))]
    pub warmup: u32,

    /// The seed of arrivals and samples
    #[arg(long, value_name = "N", help_heading = TIMING)]
    #[arg(default_value_t = 0, value_parser = whole(0..=u64::MAX))]
    pub seed: u64,

    /// Further tries of a whole file after a failure that may pass
    #[arg(long, value_name = "N", help_heading = BOUNDS)]
    #[arg(default_value_t = 2, value_parser = whole(0..=100_u32))]
    pub retries: u32,

    /// The limit on a call; on a live turn, after its audio [default: grows with the recording]
    #[arg(long, value_name = "SECONDS", help_heading = BOUNDS, value_parser = number(0.001..=WEEK_S))]
    pub timeout: Option<f64>,

    /// Call only this engine (repeatable)
    #[arg(long, value_name = "NAME", help_heading = BOUNDS)]
    pub only: Vec<String>,

    /// Take only the first N recordings of each corpus; --sample draws them at random
    #[arg(long, value_name = "N", help_heading = BOUNDS, value_parser = whole(1..=1_000_000_000_usize))]
    pub limit: Option<usize>,

    /// Spend no more than this on the run folder, or on all its shards, by each price_per_hour
    #[arg(long, value_name = "AMOUNT", help_heading = BOUNDS, value_parser = number(0.0..=1e12))]
    pub max_cost: Option<f64>,

    /// Print hours, cost and where the audio would go; call and write nothing
    #[arg(long, help_heading = BOUNDS)]
    pub dry_run: bool,

    /// Keep this column or tag, and give rates by it (repeatable) [default: each tag with a few values]
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    pub group_by: Vec<String>,

    #[command(flatten)]
    pub choice: asrmark_summary::MetricChoice,

    #[command(flatten)]
    pub reading: ImportOptions,

    #[command(flatten)]
    pub page: Page,

    #[command(flatten)]
    pub text: TextSettings,

    #[command(flatten)]
    pub run: Run,

    #[command(flatten)]
    pub live: Live,

    /// Not a flag of this struct, since clap would repeat a bad value, and it may hold a key.
    #[arg(skip)]
    pub engines: Vec<EngineSpec>,

    /// What the fields were parsed from, for the command on record.
    #[arg(skip)]
    pub(super) given: Given<()>,
}

#[derive(Debug, Clone, Args)]
pub struct RunSettings {
    /// What is timed: decode (the model alone, by its own figure), request (first byte sent to last
    /// received) or end-to-end (reading the file to the text saved)
    #[arg(long, help_heading = TIMING, default_value_t)]
    pub boundary: Boundary,

    /// Send each recording this many times; the first success counts
    #[arg(long, value_name = "N", help_heading = TIMING)]
    #[arg(default_value_t = 1, value_parser = whole(1..=1_000_000_u32))]
    pub repeats: u32,

    /// Requests in flight at once [default: 1, or no cap with --rate]
    #[arg(long, value_name = "N", help_heading = TIMING, value_parser = whole(1..=100_000_u32))]
    pub concurrency: Option<u32>,

    /// Start requests at random moments (seeded Poisson arrivals), at this mean rate
    #[arg(long, value_name = "PER_SECOND", help_heading = TIMING, value_parser = number(0.001..=1e9))]
    pub rate: Option<f64>,

    /// Send share I of N, even by duration; I counts from 0
    #[arg(long, value_name = "I/N", help_heading = BOUNDS, value_parser = shard)]
    pub shard: Option<Shard>,
}

#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Calls")]
pub struct LiveSettings {
    /// Simultaneous calls; in a search, the first level after one call [default: 1]
    #[arg(long, value_name = "N", value_parser = whole(1..=100_000_u32))]
    pub calls: Option<u32>,

    /// The audio in each message
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = whole(1..=10_000_u32))]
    pub chunk_ms: u32,

    /// Who ends a turn: client, or server to send line noise until the engine does
    #[arg(long, value_name = "WHO", default_value = "client", value_parser = endpointing)]
    pub endpointing: Endpointing,

    /// The engine whose word times say when each word was spoken [default: the references' own
    /// times, else the engine that times the most words]
    #[arg(long, value_name = "ENGINE")]
    pub word_times: Option<String>,

    /// Loop for this long, not once through the corpus; in a search, a level's length (60)
    #[arg(long, value_name = "SECONDS", value_parser = number(0.001..=WEEK_S))]
    pub duration: Option<f64>,

    /// Search for the most calls within the budgets and with no loss of accuracy
    #[arg(long)]
    pub find_capacity: bool,

    /// How long after the audio the final text may come; with --endpointing server, how long after
    /// the speech the turn may be ended [default in a search: 1000]
    #[arg(long, value_name = "N", value_parser = number(0.001..=1e9))]
    pub budget_ms: Option<f64>,

    /// How long after the start of the audio the first text may come
    #[arg(long, value_name = "N", value_parser = number(0.001..=1e9))]
    pub first_text_budget_ms: Option<f64>,

    /// The most calls that a search tries [default: 256]
    #[arg(long, value_name = "N", value_parser = whole(1..=100_000_u32))]
    pub max_calls: Option<u32>,
}

fn whole<T: FromStr + PartialOrd + Display + Clone>(
    range: RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a whole number, {} to {}", range.start(), range.end()))
    }
}

fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.trim().parse::<f64>() {
        Ok(number) if range.contains(&number) => Ok(number),
        Ok(number) if !number.is_finite() => Err("it is NaN or infinite; give a number".into()),
        _ => Err(format!("give a number, {} to {}", range.start(), range.end())),
    }
}

fn sample_rate(text: &str) -> Result<u32, &'static str> {
    let rate = text.trim().parse().ok().filter(|rate| [SAMPLE_RATE, TELEPHONE_RATE].contains(rate));
    rate.ok_or("give 16000, or 8000 for telephone audio")
}

fn endpointing(text: &str) -> Result<Endpointing, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "client" => Ok(Endpointing::Client),
        "server" => Ok(Endpointing::Server),
        _ => Err(
            "give client or server; a server's own endpointing= goes among its engine's options",
        ),
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let number = |part: &str| part.trim().parse().ok();
    let numbers = text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
    match numbers {
        Some((index, count)) if index < count => Ok(Shard { index, count }),
        _ => Err("give I/N with I from 0 to N-1, as in 0/4 to 3/4"),
    }
}
