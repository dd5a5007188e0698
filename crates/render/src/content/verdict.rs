//! The answer: who won and by which rule, whether the lead is real, and who is best at the rest.

use asrmark_summary::{DecidedBy, Engine, Metric, Summary};

use super::glossary::spelt_out;
use super::{
    cautions, doubts, engine, groups, headline_rate, is_preliminary, live, metric, next, pick,
    rate, review, speed, tradeoff, why_untested,
};
use crate::document::{Block, Entry};
use crate::figures::{
    count, distinct_percents, minutes, number, p_value, percent, points, points_interval,
    short_list, time,
};

pub fn blocks(summary: &Summary) -> Vec<Block> {
    let mut blocks = answer(summary);
    blocks.extend(next::step(summary, None).map(Block::Next));
    blocks.push(Block::Note(scope(summary)));
    blocks.extend(cautions::block(summary));
    blocks
}

/// Who is best at something other than errors.
pub fn highlights(summary: &Summary) -> Option<Block> {
    let mut highlights = Vec::new();
    if pick::rivals(summary).next().is_some() && summary.winner.is_some() {
        highlights.extend(best_at_terms(summary));
        highlights.extend(fastest(summary));
    }
    highlights.extend(summary.engines.iter().filter_map(live::capacity_highlight));
    (!highlights.is_empty()).then_some(Block::Highlights(highlights))
}

/// The headline, and then what to pick, how sure that is and what it costs.
pub fn answer(summary: &Summary) -> Vec<Block> {
    let headline = review::headline(summary).or_else(|| doubts::no_winner(summary));
    let mut answers = vec![("Pick", pick::answer(summary))];
    if let Some(leader) = pick::leader(summary) {
        let runner_up = pick::rivals(summary).next();
        let sureness = match review::estimated(summary) {
            Some(review) => Some(review::sureness(summary, review, leader, runner_up)),
            None => runner_up.map(|runner_up| sureness(summary, leader, runner_up)),
        };
        answers.extend(sureness.map(|answer| ("How sure", answer)));
        answers.push(("Time", tradeoff::time_taken(summary, leader)));
        answers.push(("Money", tradeoff::price(summary, leader)));
    }
    let headline = with_unranked(summary, headline.unwrap_or_else(|| ranked(summary)));
    vec![Block::Lead(headline), Block::Answers(answers)]
}

/// Adds an engine with gaps that beats the leader. It comes first if it is likely the best.
fn with_unranked(summary: &Summary, headline: String) -> String {
    let Some((leader, better)) = pick::leader(summary).zip(pick::better_unranked(summary)) else {
        return headline;
    };
    let [own, other] = distinct_percents([better.rates.rate, better.rates.first_rate]);
    let article = if review::estimated(summary).is_some() { "an estimated" } else { "a" };
    let fact = format!(
        "{}, which is not ranked, does better than {} on the {} that both completed: {article} {} \
         of {own} against {other}.",
        better.engine.name,
        leader.name,
        count(better.engine.covered, "recording"),
        metric(summary)
    );
    if !better.is_likely_best {
        return format!("{headline} But {fact}");
    }
    let claims_lead = pick::rivals(summary).next().is_some() && headline.starts_with(&leader.name);
    format!("{fact} {}{headline}", if claims_lead { "Of those ranked, " } else { "" })
}

fn ranked(summary: &Summary) -> String {
    match (pick::leader(summary), pick::rivals(summary).next()) {
        (None, _) if is_preliminary(summary) => "A preliminary run names no winner.".into(),
        (None, _) => "No engine could be ranked.".into(),
        (Some(only), None) => alone(summary, only),
        (Some(winner), Some(runner_up)) => {
            let parts = [
                Some(lead(summary, winner, runner_up)),
                super::suite::other_winner(summary),
                doubts::by_language(summary),
            ];
            Vec::from_iter(parts.into_iter().flatten()).join(" ")
        }
    }
}

fn sureness(summary: &Summary, winner: &Engine, runner_up: &Engine) -> Entry {
    let is_split = !summary.verdict.winners_by_language.is_empty()
        || summary.suite.as_ref().is_some_and(|suite| suite.winners_differ);
    let answer = match summary.verdict.too_close_to_call.as_deref() {
        None => "Not known",
        Some([]) if pick::better_unranked(summary).is_some() => "Sure only among those ranked",
        Some([]) if pick::is_useless(summary, winner) => "Sure only of the order",
        Some([]) if is_split => "Sure only of the overall lead",
        Some([]) => "Sure",
        Some(_) => "Not sure",
    };
    let reasons = [
        Some(significance(summary, winner, runner_up)),
        doubts::still_open(summary, winner),
        as_written(summary, winner),
    ];
    Entry::new(answer, Vec::from_iter(reasons.into_iter().flatten()).join(" "))
}

fn alone(summary: &Summary, only: &Engine) -> String {
    let figure = match headline_rate(only) {
        Some(rate) => format!("has a {} of {}", spelt_out(summary.ranked_by), percent(rate)),
        None => "has no error rate, since every reference is empty".into(),
    };
    let others = if summary.engines.len() > 1 { ", the only engine ranked," } else { "" };
    let holds =
        live::capacity_of(only).and_then(live::held).map(|calls| format!(" and holds {calls}"));
    format!("{}{others} {figure}{}.", only.name, holds.unwrap_or_default())
}

