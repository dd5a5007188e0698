//! The regression gate's result: whether it passed, and what changed for each engine.

use asrmark_summary::{
    Comparison, DEFAULT_MAX_CAPACITY_DROP, DEFAULT_MAX_INCREASE, EngineChange, Load, Metric,
    MetricChange, Side,
};
use asrmark_text::metrics::speakers::TICKS_PER_S;

use super::{capitalised, groups, live, metrics, rate, why_untested};
use crate::clean::shorten;
use crate::document::{Block, Entry, NOT_MEASURED, Section, Table};
use crate::figures::{count, p_value, percent, points, points_interval, round, short_list, time};

pub fn comparison(comparison: &Comparison) -> [Section; 2] {
    let mut blocks = verdict(comparison);
    blocks.extend(accuracy(comparison));
    blocks.extend(parts(comparison));
    blocks.extend(further(comparison));
    blocks.extend(terms(comparison));
    blocks.extend(speed(comparison));
    blocks.extend(calls(comparison));
    blocks.extend(models(comparison));
    let changed = |engine| changed(engine, comparison.ranked_by);
    let changed = comparison.engines.iter().flat_map(changed).collect();
    [
        Section { title: "Verdict", blocks },
        Section { title: "Recordings that changed most", blocks: changed },
    ]
}

fn verdict(comparison: &Comparison) -> Vec<Block> {
    let regressed = comparison.engines.iter().filter(|engine| !engine.regressions.is_empty());
    let lead = match regressed.clone().map(|engine| &engine.name).collect::<Vec<_>>() {
        _ if comparison.passed => "Passed: no regression.".into(),
        engines => format!("Failed: a regression in {}.", short_list(&engines)),
    };
    let reasons: Vec<String> = regressed
        .flat_map(|engine| engine.regressions.iter().map(|why| format!("{}: {why}", engine.name)))
        .collect();
    let mut blocks = vec![Block::Lead(lead)];
    blocks.extend(
        (!reasons.is_empty()).then(|| Block::List(reasons.into_iter().map(Into::into).collect())),
    );
    blocks.push(Block::Note(gate(comparison)));
    blocks.extend(
        (!comparison.notes.is_empty())
            .then(|| Block::Cautions(comparison.notes.iter().cloned().map(Into::into).collect())),
    );
    blocks
}

fn gate(Comparison { thresholds, corpus, rules, ranked_by, .. }: &Comparison) -> String {
    let most = match round(100.0 * thresholds.max_wer_increase.unwrap_or(DEFAULT_MAX_INCREASE)) {
        one if one == "1" => "1 point".into(),
        points => format!("{points} points"),
    };
    let significant = if thresholds.max_wer_increase.is_none() { "significant or " } else { "" };
    let errors = format!(
        "a rise in {} that is {significant}over {most} (overall or in any one language)",
        ranked_by.name()
    );
    let time =
        thresholds.max_slowdown.map(|most| format!(", over {most} times the base run's time"));
    format!(
        "{}, both runs scored under the rules {rules}. The gate fails on {errors}{}, lost coverage or a lost engine.",
        count(corpus.recordings, "recording"),
        time.unwrap_or_default(),
    )
}

/// "before → after", or nothing where neither side has the figure.
fn both(engine: &EngineChange, figure: impl Fn(&Side) -> Option<String>) -> Option<String> {
    let [base, new] = [&engine.base, &engine.new].map(|side| side.as_ref().and_then(&figure));
    let shown = |figure: &Option<String>| figure.clone().unwrap_or(NOT_MEASURED.into());
    (base.is_some() || new.is_some()).then(|| format!("{} → {}", shown(&base), shown(&new)))
}

