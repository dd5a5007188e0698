//! Pools the ends of turns that an engine found.

use super::Played;
use crate::{EndCounts, EndsAtPause, Spread, TurnEnds};

/// The tag that `corpus degrade --pause` gives.
pub(super) const PAUSE_TAG: &str = "pause_s";

pub(super) fn pool(turns: &[&Played]) -> TurnEnds {
    let mut paused = Vec::from_iter(turns.iter().copied().filter(|it| it.pause_s.is_some()));
    paused.sort_by(|a, b| a.pause_s.partial_cmp(&b.pause_s).expect("JSON has no NaN"));
    let at_pause =
        |turns: &[&Played]| Some(EndsAtPause { pause_s: turns[0].pause_s?, counts: count(turns) });
    TurnEnds {
        counts: count(turns),
        by_pause: paused.chunk_by(|a, b| a.pause_s == b.pause_s).filter_map(at_pause).collect(),
    }
}

fn count(turns: &[&Played]) -> EndCounts {
    let endings = Vec::from_iter(turns.iter().filter_map(|played| played.wait?.ending));
    let delays_ms = endings.iter().filter_map(|ending| ending.delay_ms);
    EndCounts {
        turns: endings.len(),
        delay: Spread::of(delays_ms.collect(), endings.len()),
        missed: endings.iter().filter(|ending| ending.is_missed).count(),
        cut_offs: endings.iter().map(|ending| ending.cut_offs).sum(),
        cut_off_turns: endings.iter().filter(|ending| ending.cut_offs > 0).count(),
    }
}
