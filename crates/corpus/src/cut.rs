//! `--cut`: long untranscribed recordings as pieces that a person can check.

use asrmark_audio::{Loudness, SAMPLE_RATE, seconds};
use asrmark_types::message::short_list;

use crate::error::{Error, Result};
use crate::model::number_tag;
use crate::reader::RecordingReader;
use crate::sample::keep_sample;
use crate::{Corpus, ImportOptions, Progress, Recording};

const SHORTEST_LIMIT_S: f64 = 1.0;

impl Corpus {
    /// The corpus with each untranscribed recording as ranges of at most `longest_s`, which hold
    /// all of its audio and meet at pauses. The sample that `options` ask for is of those pieces.
    pub fn cut(&self, longest_s: f64, options: &ImportOptions, progress: Progress) -> Result<Self> {
        if !(SHORTEST_LIMIT_S..f64::INFINITY).contains(&longest_s) {
            return Err(Error::Setting(format!(
                "--cut {longest_s} is no length for a piece; give {SHORTEST_LIMIT_S} second or \
                 more, as in --cut 15"
            )));
        }
        let longest = (longest_s * f64::from(SAMPLE_RATE)) as u64;
        let edges = |reader: &RecordingReader| {
            let mut loudness = Loudness::default();
            let samples = reader.stream(&mut |block| loudness.add(block))?.streamed.samples;
            Ok([vec![0], loudness.cuts(longest), vec![samples]].concat())
        };
        let edges = self.each(progress, edges, |reader| reader.check().map(drop))?;
        let (mut recordings, mut left_long) = (Vec::new(), Vec::new());
        for (recording, edges) in self.recordings.iter().zip(edges) {
            let is_long = edges.len() > 2;
            if is_long && recording.text.is_none() && recording.segments.is_empty() {
                recordings.extend(pieces(recording, &edges));
            } else {
                left_long.extend(is_long.then_some(&recording.id));
                recordings.push(recording.clone());
            }
        }
        let mut corpus = self.with_recordings(recordings);
        keep_sample(&mut corpus, options);
        let (count, seed) = (corpus.recordings.len(), options.sample_seed);
        let sample = |all| format!("a sample of {count} of the {all} pieces, by seed {seed}");
        corpus.notes.extend(corpus.sampled_from.map(sample));
        corpus.warnings.extend((!left_long.is_empty()).then(|| {
            format!(
                "these are longer than --cut and stay whole, since their references cannot be \
                 cut with them: {}",
                short_list(&left_long)
            )
        }));
        Ok(corpus)
    }
}

/// `edges` are in samples.
fn pieces(whole: &Recording, edges: &[u64]) -> impl Iterator<Item = Recording> {
    let digits = (edges.len() - 1).to_string().len().max(3);
    edges.windows(2).enumerate().map(move |(index, edge)| {
        let id = format!("{}-{:0digits$}", whole.id, index + 1);
        whole.piece(id, seconds(edge[0]), seconds(edge[1]))
    })
}

impl Recording {
    /// A stretch of its audio, with no text. Times count from the recording's own start, which may
    /// be inside its file.
    pub fn range(&self, start_s: f64, end_s: f64) -> Self {
        let rate = f64::from(SAMPLE_RATE);
        let first_s = (self.start_s.unwrap_or(0.0) * rate).round() / rate;
        Self {
            text: None,
            terms: Vec::new(),
            segments: Vec::new(),
            pcm_sha256: None,
            duration_s: None,
            speech_end_s: None,
            start_s: Some(first_s + start_s),
            end_s: Some(first_s + end_s),
            ..self.clone()
        }
    }

    /// A range as a recording of its own, with tags that say where it is from.
    pub fn piece(&self, id: String, start_s: f64, end_s: f64) -> Self {
        let mut piece = Self { id, ..self.range(start_s, end_s) };
        let earlier_s = self.tags.get("cut_start_s").and_then(|start| start.as_f64());
        let start_ms = ((earlier_s.unwrap_or(0.0) + start_s) * 1000.0).round();
        piece.tags.entry("cut_from".into()).or_insert_with(|| self.id.as_str().into());
        piece.tags.insert("cut_start_s".into(), number_tag(start_ms / 1000.0));
        piece
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_does_not_take_the_end_of_the_whole_speech() {
        let whole = Recording { speech_end_s: Some(3.0), ..Recording::default() };
        assert_eq!(whole.piece("a".into(), 10.0, 20.0).speech_end_s, None);
    }
}
