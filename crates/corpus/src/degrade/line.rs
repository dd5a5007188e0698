use asrmark_audio::{self as audio, Law, StoredAudio, opus};

use crate::model::{Tags, number_tag};

/// What the audio passes through after the noise is in it.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub telephone: Option<Law>,
    pub opus: Option<OpusCall>,
}

#[derive(Clone, Copy)]
pub(super) struct OpusCall {
    pub kbps: f64,
    pub loss: f64,
}

impl Line {
    /// `None` where the line changes nothing.
    pub fn apply(&self, sent: &StoredAudio, seed: u64) -> audio::Result<Option<StoredAudio>> {
        let phoned = self.telephone.map(|law| audio::telephone(sent, law)).transpose()?;
        let Some(OpusCall { kbps, loss }) = self.opus else { return Ok(phoned) };
        opus::transmit(phoned.as_ref().unwrap_or(sent), bitrate(kbps), loss, seed).map(Some)
    }

    pub fn labels(&self) -> impl Iterator<Item = String> {
        let opus = self.opus.map(|OpusCall { kbps, loss }| match loss {
            0.0 => format!("opus-{kbps}k"),
            _ => format!("opus-{kbps}k-loss{loss}"),
        });
        self.telephone.map(|law| law.name().to_owned()).into_iter().chain(opus)
    }

    pub fn tag(&self, tags: &mut Tags) {
        if let Some(law) = self.telephone {
            tags.insert("telephone".into(), law.name().into());
        }
        if let Some(OpusCall { kbps, loss }) = self.opus {
            tags.insert("opus_kbps".into(), number_tag(kbps));
            tags.insert("packet_loss".into(), number_tag(loss));
        }
    }
}

pub(super) fn bitrate(kbps: f64) -> u32 {
    (kbps * 1000.0).round() as u32
}
