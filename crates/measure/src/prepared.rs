//! Audio prepared once, before any clock runs, and kept so that every engine gets the same bytes.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use asrmark_audio::{
    self as audio, Pcm, Store, StoredAudio, Variant, decode_bytes, le_bytes, opus,
};
use asrmark_engines::{Audio, Format};
use asrmark_journal::Codec;
use asrmark_types::Language;
use bytes::Bytes;

use crate::{Error, Result};

/// Bits a second: transparent for wideband speech.
pub const OPUS_BITRATE: u32 = 32_000;

/// About eight minutes of audio also stay in memory, ready to send.
const CACHED_SAMPLES: usize = 8 << 20;

pub struct Preparer {
    codec: Codec,
    store: Arc<Store>,
    samples: AtomicUsize,
}

/// What preparing a recording gave and cost. Every engine is charged the same.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preparation {
    /// The hash of the samples that engines hear, which under Opus are our own decoder's.
    pub pcm_sha256: String,
    pub prepare_ns: u64,
    pub encode_ns: u64,
}

/// A prepared recording.
pub struct Clip {
    pub id: String,
    pub samples: usize,
    /// What engines are told, unless they have their own.
    pub language: Option<Language>,
    /// Where the speech ends, if that has been looked for.
    pub speech_end_s: Option<f64>,
    pub preparation: Preparation,
    pub(crate) is_opus: bool,
    store: Arc<Store>,
    stored: StoredAudio,
    encoded: Option<Encoded>,
    cached: Option<Arc<Audio>>,
    /// Calls that play the recording at the same time share one copy.
    in_use: Mutex<Weak<Audio>>,
}

/// A clip's Ogg files, each as its offset in the store and its length.
struct Encoded {
    /// What was encoded.
    source: StoredAudio,
    exact: (u64, usize),
    /// Those that were encoded ahead of a load.
    variants: Mutex<HashMap<Variant, (u64, usize)>>,
}

impl Preparer {
    /// What it encodes is stored beside the run folder `out`.
    pub fn new(codec: Codec, out: &Path) -> Self {
        Self { codec, store: Store::beside(out), samples: AtomicUsize::new(0) }
    }

    /// As [`Self::prepare`], for audio in memory.
    pub fn put(&self, id: &str, pcm: Pcm, prepare_ns: u64) -> Result<Clip> {
        let stored = self.keep(&pcm).map_err(|cause| error(&self.store, id, cause))?;
        self.prepare(id, stored, pcm.sha256(), prepare_ns)
    }

    /// Encodes audio that has the hash `sha256`, and took `prepare_ns` to read, decode and hash.
    pub fn prepare(
        &self,
        id: &str,
        stored: StoredAudio,
        sha256: &str,
        prepare_ns: u64,
    ) -> Result<Clip> {
        let mut clip = Clip {
            id: id.to_owned(),
            samples: stored.samples(),
            language: None,
            speech_end_s: None,
            preparation: Preparation { pcm_sha256: sha256.to_owned(), prepare_ns, encode_ns: 0 },
            is_opus: self.codec == Codec::Opus,
            store: self.store.clone(),
            stored,
            encoded: None,
            cached: None,
            in_use: Mutex::default(),
        };
        if clip.is_opus {
            self.encode(&mut clip).map_err(|cause| error(&self.store, id, cause))?;
        }
        if self.samples.fetch_add(clip.samples, Ordering::Relaxed) + clip.samples <= CACHED_SAMPLES
        {
            clip.cached = Some(clip.load()?);
        }
        Ok(clip)
    }

    fn encode(&self, clip: &mut Clip) -> audio::Result<()> {
        let (pcm, began) = (clip.stored.to_pcm()?, Instant::now());
        let ogg = opus::encode_ogg(&pcm, OPUS_BITRATE)?;
        clip.preparation.encode_ns = began.elapsed().as_nanos() as u64;
        let exact = (self.store.append(&ogg)?, ogg.len());
        let decoded = decode_bytes(ogg)?;
        clip.preparation.pcm_sha256 = decoded.sha256().to_owned();
        let source = std::mem::replace(&mut clip.stored, self.keep(&decoded)?);
        clip.samples = decoded.samples().len();
        clip.encoded = Some(Encoded { source, exact, variants: Mutex::default() });
        Ok(())
    }

