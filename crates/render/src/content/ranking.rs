//! The ranking, and the tables of errors that explain it.

use asrmark_summary::{Engine, Errors, InputCheck, Metric, Summary};

use super::glossary as means;
use super::{by_engine, cautions, groups, live, metric, metrics, rate, speed, why_untested};
use crate::document::{Block, Entry, NOT_MEASURED, Table};
use crate::evidence::Evidence;
use crate::figures::{count, interval, number, p_value, points, points_interval, time};

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let mut blocks = table(summary);
    blocks.extend(super::verdict::highlights(summary));
    blocks.extend(cautions::findings(summary));
    blocks.extend(super::suite::blocks(summary));
    blocks.extend(common(summary));
    blocks.extend(live::blocks(summary));
    blocks.extend(speed::blocks(summary));
    blocks
}

/// What fewer readers need.
pub fn more_figures(summary: &Summary) -> Vec<Block> {
    let mut blocks = pairs(summary);
    blocks.extend(error_kinds(summary));
    blocks.extend(speed::more_figures(summary));
    blocks.extend(super::review::suspects(summary));
    blocks
}

pub fn table(summary: &Summary) -> Vec<Block> {
    let boundary = summary.boundary.map(|boundary| boundary.to_string()).unwrap_or_default();
    let times =
        |engine: &Engine| speed::declared(summary, engine).filter(|_| engine.live.is_none());
    let timed = |meaning: &str| means::timed(meaning, summary.boundary.unwrap_or_default());
    let written = |rate| {
        format!("The {} when style counts too, such as “ten” for “10”.", means::spelt_out(rate))
    };
    let ci95 = |errors: Option<Errors>| errors?.ci95.map(interval);
    let by_characters = summary.ranked_by == Metric::Cer;
    let as_written = |engine: &Engine| engine.as_written.filter(|_| summary.forgives_style());
    let further = |engine: &Engine| engine.further.get(&summary.ranked_by).copied();
    let [title, qualifier] = metrics::ranking_title(summary);
    let table = Table::of(&summary.engines)
        .figures("#", "", means::RANK, |e| {
            e.rank.map_or(NOT_MEASURED.into(), |rank| rank.to_string())
        })
        .text("Engine", means::ENGINE, |e| e.name.clone())
        .figures(&title, &qualifier, means::of_metric(summary.ranked_by), |e| rate(further(e)))
        .figures(&title, "95% interval", means::INTERVAL, |e| ci95(further(e)))
        .figures("WER", "", means::of_metric(Metric::Wer), |e| rate(e.wer))
        .figures("WER", "95% interval", means::INTERVAL, |e| ci95(e.wer).filter(|_| !by_characters))
        .figures("CER", "", means::of_metric(Metric::Cer), |e| rate(e.cer))
        .figures("CER", "95% interval", means::INTERVAL, |e| ci95(e.cer).filter(|_| by_characters))
        .figures("WER", "as written", &written(Metric::Wer), |e| {
            rate(as_written(e)?.wer).filter(|_| !by_characters)
        })
        .figures("CER", "as written", &written(Metric::Cer), |e| rate(as_written(e)?.cer))
        .figures("Errors", "", means::ERRORS_ON_SILENCE, |e| {
            e.headline()
                .filter(|all| all.rate.is_none())
                .map(|all| Evidence::find("errors", &e.name).count(all.errors))
        })
        .figures("Disagreement", "", means::DISAGREEMENT, |e| {
            e.disagreement.filter(|_| summary.is_unscored()).map(crate::figures::percent)
        })
        .figures("Covered", "", means::COVERED, |e| {
            Entry::from(format!("{}/{}", e.covered, summary.corpus.recordings))
                .leading_to(cautions::missing(e))
        })
        .figures(
            "Failed",
            "attempts",
            "Calls that ended in an error, even if another try then succeeded.",
            |e| Some(Evidence::find("failures", &e.name).count(e.failed_attempts? as u64)),
        )
        .text(
            "Input",
            "Whether the model is known to have heard the audio that was sent. “Unverified” \
             only means that the engine gives no checksum; “mismatch” means that it heard \
             something else.",
            |e| e.input_check.map(input_check),
        )
        .figures("Median", &boundary, &timed(&means::median(speed::ONE_RECORDING)), |e| {
            times(e).map(|t| time(t.spread.median_ms) + speed::time_mark(e))
        })
        .figures("RTF total ↓", &boundary, &timed(means::RTF_TOTAL), |e| {
            times(e).map(|t| number(t.speed.rtf_total.0) + speed::time_mark(e))
        })
        .figures("Caller's wait", live::median_label(summary), &means::median(means::WAIT), |e| {
            e.live
                .as_ref()
                .and(e.median_ms(summary.boundary?))
                .map(|ms| time(ms) + speed::time_mark(e))
        })
        .best(|engine| summary.winner.as_ref() == Some(&engine.name));
    let mut note = errors_note(summary);
    if summary.engines.iter().any(|engine| times(engine).is_some()) {
        note += " RTF is the real-time factor: all processing time over all audio time, so lower \
                 is faster.";
    }
    note += &live::ranking_note(summary);
    note += &speed::marks_note(summary);
    table.titled("", &note)
}

