//! Long compressed files, kept decoded on disk while their ranges are read one at a time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use asrmark_audio::{AudioFile, Result, Spool};

use crate::Recording;

const MOST_FILES: usize = 64;
const MOST_BYTES: u64 = 4 << 30;

#[derive(Default)]
pub(crate) struct Spools {
    /// The files that hold several recordings, and the channels that those use.
    shared: OnceLock<HashMap<PathBuf, Vec<Option<u16>>>>,
    /// The most recently used first.
    recent: Mutex<Vec<(PathBuf, Arc<Slot>)>>,
}

#[derive(Default)]
struct Slot {
    spool: OnceLock<Arc<Spool>>,
    filling: Mutex<()>,
}

impl Spools {
    /// The spool for `audio`, or `None` where reading the file itself costs no more.
    pub fn get(&self, root: &Path, audio: &Path, all: &[Recording]) -> Result<Option<Arc<Spool>>> {
        let shared = self.shared.get_or_init(|| {
            let groups = by_file(all).into_iter().filter(|group| group.len() > 1);
            groups.map(|group| (all[group[0]].audio.clone(), channels(all, &group))).collect()
        });
        let Some(wanted) = shared.get(audio) else { return Ok(None) };
        let slot = self.slot(audio);
        let _alone = slot.filling.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.spool.get().is_none()
            && let Some(spool) = spool_if_useful(&root.join(audio), wanted)?
        {
            slot.spool.get_or_init(|| Arc::new(spool));
        }
        Ok(slot.spool.get().cloned())
    }

    fn slot(&self, audio: &Path) -> Arc<Slot> {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(path, _)| path == audio);
        let entry =
            known.map_or_else(|| (audio.to_owned(), Arc::default()), |at| recent.remove(at));
        let (slot, mut bytes) = (Arc::clone(&entry.1), 0);
        recent.truncate(MOST_FILES - 1);
        recent.retain(|(_, slot)| {
            bytes += slot.spool.get().map_or(0, |spool| spool.bytes());
            bytes <= MOST_BYTES
        });
        recent.insert(0, entry);
        slot
    }
}

pub(crate) fn spool_if_useful(path: &Path, wanted: &[Option<u16>]) -> Result<Option<Spool>> {
    let file = AudioFile::open(path)?;
    if file.is_seekable() { Ok(None) } else { Spool::new(file, wanted).map(Some) }
}

/// The indices of the recordings in each file, in order of first appearance.
pub(crate) fn by_file(recordings: &[Recording]) -> Vec<Vec<usize>> {
    let mut numbers = HashMap::with_capacity(recordings.len());
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, recording) in recordings.iter().enumerate() {
        let number = *numbers.entry(recording.audio.as_os_str()).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(index);
    }
    groups
}

pub(crate) fn channels(all: &[Recording], group: &[usize]) -> Vec<Option<u16>> {
    let mut channels: Vec<_> = group.iter().map(|&index| all[index].channel).collect();
    channels.sort_unstable();
    channels.dedup();
    channels
}
