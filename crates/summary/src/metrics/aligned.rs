//! The metrics that read aligned words. They follow the alignment that WER makes, where it serves.

use std::sync::OnceLock;

use asrmark_text::compare::{Counts, Prepared};
use asrmark_text::languages::RulesByText;
use asrmark_text::metrics::punctuation::ByMark;
use asrmark_text::metrics::{Aligned, Steps, case, classes, numbers, punctuation};
use asrmark_text::rules::{Normalized, RuleSet, Rules};

use super::style::{Gathered, Style};
use crate::*;

const EXAMPLES_KEPT: usize = 20;

/// What is to be judged on which recording.
pub struct Plan<'a> {
    items: &'a [Item],
    ranking: &'a RulesByText,
    /// Whatever rules rank, these decide which words are the same and what a number's value is.
    lenient: RulesByText,
    counts_words: bool,
    pub(super) numbers: bool,
    pub(super) punctuation: Option<Style>,
    pub(super) case: Option<Style>,
    classes: bool,
}

/// One system's counts on a run of recordings. Those of a metric that is not judged stay empty.
#[derive(Default)]
pub struct Found {
    pub(super) numbers: Vec<Counts>,
    pub(super) number_errors: Vec<NumberError>,
    pub(super) punctuation: Gathered,
    pub(super) marks: ByMark,
    pub(super) case: Gathered,
    /// Each class of each item that has it.
    pub(super) classes: Vec<(usize, String, Counts)>,
}

impl Found {
    /// `next` is of the recordings that follow.
    pub fn absorb(&mut self, next: Self) {
        self.numbers.extend(next.numbers);
        self.number_errors.extend(next.number_errors);
        self.number_errors.truncate(EXAMPLES_KEPT);
        self.punctuation.absorb(next.punctuation);
        self.marks += next.marks;
        self.case.absorb(next.case);
        self.classes.extend(next.classes);
    }
}

impl<'a> Plan<'a> {
    pub fn of(inputs: &super::Inputs<'a>) -> Self {
        let (choice, items) = (inputs.choice, &inputs.transcripts.items);
        let lenient = inputs.rules.map(|rules| rules.with_rule_set(RuleSet::Lenient));
        let counts_words = choice.to_count().wer;
        Self {
            items,
            ranking: inputs.rules,
            counts_words,
            numbers: choice.wants(Metric::Numbers)
                && lenient.distinct().iter().any(Rules::reads_number_words),
            punctuation: Style::of(inputs, Metric::Punctuation),
            case: Style::of(inputs, Metric::Case),
            classes: counts_words && items.iter().any(|item| !item.entities.is_empty()),
            lenient,
        }
    }

    pub(super) fn lenient(&self) -> &RulesByText {
        &self.lenient
    }

    /// Whether [`Self::judge`] has anything to do.
    pub fn has_work(&self) -> bool {
        self.numbers || self.punctuation.is_some() || self.case.is_some() || self.classes
    }

    /// Judges one system's next recording. `steps` followed WER's alignment of the `normalised`
    /// reference and hypothesis, if words were counted. `spans` is the recording's, for all systems.
    pub fn judge(
        &self,
        [system, index]: [usize; 2],
        hypothesis: Option<&str>,
        (steps, normalised): (&Steps, [&str; 2]),
        spans: &OnceLock<Normalized>,
        found: &mut Found,
    ) {
        let (item, rules) = (&self.items[index], self.lenient.of(index));
        let raw = [&item.text, hypothesis.unwrap_or_default()];
        let of_wer = || steps.aligned(self.ranking.of(index), raw, normalised.map(Into::into));
        if self.classes && !item.entities.is_empty() {
            let classes = classes::judge(&of_wer(), &item.text, &item.entities).into_iter();
            found.classes.extend(classes.map(|(class, counts)| (index, class.into(), counts)));
        }

        let [has_marks, has_case] = [&self.punctuation, &self.case]
            .map(|style| style.as_ref().is_some_and(|style| style.judges(system, index)));
        let is_shared = self.counts_words && self.ranking.main().rule_set() == RuleSet::Lenient;
        let own = (!is_shared && (self.numbers || has_marks || has_case))
            .then(|| Prepared::with_hypothesis(rules, item.reference(), raw[1]));
        let texts = own.as_ref().map_or(normalised, |(said, heard)| [said.text(), heard]);
        let has_numbers = self.numbers && numbers::are_in(rules, raw, texts);
        let pair = (has_numbers || has_marks || has_case).then(|| match own {
            Some((said, heard)) => Aligned::of_normalized(rules, raw, &said, heard),
            None => of_wer(),
        });
        let pair = pair.map(|pair| pair.sharing(spans));
        let pair_if = |is_judged: bool| pair.as_ref().filter(|_| is_judged);

        if self.numbers {
            let judged = pair_if(has_numbers).map(numbers::judge).unwrap_or_default();
            found.numbers.push(judged.counts);
            let room = hypothesis.map_or(0, |_| EXAMPLES_KEPT - found.number_errors.len());
            found.number_errors.extend(judged.misses.into_iter().take(room).map(|miss| {
                let recording = item.id.clone();
                NumberError { recording, reference: miss.said, hypothesis: miss.written }
            }));
        }
        if self.punctuation.is_some() {
            let judged = pair_if(has_marks).map(punctuation::judge).unwrap_or_default();
            found.punctuation.push(judged.counts, pair_if(has_marks));
            found.marks += judged.marks;
        }
        if self.case.is_some() {
            let counts = pair_if(has_case).map(case::judge).unwrap_or_default();
            found.case.push(counts, pair_if(has_case));
        }
    }
}
