//! From what was measured to its report.

use asrmark_journal::{Phase, Recording};
use asrmark_text::rules::Rules;
use rayon::prelude::*;

use super::{Call, EngineLog, Measured, input_check, notes, other_work, timing};
use crate::review::report::Reviewed;
use crate::*;
use asrmark_types::message::short_list;

impl Measured {
    /// Scores, times and ranks the engines.
    pub fn judge(mut self, rules: &Rules, options: &Options) -> Result<Report, Error> {
        let sha256 = (self.audio_sha256(), self.references_sha256());
        let run = self.run_info();
        self.narrow_to_share();
        let (firsts, mut engines) = self.before_scoring();
        let word_times = live::WordTimes::choose(&self, rules)?;
        engines.par_iter_mut().zip(&self.engines).for_each(|(engine, log)| {
            engine.live = live::figures(&self, log, rules, word_times.as_ref());
        });
        let run_notes = notes::on_run(&self, &run, &engines);

        let boundary = Some(self.conditions.boundary);
        let (mut transcripts, contends) =
            (self.transcripts(&firsts), contenders(&engines, &firsts));
        let reviewed = Reviewed::of(&self.review, &mut transcripts, &contends, rules, options);
        let mut report = judge::judge(transcripts, engines, boundary, rules, options)?;
        reviewed.into_iter().for_each(|reviewed| reviewed.finish(&mut report, rules));
        self.add_details(&firsts, &mut report.details);
        add_waits(&mut report);
        let summary = &mut report.summary;
        summary.corpus.audio_s =
            Some(self.recordings.iter().fold(0.0, |sum, each| sum + each.duration_s));
        (summary.corpus.sha256, summary.corpus.references_sha256) =
            (Some(sha256.0), Some(sha256.1));
        summary.corpus.synthetic = Some(self.corpus.synthetic);
        let load_notes = summary.engines.iter().flat_map(notes::on_turns);
        summary.notes.splice(..0, run_notes.into_iter().chain(load_notes));
        summary.notes.extend(notes::on_suite(self.suite(), rules).into_iter().map(Note::from));
        summary.run = Some(run);
        summary.apart_because.clone_from(&self.apart_because);
        if self.conditions.phase == Phase::Preliminary {
            withhold_ranks(summary);
        }
        Ok(report)
    }

    /// The metric that will rank engines on these recordings, or why none can. Only the references
    /// decide that, so they are judged against an engine that says nothing.
    pub fn ranking_metric(&self, rules: &Rules, choice: &MetricChoice) -> Result<Metric, Error> {
        let texts = vec![Some(String::new()); self.recordings.len()];
        let systems = vec![System { texts, ..System::default() }];
        let options = Options { choice: choice.clone(), ..Options::default() };
        let transcripts = Transcripts { systems, ..self.transcripts(&[]) };
        Ok(from_transcripts(transcripts, rules, &options)?.summary.ranked_by)
    }

    /// The texts, and which engines may win.
    pub(crate) fn for_review(&mut self) -> (Transcripts, Vec<bool>) {
        self.narrow_to_share();
        let (firsts, engines) = self.before_scoring();
        (self.transcripts(&firsts), contenders(&engines, &firsts))
    }

    /// By engine: the call that counts for each recording, and what is known without text rules.
    fn before_scoring(&self) -> (Vec<Vec<Option<&Call>>>, Vec<Engine>) {
        let live = self.conditions.live.is_some();
        let firsts: Vec<_> = self
            .engines
            .iter()
            .map(|log| log.first_successes(self.recordings.len(), live))
            .collect();
        let checks = input_check::check(&self.engines, live);
        let engines: Vec<_> = (self.engines.par_iter().zip(&firsts).zip(checks))
            .map(|((log, firsts), check)| self.engine(log, firsts, check))
            .collect();
        (firsts, engines)
    }

    fn engine(
        &self,
        log: &EngineLog,
        firsts: &[Option<&Call>],
        (input_check, mismatched): (InputCheck, Vec<usize>),
    ) -> Engine {
        let record = log.record.clone();
        let attempts = log.attempts(self.conditions.live.is_some()).map(|(_, call)| call);
        let mut engine = Engine {
            name: record.name,
            attempts: Some(attempts.clone().count()),
            failed_attempts: Some(attempts.clone().filter(|call| call.result.is_err()).count()),
            input_check: Some(input_check),
            unranked_because: log.mixed.clone().map(Unranked::Fault),
            cold: Some(timing::cold(log)),
            cost: timing::cost(log),
            setup: Some(Setup {
                kind: record.kind,
                target: record.target,
                options: record.options,
                model: record.model,
                times_include_load: record.times_include_load,
            }),
            ..Engine::default()
        };
        if self.conditions.live.is_none() {
            let headline: Vec<&Call> = firsts.iter().flatten().copied().collect();
            engine.timing = Some(timing::timing(&headline));
            engine.time_parts = timing::parts(&headline);
            engine.repeats = timing::repeats(log, firsts, self.conditions.boundary);
            engine.throughput = timing::throughput(log, &self.conditions);
        } else {
            let disturbed = other_work::is_disturbed(attempts.clone());
            engine.timing = Some(Timing { disturbed, ..Timing::default() });
        }
        if self.recordings.is_empty() {
            engine.leave_unranked("there is no recording to judge it on".into());
        }
        if !mismatched.is_empty() {
            let ids: Vec<_> =
                mismatched.iter().map(|&number| &self.recordings[number].id).collect();
            let ids = short_list(&ids);
            engine.leave_unranked(format!("input mismatch: its model saw other audio ({ids})"));
        }
        let mut answered = attempts.filter(|call| call.result.is_ok());
        if let Some(calls) = answered.find_map(|call| call.model_calls.filter(|&calls| calls != 1))
        {
            engine.leave_unranked(format!("a result came from {calls} model calls, not one"));
        }
        engine
    }

