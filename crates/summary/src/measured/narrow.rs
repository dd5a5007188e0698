//! Judging a run on some of its recordings.

use asrmark_journal::Recording;

use super::Measured;

impl Measured {
    /// Leaves out the recordings whose ids are `named`. The report lists them.
    pub fn exclude(&mut self, named: impl Fn(&str) -> bool) {
        let ids = self.recordings.iter().map(|each| &each.id);
        self.excluded.extend(ids.filter(|id| named(id)).cloned());
        self.narrow(|each| !named(&each.id));
        for log in &mut self.engines {
            log.timelines.retain(|timeline| !named(&timeline.recording));
        }
    }

    /// Drops the other recordings, and their calls.
    pub(super) fn narrow(&mut self, keep: impl Fn(&Recording) -> bool) {
        let mut numbers = 0..;
        let renumbered: Vec<_> =
            self.recordings.iter().map(|each| keep(each).then(|| numbers.next())?).collect();
        for log in &mut self.engines {
            log.calls.retain(|call| call.recording.is_none_or(|n| renumbered[n].is_some()));
            for call in &mut log.calls {
                call.recording = call.recording.and_then(|number| renumbered[number]);
            }
        }
        self.recordings.retain(keep);
    }
}