fn accuracy(comparison: &Comparison) -> Vec<Block> {
    let Comparison { corpus, statistics, engines, ranked_by, .. } = comparison;
    let mut note = "Each figure is base → new.".to_owned();
    if engines.iter().any(|engine| engine.p.is_some()) {
        note += &format!(" Paired over {}; p is Holm-adjusted.", groups(statistics));
    } else if engines.iter().any(|engine| engine.change(*ranked_by).is_some()) {
        note +=
            &format!(" No change can be tested: {}.", why_untested(corpus, statistics, *ranked_by));
    }
    Table::of(&comparison.engines)
        .text("Engine", |e| e.name.clone())
        .figures(&capitalised(ranked_by.name()), "", |e| match e.of(*ranked_by) {
            Some(change) => Some(further_rates(change)),
            None => both(e, |side| rate(ranked_by.pick(side.wer, side.cer))),
        })
        .figures("Change", "points", |e| e.change(*ranked_by).map(points))
        .figures("95% interval", "", |e| e.change_ci95(*ranked_by).map(points_interval))
        .figures("p", "", |e| e.p.map(p_value))
        .figures("Covered", &format!("of {}", corpus.recordings), |e| {
            both(e, |side| Some(side.covered.to_string()))
        })
        .text("Gate", |e| match (&e.base, e.regressions.is_empty()) {
            (None, _) => "new",
            (_, true) => "passed",
            (_, false) => "FAILED",
        })
        .titled("Accuracy", &note)
}

fn parts(Comparison { engines, ranked_by, .. }: &Comparison) -> Vec<Block> {
    let has = |parts: fn(&EngineChange) -> usize| engines.iter().any(|it| parts(it) > 0);
    let kind = match (has(|it| it.by_language.len()), has(|it| it.by_corpus.len())) {
        (true, true) => "language or corpus",
        (_, true) => "corpus",
        _ => "language",
    };
    Table::of(engines.iter().flat_map(|e| e.parts().map(move |(name, part)| ((e, name), part))))
        .text("Engine", |((engine, _), _)| engine.name.clone())
        .text(&capitalised(kind), |((_, name), _)| (*name).to_owned())
        .figures("Recordings", "", |(_, part)| part.recordings.to_string())
        .figures(ranked_by.name(), "", |(_, part)| {
            Some(format!("{} → {}", percent(part.base_rate?), percent(part.new_rate?)))
        })
        .figures("Change", "points", |(_, part)| part.change.map(points))
        .figures("95% interval", "", |(_, part)| part.change_ci95.map(points_interval))
        .figures("p", "", |(_, part)| part.p.map(p_value))
        .titled(&format!("By {kind}"), "")
}

fn further(Comparison { engines, ranked_by, .. }: &Comparison) -> Vec<Block> {
    let rows = engines.iter().flat_map(|e| e.metrics.iter().map(move |change| (e, change)));
    let note = match rows.clone().any(|(_, change)| change.also_gated) {
        true => "These decide the gate too, by the same limits.",
        false => "These decide the gate only if --metrics names them without wer and cer.",
    };
    Table::of(rows.filter(|(_, change)| change.metric != *ranked_by))
        .text("Engine", |(engine, _)| engine.name.clone())
        .text("Metric", |(_, change)| {
            let [title, qualifier] = metrics::title(change.metric, change.collar_s);
            Entry::new(title, qualifier)
        })
        .figures("Rate", "", |(_, change)| further_rates(change))
        .figures("Change", "points", |(_, change)| change.change.map(points))
        .figures("95% interval", "", |(_, change)| change.change_ci95.map(points_interval))
        .figures("p", "", |(_, change)| change.p.map(p_value))
        .titled("Beyond WER", note)
}

fn further_rates(change: &MetricChange) -> String {
    let [base, new] = [(change.base_rate, change.base_lacks), (change.new_rate, change.new_lacks)]
        .map(|(rate, lack)| {
            let lack = lack.map(|lack| metrics::lack(change.metric, lack).into());
            rate.map(percent).or(lack).unwrap_or(NOT_MEASURED.into())
        });
    format!("{base} → {new}")
}

fn terms(Comparison { engines, .. }: &Comparison) -> Vec<Block> {
    let mut sides = engines.iter().flat_map(|engine| [&engine.new, &engine.base]).flatten();
    let Some(said) = sides.find_map(|side| side.terms) else { return Vec::new() };
    Table::of(engines)
        .text("Engine", |e| e.name.clone())
        .figures("Exact", &format!("of {}", said.total), |e| {
            both(e, |side| Some(side.terms?.exact.to_string()))
        })
        .figures("Change", "points", |e| e.exact_terms_change.map(points))
        .figures("95% interval", "", |e| e.exact_terms_change_ci95.map(points_interval))
        .titled("Terms", "The change is in the share written exactly. It does not decide the gate.")
}

