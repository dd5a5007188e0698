//! Each command calls its job and prints the result. Those with more to do have a module.

mod arguments;
mod corpus;
mod engines;
mod loopback;
mod rtf;
mod run;

use std::mem::ManuallyDrop;

use asrmark_core::jobs::review::{Done, Listening};
use asrmark_core::jobs::run::FinishedRun;
use asrmark_core::render::terminal::View;
use asrmark_core::render::{clean, markdown, next_step, terminal};
use asrmark_core::summary::Report;
use asrmark_core::{Error, Observer, Result, jobs};
use clap::CommandFactory;

pub use self::arguments::Command;
use crate::Cli;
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

impl Command {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        match self {
            Self::Demo(settings) => {
                let measured = jobs::demo::demo(&settings, console)?;
                print_run(&measured, None, console)
            }
            Self::Run(args) => args.perform(jobs::run::run, console),
            Self::Live(args) => args.perform(jobs::live::run, console),
            Self::Score { settings, view } => {
                // The program ends here, and freeing a million rows one by one would only delay that.
                let report = ManuallyDrop::new(jobs::score::score(&settings, console)?);
                let page = settings.outputs.html;
                print_report(&report, View { worst: view.worst, page, ..console.view() }, console)
            }
            Self::Report { settings, view } => {
                let report = jobs::report::run(&settings, console)?;
                let run = settings.dirs.first().cloned();
                let page = settings.outputs.or_in(settings.out.as_deref()).html;
                print_report(
                    &report,
                    View { worst: view.worst, run, page, ..console.view() },
                    console,
                )
            }
            Self::Review(settings) => {
                let print_address = |it: &Listening| console.result(it, || it.url.clone());
                match jobs::review::review(&settings, console, print_address)? {
                    // The address was the result.
                    done @ Done::Served { .. } => console.note(&done.to_string()),
                    done => console.result(&done, || clean(&done.to_string()).into_owned())?,
                }
                Ok(Verdict::Good)
            }
            Self::Compare { markdown, settings } => {
                let comparison = jobs::compare::run(&settings, console)?;
                console.result(&comparison, || match markdown {
                    true => markdown::comparison(&comparison),
                    false => terminal::comparison(&comparison, &console.view()),
                })?;
                Ok(Verdict::good_if(comparison.passed))
            }
            Self::Corpus(args) => corpus::run(args, console),
            Self::Rtf(settings) => {
                let speed = jobs::rtf::rtf(&settings, console)?;
                console.result(&speed, || rtf::describe(&speed)).map(|()| Verdict::Good)
            }
            Self::Serve(settings) => {
                jobs::serve::serve(&settings, console, |it| {
                    console.result(it, || format!("{} is listening on {}", it.engine, it.url))
                })?;
                Ok(Verdict::Good)
            }
            Self::Engines(args) => engines::run(args, console),
            Self::Calibrate(settings) => {
                let calibration = jobs::calibrate::run(&settings, console)?;
                console.result(&calibration, || calibration.to_string())?;
                Ok(Verdict::good_if(calibration.max_calls > 0))
            }
            Self::Schema(settings) => {
                let schema = jobs::schema::schema(settings.document);
                console.result(&schema, || format!("{schema:#}")).map(|()| Verdict::Good)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "asrmark", &mut script);
                let script = String::from_utf8(script).map_err(Error::usage)?;
                console.result(&script, || script.clone()).map(|()| Verdict::Good)
            }
            Self::Loopback(args) => loopback::run(args, console),
        }
    }
}

fn print_run(run: &FinishedRun, worst: Option<usize>, console: &Console) -> Result<Verdict> {
    let FinishedRun { report, out, .. } = run;
    let (run, page) = (Some(out.clone()), Some(out.join("report.html")));
    let view = View { worst, run, page, ..View::default() };
    let place = format!("The journal and reports are in {}", out.display());
    match view.named_run(report) {
        Some(_) => console.status(&place),
        None => console.note(&place),
    }
    let View { verbose, lines_above, .. } = console.view();
    print_report(report, View { verbose, lines_above, ..view }, console)
}

/// Prints the ranking, or the summary under `--json`.
fn print_report(report: &Report, view: View, console: &Console) -> Result<Verdict> {
    console.result(&report.summary, || terminal::report(report, &view))?;
    if let Some(step) = next_step(&report.summary, view.run.as_deref()) {
        console.status(&format!("Next: {step}"));
    }
    Ok(Verdict::good_if(report.summary.is_good()))
}
