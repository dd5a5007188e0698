//! Which engine to pick, in a few words.

use asrmark_summary::{DecidedBy, Engine, Metric, Summary, WithoutGaps};
use asrmark_types::message::listed;

use super::{doubts, headline_rate, review};
use crate::document::Entry;
use crate::figures::percent;

/// An engine with this error rate is of little use, even if it is the best.
const POOR_RATE: f64 = 0.5;
/// An engine with this share of another's errors, or less, is clearly better.
const CLEARLY_FEWER: f64 = 0.8;
const FOR_NOW: &str = ", for now";
const MOST_NAMES: usize = 4;
/// The share of turns that a budget asks for.
const WITHIN_BUDGET: f64 = 0.95;

/// The first ranked engine, unless the verdict is that there is no winner.
pub fn leader(summary: &Summary) -> Option<&Engine> {
    let first = summary.engines.first().filter(|engine| engine.rank.is_some())?;
    summary.verdict.better_despite_gaps.is_none().then_some(first)
}

/// The other ranked engines, best first.
pub fn rivals(summary: &Summary) -> impl Iterator<Item = &Engine> + Clone {
    summary.engines.iter().skip(1).filter(|engine| engine.rank.is_some())
}

/// An engine with gaps that beats the leader on the recordings that both completed.
pub struct BetterUnranked<'a> {
    pub engine: &'a Engine,
    pub rates: WithoutGaps,
    /// It is clearly better, and on most of the corpus.
    pub is_likely_best: bool,
}

/// Of several, the one that is likeliest to win.
pub fn better_unranked<'a>(summary: &'a Summary) -> Option<BetterUnranked<'a>> {
    leader(summary)?;
    let share = |rates: WithoutGaps| rates.rate / rates.first_rate;
    let better = |engine: &'a Engine| {
        let rates = engine.without_gaps.filter(|it| it.rate < it.first_rate)?;
        let is_likely_best =
            share(rates) <= CLEARLY_FEWER && engine.covered >= engine.missing.len();
        Some(BetterUnranked { engine, rates, is_likely_best })
    };
    summary.engines.iter().filter_map(better).min_by(|a, b| {
        let by_rate = share(a.rates).total_cmp(&share(b.rates));
        b.is_likely_best.cmp(&a.is_likely_best).then(by_rate)
    })
}

/// Whether even the leader makes as many errors as there are words.
pub fn is_useless(summary: &Summary, leader: &Engine) -> bool {
    is_word_rate(summary) && headline_rate(leader).is_some_and(|rate| rate >= 1.0)
}

/// Whether the answer is about the leader alone, so that the other answers need not name it.
pub fn names_only(summary: &Summary, leader: &Engine) -> bool {
    let text = choice(summary, leader).text;
    summary.engines.len() == 1 || text.trim_end_matches(FOR_NOW) == leader.name
}

pub fn answer(summary: &Summary) -> Entry {
    let Some(leader) = leader(summary) else { return Entry::new("None yet", "") };
    let Entry { text, aside, .. } = choice(summary, leader);
    let reservations = reservations(summary, leader);
    let text = match text == leader.name && !reservations.is_empty() {
        true => format!("{text}, with care"),
        false => text,
    };
    Entry::new(text, [aside, reservations.join(" ")].join(" ").trim())
}

fn choice(summary: &Summary, leader: &Engine) -> Entry {
    let (name, verdict) = (&leader.name, &summary.verdict);
    let for_now = |why: &str| Entry::new(format!("{name}{FOR_NOW}"), why);
    if is_useless(summary, leader) {
        return Entry::new("None", "");
    }
    let is_undecided = review::estimated(summary).is_some_and(|review| !review.decided);
    if let Some(better) = better_unranked(summary) {
        let why =
            format!("{} may be better than {name}, once it can be ranked.", better.engine.name);
        let is_open = better.is_likely_best || is_undecided;
        return if is_open { Entry::new("None yet", why) } else { for_now(&why) };
    }
    let Some(second) = rivals(summary).next() else {
        return match summary.engines.len() {
            1 => Entry::new("Nothing to compare", format!("{name} is the only engine.")),
            _ => for_now("The others are not ranked, so it has not beaten them."),
        };
    };
    if is_undecided {
        return Entry::new("None yet", "");
    }
    if !verdict.winners_by_language.is_empty() {
        let each = doubts::languages_won(summary).map(|(name, won)| format!("{name} for {won}"));
        let one = format!("If one engine must serve all languages, {name} has the fewest errors.");
        let open = doubts::languages_open(summary).map(|open| format!("no sure pick for {open}"));
        return Entry::new(Vec::from_iter(each.chain(open)).join("; "), one);
    }
    let suite = summary.suite.as_ref().filter(|suite| suite.winners_differ);
    if let Some(other) = suite.and_then(|suite| suite.mean.winner.as_ref()) {
        let why = format!("{name} if every word counts alike, and {other} if every corpus does.");
        return Entry::new(format!("{name} or {other}"), why);
    }
    match (verdict.decided_by, verdict.too_close_to_call.as_deref()) {
        (Some(DecidedBy::Tie), _) => {
            let rates = |engine: &Engine| (headline_rate(engine), engine.cer.map(|it| it.errors));
            let tied = rivals(summary).filter(|rival| rates(rival) == rates(leader));
            let tied = Vec::from_iter([leader].into_iter().chain(tied).map(|it| &it.name));
            Entry::new(
                listed(&tied, "or"),
                format!("They have the same {}.", super::metric(summary)),
            )
        }
        (_, Some([])) => Entry::new(name, fewer_errors(leader, second).unwrap_or_default()),
        (_, Some(close)) => {
            for_now(&format!("{} may be as good, so weigh time and money too.", names(close)))
        }
        (_, None) => for_now("It is first on these recordings, which may be luck."),
    }
}

/// A few names as a sentence has them, or else how many.
fn names(all: &[String]) -> String {
    if all.len() > MOST_NAMES { format!("{} others", all.len()) } else { listed(all, "or") }
}

fn is_word_rate(summary: &Summary) -> bool {
    matches!(summary.ranked_by, Metric::Wer | Metric::Cer)
}

fn fewer_errors(leader: &Engine, second: &Engine) -> Option<String> {
    let saved = 1.0 - headline_rate(leader)? / headline_rate(second)?;
    (0.01..0.995).contains(&saved).then(|| {
        format!("It makes {:.0}% fewer errors than {}, the next best.", 100.0 * saved, second.name)
    })
}

/// What speaks against the leader, though it has the fewest errors.
fn reservations(summary: &Summary, leader: &Engine) -> Vec<String> {
    let name = &leader.name;
    let poor = headline_rate(leader).filter(|&rate| is_word_rate(summary) && rate >= POOR_RATE);
    let poor = poor
        .map(|_| format!("{name} gets half or more wrong: check the language and the references."));
    let kept = leader.live.as_ref().and_then(|live| live.load.within_budget);
    let late = kept
        .filter(|&share| share < WITHIN_BUDGET)
        .map(|share| format!("{name} answers only {} of turns within the budget.", percent(share)));
    let broken = (leader.broken_share() > 0.0)
        .then(|| format!("{name} mishandles some turns: see the cautions."));
    let behind = doubts::behind_in_language(summary, leader, CLEARLY_FEWER);
    [poor, behind, late, broken].into_iter().flatten().collect()
}
