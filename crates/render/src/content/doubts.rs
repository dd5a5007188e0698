//! What qualifies a verdict: other winners by language, a gap that is still open, and no winner.

use asrmark_summary::{Engine, Summary, TagRow, language_name};
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_types::Language;

use super::{engine, headline_rate, spelt_out};

use crate::figures::{count, distinct_percents, points, short_list};

/// A gap in one language below this is not worth a doubt while it is unproven.
const NOTABLE_GAP: f64 = 0.05;

fn in_words(code: Option<&str>) -> String {
    let name = code.and_then(|code| code.parse::<Language>().ok()?.name());
    let code = language_name(code);
    name.map_or(code.into(), |name| format!("{name} ({code})"))
}

/// The languages for which the verdict names no winner of their own.
fn without_winner(summary: &Summary) -> impl Iterator<Item = &TagRow> {
    let won = &summary.verdict.winners_by_language;
    let tables = summary.by_tag.iter().filter(|table| table.tag == LANGUAGE_TAG);
    let rows = tables.flat_map(|table| &table.values);
    rows.filter(move |row| won.iter().all(|it| it.language.as_deref() != row.value.as_str()))
}

pub fn languages_open(summary: &Summary) -> Option<String> {
    let open = Vec::from_iter(without_winner(summary).filter_map(|row| row.value.as_str()));
    let open = Vec::from_iter(open.into_iter().map(|code| in_words(Some(code))));
    (!open.is_empty()).then(|| short_list(&open))
}

/// The language in which another engine is furthest ahead, with at most `share` of the leader's
/// errors, though no test shows it.
pub fn behind_in_language(summary: &Summary, leader: &Engine, share: f64) -> Option<String> {
    let behind = |row: &TagRow| {
        let rate = |name: &String| {
            row.engines.iter().find(|it| it.name == *name)?.of(summary.ranked_by)?.rate
        };
        let (best, code) = (row.winner.as_ref()?, row.value.as_str()?);
        let (own, leaders) = (rate(best)?, rate(&leader.name)?);
        let [shown, against] = distinct_percents([own, leaders]);
        let text = format!(
            "In {}, {best} does better ({shown} against {against} on {}), which is unproven.",
            in_words(Some(code)),
            count(row.recordings, "recording")
        );
        (own <= share * leaders && leaders - own >= NOTABLE_GAP).then_some((leaders - own, text))
    };
    let all = without_winner(summary).filter_map(behind);
    all.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, text)| text)
}

/// Each engine that is best in some language, with those languages.
pub fn languages_won(summary: &Summary) -> impl Iterator<Item = (&String, String)> {
    summary.engines.iter().filter_map(move |engine| {
        let won = summary.verdict.winners_by_language.iter().filter(|it| it.winner == engine.name);
        let languages = Vec::from_iter(won.map(|it| in_words(it.language.as_deref())));
        (!languages.is_empty()).then(|| (&engine.name, short_list(&languages)))
    })
}

/// A sentence for the headline, where the winner differs by language.
pub fn by_language(summary: &Summary) -> Option<String> {
    let winners = languages_won(summary).map(|(name, won)| format!("{name} is best in {won}"));
    let winners = Vec::from_iter(winners);
    (!winners.is_empty())
        .then(|| format!("The winner differs by language: {}.", winners.join("; ")))
}

/// Whether numbers in digits against numbers in words could explain this engine's gap to the winner.
pub fn is_down_to_numbers(summary: &Summary, name: &str) -> bool {
    engine(summary, name).and_then(|it| it.versus_winner).is_some_and(|it| it.numbers_could_explain)
}

/// After "too close to call": how large a gap is still possible.
pub fn still_open(summary: &Summary, winner: &Engine) -> Option<String> {
    let mut close = summary.verdict.too_close_to_call.as_ref()?.iter();
    let rival = engine(summary, close.find(|name| !is_down_to_numbers(summary, name))?)?;
    let [low, high] = rival.versus_winner?.gap_ci95()?;
    if high <= 0.0 {
        return None;
    }
    let size = |gap: f64| points(gap.abs()).trim_start_matches('+').to_owned();
    let mut text =
        format!("{} may still be up to {} percentage points worse", rival.name, size(high));
    if low < 0.0 {
        text += &format!(" than {}, or up to {} better", winner.name, size(low));
    }
    Some(text + ".")
}

/// In place of the verdict, where gaps alone would crown a worse engine.
pub fn no_winner(summary: &Summary) -> Option<String> {
    let better = engine(summary, summary.verdict.better_despite_gaps.as_ref()?)?;
    let first = summary.engines.first()?;
    let rates = headline_rate(better).zip(headline_rate(first)).map(|rates| {
        let [own, other] = distinct_percents(rates.into());
        format!(": a {} of {own} against {other}", spelt_out(summary.ranked_by))
    });
    Some(format!(
        "No winner: {} has no result for {}, yet beats {} even with those words counted as \
             deleted{}.",
        better.name,
        count(better.missing.len(), "recording"),
        first.name,
        rates.unwrap_or_default()
    ))
}
