//! From a recipe to a corpus on disk.

use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread;

use asrmark_corpus::{Condition, Corpus, CorpusWriter, Progress, Recording, Tags};
use asrmark_formats::excerpt;
use asrmark_types::Language;
use serde_json::{Value, json};

use crate::plan::{Plan, Utterance};
use crate::voice::{Speaker, Voice, espeak};
use crate::{Error, Recipe, Result};

/// A corpus about to be made: its folder is free, and its noises and voices are downloaded and read.
pub struct Synthesis {
    recipe: Recipe,
    plan: Plan,
    voices: Vec<Voice>,
    espeak_version: String,
    writer: CorpusWriter,
    done: AtomicU64,
}

impl Synthesis {
    /// Checks all that can be checked before speaking. `downloading` is told of bytes fetched.
    pub fn prepare(recipe: Recipe, out: &Path, downloading: Progress) -> Result<Self> {
        let writer = CorpusWriter::create(out)?;
        let plan = Plan::new(&recipe)?;
        let espeak_version = espeak::version()?;
        let locate = |name: &String| Voice::locate(name, &recipe.voice_folder, downloading);
        let voices = recipe.settings.voices.iter().map(locate).collect::<Result<_>>()?;
        Ok(Self { recipe, plan, voices, espeak_version, writer, done: AtomicU64::new(0) })
    }

    /// Speaks, mixes and writes every recording, with one voice in memory at a time.
    pub fn run(self, progress: Progress) -> Result<Corpus> {
        self.go_on(0, progress)?;
        let (mut recordings, mut used) = (Vec::new(), Vec::new());
        let mut warnings = self.recipe.warnings.clone();
        for (index, voice) in self.voices.iter().enumerate() {
            let utterances: Vec<_> =
                self.plan.utterances.iter().filter(|utterance| utterance.voice == index).collect();
            if utterances.is_empty() {
                warnings.push(format!(
                    "no phrase was dealt to the voice {}; --cross uses every voice",
                    voice.name
                ));
                continue;
            }
            let speaker = voice.load(self.recipe.settings.seed)?;
            recordings.extend(on_every_core(&utterances, |utterance| {
                self.record(utterance, &speaker, progress)
            })?);
            used.push(speaker.provenance());
            warnings.extend(speaker.skipped_sounds());
        }
        recordings.sort_by(|a, b| a.id.cmp(&b.id));
        let mut corpus = Corpus::new(&self.recipe.name, recordings);
        corpus.language = self.language();
        corpus.normalize = self.recipe.settings.normalize;
        corpus.synthetic = true;
        corpus.provenance = self.provenance(used);
        warnings.extend(self.foreign_voices());
        corpus.warnings = warnings;
        Ok(self.writer.finish(corpus)?)
    }

    fn record(
        &self,
        utterance: &Utterance,
        speaker: &Speaker,
        progress: Progress,
    ) -> Result<Vec<Recording>> {
        let (phrase, name) = (&self.recipe.phrases[utterance.phrase], &speaker.voice.name);
        let speech = speaker.say(&phrase.said)?;
        let total = self.plan.recordings;
        let mix = |(condition, number): (&Condition, usize)| {
            let source = format!("{}/{}", utterance.phrase, utterance.voice);
            let pcm =
                condition.apply(&speech, self.recipe.settings.seed, &source).map_err(|error| {
                    Error::voice(name, format!("its {} {error}", excerpt(&phrase.text)))
                })?;
            let mut tags =
                Tags::from([("phrase".into(), json!(phrase.text)), ("voice".into(), json!(name))]);
            condition.tag(&mut tags);
            let recording = Recording {
                id: format!("r{number:0digits$}", digits = total.max(10).ilog10() as usize + 1),
                text: Some(phrase.text.clone()),
                terms: phrase.terms.clone(),
                tags,
                ..Recording::default()
            };
            self.go_on(self.done.fetch_add(1, Ordering::Relaxed) + 1, progress)?;
            Ok(self.writer.add(recording, &pcm)?)
        };
        utterance.conditions.iter().zip(utterance.first + 1..).map(mix).collect()
    }

    fn go_on(&self, done: u64, progress: Progress) -> Result<()> {
        if progress(done, self.plan.recordings as u64) {
            Ok(())
        } else {
            Err(asrmark_corpus::Error::Cancelled.into())
        }
    }

    /// The recipe's, or else the one that all the voices speak.
    fn language(&self) -> Option<String> {
        let first = self.voices[0].language;
        let shared = first.filter(|_| self.voices.iter().all(|voice| voice.language == first));
        self.recipe.settings.language.clone().or(shared.map(|language| language.to_string()))
    }

    fn foreign_voices(&self) -> impl Iterator<Item = String> {
        self.voices.iter().filter_map(|voice| {
            let language: Language = self.recipe.settings.language.as_ref()?.parse().ok()?;
            let spoken = voice.language.filter(|spoken| spoken.code() != language.code())?;
            let name = &voice.name;
            Some(format!(
                "the voice {name} speaks {spoken}, but the recipe's language is {language}"
            ))
        })
    }

    fn provenance(&self, voices: Vec<Value>) -> Value {
        json!({"synth": {
            "asrmark": env!("CARGO_PKG_VERSION"),
            "espeak_ng": self.espeak_version,
            "seed": self.recipe.settings.seed,
            "voices": voices,
            "noises": self.plan.noises.iter().map(|noise| noise.provenance()).collect::<Vec<_>>(),
            "recipe": self.recipe.settings,
        }})
    }
}

/// Plain threads, because a rayon worker that waits for a voice's own pool takes up more work
/// meanwhile, without limit. The first failure stops the rest.
fn on_every_core(
    utterances: &[&Utterance],
    record: impl Fn(&Utterance) -> Result<Vec<Recording>> + Sync,
) -> Result<Vec<Recording>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut made = Vec::new();
        while let Some(utterance) = utterances.get(next.fetch_add(1, Ordering::Relaxed)) {
            made.extend(
                record(utterance)
                    .inspect_err(|_| next.store(utterances.len(), Ordering::Relaxed))?,
            );
        }
        Ok(made)
    };
    thread::scope(|scope| {
        let count = rayon::current_num_threads().min(utterances.len());
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        let made =
            workers.into_iter().map(|worker| worker.join().expect("a worker does not panic"));
        Ok(made.collect::<Result<Vec<_>>>()?.concat())
    })
}
