//! The verdict where recordings are not transcribed, and the references that may be wrong.

use asrmark_summary::{Engine, ReviewSummary, Summary, Suspect};

use super::{headline_rate, pick, spelt_out};
use crate::clean::shorten;
use crate::document::{Block, Entry, Table};
use crate::evidence::Evidence;
use crate::figures::{
    count, distinct_percents, minutes, percent, points, points_interval, short_list,
};

const MOST_SUSPECTS: usize = 30;

/// The review, if the error rates are its estimates.
pub fn estimated(summary: &Summary) -> Option<&ReviewSummary> {
    summary.review.as_ref().filter(|review| review.is_estimate)
}

/// In place of the headline, where the rates are estimates or there are none.
pub fn headline(summary: &Summary) -> Option<String> {
    let Some(review) = estimated(summary) else {
        let is_due = summary.is_unscored() && summary.engines.iter().any(Engine::is_rankable);
        let lead = "No winner yet: nothing is transcribed, and engines that agree can be wrong.";
        return is_due.then(|| lead.into());
    };
    let first = pick::leader(summary)?;
    let (second, metric) = (pick::rivals(summary).next(), spelt_out(summary.ranked_by));
    let rates = match (headline_rate(first), second.and_then(|it| Some((it, headline_rate(it)?)))) {
        (Some(own), Some((second, other))) if own == other && !review.decided => {
            let (one, other, rate) = (&first.name, &second.name, percent(own));
            return Some(format!(
                "No winner yet: {one} and {other} are level, with an estimated {metric} of {rate}."
            ));
        }
        (Some(own), Some((second, other))) => {
            let [own, other] = distinct_percents([own, other]);
            format!(" an estimated {metric} of {own}, against {other} for {}", second.name)
        }
        (Some(own), None) => format!(" an estimated {metric} of {}", percent(own)),
        (None, _) => return Some("No winner yet: the checked items have no words.".into()),
    };
    Some(match (review.decided, second) {
        (_, None) => format!("{} has{rates}.", first.name),
        (true, _) => format!("{} wins, with{rates}.", first.name),
        (false, _) => format!("No winner yet: {} leads, with{rates}.", first.name),
    })
}

pub fn sureness(
    summary: &Summary,
    review: &ReviewSummary,
    first: &Engine,
    second: Option<&Engine>,
) -> Entry {
    let answer = match (second, review.decided) {
        (None, _) => "An estimate",
        (_, true) if pick::better_unranked(summary).is_some() => "Sure only among those ranked",
        (_, true) => "Sure",
        (_, false) => "Not sure yet",
    };
    let reasons = [Some(basis(review)), second.and_then(gap), outlook(summary, review, first)];
    Entry::new(answer, Vec::from_iter(reasons.into_iter().flatten()).join(" "))
}

fn basis(review: &ReviewSummary) -> String {
    let unclear = match review.cannot_tell {
        0 => String::new(),
        items => format!("; {items} could not be made out"),
    };
    format!(
        "The rates are estimates for the whole corpus, from {} checked by ear ({}, {}{unclear}).",
        count(review.items, "item"),
        count(review.words as usize, "word"),
        minutes(review.audio_s)
    )
}

fn gap(second: &Engine) -> Option<String> {
    let test = second.versus_winner?;
    Some(format!(
        "The gap to {} is {} percentage points (95% interval {}).",
        second.name,
        points(test.gap()?).trim_start_matches('+'),
        points_interval(test.gap_ci95()?)
    ))
}

fn outlook(summary: &Summary, review: &ReviewSummary, first: &Engine) -> Option<String> {
    let close = summary.verdict.too_close_to_call.as_ref().filter(|_| !summary.pairs.is_empty())?;
    if review.decided {
        return Some(
            "The lead is real, by a test that allows for looking after every item.".into(),
        );
    }
    let rivals = if close.is_empty() { "an engine with gaps".into() } else { short_list(close) };
    let next = match review.items_remaining {
        Some(0) => ", and every item is checked".into(),
        Some(more) if review.items + more >= review.total_items => {
            "; if the gap seen is real, it may take every item to show it".into()
        }
        Some(more) => {
            format!("; if the gap seen is real, about {} would", count(more, "more item"))
        }
        None => String::new(),
    };
    Some(format!("The review does not yet tell {} from {rivals}{next}.", first.name))
}

pub fn suspects(summary: &Summary) -> Vec<Block> {
    let Some(all) = summary.suspect_references.as_ref().filter(|all| !all.is_empty()) else {
        return Vec::new();
    };

    let words =
        |text: &str| if text.is_empty() { "∅".into() } else { shorten(text, 40).into_owned() };
    let mut note = "Most engines agree against the reference here, likeliest first; ∅ is no word. \
                    They can all be wrong, so listen before you correct."
        .to_owned();
    if all.len() > MOST_SUSPECTS {
        note += &format!(" --json lists {}.", all.len());
    }
    Table::of(all.iter().take(MOST_SUSPECTS))
        .text("Recording", "The recording in which the words stand.", |it: &&Suspect| {
            let own = Evidence::all("find", "suspect")
                .with("said", &it.reference)
                .with("wrote", &it.heard);
            let own = own.with("word", &it.word.to_string()).with("recording", &it.recording);
            Entry::new(shorten(&it.recording, 40), "").leading_to(own)
        })
        .text(
            "Reference",
            "What the reference, the transcript taken to be right, says there.",
            |it| words(&it.reference),
        )
        .text("Engines heard", "What most engines wrote in its place.", |it| words(&it.heard))
        .titled("References that may be wrong", &note)
}
