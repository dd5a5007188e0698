//! Who wins: the lowest WER, then the lowest CER, then the lowest median time. Where CER ranks, WER
//! has no say.

use asrmark_journal::Boundary;

use crate::*;

/// A rate to sort by. Over no reference there is none, and the fewer errors the better.
pub fn sort_key(errors: Option<Errors>) -> f64 {
    errors.map_or(0.0, |errors| errors.rate.unwrap_or(errors.errors as f64))
}

/// The keys in the order in which they decide. No time at the boundary loses that tie, and time
/// breaks no tie with a disturbed engine.
fn keys(engine: &Engine, all: &[Engine], boundary: Option<Boundary>) -> [f64; 4] {
    let errors = |engine: &Engine| error_keys(engine.headline().copied(), engine.cer);
    let [headline, cer] = errors(engine);
    let mut disturbed = all.iter().filter(|it| it.unranked_because.is_none() && it.is_disturbed());
    let boundary = boundary.filter(|_| !disturbed.any(|other| errors(other) == [headline, cer]));
    let median_ms = boundary.and_then(|boundary| engine.median_ms(boundary));
    [headline, cer, engine.broken_share(), median_ms.unwrap_or(f64::INFINITY)]
}

pub fn error_keys(headline: Option<Errors>, cer: Option<Errors>) -> [f64; 2] {
    [headline, cer].map(sort_key)
}

/// An engine that only gaps keep from a rank, and that still has fewer errors than engine `best`.
/// One with no result at all beats nothing, though a rate can exceed its 100%.
pub fn beats_despite_gaps(
    engines: &[Engine],
    best: usize,
    keys: impl Fn(usize) -> [f64; 2],
) -> Option<&Engine> {
    let beats = |&at: &usize| engines[at].has_only_gaps() && keys(at) < keys(best);
    (0..engines.len()).find(beats).map(|at| &engines[at])
}

/// Holds each engine with gaps against the first ranked one. `compare` takes its place in `engines`.
pub fn compare_without_gaps(
    engines: &mut [Engine],
    compare: impl Fn(usize) -> Option<WithoutGaps>,
) {
    let has_first = engines.first().is_some_and(|first| first.rank.is_some());
    for (at, engine) in engines.iter_mut().enumerate() {
        engine.without_gaps = (has_first && engine.has_only_gaps()).then(|| compare(at)).flatten();
    }
}

/// Indices of the engines, best first and the unranked last.
pub fn order(engines: &[Engine], boundary: Option<Boundary>) -> Vec<usize> {
    let key = |index: usize| {
        let engine = &engines[index];
        (engine.unranked_because.is_some(), keys(engine, engines, boundary), &engine.name)
    };
    let mut order: Vec<usize> = (0..engines.len()).collect();
    order.sort_by(|&a, &b| key(a).partial_cmp(&key(b)).expect("no key is NaN"));
    order
}

/// Numbers engines that are already in order.
pub fn rank(engines: &mut [Engine], boundary: Option<Boundary>) -> Verdict {
    let count = engines.iter().take_while(|engine| engine.unranked_because.is_none()).count();
    let keys = |at: usize| error_keys(engines[at].headline().copied(), engines[at].cer);
    let better = beats_despite_gaps(engines, 0, keys).filter(|_| count > 0);
    let better_despite_gaps = better.map(|engine| engine.name.clone());
    let ranked = &mut engines[..count];
    for (place, engine) in (1..).zip(ranked.iter_mut()) {
        engine.rank = Some(place);
    }
    // Undisturbed, that engine might have been the fastest.
    let fair = boundary.filter(|_| !ranked.iter().any(Engine::is_disturbed));
    // Cutting the caller off is quick, and no kind of speed.
    let timed: Vec<_> = (ranked.iter().filter(|engine| engine.broken_share() == 0.0))
        .filter_map(|engine| Some((engine, engine.slowness(fair?)?)))
        .collect();
    let fastest = timed.iter().min_by(|a, b| a.1.total_cmp(&b.1));
    Verdict {
        decided_by: decided_by(ranked, boundary),
        better_despite_gaps,
        best_at_terms: best_at_terms(ranked),
        fastest: fastest.map(|(engine, _)| engine.name.clone()),
        pareto_front: pareto_front(&timed),
        ..Verdict::default()
    }
}

fn decided_by(ranked: &[Engine], boundary: Option<Boundary>) -> Option<DecidedBy> {
    match ranked {
        [] => None,
        [_] => Some(DecidedBy::Alone),
        [first, second, ..] => {
            let headline =
                first.ranked_by.pick_any(DecidedBy::Wer, DecidedBy::Cer, DecidedBy::Metric);
            let (first, second) = (keys(first, ranked, boundary), keys(second, ranked, boundary));
            let rules = [headline, DecidedBy::Cer, DecidedBy::CutOffs, DecidedBy::Time];
            let deciding = (0..rules.len()).find(|&key| first[key] != second[key]);
            Some(deciding.map_or(DecidedBy::Tie, |key| rules[key]))
        }
    }
}

fn best_at_terms(ranked: &[Engine]) -> Vec<String> {
    let exact = |engine: &Engine| engine.terms.map_or(0, |terms| terms.exact);
    let most = ranked.iter().map(exact).max().filter(|&most| most > 0);
    let best = ranked.iter().filter(|engine| Some(exact(engine)) == most);
    best.map(|engine| engine.name.clone()).collect()
}

fn pareto_front(timed: &[(&Engine, f64)]) -> Vec<String> {
    let point =
        |&(engine, slowness): &(&Engine, f64)| (sort_key(engine.headline().copied()), slowness);
    let beaten = |own: (f64, f64)| {
        timed.iter().map(point).any(|other| other != own && other.0 <= own.0 && other.1 <= own.1)
    };
    let front = timed.iter().filter(|entry| !beaten(point(entry)));
    front.map(|(engine, _)| engine.name.clone()).collect()
}
