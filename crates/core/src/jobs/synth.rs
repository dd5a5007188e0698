//! `corpus synth`: a corpus of synthetic speech from a recipe.

use std::path::PathBuf;

use asrmark_synth::{Overrides, Recipe, Synthesis};

use super::corpus::Written;
use crate::{Error, Observer, Result, Unit};

impl From<asrmark_synth::Error> for Error {
    fn from(error: asrmark_synth::Error) -> Self {
        match error {
            asrmark_synth::Error::Corpus(error) => error.into(),
            asrmark_synth::Error::Recipe(error) => Self::input(error),
            voice => Self::engine(voice),
        }
    }
}

#[derive(Debug, Clone, clap::Args)]
pub struct SynthSettings {
    /// A TOML recipe, a .txt file with a phrase on each line, or control-ru, control-fa or control-en
    pub recipe: PathBuf,
    /// The folder to write; it must not hold a corpus yet [default: named after the recipe]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

pub fn synth(settings: &SynthSettings, observer: &dyn Observer) -> Result<Written> {
    let SynthSettings { recipe, out, overrides } = settings;
    let out = out.as_deref().unwrap_or(recipe.file_stem().unwrap_or_default().as_ref());
    let recipe = Recipe::load(recipe, overrides).map_err(Error::input)?;
    let synthesis =
        Synthesis::prepare(recipe, out, &observer.stage("downloading a voice", Unit::Bytes))?;
    let corpus = synthesis.run(&observer.stage("synthesising", Unit::Items))?;
    corpus.warnings.iter().for_each(|warning| observer.warn(warning));
    Ok(Written::of(&corpus))
}
