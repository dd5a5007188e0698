//! `--out`: the references, as corrected, and the checked items as a corpus.

use std::path::Path;

use asrmark_corpus::Recording;
use asrmark_summary::review::{Checked, Review};

use super::run_audio::RunAudio;
use crate::jobs::corpus::Written;
use crate::{Error, Observer, Result, Unit};

pub fn write(
    review: &mut Review,
    audio: &RunAudio,
    out: &Path,
    observer: &dyn Observer,
) -> Result<Written> {
    let checked = review.checked().map_err(Error::journal)?;
    if checked.is_empty() {
        return Err(Error::usage("nothing is transcribed or checked yet; review some items first"));
    }
    // Whole recordings are held to their hashes as they are copied.
    let in_part = checked.iter().filter(|it| it.range_s.is_some()).map(|it| it.recording.as_str());
    audio.verify(in_part, &observer.stage("checking audio", Unit::Items))?;
    let is_new = |it: &Checked| audio.recording(&it.recording).is_ok_and(|it| it.text.is_none());
    let whole = checked.iter().filter(|it| it.range_s.is_none()).count();
    let is_a_draw = whole < audio.recordings() && checked.iter().any(is_new);
    let recordings = checked.into_iter().map(|Checked { recording, range_s, text }| {
        let whole = audio.recording(&recording)?;
        let source = match range_s {
            Some([start_s, end_s]) => {
                whole.piece(format!("{recording}-{:07.0}", start_s * 1000.0), start_s, end_s)
            }
            None => whole.clone(),
        };
        Ok(with_text(source, text))
    });
    let corpus = audio.corpus_of(recordings.collect::<Result<_>>()?);
    let written = corpus.import(out, &observer.stage("writing the corpus", Unit::Items))?;
    if is_a_draw {
        observer.warn(
            "the checked items were drawn mostly where the engines differ, so error rates on them \
             are not the whole corpus's. `asrmark report` on the run allows for that",
        );
    }
    Ok(Written::of(&written))
}

fn with_text(mut recording: Recording, text: String) -> Recording {
    if recording.text.as_ref() != Some(&text) {
        // They would still hold the words that were corrected.
        recording.segments.clear();
        recording.tags.remove("no_speech");
        recording.tags.extend(text.is_empty().then(|| ("no_speech".into(), true.into())));
    }
    Recording { text: Some(text), ..recording }
}
