//! Results on stdout; progress, notes and errors on stderr.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use asrmark_core::render::terminal::{View, height};
use asrmark_core::{Error, Observer, Result, Stage, Unit, render};
use asrmark_os::interrupt;
use asrmark_types::fold::Fold;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

pub struct Console {
    json: bool,
    verbose: bool,
    bar: Mutex<Option<(String, ProgressBar)>>,
    /// What is going on, which stands above the bar and goes with it.
    status: Mutex<String>,
    /// The notes and warnings so far.
    told: Mutex<Vec<String>>,
}

fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    pub fn new(json: bool, verbose: bool) -> Self {
        let (bar, status, told) = Default::default();
        Self { json, verbose, bar, status, told }
    }

    /// How a result is to be shown below what has been told.
    pub fn view(&self) -> View {
        let lines_above = locked(&self.told).iter().map(|message| height(message)).sum();
        View { verbose: self.verbose, lines_above, ..View::default() }
    }

    /// Prints a command's result: `value` under `--json`, and otherwise `text`.
    pub fn result(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.bar().take();
        let mut stdout = BufWriter::new(io::stdout().lock());
        let written = if self.json {
            serde_json::to_writer_pretty(&mut stdout, value).map_err(io::Error::from)
        } else {
            stdout.write_all(text().trim_end().as_bytes())
        };
        match written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()) {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.map_err(|error| Error::output(Path::new("stdout"), error)),
        }
    }

    /// Writes a message to stderr, above the progress bar, with no escape sequence left in it.
    pub fn tell(&self, prefix: &str, message: &str) {
        let lines: Vec<_> = message.lines().map(render::clean).collect();
        let print = || drop(writeln!(io::stderr(), "{prefix}{}", lines.join("\n")));
        match &*self.bar() {
            Some((_, bar)) => bar.suspend(print),
            None => print(),
        }
    }

    fn tell_once(&self, prefix: &str, message: &str) {
        let (mut told, whole) = (locked(&self.told), format!("{prefix}{message}"));
        if !told.contains(&whole) {
            told.push(whole);
            self.tell(prefix, message);
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<(String, ProgressBar)>> {
        locked(&self.bar)
    }
}

impl Observer for Console {
    fn progress(&self, stage: Stage<'_>) {
        let mut slot = self.bar();
        slot.take_if(|(label, _)| label != stage.label || stage.done >= stage.total);
        if stage.done < stage.total {
            let (_, bar) = slot.get_or_insert_with(|| (stage.label.to_owned(), new_bar(stage)));
            bar.set_prefix(locked(&self.status).clone());
            bar.set_length(stage.total);
            bar.set_position(stage.done);
        }
    }

    fn note(&self, message: &str) {
        self.tell_once("", message);
    }

    fn warn(&self, message: &str) {
        self.tell_once("warning: ", message);
    }

    fn status(&self, message: &str) {
        match self.json || self.verbose {
            true => self.tell("", message),
            false => *locked(&self.status) = format!("{}\n", render::clean_line(message)),
        }
    }

    fn prints_cautions(&self) -> Option<Fold> {
        (!self.json).then_some(if self.verbose { Fold::Lossless } else { Fold::Short })
    }

    fn cancelled(&self) -> bool {
        interrupt::requested()
    }
}

/// The bar clears itself when dropped, and draws nothing where stderr is no terminal.
fn new_bar(stage: Stage<'_>) -> ProgressBar {
    let count = match stage.unit {
        Unit::Items => "{pos}/{len}",
        Unit::Bytes => "{bytes}/{total_bytes}",
        Unit::Seconds => "{pos}/{len} s",
    };
    let style = ProgressStyle::with_template(&format!(
        "{{prefix}}{{msg}} {{bar:30}} {count}, {{eta}} left"
    ))
    .expect("the template is valid");
    ProgressBar::new(stage.total)
        .with_style(style)
        .with_message(render::clean(stage.label).to_string())
        .with_position(stage.done)
}
