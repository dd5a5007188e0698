//! A call's speakers, for the timeline that the page's script draws.

use asrmark_summary::Transcripts;
use asrmark_text::metrics::speakers::{Turns, der};
use serde::Serialize;

use crate::clean::clean_line;

/// More would be a wall of lines, in which no speaker can be followed.
const MOST_LANES: usize = 60;

#[derive(Serialize)]
pub struct Speakers {
    reference: Vec<Lane>,
    /// By engine; empty for one that gives no speakers with times.
    engines: Vec<Vec<Lane>>,
}

#[derive(Serialize)]
struct Lane {
    name: String,
    /// Starts and ends, in hundredths of a second.
    turns: Vec<[u32; 2]>,
    /// The reference's speaker with whom an engine's is paired.
    partner: Option<usize>,
}

/// `None` unless the reference says who speaks when, and some side has more than one speaker.
pub fn of(transcripts: &Transcripts, recording: usize) -> Option<Speakers> {
    let said = Turns::of(transcripts.reference_words.of(recording));
    let reference = Some(lanes(&said)).filter(|lanes| !lanes.is_empty())?;
    let engine = |system: &asrmark_summary::System| {
        let heard = Turns::of(system.words.of(recording));
        let mut lanes = lanes(&heard);
        if !lanes.is_empty() {
            let pairs = der(&said, &heard, 0.0, None).pairs;
            pairs.into_iter().for_each(|(row, column)| lanes[column].partner = Some(row));
        }
        lanes.sort_by_key(|lane| lane.partner.unwrap_or(usize::MAX));
        lanes
    };
    let engines: Vec<_> = transcripts.systems.iter().map(engine).collect();
    let is_call = engines.iter().chain([&reference]).any(|lanes| lanes.len() > 1);
    is_call.then_some(Speakers { reference, engines })
}

fn lanes(turns: &Turns) -> Vec<Lane> {
    let is_drawn = turns.names.len() <= MOST_LANES
        && turns.names.iter().any(Option::is_some)
        && turns.times_s.iter().any(|own| !own.is_empty());
    let lane = |(name, times_s): (&Option<&str>, &Vec<[f64; 2]>)| Lane {
        name: clean_line(name.unwrap_or("no label")).into_owned(),
        turns: times_s.iter().map(|turn| turn.map(|s| (100.0 * s).round() as u32)).collect(),
        partner: None,
    };
    turns.names.iter().zip(&turns.times_s).filter(|_| is_drawn).map(lane).collect()
}