    fn transcripts(&self, firsts: &[Vec<Option<&Call>>]) -> Transcripts {
        let system = |(log, firsts): (&EngineLog, &Vec<Option<&Call>>)| {
            let mut words = WordsByItem::default();
            let text = |(item, call): (usize, &Option<&Call>)| {
                Some(words.keep(item, (*call)?.result.clone().ok()?))
            };
            let texts = firsts.iter().enumerate().map(text).collect();
            System { name: log.record.name.clone(), texts, words, extra: Vec::new() }
        };
        let mut reference_words = WordsByItem::default();
        for (at, recording) in self.recordings.iter().enumerate() {
            let words = recording.segments.iter().cloned().map(Into::into).collect();
            reference_words.keep(at, asrmark_types::Transcript { text: String::new(), words });
        }
        let (in_suite, mut pool) = (!self.suite().is_empty(), TagPool::default());
        let item = |recording| Item { in_suite, ..item(recording, &mut pool) };
        Transcripts {
            reference_words,
            name: self.corpus.name.clone(),
            language: self.language(),
            items: self.recordings.iter().map(item).collect(),
            systems: self.engines.par_iter().zip(firsts).map(system).collect(),
            excluded: self.excluded.clone(),
            ..Transcripts::default()
        }
    }

    fn run_info(&self) -> RunInfo {
        let starts = || self.starts.iter();
        RunInfo {
            conditions: self.conditions.clone(),
            started_at: starts().map(|start| start.at.clone()).min(),
            asrmark_versions: distinct(starts().map(|start| &start.asrmark_version)),
            hardware: distinct(starts().map(|start| &start.hardware)),
            settings: self.starts.last().map(|start| start.settings.clone()).unwrap_or_default(),
            commands: distinct(
                starts().map(|start| &start.command).filter(|args| !args.is_empty()),
            ),
            shards: self.split(),
        }
    }

    fn add_details(&self, firsts: &[Vec<Option<&Call>>], details: &mut Details) {
        for (system, scores) in details.transcripts.systems.iter().zip(&mut details.scores) {
            let number = self.engines.iter().position(|log| log.record.name == system.name);
            let number = number.expect("every system was made from an engine");
            for (score, call) in scores.iter_mut().zip(&firsts[number]) {
                score.time_ms = call.and_then(|call| call.time_ms(self.conditions.boundary));
            }
            let failures =
                self.engines[number].calls.iter().filter_map(|call| call.result.as_ref().err());
            let named =
                failures.map(|failure| Failure { engine: system.name.clone(), ..*failure.clone() });
            details.failures.extend(named);
            let changed =
                timing::repeated(&self.engines[number], &firsts[number]).filter(|it| it.2);
            details.incidents.extend(changed.map(|(recording, call, _)| Incident {
                engine: system.name.clone(),
                recording: self.recordings[recording].id.clone(),
                kind: IncidentKind::ChangedText(call.text().unwrap_or_default().into()),
            }));
        }
        details.timelines = live::shared_timeline(&self.engines);
    }
}

/// In a live run a recording's time is its caller's wait, and its turns may have ended wrongly.
fn add_waits(Report { summary, details }: &mut Report) {
    for (engine, scores) in summary.engines.iter().zip(&mut details.scores) {
        let Some(live) = &engine.live else { continue };
        for (item, score) in details.transcripts.items.iter().zip(scores) {
            score.time_ms = live.wait_ms(&item.id);
            let own = live.by_recording.get(&item.id).into_iter().flat_map(|it| &it.incidents);
            details.incidents.extend(own.map(|kind| Incident {
                engine: engine.name.clone(),
                recording: item.id.clone(),
                kind: kind.clone(),
            }));
        }
    }
}

/// One with gaps is among them, since no other may win while that one could be better.
fn contenders(engines: &[Engine], firsts: &[Vec<Option<&Call>>]) -> Vec<bool> {
    let has_result = firsts.iter().map(|calls| calls.iter().any(Option::is_some));
    engines.iter().zip(has_result).map(|(engine, has)| has && engine.is_rankable()).collect()
}

fn item(recording: &Recording, pool: &mut TagPool) -> Item {
    let Recording { id, text, terms, tags, duration_s, pcm_sha256, .. } = recording.clone();
    Item {
        id,
        untranscribed: text.is_none(),
        text: text.unwrap_or_default(),
        terms,
        tags: pool.share(tags.into()),
        duration_s: Some(duration_s),
        pcm_sha256: Some(pcm_sha256),
        ..Item::default()
    }
}

fn withhold_ranks(summary: &mut Summary) {
    (summary.winner, summary.verdict) = (None, Verdict::default());
    summary.review.iter_mut().for_each(|review| review.decided = false);
    for row in summary.by_tag.iter_mut().flat_map(|table| &mut table.values) {
        (row.winner, row.significant) = (None, None);
    }
    summary.suite.iter_mut().for_each(Suite::withhold_winners);
    for verdict in &mut summary.metrics {
        (verdict.best, verdict.significant) = (None, None);
    }
    for engine in &mut summary.engines {
        (engine.rank, engine.versus_winner) = (None, None);
        engine.unranked_because.get_or_insert(Unranked::Preliminary);
    }
}

fn distinct<'a, T: Clone + PartialEq + 'a>(values: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(value) {
            kept.push(value.clone());
        }
    }
    kept
}
