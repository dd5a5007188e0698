//! What the leading engine costs in time and in money, against the alternatives.

use asrmark_journal::Boundary;
use asrmark_summary::{Engine, Summary};

use super::pick::{names_only, rivals};
use super::speed::includes_load;
use super::{headline_rate, live, metric};
use crate::document::Entry;
use crate::figures::{duration, money, percent, round, short_list, time};

/// Figures within this ratio of each other are called about the same.
const ABOUT_THE_SAME: f64 = 1.1;
/// No caller notices a smaller difference in waits, whatever their ratio.
const NOTICEABLE_MS: f64 = 20.0;

/// An engine and what it costs, in time or in money.
type Costed<'a> = (&'a Engine, f64);

pub fn time_taken(summary: &Summary, leader: &Engine) -> Entry {
    let Some(boundary) = summary.boundary else {
        return Entry::new("Not measured", "Only transcripts were scored.");
    };
    let is_spoilt = |engine: &Engine| {
        engine.is_disturbed() || engine.live.as_ref().is_some_and(|live| live.load.harness_limited)
    };
    if is_spoilt(leader) || rivals(summary).any(is_spoilt) {
        return Entry::new("Not known", "This machine was too busy for fair times.");
    }
    let name = &leader.name;
    let Some(own) = leader.slowness(boundary) else {
        return Entry::new("Not measured", format!("{name} has no {boundary} time."));
    };
    if leader.broken_share() > 0.0 {
        return Entry::new("Not comparable", "An engine that mishandles turns only looks quick.");
    }
    let is_live = leader.live.is_some();
    let shown = |value: f64| if is_live { time(value) } else { duration(3600.0 * value) };
    let (subject, basis) = match is_live {
        true => ("The caller waits", live::median_label(summary).to_owned()),
        false => ("An hour of audio takes", timed(boundary).to_owned()),
    };
    let slowness = |engine: &Engine| {
        engine.slowness(boundary).filter(|&value| engine.broken_share() == 0.0 && value > 0.0)
    };
    let Some(((rival, other), least)) = alternatives(summary, own, slowness).filter(|_| own > 0.0)
    else {
        return Entry::new(
            format!("{subject} {}{} ({basis})", shown(own), with(summary, leader)),
            "",
        );
    };
    let is_noticeable = !is_live || (own - other).abs() >= NOTICEABLE_MS;
    let mut answer = match multiple(own, other).filter(|_| is_noticeable) {
        None => format!("about as fast as {}", rival.name),
        Some(times) if own > other => format!("{times} as slow as {}", rival.name),
        Some(times) => format!("{times} as fast as {}", rival.name),
    };
    if includes_load(leader) != includes_load(rival) {
        let loading = if includes_load(leader) { name } else { &rival.name };
        answer += &format!(", counting the time that {loading} takes to load");
    }
    if summary.run.as_ref().is_some_and(|run| run.hardware.len() > 1) {
        answer += ", though several machines took the times";
    }
    let mut reason = format!(
        "{subject} {} with {name} and {} with {} ({basis}).",
        shown(own),
        shown(other),
        rival.name
    );
    reason.extend(least.map(|least| extreme(summary, "fastest", least, shown)));
    Entry::new(about(summary, leader, "is ", &answer), reason)
}

fn timed(boundary: Boundary) -> &'static str {
    match boundary {
        Boundary::Decode => "decode time: the model alone",
        Boundary::Request => "request time: sending to answer",
        Boundary::EndToEnd => "end-to-end time: file to saved text",
    }
}

