//! One module for each command: its arguments, and a call of its job.

mod calibrate;
mod compare;
mod completions;
mod corpus;
mod demo;
mod engines;
mod live;
mod loopback;
mod report;
mod rtf;
mod run;
mod schema;
mod score;
mod serve;
mod shared;
mod synth;

use asrmark_core::Result;

use crate::console::Console;

/// Whether a finished command found what the user hoped for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Good,
    Bad,
}

impl Verdict {
    pub fn good_if(condition: bool) -> Self {
        if condition { Self::Good } else { Self::Bad }
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Args),
    Run(run::Args),
    Live(live::Args),
    Score(score::Args),
    Report(report::Args),
    Compare(compare::Args),
    Corpus(corpus::Args),
    Rtf(rtf::Args),
    Serve(serve::Args),
    Engines(engines::Args),
    Calibrate(calibrate::Args),
    Schema(schema::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Loopback(loopback::Args),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        match self {
            Self::Demo(args) => demo::run(args, console),
            Self::Run(args) => run::run(args, console),
            Self::Live(args) => live::run(args, console),
            Self::Score(args) => score::run(args, console),
            Self::Report(args) => report::run(args, console),
            Self::Compare(args) => compare::run(args, console),
            Self::Corpus(args) => corpus::run(args, console),
            Self::Rtf(args) => rtf::run(args, console),
            Self::Serve(args) => serve::run(args, console),
            Self::Engines(args) => engines::run(args, console),
            Self::Calibrate(args) => calibrate::run(args, console),
            Self::Schema(args) => schema::run(args, console),
            Self::Completions(args) => completions::run(args, console),
            Self::Loopback(args) => loopback::run(args, console),
        }
    }
}
