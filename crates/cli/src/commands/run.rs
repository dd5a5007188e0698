use std::path::PathBuf;

use asrmark_core::engines::Engine;
use asrmark_core::jobs::run::PlanOrRun;
use asrmark_core::settings::{Given, Settings};
use asrmark_core::{Error, Observer, Result};

use super::{Verdict, print_run};
use crate::console::Console;

/// What `run` and `live` take beside their `Flags`.
#[derive(clap::Args)]
pub struct BenchArgs<Flags: clap::Args> {
    /// A file with the same settings; flags win
    #[arg(value_name = "BENCH.toml")]
    file: Option<PathBuf>,

    /// NAME=KIND:TARGET[,key=value...] (repeatable; replaces the file's engines)
    // A plain string, since clap would repeat a bad value, and it may hold a key.
    #[arg(long, value_name = "SPEC", display_order = 2)]
    engine: Vec<String>,

    /// Show an aligned diff of this many of the worst recordings [default: 0, or 3 with --verbose]
    #[arg(long, value_name = "N", display_order = 800)]
    worst: Option<usize>,

    #[command(flatten)]
    flags: Given<Flags>,
}

impl<Flags: clap::Args> BenchArgs<Flags> {
    /// Runs `job` on the flags and the file, and prints its plan or its report.
    pub fn perform(
        self,
        job: fn(&Settings, &[Engine], &dyn Observer) -> Result<PlanOrRun>,
        console: &Console,
    ) -> Result<Verdict> {
        let engines = self.engine.iter().map(|spec| spec.parse().map_err(Error::usage));
        let engines = engines.collect::<Result<_>>()?;
        match job(&Settings::new(&self.flags, engines, self.file.as_deref())?, &[], console)? {
            PlanOrRun::Plan(plan) => {
                console.result(&plan, || plan.to_string()).map(|()| Verdict::Good)
            }
            PlanOrRun::Run(run) => {
                print_run(&run, self.worst, console)?;
                Ok(Verdict::good_if(run.good))
            }
        }
    }
}
