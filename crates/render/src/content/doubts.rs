//! What qualifies a verdict: other winners by language, a gap that is still open, and no winner.

use asrmark_summary::{Engine, Summary, language_name};

use super::{engine, headline_rate, metric};
use crate::document::Block;
use crate::figures::{count, distinct_percents, points, short_list};

/// A sentence for the headline, where the winner differs by language.
pub fn by_language(summary: &Summary) -> Option<String> {
    let languages_of = |engine: &Engine| {
        let won = summary.verdict.winners_by_language.iter().filter(|it| it.winner == engine.name);
        let languages: Vec<_> = won.map(|it| language_name(it.language.as_deref())).collect();
        (!languages.is_empty())
            .then(|| format!("{} is best in {}", engine.name, short_list(&languages)))
    };
    let winners: Vec<_> = summary.engines.iter().filter_map(languages_of).collect();
    (!winners.is_empty())
        .then(|| format!("The winner differs by language: {}.", winners.join("; ")))
}

/// Whether numbers in digits against numbers in words could explain this engine's gap to the winner.
pub fn is_down_to_numbers(summary: &Summary, name: &str) -> bool {
    engine(summary, name).and_then(|it| it.versus_winner).is_some_and(|it| it.numbers_could_explain)
}

/// After "too close to call": how large a gap is still possible, and what would settle it.
pub fn still_open(summary: &Summary, winner: &Engine) -> Option<String> {
    let mut close = summary.verdict.too_close_to_call.as_ref()?.iter();
    let rival = engine(summary, close.find(|name| !is_down_to_numbers(summary, name))?)?;
    let [low, high] = rival.versus_winner?.gap_ci95()?;
    if high <= 0.0 {
        return None;
    }
    let size = |gap: f64| points(gap.abs()).trim_start_matches('+').to_owned();
    let mut text = format!("{} may still be up to {} points worse", rival.name, size(high));
    if low < 0.0 {
        text += &format!(" than {}, or up to {} better", winner.name, size(low));
    }
    text += ".";
    if let Some(needed) = summary.verdict.groups_needed {
        let statistics = &summary.statistics;
        let more = roughly(needed.saturating_sub(statistics.groups));
        text += &format!(
            " If the gap seen is real, about {} like these would show it.",
            count(more, &format!("more {}", statistics.grouped_by))
        );
    }
    Some(text)
}

/// Up to two significant digits, since the figure is no more exact than that.
fn roughly(number: usize) -> usize {
    number.next_multiple_of(10_usize.pow(number.max(10).ilog10() - 1))
}

/// In place of the verdict, where gaps alone would crown a worse engine.
pub fn no_winner(summary: &Summary) -> Option<Vec<Block>> {
    let better = engine(summary, summary.verdict.better_despite_gaps.as_ref()?)?;
    let first = summary.engines.first()?;
    let rates = headline_rate(better).zip(headline_rate(first)).map(|rates| {
        let [own, other] = distinct_percents(rates.into());
        format!(", {} {own} against {other}", metric(summary))
    });
    Some(vec![
        Block::Lead(format!(
            "No winner: {} has no result for {}, yet beats {} even with those words counted as \
             deleted{}.",
            better.name,
            count(better.missing.len(), "recording"),
            first.name,
            rates.unwrap_or_default()
        )),
        Block::Paragraph(
            "Get the missing results or, if those recordings are at fault, leave them out with \
             --exclude FILE."
                .into(),
        ),
    ])
}