fn errors_note(summary: &Summary) -> String {
    if summary.is_unscored() {
        let is_shown = summary.engines.iter().any(|engine| engine.disagreement.is_some());
        let disagreement = format!("Disagreement: {}", means::DISAGREEMENT);
        return if is_shown { &disagreement } else { "Errors need references." }.into();
    }
    let any = |has: fn(&Engine) -> bool| summary.engines.iter().any(has);
    let meaning = match (any(|e| rate(e.wer).is_some()), any(|e| rate(e.cer).is_some())) {
        _ if summary.ranked_by.is_further() => means::of_metric(summary.ranked_by),
        (true, true) => {
            "WER is the word error rate: wrong, missing and extra words, over the words said. CER, \
             the character error rate, is the same for characters. Lower is better."
        }
        (true, false) => means::of_metric(Metric::Wer),
        (false, true) => means::of_metric(Metric::Cer),
        (false, false) => "Empty references give no rate, so errors are counted.",
    };
    let mut note = match summary.ranked_by {
        Metric::Der => meaning.into(),
        _ => format!("{meaning} Texts are compared under the rules {}.", summary.rules),
    };
    if summary.forgives_style() && any(|engine| engine.as_written.is_some()) {
        note += " Those forgive style, such as “ten” for “10”; “as written” does not.";
        if let Some(order) = &summary.verdict.order_as_written {
            note += &format!(" As written, the order differs: {}.", order.join(", "));
        }
    }
    if any(|engine| !engine.missing.is_empty()) {
        note += " A recording with no result counts as all deletions.";
    }
    note.extend(no_interval(summary).map(|why| format!(" {why}")));
    note
}

/// Why the table has no intervals. With several ranked engines, the verdict has already said it.
pub fn no_interval(summary: &Summary) -> Option<String> {
    let mut errors = summary.engines.iter().filter_map(Engine::headline);
    let is_unsaid = !summary.is_unscored() && summary.pairs.is_empty();
    let why = why_untested(&summary.corpus, &summary.statistics, summary.ranked_by);
    (is_unsaid && !errors.any(|all| all.ci95.is_some() || all.rate.is_none()))
        .then(|| format!("There is no interval: {why}."))
}

fn input_check(check: InputCheck) -> &'static str {
    match check {
        InputCheck::Verified => "verified",
        InputCheck::Mismatch => "mismatch",
        InputCheck::Unverified => "unverified",
    }
}

fn common(summary: &Summary) -> Vec<Block> {
    let Some(common) = &summary.common else { return Vec::new() };
    let recordings = count(common.recordings, "recording");
    let all = if common.engines.len() < summary.engines.len() {
        "these engines all"
    } else {
        "every engine"
    };
    Table::of(&common.engines)
        .text("Engine", means::ENGINE, |rates| rates.name.clone())
        .figures(
            &metrics::ranking_title(summary)[0],
            "",
            means::of_metric(summary.ranked_by),
            |rates| rate(rates.further),
        )
        .figures("WER", "", means::of_metric(Metric::Wer), |rates| rate(rates.wer))
        .figures("CER", "", means::of_metric(Metric::Cer), |rates| rate(rates.cer))
        .titled(&format!("On the {recordings} that {all} completed (not a ranking)"), "")
}

fn error_kinds(summary: &Summary) -> Vec<Block> {
    let unit = summary.ranked_by.pick("Word", "Character");
    let blocks =
        by_engine(summary, |engine| engine.headline().filter(|_| !summary.ranked_by.is_further()))
            .figures(
                "Errors",
                "",
                "All errors: substitutions, deletions and insertions together.",
                |(e, errors)| Evidence::find("errors", &e.name).count(errors.errors),
            )
            .figures(
                "Substitutions",
                "",
                "Something was said, and something else was written.",
                |(e, errors)| Evidence::find("substitutions", &e.name).count(errors.substitutions),
            )
            .figures(
                "Deletions",
                "",
                "Something was said, and nothing was written.",
                |(e, errors)| Evidence::find("deletions", &e.name).count(errors.deletions),
            )
            .figures("Insertions", "", "Something was written that was not said.", |(e, errors)| {
                Evidence::find("insertions", &e.name).count(errors.insertions)
            })
            .figures(
                &format!("Reference {}s", unit.to_lowercase()),
                "",
                "How much the references hold. The error rate is the errors over this.",
                |(_, errors)| errors.reference.to_string(),
            )
            .titled(&format!("{unit} errors by kind"), "");
    // A review's estimates are not the errors of particular recordings.
    match super::review::estimated(summary) {
        Some(_) => blocks.into_iter().map(Block::without_evidence).collect(),
        None => blocks,
    }
}

fn pairs(summary: &Summary) -> Vec<Block> {
    let tested: Vec<_> =
        summary.pairs.iter().filter(|pair| pair.test.significant.is_some()).collect();
    // The verdict already gives the one test of two engines.
    if tested.len() < 2 {
        return Vec::new();
    }
    let mut note = format!(
        "Each pair is tested on the same {}. Holm's method raises p to allow for {}; the intervals \
         are not widened for that.",
        groups(&summary.statistics),
        count(tested.len(), "pair")
    );
    if super::review::estimated(summary).is_some() {
        note = format!(
            "Estimated from {}. p allows for the engines compared and for looking after every \
             item, and the intervals do not.",
            groups(&summary.statistics)
        );
    }

    Table::of(tested)
        .text("Ahead", means::AHEAD, |pair| pair.better.clone())
        .text("Behind", means::BEHIND, |pair| pair.worse.clone())
        .figures(
            &format!("{} gap", super::capitalised(metric(summary))),
            "points",
            means::GAP,
            |pair| pair.test.gap().map(points),
        )
        .figures("95% interval", "", means::INTERVAL, |pair| {
            pair.test.gap_ci95().map(points_interval)
        })
        .figures("p", "", means::P, |pair| pair.test.p.map(p_value))
        .text("Real?", means::REAL, |pair| {
            pair.test.significant.map(|real| if real { "yes" } else { "unproven" })
        })
        .titled("Is each gap real?", &note)
}
