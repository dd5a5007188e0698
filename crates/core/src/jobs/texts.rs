//! Scoring texts that a calling program holds in memory, paired by position.

use asrmark_summary::{self as summary, Errors, Item, Report, System, Transcripts};
use asrmark_text::compare::{Counts, MAX_TEXT_BYTES, Metrics, Reference, Scored, score_pairs};
use asrmark_text::rules::Rules;
use asrmark_text::stats::{self, Tally};
use asrmark_text::terms::Term;
use foldhash::HashMap;
use serde::Serialize;

use crate::{Error, Result};

pub struct References<'a> {
    pub texts: &'a [&'a str],
    /// Without them, a text's id is its position.
    pub ids: Option<&'a [String]>,
    /// The speaker or other group of each text.
    pub groups: Option<&'a [String]>,
}

/// One system's text for each reference; `None` where it has no result.
pub type Hypotheses<'a> = [Option<&'a str>];

/// One system's figures, with none of the work that only a ranking or a report needs.
#[derive(Debug, Serialize)]
pub struct Totals {
    pub rules: String,
    pub wer: Option<Errors>,
    pub cer: Option<Errors>,
    pub statistics: summary::Statistics,
    /// The positions with no hypothesis, whose words all count as deleted.
    pub missing: Vec<usize>,
}

/// The totals of one system, and the counts of each of its texts.
pub fn score(
    references: &References,
    hypotheses: &Hypotheses,
    rules: &Rules,
    metrics: Metrics,
) -> Result<(Totals, Vec<Scored>)> {
    references.check()?;
    references.check_system("hypotheses", hypotheses)?;
    let said: Vec<_> = references.texts.iter().map(|text| Reference::Plain(text)).collect();
    let heard: Vec<_> = hypotheses.iter().map(|text| text.unwrap_or_default()).collect();
    let scored = score_pairs(rules, &said, &heard, metrics);
    let numbers = references.groups.map(group_numbers);
    let groups = numbers.as_ref().map_or(said.len(), |(_, count)| *count);
    let pool = |counts: fn(&Scored) -> Option<Counts>| {
        let (mut total, mut tallies) = (Counts::default(), vec![Tally::default(); groups]);
        for (at, counts) in scored.iter().filter_map(counts).enumerate() {
            let tally = &mut tallies[numbers.as_ref().map_or(at, |(numbers, _)| numbers[at])];
            tally.errors += counts.errors() as f64;
            tally.reference += counts.reference as f64;
            total += counts;
        }
        Errors { ci95: stats::rate_interval(&tallies), ..total.into() }
    };
    let grouped_by = if references.groups.is_some() { "group" } else { "recording" }.into();
    let totals = Totals {
        rules: rules.label(),
        wer: metrics.wer.then(|| pool(|scored| scored.words)),
        cer: metrics.cer.then(|| pool(|scored| scored.chars)),
        statistics: summary::Statistics {
            method: stats::method(groups).into(),
            grouped_by,
            groups,
        },
        missing: (0..hypotheses.len()).filter(|&at| hypotheses[at].is_none()).collect(),
    };
    Ok((totals, scored))
}

/// Ranks named systems, with every pair tested.
pub fn rank(
    references: &References,
    systems: &[(&str, &Hypotheses)],
    terms: Vec<Term>,
    rules: &Rules,
    options: &summary::Options,
) -> Result<Report> {
    references.check()?;
    if systems.is_empty() {
        return Err(Error::usage("there are no systems to rank"));
    }
    let system = |&(name, texts): &(&str, &Hypotheses)| {
        references.check_system(&format!("hypotheses of {name:?}"), texts)?;
        let texts = texts.iter().map(|text| text.map(str::to_owned)).collect();
        Ok(System { name: name.to_owned(), texts, extra: Vec::new() })
    };
    let systems = systems.iter().map(system).collect::<Result<_>>()?;
    let item = |(at, &text): (usize, &&str)| Item {
        id: references.ids.map_or_else(|| at.to_string(), |ids| ids[at].clone()),
        text: text.to_owned(),
        group: references.groups.map(|groups| groups[at].clone()),
        ..Item::default()
    };
    let items = references.texts.iter().enumerate().map(item).collect();
    let transcripts = Transcripts { name: "transcripts".into(), items, systems, terms };
    summary::from_transcripts(transcripts, rules, options).map_err(Error::usage)
}

impl References<'_> {
    fn check(&self) -> Result<()> {
        if self.texts.is_empty() {
            return Err(Error::input("there are no references to score"));
        }
        check_sizes("references", self.texts.iter().map(|text| text.len()))?;
        self.ids.map_or(Ok(()), |ids| self.check_count("ids", ids.len()))?;
        self.groups.map_or(Ok(()), |groups| self.check_count("groups", groups.len()))
    }

    fn check_system(&self, what: &str, texts: &Hypotheses) -> Result<()> {
        self.check_count(what, texts.len())?;
        check_sizes(what, texts.iter().map(|text| text.map_or(0, str::len)))
    }

    fn check_count(&self, what: &str, count: usize) -> Result<()> {
        match self.texts.len() {
            wanted if wanted == count => Ok(()),
            wanted => Err(Error::input(format!(
                "the references number {wanted} and the {what} {count}; give one for each \
                 reference, in the same order"
            ))),
        }
    }
}

/// Each text's group as a number, and the count of groups.
fn group_numbers(groups: &[String]) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::default();
    let mut number = |group| {
        let next = numbers.len();
        *numbers.entry(group).or_insert(next)
    };
    (groups.iter().map(&mut number).collect(), numbers.len())
}

fn check_sizes(what: &str, mut sizes: impl Iterator<Item = usize>) -> Result<()> {
    sizes.position(|size| size > MAX_TEXT_BYTES).map_or(Ok(()), |at| {
        let most = MAX_TEXT_BYTES >> 20;
        Err(Error::input(format!("text {at} of the {what} is over {most} MiB; split it")))
    })
}
