//! Texts in the order that they came, each marked at its time against the audio's length.

use askama::Template;

use super::scale::largest;
use super::{Series, position};

#[derive(Template)]
#[template(path = "timeline.html")]
pub struct Timeline {
    tracks: Vec<Track>,
    end_s: f64,
}

pub struct Track {
    pub series: Series,
    pub name: String,
    pub audio_s: f64,
    pub moments: Vec<Moment>,
}

pub struct Moment {
    pub at_s: f64,
    pub text: String,
    /// Empty for a partial text, whose mark is hollow.
    pub remark: &'static str,
}

impl Timeline {
    pub fn new(tracks: Vec<Track>) -> Self {
        let times = tracks.iter().flat_map(|t| t.moments.iter().map(|m| m.at_s).chain([t.audio_s]));
        Timeline { end_s: largest(times), tracks }
    }

    fn left(&self, seconds: &f64) -> String {
        position((seconds / self.end_s).max(0.0))
    }
}
