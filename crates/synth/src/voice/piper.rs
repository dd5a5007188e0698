//! A Piper voice, run by rten.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex};

use asrmark_audio::{SAMPLE_RATE, resample, sha256_hex};
use asrmark_corpus::seed_for;
use rten::{Model, RunOptions, ThreadPool, ValueOrView};
use rten_tensor::{NdTensor, Tensor};
use unicode_normalization::UnicodeNormalization;

use super::piper_files::{Inference, PiperFiles};
use super::seeding::seeded;

const SENTENCE_GAP_SAMPLES: usize = SAMPLE_RATE as usize / 5;

thread_local! {
    /// Each phrase has one thread, since sums split between threads would round differently from
    /// one machine's core count to another's. Phrases run side by side instead.
    static ONE_THREAD: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

pub struct Piper<'a> {
    pub files: &'a PiperFiles,
    pub model_sha256: String,
    model: Model,
    /// Symbols that espeak-ng gave and the voice does not know.
    pub skipped: Mutex<BTreeSet<char>>,
}

impl<'a> Piper<'a> {
    pub fn load(files: &'a PiperFiles, seed: u64) -> Result<Self, String> {
        let unusable = |cause: &dyn std::fmt::Display| {
            format!(
                "{} is not a usable Piper model ({cause}); fetch it again",
                files.model.display()
            )
        };
        let bytes = fs::read(&files.model).map_err(|error| unusable(&error))?;
        let mut node = 0;
        let next_seed = || {
            node += 1;
            // ONNX seeds are floats, which hold 24 bits exactly.
            (seed_for(seed, &["piper", &node.to_string()]) >> 40) as f32
        };
        let load = || {
            let model = seeded(&bytes, next_seed).ok_or_else(|| unusable(&"it is not ONNX"))?;
            Model::load(model).map_err(|error| unusable(&error))
        };
        let (model, model_sha256) = rayon::join(load, || sha256_hex(&bytes));
        Ok(Self { files, model_sha256, model: model?, skipped: Mutex::default() })
    }

    /// 16 kHz samples for sentences of phonemes.
    pub fn speak(&self, sentences: &[String]) -> Result<Vec<f32>, String> {
        let speak = |sentence: &String| {
            let samples = self.run(self.ids(sentence)).map_err(|error| error.to_string())?;
            Ok(resample(&samples, self.files.config.audio.sample_rate, SAMPLE_RATE))
        };
        let spoken: Vec<_> = sentences.iter().map(speak).collect::<Result<_, String>>()?;
        Ok(spoken.join(&[0.0; SENTENCE_GAP_SAMPLES][..]))
    }

    /// A start mark, each symbol followed by padding, and an end mark.
    fn ids(&self, phonemes: &str) -> Vec<i32> {
        let known = |symbol: char| self.files.config.phoneme_id_map.get(&symbol.to_string());
        let mut ids = Vec::new();
        for symbol in ['^'].into_iter().chain(phonemes.nfd()) {
            match known(symbol) {
                Some(symbol_ids) => {
                    ids.extend(symbol_ids.iter().chain(known('_').into_iter().flatten()))
                }
                None => drop(self.skipped.lock().expect("no holder panics").insert(symbol)),
            }
        }
        ids.extend(known('$').into_iter().flatten());
        ids
    }

    fn run(&self, ids: Vec<i32>) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
        let Inference { noise_scale, length_scale, noise_w } = self.files.config.inference;
        let mut named: Vec<(&str, ValueOrView)> = vec![
            ("input_lengths", NdTensor::from([ids.len() as i32]).into()),
            ("input", NdTensor::from_data([1, ids.len()], ids).into()),
            ("scales", NdTensor::from([noise_scale, length_scale, noise_w]).into()),
        ];
        named.extend(self.files.speaker.map(|speaker| ("sid", NdTensor::from([speaker]).into())));
        let by_id =
            named.into_iter().map(|(name, value)| self.model.node_id(name).map(|id| (id, value)));
        let options = RunOptions::default().with_thread_pool(Some(ONE_THREAD.with(Arc::clone)));
        let output = self.model.node_id("output")?;
        let [audio] =
            self.model.run_n(by_id.collect::<Result<_, _>>()?, [output], Some(options))?;
        Ok(Tensor::<f32>::try_from(audio)?.into_data())
    }
}
