//! The regression gate's result: whether it passed, and what changed for each engine.

use asrmark_summary::{
    Comparison, DEFAULT_MAX_CAPACITY_DROP, DEFAULT_MAX_INCREASE, EngineChange, Load, Metric,
    MetricChange, Side,
};
use asrmark_text::metrics::speakers::TICKS_PER_S;
use asrmark_types::fold::{Fold, fold};

use super::glossary as means;
use super::{groups, live, metrics, rate, why_untested};
use crate::clean::shorten;
use crate::document::{Block, Entry, NOT_MEASURED, Overview, Section, Table, TableBuilder};
use crate::figures::{count, p_value, percent, points, points_interval, round, short_list, time};

type Columns<'a> = TableBuilder<&'a EngineChange>;

const GATE: &str = "Whether the engine is no worse than in the base run, by the limits above.";

pub fn comparison(comparison: &Comparison) -> [Section; 2] {
    let mut blocks = verdict(comparison);
    blocks.extend(accuracy(comparison));
    blocks.extend(parts(comparison));
    blocks.extend(further(comparison));
    blocks.extend(terms(comparison));
    blocks.extend(speed(comparison));
    blocks.extend(calls(comparison));

    let changed = |engine| changed(engine, comparison.ranked_by);
    let changed = comparison.engines.iter().flat_map(changed).collect();
    [
        Section { title: "Verdict", blocks },
        Section { title: "Recordings that changed most", blocks: changed },
    ]
}

fn verdict(comparison: &Comparison) -> Vec<Block> {
    let list = |all: &[String]| {
        let all = folded(comparison, all, Fold::Lossless);
        Some(Vec::from_iter(all.into_iter().map(Entry::from))).filter(|all| !all.is_empty())
    };
    let mut blocks = vec![lead(comparison)];
    blocks.extend(list(&reasons(comparison)).map(Block::List));
    blocks.push(Block::Note(gate(comparison)));
    blocks.extend(list(&cautions(comparison)).map(Block::Cautions));
    blocks
}

/// The result on one screen.
pub fn overview(comparison: &Comparison) -> Overview {
    let Comparison { engines, thresholds, ranked_by, named_metrics, .. } = comparison;
    let mut table = change(
        Table::of(engines)
            .text("Engine", means::ENGINE, |e| e.name.clone())
            .text("Gate", GATE, outcome),
        comparison,
    );
    for &metric in named_metrics.iter().filter(|metric| *metric != ranked_by) {
        table = rates(table, metric);
    }
    let is_gated = thresholds.max_slowdown.is_some();
    let table = capacity(if is_gated { slowdown(table) } else { table });
    let extras = [
        covered(Table::of(engines), comparison),
        slowdown(Table::of(engines.iter().filter(|_| !is_gated))),
    ];
    let mut cautions = folded(comparison, &cautions(comparison), Fold::Short);
    cautions.extend(untested(comparison));
    Overview {
        verdict: vec![lead(comparison)],
        reasons: folded(comparison, &reasons(comparison), Fold::Short),
        scope: gate(comparison),
        table: table.build(),
        extras: extras.map(TableBuilder::build).into(),
        lines: Vec::new(),
        cautions,
    }
}

fn lead(comparison: &Comparison) -> Block {
    let regressed = comparison.engines.iter().filter(|engine| !engine.regressions.is_empty());
    Block::Lead(match Vec::from_iter(regressed.map(|engine| &engine.name)) {
        _ if comparison.passed => "Passed: no regression.".into(),
        engines => format!("Failed: a regression in {}.", short_list(&engines)),
    })
}

fn reasons(Comparison { engines, .. }: &Comparison) -> Vec<String> {
    let all = engines.iter().flat_map(|e| e.regressions.iter().map(move |why| (&e.name, why)));
    all.map(|(name, why)| format!("{name}: {why}")).collect()
}

fn cautions(Comparison { notes, engines, .. }: &Comparison) -> Vec<String> {
    notes.iter().map(|note| note.to_string()).chain(engines.iter().filter_map(new_model)).collect()
}

fn folded(comparison: &Comparison, all: &[String], how: Fold) -> Vec<String> {
    let names = Vec::from_iter(comparison.engines.iter().map(|engine| &engine.name));
    fold(all, &names, "engine", how).into_iter().map(|folded| folded.text).collect()
}

