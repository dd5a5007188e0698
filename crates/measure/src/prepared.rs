//! Audio prepared once, before any clock runs, and kept so that every engine gets the same bytes.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use asrmark_audio::{Pcm, decode_bytes, opus};
use asrmark_engines::{Audio, Format};
use asrmark_journal::Codec;
use bytes::Bytes;

use crate::{Error, Result};

/// Bits a second: transparent for wideband speech.
pub const OPUS_BITRATE: u32 = 32_000;

/// About eight minutes of samples stay in memory, and the rest go to a file with no name.
const MEMORY_BYTES: u64 = 16 << 20;

pub struct Preparer {
    codec: Codec,
    dir: PathBuf,
    bytes: AtomicU64,
    /// The file, and where it ends.
    spill: Mutex<Option<(Arc<File>, u64)>>,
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
    pub preparation: Preparation,
    pub(crate) is_opus: bool,
    place: Place,
}

enum Place {
    Memory(Arc<Audio>),
    Disk(Spilled),
}

/// The samples, followed by the Ogg file if there is one.
struct Spilled {
    file: Arc<File>,
    dir: PathBuf,
    offset: u64,
    ogg_bytes: usize,
    /// Calls that play the recording at the same time share one copy.
    in_use: Mutex<Weak<Audio>>,
}

impl Preparer {
    /// Spills beside the run folder `out`, since the temporary folder is often memory itself.
    pub fn new(codec: Codec, out: &Path) -> Self {
        let dir = out.ancestors().find(|dir| dir.is_dir()).unwrap_or(Path::new("."));
        Self { codec, dir: dir.to_owned(), bytes: AtomicU64::new(0), spill: Mutex::new(None) }
    }

    /// Encodes and keeps `pcm`, which took `prepare_ns` to read, decode and hash.
    pub fn put(&self, id: &str, pcm: Pcm, prepare_ns: u64) -> Result<Clip> {
        let bad_audio = |cause: asrmark_audio::Error| Error::Audio {
            id: id.to_owned(),
            cause: cause.to_string(),
        };
        let (pcm, ogg, encode_ns) = match self.codec {
            Codec::Pcm => (pcm, None, 0),
            Codec::Opus => {
                let began = Instant::now();
                let ogg = opus::encode_ogg(&pcm, OPUS_BITRATE).map_err(bad_audio)?;
                let encode_ns = began.elapsed().as_nanos() as u64;
                (decode_bytes(ogg.clone()).map_err(bad_audio)?, Some(ogg), encode_ns)
            }
        };
        Ok(Clip {
            id: id.to_owned(),
            samples: pcm.samples().len(),
            preparation: Preparation { pcm_sha256: pcm.sha256().to_owned(), prepare_ns, encode_ns },
            is_opus: ogg.is_some(),
            place: self.keep(pcm, ogg).map_err(|source| shelf_error(&self.dir, source))?,
        })
    }

    fn keep(&self, pcm: Pcm, ogg: Option<Bytes>) -> io::Result<Place> {
        let pcm_bytes = pcm.as_ref().len() as u64;
        if self.bytes.fetch_add(pcm_bytes, Ordering::Relaxed) + pcm_bytes <= MEMORY_BYTES {
            return Ok(Place::Memory(audio_of(pcm, ogg)));
        }
        let ogg = ogg.unwrap_or_default();
        let (file, offset) = self.reserve(pcm_bytes + ogg.len() as u64)?;
        file.write_all_at(pcm.as_ref(), offset)?;
        file.write_all_at(&ogg, offset + pcm_bytes)?;
        let (dir, in_use) = (self.dir.clone(), Mutex::default());
        Ok(Place::Disk(Spilled { file, dir, offset, ogg_bytes: ogg.len(), in_use }))
    }

    fn reserve(&self, bytes: u64) -> io::Result<(Arc<File>, u64)> {
        let mut spill = crate::lock(&self.spill);
        let (file, end) = match &mut *spill {
            Some(spill) => spill,
            none => none.insert((Arc::new(tempfile::tempfile_in(&self.dir)?), 0)),
        };
        Ok((file.clone(), std::mem::replace(end, *end + bytes)))
    }
}

impl Clip {
    pub fn duration_s(&self) -> f64 {
        asrmark_audio::seconds(self.samples as u64)
    }

