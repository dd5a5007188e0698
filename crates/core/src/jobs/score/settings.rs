//! The settings of `score`.

use std::path::{Path, PathBuf};

use asrmark_formats::{Format, ReadOptions, Source, TableKind};
use asrmark_summary as summary;

use super::Hypotheses;
use crate::jobs::exclude::Exclusion;
use crate::outputs::Outputs;
use crate::text_settings::TextSettings;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ScoreSettings {
    /// The references: a file, or a folder with a file for each recording
    #[arg(long = "ref", value_name = "FILE")]
    pub reference: PathBuf,

    /// A system's hypotheses (repeatable) [default: those in the references' own table]
    #[arg(long = "hyp", value_name = "[NAME=]FILE")]
    pub hypotheses: Vec<Hypotheses>,

    /// Terms to check, one a line, with any spoken forms after a "|"
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,

    /// "id group" lines, as in Kaldi's utt2spk, for intervals and tests [default: the speakers]
    #[arg(long, value_name = "FILE")]
    pub groups: Option<PathBuf>,

    #[command(flatten)]
    pub exclusion: Exclusion,

    #[command(flatten)]
    pub reading: ReadOptions,

    #[command(flatten)]
    pub text: TextSettings,

    #[command(flatten)]
    pub options: summary::Options,

    #[command(flatten)]
    pub outputs: Outputs,
}

impl ScoreSettings {
    /// What `--format` says of one file. Where some files' extensions name no format, it is meant
    /// for those alone; `kaldi` is for files rather than folders; and since stm and ctm go
    /// together, either name stands for both. A format with an extension of its own is for the
    /// files that have it, and for folders.
    pub(super) fn format_for(&self, path: &Path) -> Option<Format> {
        let mut paths = self.hypotheses.iter().map(|file| &file.path).chain([&self.reference]);
        match (self.reading.format, Format::of(path)) {
            (Some(Format::Kaldi), _)
                if path.is_dir() && paths.clone().any(|path| !path.is_dir()) =>
            {
                None
            }
            (
                Some(named @ (Format::Json | Format::SegLst | Format::TextGrid | Format::Rttm)),
                own,
            ) => {
                let fits = |path: &Path| match Format::of(path) {
                    Some(Format::Table(TableKind::Json)) => {
                        matches!(named, Format::Json | Format::SegLst)
                    }
                    own => own == Some(named) || path.is_dir(),
                };
                if !fits(path) && paths.any(|other| fits(other)) { own } else { Some(named) }
            }
            (Some(Format::Stm | Format::Ctm), own @ Some(Format::Stm | Format::Ctm)) => own,
            (_, own @ Some(_)) if paths.any(|path| Format::of(path).is_none()) => own,
            (named, own) => named.or(own),
        }
    }

    /// Speakers are paired over a whole recording, and times must be sound where they are asked for.
    pub(super) fn reading_for_metrics(&self) -> asrmark_formats::ReadOptions {
        let choice = &self.options.choice;
        let whole_recordings = choice.metrics.iter().any(|metric| metric.is_of_speakers());
        let needs_times = whole_recordings || choice.names(summary::Metric::Times);
        asrmark_formats::ReadOptions { whole_recordings, needs_times, ..self.reading.clone() }
    }

    /// The UEM file that has the name of the references' RTTM.
    pub(super) fn uem_beside(&self, observer: &dyn crate::Observer) -> Option<PathBuf> {
        let is_rttm = self.reference_source().format == Some(Format::Rttm);
        let uem =
            Some(self.reference.with_extension("uem")).filter(|it| is_rttm && it.is_file())?;
        observer.status(&format!("DER is counted within the regions of {}", uem.display()));
        Some(uem)
    }

    pub(super) fn reference_source(&self) -> Source {
        let format = self.reading.ref_format.or(self.format_for(&self.reference));
        Source { path: self.reference.clone(), format, column: self.reading.ref_column.clone() }
    }
}
