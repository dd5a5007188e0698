//! The reports that a run writes into its folder.

use asrmark_summary::Options;

use super::Setup;
use crate::jobs::report::ReportSettings;
use crate::outputs::Outputs;
use crate::settings::hint;
use crate::{Error, Result, jobs};

impl Setup<'_> {
    pub(super) fn report_settings(&self) -> ReportSettings {
        ReportSettings {
            dirs: vec![self.out.clone()],
            out: Some(self.out.clone()),
            options: Options {
                group_by: self.settings.group_by.clone(),
                choice: self.settings.choice.clone(),
            },
            word_times: self.settings.live.word_times.clone(),
            outputs: Outputs { page: self.settings.page.clone(), ..Outputs::default() },
            ..ReportSettings::default()
        }
    }

    /// Refuses now what would otherwise fail after the engines have been paid.
    pub(super) fn check_reports(&self) -> Result<()> {
        let settings = self.settings;
        self.report_settings().outputs.or_in(Some(&self.out)).check(&[])?;
        let ids = self.corpus.recordings.iter().map(|recording| recording.id.as_str());
        jobs::regions::read_regions(&settings.choice, ids, &crate::Silent)?;
        if let Some(tag) = settings.group_by.iter().find(|tag| !self.corpus.has_tag(tag)) {
            return Err(Error::usage(format!(
                "--group-by {tag} is no tag or column of the corpus; check its name"
            )));
        }
        let engines = Vec::from_iter(self.specs.iter().map(|spec| spec.name.as_str()));
        let is_unknown =
            |name: &String| !engines.contains(&&**name) && self.history.engine(name).is_none();
        match settings.page.named_engines().into_iter().flatten().find(is_unknown) {
            Some(name) => Err(Error::usage(format!(
                "--anonymise names no engine {name:?}; {}",
                hint(&name, &engines)
            ))),
            None => Ok(()),
        }
    }
}
