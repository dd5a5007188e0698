//! Writing a corpus so that it appears whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use asrmark_audio::{
    PcmHasher, SAMPLE_RATE, StoredAudio, Streamed, le_bytes, seconds, sha256_hex, wav_header,
};
use asrmark_os::{Watchdog, Watched};
use asrmark_types::private;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::reader::RecordingReader;
use crate::{Corpus, MANIFEST_NAME, Progress, Recording};

const AUDIO_FOLDER: &str = "audio";
const LONGEST_NAME_BYTES: usize = 120;
/// Most recordings fit, and are written with one system call.
const BUFFER_BYTES: usize = 1 << 19;

/// Writes `audio/` and `corpus.json`. Dropped unfinished or killed, it leaves no file behind.
pub struct CorpusWriter {
    // Dropped in this order: the staging folder is inside the folders that were made.
    staging: TempDir,
    _watched: Watched,
    made: MadeFolders,
    out: PathBuf,
}

/// Folders to remove again, deepest first, if they are still empty.
struct MadeFolders(Vec<PathBuf>);

impl Drop for MadeFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

impl CorpusWriter {
    /// Refuses a folder that already holds a corpus.
    pub fn create(out: &Path) -> Result<Self> {
        refuse_existing(out)?;
        let missing = out.ancestors().take_while(|folder| !folder.exists());
        let made = MadeFolders(missing.map(Path::to_owned).collect());
        let staging = fs::create_dir_all(out)
            .and_then(|()| tempfile::Builder::new().prefix(".partial-").tempdir_in(out))
            .map_err(Error::writing(out))?;
        let _watched = Watchdog::default().remove_at_death(staging.path());
        fs::create_dir(staging.path().join(AUDIO_FOLDER)).map_err(Error::writing(out))?;
        Ok(Self { staging, _watched, made, out: out.to_owned() })
    }

    /// Stores 16 kHz `audio`, and returns `recording` with its path, hash and duration. Safe to call from
    /// many threads.
    pub fn add(&self, recording: Recording, audio: &StoredAudio) -> Result<Recording> {
        let (path, mut file) = self.create_audio(&recording.id)?;
        let (samples, mut hasher) = (audio.samples() as u64, PcmHasher::default());
        file.write_all(&wav_header(samples, SAMPLE_RATE)).map_err(Error::writing(&self.out))?;
        for block in audio.blocks() {
            let block = block.map_err(io::Error::other).map_err(Error::writing(&self.out))?;
            hasher.update(&block);
            file.write_all(le_bytes(&block)).map_err(Error::writing(&self.out))?;
        }
        Ok(stored(recording, path, hasher.finish(), samples))
    }

    /// As [`Self::add`], straight from the decoder.
    fn copy(&self, reader: &RecordingReader) -> Result<(Recording, Streamed)> {
        let (audio, file) = self.create_audio(&reader.recording.id)?;
        let mut file = BufWriter::with_capacity(BUFFER_BYTES, file);
        let mut written = file.write_all(&wav_header(0, SAMPLE_RATE));
        let checked = reader.stream(&mut |block| {
            if written.is_ok() {
                written = file.write_all(le_bytes(block));
            }
        })?;
        written
            .and_then(|()| file.rewind())
            .and_then(|()| {
                file.get_mut().write_all(&wav_header(checked.streamed.samples, SAMPLE_RATE))
            })
            .map_err(Error::writing(&self.out))?;
        let samples = checked.streamed.samples;
        Ok((stored(reader.recording.clone(), audio, checked.sha256, samples), checked.streamed))
    }