    fn keep(&self, pcm: &Pcm) -> audio::Result<StoredAudio> {
        let mut stored = StoredAudio::new(&self.store, pcm.rate());
        stored.push(pcm.samples())?;
        stored.finish()
    }
}

impl Clip {
    pub(crate) fn rate(&self) -> u32 {
        self.stored.rate()
    }

    pub fn duration_s(&self) -> f64 {
        self.stored.duration_s()
    }

    /// The audio with `format` made and hashed, away from the threads that keep time.
    pub(crate) async fn audio(self: Arc<Self>, format: Format) -> Result<Arc<Audio>> {
        if let Some(audio) = self.cached.as_ref().filter(|audio| audio.has(format)) {
            return Ok(audio.clone());
        }
        let make = move || self.load().inspect(|audio| _ = audio.payload(format));
        crate::joined(tokio::task::spawn_blocking(make).await)
    }

    fn load(&self) -> Result<Arc<Audio>> {
        let mut in_use = crate::lock(&self.in_use);
        if let Some(audio) = in_use.upgrade() {
            return Ok(audio);
        }
        let audio = Arc::new(self.read().map_err(|cause| error(&self.store, &self.id, cause))?);
        *in_use = Arc::downgrade(&audio);
        Ok(audio)
    }

    fn read(&self) -> audio::Result<Audio> {
        let pcm = self.stored.to_pcm()?;
        let Some(encoded) = &self.encoded else { return Ok(Audio::new(pcm)) };
        Ok(Audio::opus(self.read_ogg(encoded.exact)?, pcm))
    }

    fn read_ogg(&self, (offset, length): (u64, usize)) -> audio::Result<Bytes> {
        let mut ogg = vec![0; length];
        self.store.read(offset, &mut ogg)?;
        Ok(ogg.into())
    }

    /// Under Opus, the variant is encoded anew.
    pub(crate) fn varied(&self, variant: Variant) -> Result<Audio> {
        let make = || match (&self.encoded, &self.cached) {
            (None, Some(audio)) => Ok(Audio::new(variant.of(audio.pcm()))),
            (None, None) => Ok(Audio::new(variant.of(&self.stored.to_pcm()?))),
            (Some(encoded), _) => {
                let kept = crate::lock(&encoded.variants).get(&variant).copied();
                let ogg = kept.map_or_else(|| encoded.anew(variant), |at| self.read_ogg(at))?;
                Ok(Audio::opus(ogg.clone(), decode_bytes(ogg)?))
            }
        };
        make().map_err(|cause| error(&self.store, &self.id, cause))
    }

    /// Keeps the variant's Ogg file for this engine and the later ones.
    pub(crate) fn encode_ahead(&self, variant: Variant) -> Result<()> {
        let lacks = |it: &&Encoded| !crate::lock(&it.variants).contains_key(&variant);
        let Some(encoded) = self.encoded.as_ref().filter(lacks) else { return Ok(()) };
        let kept = encoded.anew(variant).and_then(|ogg| Ok((self.store.append(&ogg)?, ogg.len())));
        let kept = kept.map_err(|cause| error(&self.store, &self.id, cause))?;
        crate::lock(&encoded.variants).insert(variant, kept);
        Ok(())
    }
}

impl Encoded {
    fn anew(&self, variant: Variant) -> audio::Result<Bytes> {
        opus::encode_ogg(&variant.of(&self.source.to_pcm()?), OPUS_BITRATE)
    }
}

/// A clip's bare samples, read a chunk at a time, so that calls on long recordings take no memory.
pub(crate) struct ChunkReader {
    pub sha256: String,
    /// Of the samples that are read, in Hz.
    pub rate: u32,
    clip_rate: u32,
    source: ChunkSource,
    variant: Option<Variant>,
}

