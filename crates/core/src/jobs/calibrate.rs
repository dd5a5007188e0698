//! Measures asrmark itself, through `run` and `live`, on an engine whose delays are known.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use asrmark_audio::{Pcm, SAMPLE_RATE};
use asrmark_journal::Hardware;
use asrmark_measure::loopback::{Behaviour, Loopback};
use asrmark_measure::{calls_possible, hardware};
use asrmark_render::terminal::table;
use asrmark_summary::{Engine, Load};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use crate::session::PlanOrRun;
use crate::settings::Settings;
use crate::{Error, Observer, Result, Stage, jobs, sample};

const DELAY_MS: f64 = 50.0;
const FIRST_TEXT_MS: f64 = 500.0;
const REQUESTS: u32 = 40;
/// The numbers of calls that are tried. The known delays are recovered with the first.
const LEVELS: [u32; 10] = [16, 64, 256, 512, 1024, 2048, 4096, 7000, 10_000, 14_000];
/// Calls begin within a quarter of their turn. A longer turn for many keeps them to 2,000 new
/// connections a second, so that pacing is measured and not connecting.
const CALLS_PER_TURN_S: u32 = 500;
/// Calls count as paced while 99% of chunks are less late than this.
const PACED_MS: f64 = 5.0;
const TEXT: &str = "known delays";

#[derive(Debug, Clone, clap::Args)]
pub struct CalibrateSettings {
    /// The most calls to try
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    #[arg(value_parser = value_parser!(u32).range(1..=20_000))]
    pub max_calls: u32,

    /// The least length of each call
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    pub duration: u32,
}

#[derive(Debug, Serialize)]
pub struct Calibration {
    pub hardware: Hardware,
    /// The median measured, less the engine's known delay.
    pub request_error_ms: Option<f64>,
    pub first_text_error_ms: Option<f64>,
    pub final_error_ms: Option<f64>,
    /// The most calls that were paced within 5 ms; 0 if not even the fewest were.
    pub max_calls: u32,
    /// The most calls tried were paced.
    pub at_least: bool,
    pub levels: Vec<Load>,
}

/// Tries ever more calls up to `max_calls`, each playing one turn.
pub fn run(asked: &CalibrateSettings, observer: &dyn Observer) -> Result<Calibration> {
    let CalibrateSettings { max_calls, duration: turn_s } = *asked;
    let behaviour = Behaviour {
        text: TEXT.to_owned(),
        delay: Duration::from_secs_f64(DELAY_MS / 1e3),
        partial_every: Some(Duration::from_secs_f64(FIRST_TEXT_MS / 1e3)),
        ..Behaviour::default()
    };
    let engine = Loopback::start(behaviour)
        .map_err(|cause| Error::engine(format!("cannot listen on 127.0.0.1: {cause}")))?;
    let scratch =
        tempfile::tempdir().map_err(|cause| Error::output(&std::env::temp_dir(), cause))?;
    let _watched = asrmark_os::Watchdog::default().remove_at_death(scratch.path());
    let settings = |name: &str, kind_and_scheme: &str, turn_s: u32| -> Result<_> {
        write_corpus(scratch.path(), turn_s)
            .map_err(|cause| Error::output(scratch.path(), cause))?;
        let spec = format!("loopback={kind_and_scheme}://{}", engine.address).parse()?;
        let [corpus, out] = ["corpus.json", name].map(|name| scratch.path().join(name));
        let mut settings = Settings::of(corpus, out, vec![spec])?;
        settings.page.no_audio = true;
        Ok(settings)
    };

    let quiet = ProgressOnly(observer);
    let files = settings("files", "worker:http", turn_s)?;
    let files = measured(jobs::run::run(&files, &[], &quiet)?);
    let request_ms = files.and_then(|engine| Some(engine.timing?.request?.spread.median_ms));

    // Both ends of each call are in this process.
    let max_calls = calls_possible(max_calls, 2);
    let mut levels = Vec::new();
    for calls in LEVELS.into_iter().filter(|&calls| calls < max_calls).chain([max_calls]) {
        let mut live =
            settings(&calls.to_string(), "linto:ws", turn_s.max(calls / CALLS_PER_TURN_S))?;
        (live.live.calls, live.limit) = (Some(calls), Some(1));
        let live = measured(jobs::live::run(&live, &[], &quiet)?).and_then(|engine| engine.live);
        levels.extend(live.map(|live| live.load));
        // One miss may be another program's doing.
        if levels.iter().rev().take_while(|load| !is_paced(load)).count() == 2 {
            break;
        }
    }
    let error = |wait: fn(&Load) -> Option<f64>, known_ms| Some(wait(levels.first()?)? - known_ms);
    Ok(Calibration {
        hardware: hardware(),
        request_error_ms: request_ms.map(|ms| ms - DELAY_MS),
        first_text_error_ms: error(|load| Some(load.first_text.as_ref()?.median_ms), FIRST_TEXT_MS),
        final_error_ms: error(|load| Some(load.final_text.as_ref()?.median_ms), DELAY_MS),
        max_calls: levels.iter().rfind(|load| is_paced(load)).map_or(0, |load| load.calls),
        at_least: levels.last().is_some_and(is_paced),
        levels,
    })
}

