//! Which phrase is said by which voice, in which conditions.

use std::sync::Arc;

use asrmark_corpus::{Condition, NamedNoise};
use asrmark_formats::Error as RecipeError;

use crate::recipe::{Level, first_repeat};
use crate::{Recipe, Result};

const MOST_RECORDINGS: usize = 1_000_000;

/// One phrase in one voice. It is spoken once, and mixed for each condition.
pub struct Utterance {
    pub phrase: usize,
    pub voice: usize,
    /// The number of its first recording, counted from 0.
    pub first: usize,
    pub conditions: Arc<[Condition]>,
}

pub struct Plan {
    pub noises: Vec<Arc<NamedNoise>>,
    pub utterances: Vec<Utterance>,
    pub recordings: usize,
}

impl Plan {
    pub fn new(recipe: &Recipe) -> Result<Self> {
        let settings = &recipe.settings;
        let refuse = |message| Err(RecipeError::in_file(&recipe.path, message).into());
        let load = |name: &String| NamedNoise::load(name, recipe.folder(), settings.seed);
        let noises: Vec<_> =
            settings.noises.iter().map(load).collect::<asrmark_corpus::Result<_>>()?;
        let at_level = |level: &Level| match *level {
            Level::Clean(_) => Ok(vec![Condition::CLEAN]),
            Level::Decibels(snr_db) => {
                noises.iter().map(|noise| Condition::noisy(noise, snr_db)).collect()
            }
        };
        let levels: Vec<_> =
            settings.snr_db.iter().map(at_level).collect::<asrmark_corpus::Result<_>>()?;
        let conditions = levels.concat();
        if let Some(label) = first_repeat(conditions.iter().map(Condition::label)) {
            return refuse(format!(
                "the condition {label} is given twice; give each noise and level once"
            ));
        }
        let (phrases, voices) = (recipe.phrases.len(), settings.voices.len());
        let copies = if settings.cross { voices * conditions.len() } else { 1 };
        let recordings = phrases.saturating_mul(copies);
        if recordings > MOST_RECORDINGS {
            return refuse(format!("it makes over {MOST_RECORDINGS} recordings; split it"));
        }
        let utterances = if settings.cross {
            crossed(phrases, voices, &conditions.into())
        } else {
            dealt(phrases, voices, &levels)
        };
        Ok(Self { noises, utterances, recordings })
    }
}

fn crossed(phrases: usize, voices: usize, conditions: &Arc<[Condition]>) -> Vec<Utterance> {
    let utterance = |index| Utterance {
        phrase: index / voices,
        voice: index % voices,
        first: index * conditions.len(),
        conditions: Arc::clone(conditions),
    };
    (0..phrases * voices).map(utterance).collect()
}

/// Cycles through levels and voices over the phrases, and through noises over the noisy ones.
fn dealt(phrases: usize, voices: usize, levels: &[Vec<Condition>]) -> Vec<Utterance> {
    let mut noisy = 0;
    let utterance = |phrase: usize| {
        let choices = &levels[phrase % levels.len()];
        let noisy_levels = levels.iter().filter(|level| !level[0].is_clean()).count();
        let condition = choices[rotation(noisy, choices.len(), noisy_levels.max(1))].clone();
        noisy += usize::from(!condition.is_clean());
        let voice = rotation(phrase, voices, levels.len());
        Utterance { phrase, voice, first: phrase, conditions: [condition].into() }
    };
    (0..phrases).map(utterance).collect()
}

/// Which of `count` choices item `index` gets. A choice is skipped each time the cycle would line
/// up again with one of length `beside`, so that no voice or noise is tied to one level.
fn rotation(index: usize, count: usize, beside: usize) -> usize {
    let together = (count..).step_by(count).find(|length| length % beside == 0);
    (index + index / together.unwrap_or(count)) % count
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::Overrides;

    fn control(cross: bool) -> Plan {
        let overrides = Overrides { cross, ..Overrides::default() };
        Plan::new(&Recipe::load(Path::new("control-ru"), &overrides).unwrap()).unwrap()
    }

    #[test]
    fn the_control_corpus_has_two_recordings_at_each_level() {
        let utterances = control(false).utterances;
        let labels: Vec<_> =
            utterances.iter().map(|utterance| utterance.conditions[0].label()).collect();
        assert_eq!(labels[..5], ["clean", "pink-20dB", "fan-12dB", "rumble-6dB", "pink-0dB"]);
        assert_eq!(labels[5..], ["clean", "fan-20dB", "rumble-12dB", "pink-6dB", "fan-0dB"]);
        let voices: Vec<_> = utterances.iter().map(|utterance| utterance.voice).collect();
        assert_eq!(voices, [0, 1, 2, 0, 1, 2, 0, 1, 2, 0]);
    }

    #[test]
    fn crossing_gives_every_phrase_every_voice_and_condition() {
        let plan = control(true);
        let all = plan.utterances.iter().flat_map(|utterance| {
            utterance
                .conditions
                .iter()
                .map(|condition| (utterance.phrase, utterance.voice, condition.label()))
        });
        assert_eq!((all.collect::<BTreeSet<_>>().len(), plan.recordings), (390, 390));
    }

    #[test]
    fn equal_rounds_do_not_tie_a_voice_to_a_level() {
        let pairs: BTreeSet<_> = (0..9).map(|index| (index % 3, rotation(index, 3, 3))).collect();
        assert_eq!(pairs.len(), 9);
    }
}
