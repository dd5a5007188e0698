//! The commands, with their help and their flags.

use asrmark_core::jobs::calibrate::CalibrateSettings;
use asrmark_core::jobs::compare::CompareSettings;
use asrmark_core::jobs::demo::DemoSettings;
use asrmark_core::jobs::report::ReportSettings;
use asrmark_core::jobs::review::ReviewSettings;
use asrmark_core::jobs::rtf::RtfSettings;
use asrmark_core::jobs::schema::SchemaSettings;
use asrmark_core::jobs::score::ScoreSettings;
use asrmark_core::jobs::serve::ServeSettings;
use asrmark_core::settings::{LiveSettings, RunSettings, Settings};

use super::run::BenchArgs;
use super::{corpus, engines, loopback};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Rank whisper-tiny against whisper-base on ten built-in English commands
    #[command(after_help = "The first run downloads the two models (440 MB).\n\nExample:\n  \
                        asrmark demo --out first-run")]
    Demo(DemoSettings),
    /// Send a corpus to engines, write the journal and print the ranking
    #[command(after_help = "\
The same --out resumes a run, and takes new engines.

Example:
  asrmark run --corpus calls/ --out runs/first \\
    --engine tiny=whisper:openai/whisper-tiny \\
    --engine server=openai:http://127.0.0.1:8000/v1,model=whisper-1")]
    Run(BenchArgs<Settings<RunSettings, ()>>),
    /// Stream a corpus at the pace of speech: how soon text comes, and how many calls an engine holds
    #[command(after_help = "\
Examples:
  asrmark live --corpus calls/ --engine vosk=vosk:ws://127.0.0.1:2700 --calls 8
  asrmark live --corpus calls/ --engine vosk=vosk:ws://127.0.0.1:2700 \\
    --find-capacity --budget-ms 800")]
    Live(BenchArgs<Settings<(), LiveSettings>>),
    /// Score transcripts that already exist, and test whether a lead is real
    #[command(after_help = "\
Examples:
  asrmark score --ref ref.txt --hyp old=a.txt --hyp new=b.txt --format kaldi --groups utt2spk
  asrmark score --ref calls.stm --hyp calls.ctm --html report.html
  asrmark score --ref manifest_with_pred_text.jsonl --language fa")]
    Score {
        #[command(flatten)]
        settings: ScoreSettings,

        #[command(flatten)]
        view: ViewArgs,
    },
    /// Rebuild the results from journals alone: no engine, no network
    #[command(
        after_help = "Example:\n  asrmark report runs/monday runs/tuesday --html report.html"
    )]
    Report {
        #[command(flatten)]
        settings: ReportSettings,

        #[command(flatten)]
        view: ViewArgs,
    },
    /// Rank engines on untranscribed audio by listening to a little of it, or correct references
    #[command(after_help = "\
Prints the address of a page to open in a browser. `asrmark report RUN` uses the decisions.

Examples:
  asrmark review runs/first
  asrmark review runs/first --export batch.csv --count 200
  asrmark review runs/first --import batch.csv")]
    Review(ReviewSettings),
    /// Fail if a new run is worse than a base run
    #[command(after_help = "\
With no thresholds, a rise in the word error rate fails if it is significant or over one
percentage point, overall or in any one language. A lost result or a lost engine always fails.

Example:
  asrmark compare runs/base runs/new --max-wer-increase 0.01 --max-slowdown 1.2")]
    Compare {
        /// Print Markdown, for a pull request or a job summary
        #[arg(long, display_order = 800)]
        markdown: bool,

        #[command(flatten)]
        settings: CompareSettings,
    },
    Corpus(corpus::Args),
    /// Work out the real-time factor (RTF) and its inverse (RTFx) from durations
    #[command(after_help = "\
RTF is processing time over audio time, so lower is faster. Persian and Arabic digits are read too.

Example:
  asrmark rtf 10:2 100:90")]
    Rtf(RtfSettings),
    /// Put an engine behind the worker protocol, which reports decode time and the input's hash
    #[command(after_help = "\
Prints its URL once the model is loaded. Other runs reach it as NAME=worker:URL.

Example:
  asrmark serve --engine tiny=whisper:openai/whisper-tiny --listen 127.0.0.1:8700")]
    Serve(ServeSettings),
    Engines(engines::Args),
    /// Measure this machine's timing error, and the most live calls that it can pace
    #[command(after_help = "\
Example:
  asrmark calibrate --max-calls 1000")]
    Calibrate(CalibrateSettings),
    /// Print the JSON Schema of one of asrmark's files
    #[command(after_help = "Example:\n  asrmark schema corpus > corpus.schema.json")]
    Schema(SchemaSettings),
    /// Print a script that completes asrmark's commands and flags in your shell
    #[command(after_help = "Example:\n  source <(asrmark completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Loopback(loopback::Args),
}

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Show an aligned diff of this many of the worst recordings [default: 0, or 3 with --verbose]
    #[arg(long, value_name = "N")]
    #[arg(help_heading = "What to show", display_order = 0)]
    pub worst: Option<usize>,
}
