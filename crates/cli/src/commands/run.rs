use std::path::PathBuf;

use asrmark_core::jobs::run::{self, Outcome};
use asrmark_core::journal::{Boundary, Codec, Phase};
use asrmark_core::settings::Settings;
use asrmark_core::{Error, Observer, Result};

use super::Verdict;
use super::shared::{TextArgs, print_report};
use crate::console::Console;

/// Send a corpus to engines, write the journal and print the ranking
#[derive(clap::Args)]
#[command(after_help = "\
The same --out resumes a run, and takes new engines.

Example:
  asrmark run --corpus calls/ --out runs/first \\
    --engine tiny=whisper:openai/whisper-tiny \\
    --engine server=openai:http://127.0.0.1:8000/v1,model=whisper-1")]
pub struct Args {
    #[command(flatten)]
    bench: BenchArgs,

    /// The time that ranks: decode, request or end-to-end [default: request]
    #[arg(long, help_heading = "Timing and load")]
    boundary: Option<Boundary>,

    /// Send each recording this many times; the first success counts [default: 1]
    #[arg(long, value_name = "N", help_heading = "Timing and load")]
    repeats: Option<u32>,

    /// Requests in flight at once [default: 1, or no cap with --rate]
    #[arg(long, value_name = "N", help_heading = "Timing and load")]
    concurrency: Option<u32>,

    /// Start requests at this mean rate, as seeded Poisson arrivals
    #[arg(long, value_name = "PER_SECOND", help_heading = "Timing and load")]
    rate: Option<f64>,

    /// Send share I of N, even by duration; I counts from 0
    #[arg(long, value_name = "I/N", help_heading = "Bounds")]
    shard: Option<String>,
}

/// The flags of both `run` and `live`.
#[derive(clap::Args)]
pub struct BenchArgs {
    /// A file with the same settings; flags win
    #[arg(value_name = "BENCH.toml")]
    file: Option<PathBuf>,

    /// corpus.json, its folder, or anything that `corpus import` reads
    #[arg(long, value_name = "PATH")]
    corpus: Option<PathBuf>,

    /// NAME=KIND:TARGET[,key=value...] (repeatable; replaces the file's engines)
    // A plain string, since clap would repeat a bad value, and it may hold a key.
    #[arg(long, value_name = "SPEC")]
    engine: Vec<String>,

    /// The run folder [default: runs/DATE-TIME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// pcm, or opus to send all engines the same packets [default: pcm]
    #[arg(long)]
    codec: Option<Codec>,

    /// final, or preliminary for a run that stays out of rankings [default: final]
    #[arg(long)]
    phase: Option<Phase>,

    /// Untimed calls on audio from outside the corpus [default: 1]
    #[arg(long, value_name = "N", help_heading = "Timing and load")]
    warmup: Option<u32>,

    /// The seed of arrivals and samples [default: 0]
    #[arg(long, value_name = "N", help_heading = "Timing and load")]
    seed: Option<u64>,

    /// Further tries of a whole file after a failure that may pass [default: 2]
    #[arg(long, value_name = "N", help_heading = "Bounds")]
    retries: Option<u32>,

    /// The limit on a call; on a live turn, after its audio [default: grows with the recording]
    #[arg(long, value_name = "SECONDS", help_heading = "Bounds")]
    timeout: Option<f64>,

    /// Call only this engine (repeatable)
    #[arg(long, value_name = "NAME", help_heading = "Bounds")]
    only: Option<Vec<String>>,

    /// Take only the first N recordings
    #[arg(long, value_name = "N", help_heading = "Bounds")]
    limit: Option<usize>,

    /// Spend no more than this on the run folder, by the engines' price_per_hour
    #[arg(long, value_name = "AMOUNT", help_heading = "Bounds")]
    max_cost: Option<f64>,

    /// Print hours, cost and where the audio would go; call and write nothing
    #[arg(long, help_heading = "Bounds")]
    dry_run: bool,

    /// Leave the audio out of report.html
    #[arg(long)]
    no_audio: bool,

    /// Show an aligned diff of this many of the worst recordings
    #[arg(long, value_name = "N", default_value_t = 0)]
    worst: usize,

    #[command(flatten)]
    text: TextArgs,
}

impl BenchArgs {
    /// Runs `job` on the command's `own` flags, these and the file, and prints what came of it.
    pub fn perform(
        self,
        own: Settings,
        job: impl FnOnce(&Settings) -> Result<Outcome>,
        console: &Console,
    ) -> Result<Verdict> {
        let engines = self.engine.iter().map(|spec| spec.parse().map_err(Error::usage));
        let flags = Settings {
            engines: engines.collect::<Result<_>>()?,
            corpus: self.corpus,
            out: self.out,
            only: self.only,
            limit: self.limit,
            codec: self.codec,
            phase: self.phase,
            warmup: self.warmup,
            retries: self.retries,
            timeout: self.timeout,
            max_cost: self.max_cost,
            dry_run: self.dry_run.then_some(true),
            no_audio: self.no_audio.then_some(true),
            seed: self.seed,
            language: self.text.language,
            normalize: self.text.normalize,
            rules: self.text.rules,
            ..own
        };
        match job(&flags.over_file(self.file.as_deref())?)? {
            Outcome::Planned(plan) => {
                console.result(&plan, || plan.to_string()).map(|()| Verdict::Good)
            }
            Outcome::Measured(measured) => {
                print_report(&measured.report, self.worst, console)?;
                console.note(&format!("The journal and reports are in {}", measured.out.display()));
                Ok(Verdict::good_if(measured.good))
            }
        }
    }
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let Args { bench, boundary, repeats, concurrency, rate, shard } = args;
    let own = Settings { boundary, repeats, concurrency, rate, shard, ..Settings::default() };
    bench.perform(own, |settings| run::run(settings, &[], console), console)
}
