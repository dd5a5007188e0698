//! Writes the page, with its clips beside it or inside it.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use asrmark_audio::NoiseKind;
use asrmark_render::figures::count;
use asrmark_render::html::{self, Clip, ClipAudio};
use asrmark_summary::Report;

use super::clip_folder::ClipFolder;
use super::destination::Destination;
use super::{Page, clips};
use crate::Observer;

impl Page {
    /// A pipe or a device has no folder beside it.
    pub(super) fn folder(&self, path: &Path) -> Option<ClipFolder> {
        (!Destination::new(path).is_stream()).then(|| ClipFolder::beside(path))
    }

    pub(super) fn may_play(&self) -> bool {
        !self.no_audio && self.audio_mb > 0.0 && self.anonymise.is_none()
    }

    pub(super) fn write(
        &self,
        path: &Path,
        report: &Report,
        observer: &dyn Observer,
    ) -> io::Result<()> {
        let (folder, embeds) = (self.folder(path), self.embed_audio || has_no_voices(report));
        let plays = self.may_play() && (embeds || folder.is_some());
        let audio = clips::gather(&report.details, if plays { self.audio_mb } else { 0.0 });
        let beside = folder.as_ref().filter(|_| !embeds);
        let (mut clips, mut names) = (Vec::new(), HashSet::new());
        for (recording, ogg) in &audio.clips {
            let audio = match beside {
                Some(folder) => {
                    let file = folder.put(ogg)?;
                    names.insert(file.clone());
                    ClipAudio::Beside { folder: &folder.name, file }
                }
                None => ClipAudio::Inside(ogg),
            };
            clips.push(Clip { recording: *recording, audio });
        }
        Destination::new(path).write(html::report(report, &clips)?.as_bytes())?;
        folder.iter().try_for_each(|folder| folder.keep_only(&names))?;

        let (page, all) = (path.display(), count(audio.recordings, "recording"));
        match (clips.len(), beside) {
            (0, _) => {}
            (held, None) => observer.note(&format!("{page} holds audio for {held} of {all}")),
            (held, Some(folder)) => observer.note(&format!(
                "{page} plays {held} of {all} from {}, and holds no voices itself; \
                 --embed-audio puts them inside",
                folder.path.display()
            )),
        }
        audio.announce_gaps(path, observer);
        Ok(())
    }
}

/// A recording of the user's that served as noise may hold people's speech.
fn has_no_voices(report: &Report) -> bool {
    let items = report.details.transcripts.items.iter();
    let tags = items.flat_map(|item| &item.tags).filter(|(name, _)| name.ends_with("noise"));
    let mut noises = tags.filter_map(|(_, noise)| noise.as_str());
    report.summary.corpus.synthetic == Some(true)
        && noises.all(|noise| NoiseKind::ALL.map(NoiseKind::name).contains(&noise))
}