fn write_corpus(folder: &Path, turn_s: u32) -> std::io::Result<()> {
    let speech = sample::speech();
    let samples = speech.samples().iter().copied().cycle().take((turn_s * SAMPLE_RATE) as usize);
    std::fs::write(folder.join("turn.wav"), Pcm::from_samples(samples.collect()).to_wav())?;
    let recording = |n: u32| json!({ "id": n.to_string(), "audio": "turn.wav", "text": TEXT });
    let corpus = json!({ "recordings": Vec::from_iter((0..REQUESTS).map(recording)) });
    std::fs::write(folder.join("corpus.json"), corpus.to_string())
}

fn measured(run: PlanOrRun) -> Option<Engine> {
    let PlanOrRun::Run(measured) = run else { return None };
    measured.report.summary.engines.into_iter().next()
}

fn is_paced(load: &Load) -> bool {
    let lateness_ms = load.pacing_error.as_ref().map(|error| error.p99_ms.unwrap_or(error.max_ms));
    load.failed_turns == 0 && lateness_ms.is_some_and(|ms| ms < PACED_MS)
}

/// The runs' own notes speak of folders that are about to be deleted.
struct ProgressOnly<'a>(&'a dyn Observer);

impl Observer for ProgressOnly<'_> {
    fn progress(&self, stage: Stage<'_>) {
        self.0.progress(stage);
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ms = |value: Option<f64>| value.map_or("-".to_owned(), |ms| format!("{ms:.2} ms"));
        let errors = [
            ("request", DELAY_MS, self.request_error_ms),
            ("first text", FIRST_TEXT_MS, self.first_text_error_ms),
            ("final text", DELAY_MS, self.final_error_ms),
        ];
        let errors =
            errors.map(|(name, known, error)| vec![name.into(), ms(Some(known)), ms(error)]);
        let level = |load: &Load| {
            let error = load.pacing_error.as_ref();
            vec![
                load.calls.to_string(),
                ms(error.map(|error| error.median_ms)),
                ms(error.and_then(|error| error.p99_ms)),
                ms(error.map(|error| error.max_ms)),
                load.failed_turns.to_string(),
            ]
        };
        let levels: Vec<_> = self.levels.iter().map(level).collect();
        let header = ["calls", "pacing error", "p99", "max", "failed turns"];
        writeln!(out, "{}, {} cores\n", self.hardware.cpu, self.hardware.cores)?;
        writeln!(out, "{}\n", table(&["time", "known", "median error"], &errors).trim_end())?;
        writeln!(out, "{}\n", table(&header, &levels).trim_end())?;
        match (self.max_calls, if self.at_least { "at least " } else { "" }) {
            (0, _) => write!(out, "This machine is too busy to pace calls within {PACED_MS} ms."),
            (calls, bound) => write!(
                out,
                "This machine paces {bound}{calls} calls within {PACED_MS} ms, while it also runs \
                 the engine."
            ),
        }
    }
}