enum ChunkSource {
    Memory(Bytes),
    Store(Arc<Clip>),
}

impl ChunkReader {
    pub async fn of(clip: &Arc<Clip>, format: Format) -> Result<Self> {
        let (rate, clip_rate) = (format.rate(clip.rate()), clip.rate());
        if clip.cached.is_none() && rate == clip_rate {
            let source = ChunkSource::Store(clip.clone());
            return Ok(Self {
                sha256: clip.preparation.pcm_sha256.clone(),
                rate,
                clip_rate,
                source,
                variant: None,
            });
        }
        let payload = clip.clone().audio(format).await?.payload(format).clone();
        let source = ChunkSource::Memory(payload.bytes);
        Ok(Self { sha256: payload.sha256, rate, clip_rate, source, variant: None })
    }

    /// A variant is made chunk by chunk, and has no hash.
    pub fn varied(self, variant: Option<Variant>) -> Self {
        Self { sha256: variant.map_or(self.sha256, |_| String::new()), variant, ..self }
    }

    /// The part that the given samples of the clip span.
    pub fn read(&self, samples: Range<usize>) -> io::Result<Bytes> {
        let byte = |sample: usize| sample * self.rate as usize / self.clip_rate as usize * 2;
        let from = byte(samples.start);
        let exact = match &self.source {
            ChunkSource::Memory(bytes) => bytes.slice(from..byte(samples.end)),
            ChunkSource::Store(clip) => {
                let samples = clip.stored.read(samples).map_err(io::Error::other)?;
                Bytes::copy_from_slice(le_bytes(&samples))
            }
        };
        Ok(match self.variant {
            Some(variant) => variant.of_chunk(from, exact),
            None => exact,
        })
    }
}

fn error(store: &Store, id: &str, cause: audio::Error) -> Error {
    match (cause, store.folder()) {
        (audio::Error::Scratch(source), Some(dir)) => Error::Preparer { dir: dir.into(), source },
        (cause, _) => Error::Audio { id: id.to_owned(), cause: cause.to_string() },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn spilled_audio_comes_back_as_it_would_from_memory() {
        let dir = tempfile::tempdir().unwrap();
        let tone = |pitch: f32| {
            let samples: Vec<_> = (0..8_000).map(|n| (n as f32 * pitch).sin() / 4.0).collect();
            Pcm::from_f32(&samples)
        };
        for (codec, rate) in [(Codec::Pcm, 16_000), (Codec::Pcm, 8_000), (Codec::Opus, 16_000)] {
            let preparer = Preparer::new(codec, &dir.path().join("not/made/yet"));
            let put = |pitch| {
                Arc::new(
                    preparer.put("a", Pcm::new(tone(pitch).samples().to_vec(), rate), 0).unwrap(),
                )
            };
            let kept = [0.1, 0.2].map(put);
            preparer.samples.store(CACHED_SAMPLES, Ordering::Relaxed);
            for (kept, spilled) in kept.into_iter().zip([0.1, 0.2].map(put)) {
                assert!(kept.cached.is_some() && spilled.cached.is_none());
                for format in [Format::Pcm, Format::PcmAtOwnRate, Format::Pcm24k] {
                    let whole = kept.clone().audio(format).await.unwrap().payload(format).clone();
                    let reader = ChunkReader::of(&spilled, format).await.unwrap();
                    let chunks = [0..1601, 1601..8000].map(|samples| reader.read(samples).unwrap());
                    assert!(chunks.concat() == whole.bytes && reader.sha256 == whole.sha256);
                }
                let kept = kept.audio(Format::Opus).await.unwrap();
                let spilled = spilled.audio(Format::Opus).await.unwrap();
                assert_eq!(kept.pcm(), spilled.pcm());
                assert_eq!(kept.payload(Format::Opus).bytes, spilled.payload(Format::Opus).bytes);
            }
        }
        assert_eq!(dir.path().read_dir().unwrap().count(), 0);
    }
}
