//! What hosted services hold of a run, from one start to the next.

use asrmark_journal::{EngineRecord, JobRecord, Record};

use super::{Session, Setup};
use crate::Result;

impl Setup<'_> {
    /// The jobs of `engine` that an earlier start did not delete.
    fn earlier_jobs(&self, engine: &str) -> impl Iterator<Item = &JobRecord> {
        self.history.engine(engine).into_iter().flat_map(|it| it.undeleted_jobs.values())
    }

    /// Those that are paid for and would give a result that the journal lacks.
    pub fn resumable_jobs(&self, engine: &str) -> impl Iterator<Item = &JobRecord> {
        self.earlier_jobs(engine).filter(|it| self.can_resume(it))
    }

    fn can_resume(&self, JobRecord { engine, recording, repeat, job }: &JobRecord) -> bool {
        let has_result = self.history.tries(engine, recording, Some(*repeat)).succeeded;
        job.can_resume() && !recording.is_empty() && !has_result
    }

    /// An engine that never answered may come back with other settings.
    fn has_changed(&self, now: &EngineRecord) -> bool {
        self.history.engine(&now.name).is_some_and(|it| !now.differences(&it.record).is_empty())
    }
}

impl Session<'_> {
    /// Hands the earlier jobs that are still of use to the calls, and deletes the rest.
    pub(super) fn take_up_jobs(&self) -> Result<()> {
        for (place, (_, record)) in self.ready.engines.iter().enumerate() {
            let earlier = self.setup.earlier_jobs(&record.name).cloned();
            let (mut wanted, mut left): (Vec<_>, Vec<_>) =
                earlier.partition(|it| self.setup.can_resume(it));
            if self.setup.has_changed(record) {
                // On record, since one that cannot be deleted would pass for the new engine's.
                wanted.iter_mut().for_each(|it| it.job.failed = true);
                let records = wanted.iter().cloned().map(Record::Job).collect();
                self.wait_for(self.context.clone().declare(records), || ())??;
                left.append(&mut wanted);
            }
            wanted.into_iter().for_each(|job| self.context.resume_job(job));
            if !left.is_empty() {
                self.wait_for(self.caller(place).delete_jobs(left), || ())?;
            }
        }
        Ok(())
    }

    /// Waits until all that was uploaded is deleted, and warns of what is not.
    pub(super) fn finish_jobs(&self) {
        let engines = self.ready.engines.iter();
        let warnings = engines.filter_map(|(engine, _)| self.ready.executor.finish_jobs(engine));
        warnings.for_each(|warning| self.setup.observer.caution(&warning));
    }
}
