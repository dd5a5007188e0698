//! Gating two runs on the decisions of a review that either of them has.

use std::mem::take;

use asrmark_text::rules::Rules;
use asrmark_text::stats::holm;
use foldhash::HashMap;

use crate::judge::LEVEL;
use crate::review::report::{Estimates, Reviewed};
use crate::*;

pub struct BothRuns {
    pub notes: Vec<String>,
    estimates: Option<Estimates>,
    /// The base run's engines and then the new run's, as the estimates number them.
    names: [Vec<String>; 2],
}

impl BothRuns {
    /// Takes the new run's review or else the base run's, and corrects the references of both.
    pub fn of(
        base: &mut Measured,
        new: &mut Measured,
        rules: &Rules,
        options: &Options,
    ) -> Option<Self> {
        let logs = [take(&mut base.review), take(&mut new.review)];
        let reviewed = logs.iter().rposition(|log| !log.contents.decisions.is_empty())?;
        let (before, mut all) = (base.for_review().0, new.for_review().0);
        let places: HashMap<_, _> = before.items.iter().map(|item| &item.id).zip(0..).collect();
        let places = Vec::from_iter(all.items.iter().map(|item| places[&item.id]));
        let mut sides = [before.only(&places).systems, take(&mut all.systems)];
        let names = sides.each_ref().map(|side| side.iter().map(|it| it.name.clone()).collect());
        // A gap in the base run must not hide a rise.
        let [earlier, later] = &mut sides;
        for system in earlier {
            let Some(later) = later.iter().find(|it| it.name == system.name) else { continue };
            for (text, later) in system.texts.iter_mut().zip(&later.texts) {
                *text = text.take().or_else(|| later.clone());
            }
        }
        // The plan names an engine of the run that was reviewed.
        sides[1 - reviewed].iter_mut().for_each(|system| system.name.push('\n'));
        all.systems = sides.into_iter().flatten().collect();

        let contends = vec![true; all.systems.len()];
        let found = Reviewed::of(&logs[reviewed], &mut all, &contends, rules, options)?;
        for (at, item) in all.items.into_iter().enumerate().filter(|(_, it)| !it.untranscribed) {
            base.recordings[places[at]].text = Some(item.text.clone());
            new.recordings[at].text = Some(item.text);
        }
        let estimates = found.estimates.filter(|estimates| !estimates.gaps.is_empty());
        let mut notes = found.notes;
        notes.extend(estimates.as_ref().map(|estimates| {
            format!(
                "The rates and their changes are estimates for the whole corpus, from the {} items \
                 checked in the {} run's review.",
                estimates.used,
                ["base", "new"][reviewed]
            )
        }));
        Some(Self { notes, estimates, names })
    }

    pub fn statistics(&self) -> Option<Statistics> {
        self.estimates.as_ref().map(Estimates::statistics)
    }

    pub fn estimate(&self, changes: &mut [EngineChange]) {
        let Some(estimates) = &self.estimates else { return };
        let mut tested = Vec::new();
        for change in changes {
            let [base, new] =
                self.names.each_ref().map(|all| all.iter().position(|it| *it == change.name));
            let new = new.map(|new| self.names[0].len() + new);
            for (side, number) in [(&mut change.base, base), (&mut change.new, new)] {
                if let Some((side, number)) = side.as_mut().zip(number) {
                    [side.wer, side.cer] = estimates.errors_of(number);
                }
            }
            let gap = |metric| estimates.gaps.get(&(metric, base?, new?));
            let figures = |metric| gap(metric).map(|it| (it.difference, it.ci95)).unzip();
            (change.wer_change, change.wer_change_ci95) = figures(Metric::Wer);
            (change.cer_change, change.cer_change_ci95) = figures(Metric::Cer);
            change.by_language.retain(|it| it.part.change.is_some());
            change.by_corpus.retain(|it| it.part.change.is_some());
            tested.extend(gap(estimates.ranked_by).map(|gap| (gap.p, change)));
        }
        let adjusted = holm(&Vec::from_iter(tested.iter().map(|(p, _)| *p)));
        for ((_, change), p) in tested.into_iter().zip(adjusted) {
            (change.p, change.significant) = (Some(p), Some(p < LEVEL));
        }
    }
}
