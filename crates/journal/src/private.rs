//! Format 1 holds absolute paths, and the logins that engines printed. They are hidden as it is
//! read, so that it reports and resumes as a new journal does.

use asrmark_types::{Model, private};

use crate::Record;

impl Record {
    /// Covers what a report shows, and what a resume compares.
    pub(crate) fn hide_private(&mut self) {
        match self {
            Record::Start(start) => {
                start.command.iter_mut().for_each(private::hide_in_argument);
                for engine in &mut start.engines {
                    private::mark(&mut engine.target);
                    for (name, value) in &mut engine.options {
                        private::each_string(value, &|text| private::mark_option(name, text));
                    }
                    engine.model.iter_mut().for_each(mark_model);
                }
            }
            Record::Recording(recording) => {
                let tags = recording.tags.values_mut();
                tags.for_each(|value| private::each_string(value, &private::mark));
            }
            Record::Warmup(attempt) | Record::Attempt(attempt) => {
                attempt.model.iter_mut().for_each(mark_model);
                attempt.error.iter_mut().for_each(private::hide);
                if let Some(raw) = attempt.raw.as_mut().filter(|_| !attempt.ok) {
                    raw.stderr.iter_mut().chain([&mut raw.body]).for_each(private::hide);
                }
            }
            _ => {}
        }
    }
}

fn mark_model(Model { name, version, dtype, device, .. }: &mut Model) {
    [name, version, dtype, device].into_iter().flatten().for_each(private::mark);
}
