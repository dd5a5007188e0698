//! `--channel`.

use std::collections::HashMap;
use std::str::FromStr;

use asrmark_types::message::short_list;

use crate::{Corpus, Recording};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChannelChoice {
    #[default]
    Mix,
    /// Counted from 0.
    One(u16),
    /// A recording for each channel.
    Split,
    /// The recordings of one file's channels become one, with a speaker for each.
    Merge,
}

impl FromStr for ChannelChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "mix" => Ok(Self::Mix),
            "split" => Ok(Self::Split),
            "merge" => Ok(Self::Merge),
            number => number
                .parse()
                .map(Self::One)
                .map_err(|_| "give mix, split, merge, or a channel's number from 0".into()),
        }
    }
}

impl ChannelChoice {
    pub(super) fn apply(self, corpus: &mut Corpus) {
        if matches!(self, Self::Mix | Self::Merge) {
            return;
        }
        let (mut counts, mut sharing_text) = (HashMap::new(), Vec::new());
        for recording in std::mem::take(&mut corpus.recordings) {
            // A file that cannot be opened is named later, with all the others.
            let channels = || corpus.open_audio(&recording).map_or(1, |file| file.channels());
            let count = match recording.embedded {
                Some(_) => channels(),
                None => *counts.entry(recording.audio.clone()).or_insert_with(channels),
            };
            match self {
                _ if recording.channel.is_some() => corpus.recordings.push(recording),
                Self::One(channel) if channel > 0 || count > 1 => {
                    corpus.recordings.push(Recording {
                        channel: Some(channel),
                        pcm_sha256: None,
                        ..recording
                    });
                }
                Self::Split if count > 1 => {
                    corpus
                        .recordings
                        .extend((0..count).map(|channel| side_of(&recording, channel)));
                    sharing_text.extend(recording.text.map(|_| recording.id));
                }
                _ => corpus.recordings.push(recording),
            }
        }
        if !sharing_text.is_empty() {
            corpus.warnings.push(format!(
                "every channel was given the whole reference in: {}. If each holds only its own \
                 speaker, name a text for each, as in --text-column agent,customer, or edit corpus.json",
                short_list(&sharing_text)
            ));
        }
    }
}

/// One channel of a recording, as a recording of its own.
pub(super) fn side_of(recording: &Recording, channel: u16) -> Recording {
    let mut side = Recording {
        id: format!("{}-ch{channel}", recording.id),
        channel: Some(channel),
        pcm_sha256: None,
        ..recording.clone()
    };
    side.tags.insert("channel".into(), channel.into());
    side.tags.entry(asrmark_types::CALL_TAG.into()).or_insert_with(|| recording.id.as_str().into());
    side
}