fn gate(Comparison { thresholds, corpus, rules, ranked_by, .. }: &Comparison) -> String {
    let most = match round(100.0 * thresholds.max_wer_increase.unwrap_or(DEFAULT_MAX_INCREASE)) {
        one if one == "1" => "1 point".into(),
        points => format!("{points} points"),
    };
    let significant = if thresholds.max_wer_increase.is_none() { "significant or " } else { "" };
    let errors = format!(
        "a rise in {} that is {significant}over {most} (overall or in any one language)",
        means::spelt_out(*ranked_by)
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
    let mut note = "Each figure is base → new.".to_owned();
    if comparison.engines.iter().any(|engine| engine.p.is_some()) {
        note += &format!(" Paired over {}; p is Holm-adjusted.", groups(&comparison.statistics));
    }
    note.extend(untested(comparison).map(|why| format!(" {why}")));
    let table = Table::of(&comparison.engines).text("Engine", means::ENGINE, |e| e.name.clone());
    let table = change(table, comparison).figures("p", "", means::P, |e| e.p.map(p_value));
    covered(table, comparison).text("Gate", GATE, outcome).titled("Accuracy", &note)
}

fn untested(
    Comparison { corpus, statistics, engines, ranked_by, .. }: &Comparison,
) -> Option<String> {
    let is_untested = engines.iter().all(|engine| engine.p.is_none())
        && engines.iter().any(|engine| engine.change(*ranked_by).is_some());
    let why = why_untested(corpus, statistics, *ranked_by);
    is_untested.then(|| format!("No change can be tested: {why}."))
}

fn outcome(engine: &&EngineChange) -> &'static str {
    match (&engine.base, engine.regressions.is_empty()) {
        (None, _) => "new",
        (_, true) => "passed",
        (_, false) => "FAILED",
    }
}

fn rates(table: Columns, metric: Metric) -> Columns {
    let [title, _] = metrics::title(metric, None);
    table
        .figures(&title, "base → new", means::of_metric(metric), |e| match e.of(metric) {
            Some(change) => Some(further_rates(change)),
            None => both(e, |side| rate(metric.pick_any(side.wer, side.cer, None))),
        })
        .in_legend()
}

fn change<'a>(table: Columns<'a>, &Comparison { ranked_by, .. }: &Comparison) -> Columns<'a> {
    rates(table, ranked_by)
        .figures("Change", "points", means::CHANGE, |e| e.change(ranked_by).map(points))
        .figures("95%", "interval", means::INTERVAL, |e| {
            e.change_ci95(ranked_by).map(points_interval)
        })
}

fn covered<'a>(table: Columns<'a>, comparison: &Comparison) -> Columns<'a> {
    let all = format!("of {}", comparison.corpus.recordings);
    table.figures("Covered", &all, means::COVERED, |e| {
        both(e, |side| Some(side.covered.to_string()))
    })
}

fn slowdown(table: Columns) -> Columns {
    let meaning = "All new time over all base time: 2× is twice as slow.";
    table.figures("Slowdown", "", meaning, |e| e.slowdown.map(|ratio| format!("{ratio:.2}×")))
}

fn capacity(table: Columns) -> Columns {
    table.figures("Capacity", "", means::CAPACITY, |e| {
        both(e, |side| live::held(side.live.as_ref()?.capacity.as_ref()?))
    })
}

fn parts(Comparison { engines, ranked_by, .. }: &Comparison) -> Vec<Block> {
    let has = |parts: fn(&EngineChange) -> usize| engines.iter().any(|it| parts(it) > 0);
    let kind = match (has(|it| it.by_language.len()), has(|it| it.by_corpus.len())) {
        (true, true) => "language or corpus",
        (_, true) => "corpus",
        _ => "language",
    };
    Table::of(engines.iter().flat_map(|e| e.parts().map(move |(name, part)| ((e, name), part))))
        .text("Engine", means::ENGINE, |((engine, _), _)| engine.name.clone())
        .text(
            &super::capitalised(kind),
            "The part of the recordings that the row is about.",
            |((_, name), _)| (*name).to_owned(),
        )
        .figures("Recordings", "", means::RECORDINGS, |(_, part)| part.recordings.to_string())
        .figures(ranked_by.name(), "", means::of_metric(*ranked_by), |(_, part)| {
            Some(format!("{} → {}", percent(part.base_rate?), percent(part.new_rate?)))
        })
        .figures("Change", "points", means::CHANGE, |(_, part)| part.change.map(points))
        .figures("95% interval", "", means::INTERVAL, |(_, part)| {
            part.change_ci95.map(points_interval)
        })
        .figures("p", "", means::P, |(_, part)| part.p.map(p_value))
        .titled(&format!("By {kind}"), "")
}

