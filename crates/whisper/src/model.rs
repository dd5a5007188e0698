//! A loaded model.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use asrmark_audio::Pcm;
use asrmark_types::{Language, Word};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::call::Call;
use crate::files::{Suppression, WeightFiles};
use crate::mel::{MelFrontEnd, SAMPLE_RATE};
use crate::network::{Decoder, Encoder};
use crate::vocabulary::Vocabulary;
use crate::{Cancelled, Error, ModelFiles};

pub struct Whisper {
    pub(crate) front_end: MelFrontEnd,
    pub(crate) encoder: Encoder,
    pub(crate) decoder: Decoder,
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) suppression: Suppression,
    pub(crate) is_multilingual: bool,
    pool: ThreadPool,
}

/// The result of one call on one whole recording.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    pub text: String,
    /// The text in timed stretches. Empty up to 30 s, which is decoded without timestamps.
    pub segments: Vec<Word>,
    /// Whisper's code for the language given or detected; `None` from an English-only model.
    pub language: Option<String>,
    /// The hash of the samples that the model was given.
    pub input_sha256: String,
    /// From samples to text: the front end, the encoder and the decoder.
    pub decode_time: Duration,
    pub windows: usize,
    pub tokens: usize,
    /// Windows whose text was stopped because it went on repeating itself.
    pub loops_stopped: usize,
}

impl Whisper {
    /// The type that the model computes in, whichever its weights are stored in.
    pub const DTYPE: &str = "f32";

    /// Loads the model, to run on `threads` threads or else on every core.
    pub fn load(files: &ModelFiles, threads: Option<NonZeroUsize>) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads.map_or(0, NonZeroUsize::get))
            .thread_name(|index| format!("whisper-{index}"))
            .build()?;
        let config = &files.config;
        let weights = WeightFiles::open(&files.weights)?;
        let tensors = weights.tensors()?;
        let (encoder, decoder) =
            pool.join(|| Encoder::load(&tensors, config), || Decoder::load(&tensors, config));
        Ok(Self {
            encoder: encoder?,
            decoder: decoder?,
            vocabulary: Arc::clone(&files.vocabulary),
            front_end: MelFrontEnd::new(config.num_mel_bins),
            suppression: files.suppression.clone(),
            is_multilingual: config.is_multilingual(),
            pool,
        })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Transcribes a recording of any length. With no `language`, its first window decides.
    pub fn transcribe(
        &self,
        audio: &Pcm,
        language: Option<Language>,
        cancelled: Cancelled,
    ) -> Result<Transcript, Error> {
        let started = Instant::now();
        let language = language.filter(|_| self.is_multilingual);
        let mut call = Call {
            model: self,
            language: language.map(|given| self.vocabulary.language(given)).transpose()?,
            cancelled,
            transcript: Transcript::default(),
        };
        self.pool.install(|| call.transcribe(audio.at_rate(SAMPLE_RATE as u32).samples()))?;
        Ok(Transcript {
            decode_time: started.elapsed(),
            text: call.transcript.text.trim().to_owned(),
            language: call.language.map(|language| language.code.clone()),
            input_sha256: audio.sha256().to_owned(),
            ..call.transcript
        })
    }
}
