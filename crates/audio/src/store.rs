//! Decoded audio that is read many times, in memory that does not grow with its length.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, RwLock};

use asrmark_os::{read_exact_at, write_all_at};

use crate::error::{Error, Result};
use crate::pcm::{Pcm, SAMPLE_RATE, le_bytes, seconds_at};

/// Two minutes at 16 kHz, and a whole number of 20 ms frames.
const BLOCK_SAMPLES: usize = 1_920_000;
/// About eight minutes.
const MEMORY_BYTES: u64 = 16 << 20;

/// An unnamed file that many threads append to. It is made at the first write, by default in the
/// temporary folder, and is gone once the store and all that it holds are dropped.
#[derive(Debug, Default)]
pub struct Store {
    folder: Option<PathBuf>,
    /// Offsets below `memory_bytes` are in `memory`, and the others in `file`.
    memory_bytes: u64,
    memory: RwLock<Vec<u8>>,
    file: OnceLock<File>,
    end: AtomicU64,
}

impl Store {
    /// In the nearest folder to `path` that exists, since the temporary one is often memory itself.
    /// The first 16 MB stay in memory, so a small corpus needs no disk.
    pub fn beside(path: &Path) -> Arc<Self> {
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        Arc::new(Self {
            folder: Some(folder.to_owned()),
            memory_bytes: MEMORY_BYTES,
            ..Self::default()
        })
    }

    /// `None` for the temporary folder.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Returns the offset at which [`Self::read`] finds the bytes.
    pub fn append(&self, bytes: &[u8]) -> Result<u64> {
        let mut memory = self.memory.write().expect("no holder panics");
        if ((memory.len() + bytes.len()) as u64) < self.memory_bytes {
            memory.extend_from_slice(bytes);
            return Ok((memory.len() - bytes.len()) as u64);
        }
        drop(memory);
        let offset = self.end.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.file().and_then(|file| write_all_at(file, bytes, offset)).map_err(Error::Scratch)?;
        Ok(self.memory_bytes + offset)
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let Some(offset) = offset.checked_sub(self.memory_bytes) else {
            let memory = self.memory.read().expect("no holder panics");
            bytes.copy_from_slice(&memory[offset as usize..][..bytes.len()]);
            return Ok(());
        };
        self.file().and_then(|file| read_exact_at(file, bytes, offset)).map_err(Error::Scratch)
    }

    fn file(&self) -> io::Result<&File> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        let made = self.folder().map_or_else(tempfile::tempfile, tempfile::tempfile_in)?;
        Ok(self.file.get_or_init(|| made))
    }
}

/// Mono samples in blocks. Full blocks are in a [`Store`]; the last is in memory until
/// [`Self::finish`]. The default is at 16 kHz, with a temporary store of its own.
#[derive(Debug)]
pub struct StoredAudio {
    store: Arc<Store>,
    rate: u32,
    samples: usize,
    offsets: Vec<u64>,
    last: Vec<i16>,
}

impl Default for StoredAudio {
    fn default() -> Self {
        Self::new(&Arc::default(), SAMPLE_RATE)
    }
}

impl StoredAudio {
    pub fn new(store: &Arc<Store>, rate: u32) -> Self {
        Self { store: Arc::clone(store), rate, samples: 0, offsets: Vec::new(), last: Vec::new() }
    }

    pub fn from_samples(samples: &[i16]) -> Result<Self> {
        let mut audio = Self::default();
        audio.push(samples).map(|()| audio)
    }

    pub fn push(&mut self, mut samples: &[i16]) -> Result<()> {
        assert_eq!(self.samples, self.offsets.len() * BLOCK_SAMPLES + self.last.len(), "finished");
        self.samples += samples.len();
        while let Some((head, rest)) = samples.split_at_checked(BLOCK_SAMPLES - self.last.len()) {
            self.last.extend_from_slice(head);
            self.offsets.push(self.store.append(le_bytes(&self.last))?);
            self.last.clear();
            samples = rest;
        }
        self.last.extend_from_slice(samples);
        Ok(())
    }

    /// Moves the last block out of memory. Nothing may be pushed afterwards.
    pub fn finish(mut self) -> Result<Self> {
        self.offsets.push(self.store.append(le_bytes(&std::mem::take(&mut self.last)))?);
        Ok(self)
    }

    pub fn samples(&self) -> usize {
        self.samples
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn duration_s(&self) -> f64 {
        seconds_at(self.samples as u64, self.rate)
    }

    /// Audio of one length is always cut at the same places.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Cow<'_, [i16]>>> {
        let starts = (0..=self.samples).step_by(BLOCK_SAMPLES);
        starts.map(|start| match start / BLOCK_SAMPLES < self.offsets.len() {
            true => self.read(start..self.samples.min(start + BLOCK_SAMPLES)).map(Cow::Owned),
            false => Ok(Cow::Borrowed(&self.last[..])),
        })
    }

    /// A range that lies within the audio.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<i16>> {
        let mut samples = vec![0; range.len()];
        let (mut at, mut rest) = (range.start, &mut samples[..]);
        while !rest.is_empty() {
            let within = at % BLOCK_SAMPLES;
            let (piece, after) = rest.split_at_mut(rest.len().min(BLOCK_SAMPLES - within));
            match self.offsets.get(at / BLOCK_SAMPLES) {
                Some(offset) => {
                    self.store.read(offset + 2 * within as u64, bytemuck::cast_slice_mut(piece))?
                }
                None => piece.copy_from_slice(&self.last[within..][..piece.len()]),
            }
            (at, rest) = (at + piece.len(), after);
        }
        Ok(samples)
    }

    pub fn to_pcm(&self) -> Result<Pcm> {
        Ok(Pcm::new(self.read(0..self.samples)?, self.rate))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recordings_written_in_turns_to_one_store_come_back_whole() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::beside(&folder.path().join("not/made/yet"));
        for length in [0, 5, BLOCK_SAMPLES, 2 * BLOCK_SAMPLES + 77] {
            let sources =
                [7, 11].map(|step| Vec::from_iter((0..length).map(|n| (n * step) as i16)));
            let mut stored = [0; 2].map(|_| StoredAudio::new(&store, 8000));
            for start in (0..length).step_by(700_001) {
                for (audio, source) in stored.iter_mut().zip(&sources) {
                    audio.push(&source[start..length.min(start + 700_001)]).unwrap();
                }
            }
            let [unfinished, other] = stored;
            for (audio, source) in [unfinished, other.finish().unwrap()].iter().zip(&sources) {
                assert!(audio.to_pcm().unwrap() == Pcm::new(source.clone(), 8000));
                assert!(audio.blocks().map(Result::unwrap).collect::<Vec<_>>().concat() == *source);
                assert!(audio.read(length / 3..length).unwrap() == source[length / 3..]);
            }
        }
        assert!(store.file.get().is_some());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