pub fn price(summary: &Summary, leader: &Engine) -> Entry {
    let money = |amount: f64| if amount == 0.0 { "nothing".into() } else { money(amount) };
    let price = |engine: &Engine| Some(engine.cost?.per_1000_hours);
    let name = &leader.name;
    let Some(own) = price(leader) else {
        let why = match summary.engines.iter().any(|engine| engine.cost.is_some()) {
            _ if summary.run.is_none() => "Transcripts carry no price.".into(),
            true => format!("{name} has no price_per_hour, so it cannot be compared."),
            false => "The report has no prices; an engine's is set with price_per_hour.".into(),
        };
        return Entry::new("Not known", why);
    };
    let unpriced = rivals(summary).filter(|it| it.cost.is_none()).map(|it| &it.name);
    // Those that may be as accurate, or else the next best, are the real alternatives.
    let close = summary.verdict.too_close_to_call.as_deref().unwrap_or_default();
    let second = rivals(summary).next().map(|it| &it.name);
    let (nearest, unpriced): (Vec<_>, Vec<_>) =
        unpriced.partition(|&it| close.contains(it) || Some(it) == second);
    let but = match nearest.is_empty() {
        true => String::new(),
        false => format!(", but there is no price for {}", short_list(&nearest)),
    };
    let unpriced = (!unpriced.is_empty())
        .then(|| format!(" There is no price for {}.", short_list(&unpriced)));
    let Some(((rival, other), least)) = alternatives(summary, own, price) else {
        let answer =
            format!("1,000 hours of audio cost {}{}{but}", money(own), with(summary, leader));
        return Entry::new(answer, unpriced.unwrap_or_default().trim());
    };
    let (verb, answer) = match multiple(own, other) {
        _ if own == other => ("", format!("costs the same as {}", rival.name)),
        _ if own == 0.0 => ("is ", format!("free, unlike {}", rival.name)),
        _ if other == 0.0 => ("", format!("costs more than {}, which is free", rival.name)),
        None => ("", format!("costs about the same as {}", rival.name)),
        Some(times) if own > other => ("", format!("costs {times} as much as {}", rival.name)),
        Some(times) => ("is ", format!("cheaper than {}, which costs {times} as much", rival.name)),
    };
    let mut reason = format!(
        "At your prices, 1,000 hours of audio cost {} with {name} and {} with {}.",
        money(own),
        money(other),
        rival.name
    );
    reason.extend(least.map(|least| extreme(summary, "cheapest", least, money)));
    reason.extend(unpriced);
    Entry::new(about(summary, leader, verb, &answer) + &but, reason)
}

/// A claim about the leader, which it names unless the pick has just named it alone.
fn about(summary: &Summary, leader: &Engine, verb: &str, claim: &str) -> String {
    match names_only(summary, leader) {
        true => capital(claim),
        false => format!("{} {verb}{claim}", leader.name),
    }
}

fn with(summary: &Summary, leader: &Engine) -> String {
    if names_only(summary, leader) { String::new() } else { format!(" with {}", leader.name) }
}

/// The engine to hold the leader against, and any other that costs clearly less than both.
///
/// The first is the least costly of those that may be as accurate, or else the next best: the
/// fastest of all may be too poor to be an alternative.
fn alternatives(
    summary: &Summary,
    own: f64,
    cost: impl Fn(&Engine) -> Option<f64>,
) -> Option<(Costed<'_>, Option<Costed<'_>>)> {
    let all = Vec::from_iter(rivals(summary).filter_map(|rival| Some((rival, cost(rival)?))));
    let by_cost = |a: &&Costed, b: &&Costed| a.1.total_cmp(&b.1);
    let close = summary.verdict.too_close_to_call.as_deref().unwrap_or_default();
    let contenders = all.iter().filter(|(rival, _)| close.contains(&rival.name));
    let nearest = *contenders.min_by(by_cost).or(all.first())?;
    let least = all.iter().min_by(by_cost).filter(|it| it.1 * ABOUT_THE_SAME < own.min(nearest.1));
    Some((nearest, least.copied()))
}

fn extreme(summary: &Summary, most: &str, least: Costed, shown: impl Fn(f64) -> String) -> String {
    let errors =
        headline_rate(least.0).map(|it| format!(", with a {} of {}", metric(summary), percent(it)));
    format!(" The {most} is {} ({}){}.", least.0.name, shown(least.1), errors.unwrap_or_default())
}

/// The larger over the smaller in words, unless they are about the same.
fn multiple(a: f64, b: f64) -> Option<String> {
    const WORDS: [&str; 8] = ["three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let ratio = a.max(b) / a.min(b);
    let whole = ratio.round();
    (ratio >= ABOUT_THE_SAME).then(|| match whole as usize {
        _ if (ratio / whole - 1.0).abs() > 0.05 => {
            format!("{} times", round((10.0 * ratio).round() / 10.0))
        }
        2 => "twice".into(),
        few @ 3..=10 => format!("{} times", WORDS[few - 3]),
        many => format!("{many} times"),
    })
}

fn capital(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_ratio_is_a_word_only_where_it_is_nearly_whole() {
        let worded = |ratio| super::multiple(1.0, ratio).unwrap_or_default();
        assert_eq!(
            [1.05, 1.3, 1.96, 0.5, 2.5, 3.1, 41.7].map(worded),
            ["", "1.3 times", "twice", "twice", "2.5 times", "three times", "42 times"]
        );
    }
}
