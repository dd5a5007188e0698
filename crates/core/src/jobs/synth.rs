//! `corpus synth`: a corpus of synthetic speech from a recipe.

use std::path::Path;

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

pub fn synth(
    recipe: &Path,
    overrides: &Overrides,
    out: &Path,
    observer: &dyn Observer,
) -> Result<Written> {
    let recipe = Recipe::load(recipe, overrides).map_err(Error::input)?;
    let synthesis =
        Synthesis::prepare(recipe, out, &observer.stage("downloading a voice", Unit::Bytes))?;
    let corpus = synthesis.run(&observer.stage("synthesising", Unit::Items))?;
    corpus.warnings.iter().for_each(|warning| observer.warn(warning));
    Ok(Written::of(&corpus))
}