    /// Puts the audio and `corpus.json` in place. The recordings are those that `add` returned.
    pub fn finish(mut self, mut corpus: Corpus) -> Result<Corpus> {
        let mut ids = HashSet::new();
        if let Some(repeated) =
            corpus.recordings.iter().find(|recording| !ids.insert(&recording.id))
        {
            return Err(Error::Setting(format!(
                "two recordings would have the id {}; rename one",
                repeated.id
            )));
        }
        let tags = corpus.recordings.iter_mut().flat_map(|recording| recording.tags.values_mut());
        for value in tags.chain([&mut corpus.provenance]) {
            private::each_string(value, &private::mark);
        }
        write_manifest(&self.staging.path().join(MANIFEST_NAME), &corpus)
            .map_err(Error::writing(&self.out))?;
        refuse_existing(&self.out)?;
        // Of two writers, only one can move its audio in, and the manifest comes last.
        for name in [AUDIO_FOLDER, MANIFEST_NAME] {
            fs::rename(self.staging.path().join(name), self.out.join(name))
                .map_err(Error::writing(&self.out))?;
        }
        self.made.0.clear();
        corpus.root = self.out;
        Ok(corpus)
    }

    fn create_audio(&self, id: &str) -> Result<(PathBuf, File)> {
        let create = |stem: String| {
            let audio = PathBuf::from(format!("{AUDIO_FOLDER}/{stem}.wav"));
            File::create_new(self.staging.path().join(&audio)).map(|file| (audio, file))
        };
        let safe = safe_stem(id);
        let distinct = format!("{safe}-{}", &sha256_hex(id.as_bytes())[..12]);
        match create(if safe == id { safe } else { distinct.clone() }) {
            // Some file systems take ids that differ only in case for one name.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => create(distinct),
            other => other,
        }
        .map_err(Error::writing(&self.out))
    }
}

impl Corpus {
    /// Writes every recording to `out` as prepared audio, with its hash.
    pub fn import(&self, out: &Path, progress: Progress) -> Result<Self> {
        let writer = CorpusWriter::create(out)?;
        let (recordings, found): (Vec<_>, Vec<_>) = self
            .each(progress, |reader| writer.copy(reader), |reader| reader.check().map(drop))?
            .into_iter()
            .unzip();
        let mut corpus = self.with_recordings(recordings);
        corpus.warnings = self.audio_warnings(found);
        writer.finish(corpus)
    }
}

fn refuse_existing(out: &Path) -> Result<()> {
    let taken = [MANIFEST_NAME, AUDIO_FOLDER]
        .map(|name| out.join(name))
        .into_iter()
        .find(|path| path.is_symlink() || path.exists());
    taken.map_or(Ok(()), |path| Err(Error::Exists(path)))
}

fn stored(recording: Recording, audio: PathBuf, sha256: String, samples: u64) -> Recording {
    Recording {
        audio,
        pcm_sha256: Some(sha256),
        duration_s: Some(seconds(samples)),
        channel: None,
        start_s: None,
        end_s: None,
        embedded: None,
        ..recording
    }
}

fn write_manifest(path: &Path, corpus: &Corpus) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 16, File::create(path)?);
    serde_json::to_writer_pretty(&mut file, corpus)?;
    writeln!(file)?;
    file.flush()
}

/// An id as a file name that cannot leave its folder, hide, or pass for an option.
fn safe_stem(id: &str) -> String {
    let mut stem = String::new();
    for letter in id.chars() {
        if stem.len() >= LONGEST_NAME_BYTES {
            break;
        }
        let is_inner_mark = !stem.is_empty() && matches!(letter, '-' | '.') && !stem.ends_with('.');
        stem.push(if letter.is_alphanumeric() || is_inner_mark { letter } else { '_' });
    }
    if names_a_device(&stem) { format!("_{stem}") } else { stem }
}

/// On Windows, with any ending. A corpus may be copied there, so no system uses these names.
fn names_a_device(stem: &str) -> bool {
    let name = stem.split('.').next().unwrap_or(stem).to_ascii_lowercase();
    let port = name.strip_suffix(|last: char| last.is_numeric());
    matches!(&*name, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use super::safe_stem;

    #[test]
    fn no_file_is_named_as_windows_forbids() {
        let stems = ["NUL", "aux.1", "com1", "12:30", "com10", "contract"].map(safe_stem);
        assert_eq!(stems, ["_NUL", "_aux.1", "_com1", "12_30", "com10", "contract"]);
    }
}
