//! A Piper voice, run by rten.

mod convolution;
mod files;
mod onnx;
mod sentences;
mod vocoder;

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex};

use asrmark_audio::{SAMPLE_RATE, resample, sha256_hex};
use asrmark_corpus::seed_for;
use files::Inference;
pub use files::PiperFiles;
use rten::{Model, RunOptions, ThreadPool, ValueOrView};
use rten_onnx::onnx::{GraphProto, ModelProto};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
pub use sentences::phonemize;
use unicode_normalization::UnicodeNormalization;
use vocoder::Vocoder;

type Fault = Box<dyn std::error::Error + Send + Sync>;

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
    /// Finishes what `model` begins; without it, `model` gives samples itself.
    vocoder: Option<Vocoder>,
    /// Symbols that espeak-ng gave and the voice does not know.
    pub skipped: Mutex<BTreeSet<char>>,
}

impl<'a> Piper<'a> {
    pub fn load(files: &'a PiperFiles, seed: u64) -> Result<Self, String> {
        Self::load_with(files, seed, Vocoder::split_off).map_err(|cause| {
            format!(
                "{} is not a usable Piper model ({cause}); fetch it again",
                files.model.display()
            )
        })
    }

    fn load_with(
        files: &'a PiperFiles,
        seed: u64,
        split: fn(&mut GraphProto) -> Option<Vocoder>,
    ) -> Result<Self, Fault> {
        let bytes = fs::read(&files.model)?;
        let load = || {
            let mut model = ModelProto::parse_buf(&bytes)?;
            let graph = model.graph.as_mut().ok_or("it has no graph")?;
            // ONNX seeds are floats, which hold 24 bits exactly.
            onnx::seed_random_nodes(graph, |node| {
                (seed_for(seed, &["piper", &node.to_string()]) >> 40) as f32
            });
            let vocoder = split(graph);
            let rewritten = model.write_buf()?;
            drop(model);
            Ok::<_, Fault>((Model::load(rewritten)?, vocoder))
        };
        let (loaded, model_sha256) = rayon::join(load, || sha256_hex(&bytes));
        let (model, vocoder) = loaded?;
        Ok(Self { files, model_sha256, model, vocoder, skipped: Mutex::default() })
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

    fn run(&self, ids: Vec<i32>) -> Result<Vec<f32>, Fault> {
        let Inference { noise_scale, length_scale, noise_w } = self.files.config.inference;
        let mut named: Vec<(&str, ValueOrView)> = vec![
            ("input_lengths", NdTensor::from([ids.len() as i32]).into()),
            ("input", NdTensor::from_data([1, ids.len()], ids).into()),
            ("scales", NdTensor::from([noise_scale, length_scale, noise_w]).into()),
        ];
        named.extend(self.files.speaker.map(|speaker| ("sid", NdTensor::from([speaker]).into())));
        let by_id =
            named.into_iter().map(|(name, value)| self.model.node_id(name).map(|id| (id, value)));
        let pool = ONE_THREAD.with(Arc::clone);
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(&pool)));
        let output = *self.model.output_ids().first().ok_or("it has no output")?;
        let [output] =
            self.model.run_n(by_id.collect::<Result<_, _>>()?, [output], Some(options))?;
        let output = Tensor::<f32>::try_from(output)?;
        let Some(vocoder) = &self.vocoder else { return Ok(output.into_data()) };
        let samples = pool.run(|| vocoder.run(output.view().try_into().ok()?));
        Ok(samples.ok_or("its frames do not fit its vocoder")?)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn the_vocoder_gives_the_samples_of_the_whole_graph() {
        if !asrmark_testing::has_piper_voice() {
            return;
        }
        let files =
            PiperFiles::locate("en_US-ljspeech-medium", Path::new(""), &|_, _| true).unwrap();
        let split = Piper::load(&files, 1).unwrap();
        let whole = Piper::load_with(&files, 1, |_| None).unwrap();
        let ids = split.ids(
            &phonemize("en", "This sentence is long enough to fill more than one chunk of frames.")
                .unwrap()[0],
        );
        let (ours, expected) = (split.run(ids.clone()).unwrap(), whole.run(ids).unwrap());
        assert!(split.vocoder.is_some() && expected.len() > 3 * 22_050);
        assert_eq!(ours.len(), expected.len());
        assert!(ours.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}
