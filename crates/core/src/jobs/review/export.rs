//! `--export`: the next items as a CSV, with their clips in a folder beside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use asrmark_formats::TableKind;
use asrmark_formats::file_names::extension;
use asrmark_os::Watchdog;
use asrmark_render::figures::{count, minutes};
use asrmark_summary::review::{Clip, Review};
use serde::Serialize;

use super::run_audio::RunAudio;
use super::sheet::{COLUMNS, clip_name, parse_clip_name};
use super::{ReviewSettings, import, upcoming, warn_if_long};
use crate::outputs::{Destination, make_folder_for_voices};
use crate::{Error, Observer, Result, Unit};

/// Bounds the audio that is in memory.
const CLIPS_AT_ONCE: usize = 64;

#[derive(Debug, Serialize)]
pub struct Exported {
    pub path: PathBuf,
    /// The folder of clips.
    pub clips: PathBuf,
    pub items: usize,
    pub audio_s: f64,
}

pub fn export(
    review: &mut Review,
    audio: &RunAudio,
    path: &Path,
    settings: &ReviewSettings,
    observer: &dyn Observer,
) -> Result<Exported> {
    check(review, path)?;
    let clips = upcoming(review, settings.count as usize, settings.suspects)?;
    warn_if_long(&clips, observer);
    let folder_name = format!("{}-audio", path.file_stem().unwrap_or_default().to_string_lossy());
    let folder = path.with_file_name(&folder_name);
    write_clips(&clips, audio, &folder, observer)?;
    let rows = clips.iter().map(|clip| {
        // With no `./`, a name that starts with a sign would need a guard against formulas.
        let dot = if folder_name.starts_with(char::is_alphanumeric) { "" } else { "./" };
        let file = format!("{dot}{folder_name}/{}", clip_name(clip));
        [clip.id.clone(), clip.recording.clone(), file, clip.draft.clone(), String::new()]
    });
    let sheet = asrmark_render::csv::of_texts(COLUMNS, rows);
    Destination::new(path).write(&sheet).map_err(|error| Error::output(path, error))?;
    remove_earlier_clips(review, &clips, &folder).map_err(|error| Error::output(&folder, error))?;
    let audio_s = clips.iter().fold(0.0, |sum, clip| sum + clip.end_s - clip.start_s);
    Ok(Exported { path: path.into(), clips: folder, items: clips.len(), audio_s })
}

fn check(review: &Review, path: &Path) -> Result<()> {
    let is_other_kind = TableKind::of(path).is_some() && extension(path) != "csv";
    let fault = if is_other_kind || Destination::new(path).is_stream() {
        "an export is a CSV file with its clips beside it; name a file that ends in .csv"
    } else if path.symlink_metadata().is_ok() && !import::holds_nothing_new(review, path) {
        "it is no export of this run, or holds work that is not imported yet; --import it, or \
         name another file"
    } else {
        return Ok(());
    };
    Err(Error::output(path, fault))
}

fn write_clips(
    clips: &[Clip],
    audio: &RunAudio,
    folder: &Path,
    observer: &dyn Observer,
) -> Result<()> {
    let recordings = clips.iter().map(|clip| clip.recording.as_str());
    audio.verify(recordings, &observer.stage("checking audio", Unit::Items))?;
    make_folder_for_voices(folder).map_err(|error| Error::output(folder, error))?;
    // The clips of one recording go together, so that it is decoded once for them.
    let mut clips = clips.to_vec();
    clips.sort_by(|a, b| a.recording.cmp(&b.recording));
    let (progress, watchdog) = (observer.stage("writing clips", Unit::Items), Watchdog::default());
    let mut done = 0;
    for batch in clips.chunks(CLIPS_AT_ONCE) {
        for (clip, wav) in batch.iter().zip(audio.wav_files(batch, &|_, _| true)?) {
            let path = folder.join(clip_name(clip));
            let written = Destination::new(&path).write_watched(&wav, &watchdog);
            written.map_err(|error| Error::output(&path, error))?;
            done += 1;
            if !progress(done, clips.len() as u64) {
                return Err(Error::cancelled("the CSV was not written"));
            }
        }
    }
    Ok(())
}

/// The folder is sent away, and should hold no voices but those that the file lists.
fn remove_earlier_clips(review: &Review, clips: &[Clip], folder: &Path) -> std::io::Result<()> {
    let listed: HashSet<_> = clips.iter().map(clip_name).collect();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_ours = parse_clip_name(&name).is_some_and(|(id, _)| review.item(id).is_some());
        if is_ours && !listed.contains(&name) {
            fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (path, clips) = (self.path.display(), self.clips.display());
        if self.items == 0 {
            return write!(f, "Nothing is left to check, so {path} has no rows.");
        }
        write!(
            f,
            "Wrote {path} and {clips}: {}, {} of audio.\nThe column `text` takes all that is said \
             in the clip, or [silence], or [cannot tell]. Then --import the file.",
            count(self.items, "item"),
            minutes(self.audio_s)
        )
    }
}