fn speed(comparison: &Comparison) -> Vec<Block> {
    let heading = match comparison.live {
        true => "The caller's wait".into(),
        false => format!("Time at the {} boundary", comparison.boundary),
    };
    Table::of(&comparison.engines)
        .text("Engine", |e| e.name.clone())
        .figures("Median", "", |e| both(e, |side| side.median_ms.map(time)))
        .figures("RTF total ↓", "", |e| {
            both(e, |side| side.rtf_total.map(crate::figures::number))
        })
        .figures("Slowdown", "", |e| e.slowdown.map(|ratio| format!("{ratio:.2}×")))
        .figures("95% interval", "", |e| {
            e.slowdown_ci95.map(|[low, high]| format!("{low:.2}–{high:.2}×"))
        })
        .titled(
            &heading,
            "Slowdown is all new time over all base time, on the recordings that both completed.",
        )
}

fn calls(Comparison { engines, thresholds, .. }: &Comparison) -> Vec<Block> {
    let load = |engine: &EngineChange, figure: fn(&Load) -> Option<String>| {
        both(engine, |side| figure(side.live.as_ref()?.common_load()))
    };
    let most = thresholds.max_capacity_drop.unwrap_or(DEFAULT_MAX_CAPACITY_DROP);
    let note = format!(
        "The gate also fails on a capacity that falls by over {}%, a budget that is no longer kept, \
         and over 5 points more of the turns cut off or missed.",
        round(100.0 * most)
    );
    Table::of(engines)
        .text("Engine", |e| e.name.clone())
        .figures("Capacity", "", |e| {
            both(e, |side| live::held(side.live.as_ref()?.capacity.as_ref()?))
        })
        .figures("Within", "budget", |e| load(e, |load| load.within_budget.map(percent)))
        .figures("First text", "median", |e| load(e, |load| live::median(load.first_text)))
        .figures("End of turn", "median", |e| load(e, |load| live::median(live::delay(load))))
        .figures("Turns", "cut off", |e| load(e, |load| Some(load.cut_off_turns().to_string())))
        .figures("Turns", "missed", |e| {
            load(e, |load| Some(load.endpointing.as_ref()?.counts.missed.to_string()))
        })
        .titled("Live calls", &note)
}

fn models(comparison: &Comparison) -> Option<Block> {
    let change = |engine: &EngineChange| {
        let (base, new) =
            (engine.base.as_ref()?.model.as_ref()?, engine.new.as_ref()?.model.as_ref()?);
        (base != new).then(|| format!("The model of {} changed from {base} to {new}.", engine.name))
    };
    let changes: Vec<String> = comparison.engines.iter().filter_map(change).collect();
    (!changes.is_empty()).then(|| Block::List(changes.into_iter().map(Into::into).collect()))
}

fn changed(engine: &EngineChange, metric: Metric) -> Vec<Block> {
    let unit = match metric {
        Metric::Numbers => "number",
        Metric::Times => "word time",
        Metric::Der => "speaker",
        _ => metric.pick_any("word", "character", metric.key()),
    };
    let amount = |errors: u64| match metric {
        Metric::Times => time(errors as f64),
        Metric::Der => time(1000.0 * errors as f64 / TICKS_PER_S),
        _ => errors.to_string(),
    };
    let text = |text: Option<&String>| {
        text.map_or("(no result)".into(), |text| shorten(text, 300).into_owned())
    };
    let blocks = engine.changed.iter().flat_map(|change| {
        let id = shorten(&change.id, 80);
        let [base, new] = [change.base_errors, change.new_errors].map(amount);
        [
            Block::Heading(format!(
                "Recording {id}, {}: {unit} errors {base} → {new}",
                engine.name
            )),
            Block::Facts(vec![
                ("Reference".into(), text(Some(&change.reference))),
                ("Base".into(), text(change.base_text.as_ref())),
                ("New".into(), text(change.new_text.as_ref())),
            ]),
        ]
    });
    blocks.collect()
}