fn further(Comparison { engines, ranked_by, .. }: &Comparison) -> Vec<Block> {
    let rows = engines.iter().flat_map(|e| e.metrics.iter().map(move |change| (e, change)));
    let note = match rows.clone().any(|(_, change)| change.also_gated) {
        true => "These decide the gate too, by the same limits.",
        false => "These decide the gate only if --metrics names them without wer and cer.",
    };
    Table::of(rows.filter(|(_, change)| change.metric != *ranked_by))
        .text("Engine", means::ENGINE, |(engine, _)| engine.name.clone())
        .text("Metric", means::METRIC, |(_, change)| {
            let [title, qualifier] = metrics::title(change.metric, change.collar_s);
            Entry::new(title, qualifier)
        })
        .figures("Rate", "", "The rate in the base run, then in the new one.", |(_, change)| {
            further_rates(change)
        })
        .figures("Change", "points", means::CHANGE, |(_, change)| change.change.map(points))
        .figures("95% interval", "", means::INTERVAL, |(_, change)| {
            change.change_ci95.map(points_interval)
        })
        .figures("p", "", means::P, |(_, change)| change.p.map(p_value))
        .titled("Other kinds of error", note)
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
        .text("Engine", means::ENGINE, |e| e.name.clone())
        .figures("Exact", &format!("of {}", said.total), means::EXACT_TERMS, |e| {
            both(e, |side| Some(side.terms?.exact.to_string()))
        })
        .figures("Change", "points", means::CHANGE, |e| e.exact_terms_change.map(points))
        .figures("95% interval", "", means::INTERVAL, |e| {
            e.exact_terms_change_ci95.map(points_interval)
        })
        .titled("Terms", "The change is in the share written exactly. It does not decide the gate.")
}

fn speed(comparison: &Comparison) -> Vec<Block> {
    let heading = match comparison.live {
        true => "The caller's wait".into(),
        false => format!("Time at the {} boundary", comparison.boundary),
    };
    let table = Table::of(&comparison.engines)
        .text("Engine", means::ENGINE, |e| e.name.clone())
        .figures(
            "Median",
            "",
            &means::median(if comparison.live { means::WAIT } else { super::speed::ONE_RECORDING }),
            |e| both(e, |side| side.median_ms.map(time)),
        )
        .figures("RTF total ↓", "", means::RTF_TOTAL, |e| {
            both(e, |side| side.rtf_total.map(crate::figures::number))
        });
    slowdown(table)
        .figures("95% interval", "", means::INTERVAL, |e| {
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
    capacity(Table::of(engines).text("Engine", means::ENGINE, |e| e.name.clone()))
        .figures("Within", "budget", means::WITHIN_BUDGET, |e| {
            load(e, |load| load.within_budget.map(percent))
        })
        .figures("First text", "median", &means::median(means::FIRST_TEXT), |e| {
            load(e, |load| live::median(load.first_text))
        })
        .figures("End of turn", "median", &means::median(means::TURN_END), |e| {
            load(e, |load| live::median(live::delay(load)))
        })
        .figures("Turns", "cut off", means::CUT_OFF, |e| {
            load(e, |load| Some(load.cut_off_turns().to_string()))
        })
        .figures("Turns", "missed", means::MISSED_TURNS, |e| {
            load(e, |load| Some(load.endpointing.as_ref()?.counts.missed.to_string()))
        })
        .titled("Live calls", &note)
}

fn new_model(engine: &EngineChange) -> Option<String> {
    let (base, new) = (engine.base.as_ref()?.model.as_ref()?, engine.new.as_ref()?.model.as_ref()?);
    (base != new).then(|| format!("The model of {} changed: from {base} to {new}.", engine.name))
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