    /// The audio with `format` made and hashed, away from the threads that keep time.
    pub(crate) async fn audio(self: Arc<Self>, format: Format) -> Result<Arc<Audio>> {
        if let Place::Memory(audio) = &self.place
            && audio.has(format)
        {
            return Ok(audio.clone());
        }
        let make = move || {
            let audio = match &self.place {
                Place::Memory(audio) => audio.clone(),
                Place::Disk(spilled) => spilled
                    .read(self.samples)
                    .map_err(|source| shelf_error(&spilled.dir, source))?,
            };
            audio.payload(format);
            Ok(audio)
        };
        crate::joined(tokio::task::spawn_blocking(make).await)
    }
}

/// A clip's bare samples, read a chunk at a time, so that calls on long recordings take no memory.
pub(crate) struct Tape {
    pub sha256: String,
    format: Format,
    source: TapeSource,
}

enum TapeSource {
    Memory(Bytes),
    Disk(Arc<File>, u64),
}

impl Tape {
    pub async fn of(clip: &Arc<Clip>, format: Format) -> Result<Self> {
        if let (Place::Disk(spilled), Format::Pcm) = (&clip.place, format) {
            let source = TapeSource::Disk(spilled.file.clone(), spilled.offset);
            return Ok(Self { sha256: clip.preparation.pcm_sha256.clone(), format, source });
        }
        let payload = clip.clone().audio(format).await?.payload(format).clone();
        Ok(Self { sha256: payload.sha256, format, source: TapeSource::Memory(payload.bytes) })
    }

    /// The part that the given 16 kHz samples span.
    pub fn read(&self, samples: Range<usize>) -> io::Result<Bytes> {
        let [from, to] = [samples.start, samples.end].map(|sample| match self.format {
            Format::Pcm24k => sample * 3 / 2 * 2,
            _ => sample * 2,
        });
        match &self.source {
            TapeSource::Memory(bytes) => Ok(bytes.slice(from..to)),
            TapeSource::Disk(file, offset) => {
                let mut bytes = vec![0; to - from];
                file.read_exact_at(&mut bytes, offset + from as u64)?;
                Ok(bytes.into())
            }
        }
    }
}

impl Spilled {
    fn read(&self, samples: usize) -> io::Result<Arc<Audio>> {
        let mut in_use = crate::lock(&self.in_use);
        if let Some(audio) = in_use.upgrade() {
            return Ok(audio);
        }
        let (mut pcm, mut ogg) = (vec![0_i16; samples], vec![0; self.ogg_bytes]);
        self.file.read_exact_at(bytemuck::cast_slice_mut(&mut pcm), self.offset)?;
        self.file.read_exact_at(&mut ogg, self.offset + 2 * samples as u64)?;
        let audio = audio_of(Pcm::from_samples(pcm), (!ogg.is_empty()).then(|| ogg.into()));
        *in_use = Arc::downgrade(&audio);
        Ok(audio)
    }
}

fn audio_of(pcm: Pcm, ogg: Option<Bytes>) -> Arc<Audio> {
    Arc::new(match ogg {
        Some(ogg) => Audio::opus(ogg, pcm),
        None => Audio::new(pcm),
    })
}

fn shelf_error(dir: &Path, source: io::Error) -> Error {
    Error::Preparer { dir: dir.to_owned(), source }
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
        for codec in [Codec::Pcm, Codec::Opus] {
            let preparer = Preparer::new(codec, &dir.path().join("not/made/yet"));
            let put = |pitch| Arc::new(preparer.put("a", tone(pitch), 0).unwrap());
            let kept = [0.1, 0.2].map(put);
            preparer.bytes.store(MEMORY_BYTES, Ordering::Relaxed);
            for (kept, spilled) in kept.into_iter().zip([0.1, 0.2].map(put)) {
                assert!(matches!(spilled.place, Place::Disk(_)));
                for format in [Format::Pcm, Format::Pcm24k] {
                    let whole = kept.clone().audio(format).await.unwrap().payload(format).clone();
                    let tape = Tape::of(&spilled, format).await.unwrap();
                    let chunks = [0..1601, 1601..8000].map(|samples| tape.read(samples).unwrap());
                    assert!(chunks.concat() == whole.bytes && tape.sha256 == whole.sha256);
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
