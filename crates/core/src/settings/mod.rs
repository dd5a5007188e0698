//! Settings, each declared once as a field of a struct that derives `clap::Args`.
//!
//! That field is the flag with its help, default and range. [`Given`] reads the same declaration to
//! take the setting by name from `BENCH.toml` or Python, and to write the command on record.

mod bench;
mod corpora;
mod file;
mod given;

use std::path::{Path, PathBuf};

use asrmark_engines::EngineSpec;
pub use clap::{Args, ValueEnum};

pub use self::bench::{LiveSettings, RunSettings, Settings};
pub(crate) use self::corpora::ListedCorpus;
pub use self::file::engines_of;
pub use self::given::Given;
use crate::Result;

impl Settings {
    /// What was given, over the settings of a `BENCH.toml`. Any `engines` replace all of the file's.
    pub fn new(
        given: &Given<impl Args>,
        engines: Vec<EngineSpec>,
        file: Option<&Path>,
    ) -> Result<Self> {
        let flags = given.over(Given::default());
        let (in_file, engines_in_file) =
            file.map(|path| file::read(path, &flags)).transpose()?.unwrap_or_default();
        let given = given.over(in_file);
        let engines = if engines.is_empty() { engines_in_file } else { engines };
        Ok(Self { engines, given: given.over(Given::default()), ..given.parse()? })
    }

    /// The defaults, for these engines on `corpus`.
    pub fn of(corpus: PathBuf, out: PathBuf, engines: Vec<EngineSpec>) -> Result<Self> {
        let mut given = Given::<Self>::default();
        given.set("corpus", vec![corpus.into()])?;
        given.set("out", vec![out.into()])?;
        Self::new(&given, engines, None)
    }

    /// The arguments of a command that repeats what was given, with no key and no absolute path.
    pub(crate) fn command(&self, live: bool) -> Vec<String> {
        let (job, given) = match live {
            true => (
                "live",
                self.given.over(Given::<Settings<(), LiveSettings>>::default()).arguments(),
            ),
            false => {
                ("run", self.given.over(Given::<Settings<RunSettings, ()>>::default()).arguments())
            }
        };
        let mut words = vec!["asrmark".to_owned(), job.to_owned()];
        words.extend(given.iter().map(|word| word.to_string_lossy().into_owned()));
        let folder = self.given.folder.as_deref();
        for spec in &self.engines {
            words.extend(["--engine".to_owned(), spelled_without_keys(spec, folder)]);
        }
        words.iter_mut().for_each(asrmark_types::private::hide_in_argument);
        words
    }
}

/// `folder` is that of `BENCH.toml`, whose engines have had their paths made absolute.
fn spelled_without_keys(spec: &EngineSpec, folder: Option<&Path>) -> String {
    let as_typed = |path: &str| {
        let folder = Path::new(".").join(folder.filter(|folder| folder.is_relative())?);
        let inside = Path::new(path).strip_prefix(asrmark_os::real_path(&folder).ok()?).ok()?;
        Some(folder.join(inside).display().to_string())
    };
    let mut options = spec.options_on_record();
    let cwd = spec.option("cwd").and_then(|cwd| as_typed(cwd).or(Some(cwd.to_owned())));
    options.extend(cwd.map(|cwd| ("cwd".to_owned(), cwd)));
    let incidental = ["key_env", "price_per_hour", "max_mb"];
    let incidental = incidental.iter().filter_map(|&key| Some((key, spec.option(key)?)));
    let options = options.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let options: String = options.chain(incidental).map(|(k, v)| format!(",{k}={v}")).collect();
    let model = as_typed(&spec.target).filter(|_| Path::new(&spec.target).is_dir());
    let target = model.unwrap_or_else(|| spec.target_on_record());
    format!("{}={}:{target}{options}", spec.name, spec.kind)
}

/// Suggests the one of `known` that `word` was meant to be, or else lists them.
pub(crate) fn hint(word: &str, known: &[&str]) -> String {
    match asrmark_types::message::closest_name(word, known.iter().copied()) {
        Some(meant) => format!("did you mean {meant}?"),
        None => format!("choose from {}", known.join(", ")),
    }
}