fn lead(summary: &Summary, winner: &Engine, runner_up: &Engine) -> String {
    let (first, second, metric) = (&winner.name, &runner_up.name, spelt_out(summary.ranked_by));
    let against = |figures: Option<[String; 2]>| {
        figures
            .map(|[own, other]| format!(", {own} against {other} for {second}"))
            .unwrap_or_default()
    };
    let rates = |rate: fn(&Engine) -> Option<f64>| {
        against(rate(winner).zip(rate(runner_up)).map(|rates| distinct_percents(rates.into())))
    };
    let tied = rate(winner.headline().copied())
        .map(|rate| format!(" at a {metric} of {rate}"))
        .unwrap_or_default();
    let rule = match summary.verdict.decided_by {
        Some(DecidedBy::Cer) if summary.ranked_by == Metric::Wer => {
            format!(
                "on character error rate (CER){}, after a tie{tied}",
                rates(|engine| engine.cer?.rate)
            )
        }
        Some(DecidedBy::CutOffs) => {
            format!(
                "with fewer turns cut off, missed or incomplete, after a tie with {second}{tied}"
            )
        }
        Some(DecidedBy::Time) => format!("on median time, after a tie with {second}{tied}"),
        Some(DecidedBy::Tie) => format!("by name alone, after a tie with {second}{tied}"),
        _ if headline_rate(winner).is_none() => "with the fewest errors".into(),
        _ => format!("with the lowest {metric}{}", rates(headline_rate)),
    };
    match summary.verdict.too_close_to_call.as_deref() {
        Some([]) => format!("{first} wins {rule}."),
        Some(_) => format!("{first} ranks first {rule}, but it is too close to call."),
        None => format!("{first} ranks first {rule}."),
    }
}

fn significance(summary: &Summary, winner: &Engine, runner_up: &Engine) -> String {
    let groups = groups(&summary.statistics);
    match summary.verdict.too_close_to_call.as_deref() {
        None => format!(
            "Whether the lead is real cannot be tested: {}.",
            why_untested(&summary.corpus, &summary.statistics, summary.ranked_by)
        ),
        Some([]) => format!(
            "The lead is real: over {groups}, luck is an unlikely cause.{}",
            gap(runner_up).unwrap_or_default()
        ),
        Some(close) => {
            let (by_numbers, by_chance): (Vec<_>, Vec<_>) =
                close.iter().partition(|name| doubts::is_down_to_numbers(summary, name));
            let by_numbers = (!by_numbers.is_empty()).then(|| {
                format!(
                    "The lead over {} is not called real: the language has no number rules, and \
                     numbers in digits against numbers in words could explain the gap.",
                    short_list(&by_numbers)
                )
            });
            let by_chance = (!by_chance.is_empty()).then(|| {
                let (name, others) = (&winner.name, short_list(&by_chance));
                format!("A test over {groups} cannot tell {name} from {others}.")
            });
            Vec::from_iter(by_numbers.into_iter().chain(by_chance)).join(" ")
        }
    }
}

fn gap(engine: &Engine) -> Option<String> {
    let test = engine.versus_winner?;
    let p = p_value(test.p?);
    Some(format!(
        " The gap to {} is {} percentage points (95% interval {}, p {}).",
        engine.name,
        points(test.gap()?).trim_start_matches('+'),
        points_interval(test.gap_ci95()?),
        p.strip_prefix('<').map_or(format!("= {p}"), |bound| format!("< {bound}")),
    ))
}

/// The ranking shows a change further down.
fn as_written(summary: &Summary, winner: &Engine) -> Option<String> {
    let first = summary.verdict.order_as_written.as_ref()?.first()?;
    (*first != winner.name)
        .then(|| format!("As written, where style counts too, {first} would be first."))
}

fn best_at_terms(summary: &Summary) -> Option<(String, Entry)> {
    let best = &summary.verdict.best_at_terms;
    let terms = engine(summary, best.first()?)?.terms?;
    let tie = if best.len() > 1 { "a tie at " } else { "" };
    let figure = format!("{tie}{} of {} written exactly", terms.exact, terms.total);
    Some(("Best at terms".into(), Entry::new(short_list(best), figure)))
}

fn fastest(summary: &Summary) -> Option<(String, Entry)> {
    let fastest = engine(summary, summary.verdict.fastest.as_ref()?)?;
    let speed = match &fastest.live {
        Some(_) => {
            format!(
                "the caller waits {}, {}",
                time(fastest.median_ms(summary.boundary?)?),
                live::median_label(summary)
            )
        }
        None => {
            let rtf = speed::declared(summary, fastest)?.speed.rtf_total;
            format!(
                "real-time factor {} in total, at the {} boundary",
                number(rtf.0),
                summary.boundary?
            )
        }
    };
    let errors =
        rate(fastest.headline().copied()).map(|rate| format!("; {} {rate}", metric(summary)));
    Some(("Fastest".into(), Entry::new(&fastest.name, speed + &errors.unwrap_or_default())))
}

/// What was measured, in one line.
pub fn scope(summary: &Summary) -> String {
    let corpus = &summary.corpus;
    let speech = if corpus.synthetic == Some(true) { "synthetic speech" } else { "audio" };
    let mut parts = vec![count(corpus.recordings, "recording")];
    parts.extend(corpus.audio_s.map(|seconds| format!("{} of {speech}", minutes(seconds))));
    parts.push(format!("text rules {}", summary.rules));
    if let Some(run) = &summary.run {
        parts.push(format!("codec {}", run.conditions.codec));
        parts.extend(
            run.conditions.is_telephone().then(|| format!("{} Hz", run.conditions.sample_rate_hz)),
        );
        parts.push(match &run.conditions.live {
            Some(live) => live.to_string(),
            None => format!("{} boundary", run.conditions.boundary),
        });
        parts.extend(speed::under_load(&run.conditions).then(|| speed::load(&run.conditions)));
    }
    parts.join(" · ")
}
