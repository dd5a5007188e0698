//! An stm against transcripts of whole recordings. Dealing their text to its segments would take
//! each word's time, and would charge an engine for rough ones, so the segments are joined instead.

use foldhash::{HashMap, HashSet};

use super::ids::{bare_name, recording_name};
use crate::transcript::stm::Segment;
use crate::transcript::{Identity, TranscriptFile, ctm};
use crate::{Content, Error, Format, Result, Utterance, excerpt};

/// Whether `file` is an stm, and `other` names its recordings rather than its segments.
pub(super) fn are_needed(file: &TranscriptFile, other: &TranscriptFile) -> bool {
    if file.format != Format::Stm || other.identity == Identity::Position {
        return false;
    }
    let ids: HashSet<_> = file.utterances.iter().map(|row| row.id.to_lowercase()).collect();
    let shared = other.utterances.iter().filter(|row| ids.contains(&row.id.to_lowercase())).count();
    let files: HashSet<_> = file.segments.iter().map(|it| key(&it.file)).collect();
    let names = other.utterances.iter().map(|row| &row.id);
    let mut names = names.chain(other.segments.iter().map(|it| &it.file));
    shared * 2 <= other.utterances.len().min(ids.len())
        && (other.identity == Identity::Document || names.any(|id| files.contains(&key(id))))
}

fn key(id: &str) -> String {
    bare_name(&recording_name(id)).to_lowercase()
}

/// Makes each of an stm's recordings one utterance, with its segments in order of time.
pub(super) fn join_segments(stm: &mut TranscriptFile) {
    let mut segments =
        Vec::from_iter(stm.segments.iter().filter_map(|it| Some((it, it.utterance?))));
    segments.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start));
    let mut recordings = HashMap::<&str, Utterance>::default();
    for (segment, index) in segments {
        let row = &mut stm.utterances[index];
        let whole = recordings.entry(&segment.file).or_insert_with(|| Utterance {
            tags: vec![("file".into(), segment.file.as_str().into())],
            ..Utterance::new(row.line, &segment.file, Content::default())
        });
        whole.content.get_or_insert_default().push_segment(row.content.take().unwrap_or_default());
    }
    let files = stm.segments.iter().map(|segment| segment.file.as_str());
    stm.utterances = files.filter_map(|file| recordings.remove(file)).collect();
}

/// Drops the words that lie only in stretches which the references' stm leaves out of scoring.
pub(super) fn drop_ignored(
    reference: &TranscriptFile,
    hypothesis: &mut TranscriptFile,
) -> Result<()> {
    let mut by_file = HashMap::<String, Vec<&Segment>>::default();
    reference.segments.iter().for_each(|it| by_file.entry(key(&it.file)).or_default().push(it));
    let is_lone = by_file.len() == 1 && hypothesis.identity == Identity::Document;
    let ignored: HashMap<_, _> =
        by_file.into_iter().map(|(file, segments)| (file, Ignored::among(segments))).collect();
    let of = |id: &str| {
        let own = if is_lone { ignored.values().next() } else { ignored.get(&key(id)) };
        own.filter(|ignored| !ignored.0.is_empty())
    };
    if hypothesis.is_wordless {
        return Ok(());
    }
    if !hypothesis.tracks.is_empty() {
        for track in &mut hypothesis.tracks {
            let ignored = of(&track.file);
            track.words.retain(|word| !ignored.is_some_and(|it| it.holds(word.middle)));
        }
        hypothesis.utterances = ctm::whole_files(&hypothesis.tracks);
        return Ok(());
    }
    for row in &mut hypothesis.utterances {
        let Some((ignored, content)) = of(&row.id).zip(row.content.as_mut()) else { continue };
        if !content.drop_words_at(|middle_s| ignored.holds(middle_s)) {
            let message = format!(
                "{} leaves stretches of {} out of scoring, and this text has no times to find \
                 them by; give a form with times, such as json, srt or ctm",
                reference.path.display(),
                excerpt(&row.id)
            );
            return Err(Error::at_line(&hypothesis.path, row.line, message));
        }
    }
    Ok(())
}

/// The starts and ends, in turn, of the stretches in which an ignored segment is open and no other.
struct Ignored(Vec<f64>);

impl Ignored {
    fn among(segments: Vec<&Segment>) -> Self {
        let edges = segments.iter().flat_map(|it| {
            let is_scored = it.utterance.is_some();
            [(it.start, is_scored, 1), (it.end, is_scored, -1)]
        });
        let mut edges = Vec::from_iter(edges);
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut times, mut open) = (Vec::new(), [0, 0]);
        for (time_s, is_scored, change) in edges {
            open[usize::from(is_scored)] += change;
            if (open[0] > 0 && open[1] == 0) != (times.len() % 2 == 1) {
                times.push(time_s);
            }
        }
        Self(times)
    }

    fn holds(&self, time_s: f64) -> bool {
        self.0.partition_point(|&edge_s| edge_s <= time_s) % 2 == 1
    }
}
