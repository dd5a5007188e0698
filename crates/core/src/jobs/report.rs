//! Results from journals alone: no engine, no network.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use asrmark_corpus::{Corpus, ImportOptions};
use asrmark_journal::TextChoice;
use asrmark_summary::{Measured, Options, Report, RunReader, merge};
use asrmark_text::rules::Rules;

use super::exclude::Exclusion;
use crate::outputs::{Outputs, Page};
use crate::text_settings::{TextSettings, rules_of, with_control_rules};
use crate::{Error, Observer, Result, Unit};

/// Text rules that are not given are those of the run.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct ReportSettings {
    /// Run folders; those measured under the first one's conditions merge with it
    #[arg(value_name = "DIR", required = true)]
    pub dirs: Vec<PathBuf>,

    /// Score against this corpus's corrected references, for the same audio
    #[arg(long, value_name = "PATH")]
    pub corpus: Option<PathBuf>,

    #[command(flatten)]
    pub exclusion: Exclusion,

    #[command(flatten)]
    pub text: TextSettings,

    #[command(flatten)]
    pub options: Options,

    #[command(flatten)]
    pub outputs: Outputs,

    /// Write summary.json, report.md and report.html into this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub page: Page,
}

fn load(settings: &ReportSettings, observer: &dyn Observer) -> Result<Report> {
    let mut runs = merge(settings.dirs.iter().map(|dir| read(dir)))?;
    settings.exclusion.apply(&mut runs, observer)?;
    let mut runs = runs.into_iter();
    let mut main = runs.next().ok_or_else(|| Error::usage("name at least one run folder"))?;
    let corrections = settings.corpus.as_deref().map(|path| Corrections::read(path, observer));
    let corrections = corrections.transpose()?;
    if let Some(corrections) = &corrections {
        corrections.apply(&mut main)?;
    }
    let choice = settings.text.choice(&main.text_choice())?;
    let rules = rules_for(&main, &choice, observer)?;
    let mut report = main.judge(&rules, &settings.options).map_err(Error::usage)?;
    report
        .details
        .corpus_paths
        .splice(..0, settings.corpus.iter().map(|p| p.display().to_string()));

    for mut run in runs {
        if corrections.as_ref().is_some_and(|corrections| corrections.apply(&mut run).is_err()) {
            observer.warn("a run kept apart has other audio, so it keeps its own references");
        }
        // The same rules make the tables comparable, but another corpus may have another language.
        let language = settings.text.choice(&run.text_choice())?.language;
        let normalize = Some(rules.rule_set().to_string());
        let rules =
            rules_for(&run, &TextChoice { language, normalize, ..choice.clone() }, observer)?;
        let apart = run.judge(&rules, &Options::default()).map_err(Error::usage)?;
        report.summary.apart.push(apart.summary);
    }
    Ok(report)
}

/// Loads the runs and writes the files asked for.
pub fn run(settings: &ReportSettings, observer: &dyn Observer) -> Result<Report> {
    let outputs = Outputs { page: settings.page.clone(), ..settings.outputs.clone() };
    let outputs = outputs.or_in(settings.out.as_deref());
    if outputs.html.is_none() && outputs.page != Page::default() {
        observer.warn("no page is written, so none loses its audio; add --out DIR or --html FILE");
    }
    let journals = settings.dirs.iter().map(|dir| asrmark_journal::locate(dir));
    let others = settings
        .corpus
        .iter()
        .chain(&settings.text.rules_file)
        .chain(&settings.exclusion.exclude)
        .cloned();
    outputs.check(&journals.chain(others).collect::<Vec<_>>())?;
    let report = load(settings, observer)?;
    outputs.write(&report, observer)?;
    Ok(report)
}

pub(super) fn read(dir: &Path) -> Result<Measured> {
    Ok(RunReader::open(dir)?.into_measured())
}

pub(crate) fn rules_for(
    run: &Measured,
    choice: &TextChoice,
    observer: &dyn Observer,
) -> Result<Rules> {
    let references = run.recordings.iter().map(|recording| recording.text.as_str());
    rules_of(&with_control_rules(choice, &run.corpus), references, observer)
}

/// A corpus whose recordings all carry their hashes.
struct Corrections {
    path: PathBuf,
    by_id: HashMap<String, asrmark_corpus::Recording>,
}

impl Corrections {
    fn read(path: &Path, observer: &dyn Observer) -> Result<Self> {
        let mut corpus = Corpus::load(path, &ImportOptions::default())?;
        if corpus.recordings.iter().any(|recording| recording.pcm_sha256.is_none()) {
            let checked = corpus.check(&observer.stage("Checking the audio", Unit::Items))?;
            for (recording, checked) in corpus.recordings.iter_mut().zip(checked) {
                recording.pcm_sha256 = Some(checked.sha256);
            }
        }
        let by_id = corpus.recordings.into_iter().map(|each| (each.id.clone(), each)).collect();
        Ok(Self { path: path.into(), by_id })
    }

    /// Leaves out the recordings that it lacks. Changes nothing if one has other audio.
    fn apply(&self, run: &mut Measured) -> Result<()> {
        let shares_none = run.recordings.iter().all(|each| !self.by_id.contains_key(&each.id));
        for measured in &run.recordings {
            let fault = match self.by_id.get(&measured.id).map(|each| each.pcm_sha256.as_deref()) {
                Some(Some(hash)) if hash.eq_ignore_ascii_case(&measured.pcm_sha256) => continue,
                Some(_) => "has other audio than was measured",
                None if shares_none => "is not in it, and nor is any other",
                None => continue,
            };
            return Err(Error::input(format!(
                "{}: the run's recording {:?} {fault}. --corpus corrects references for the same \
                 audio; other audio needs a new run",
                self.path.display(),
                measured.id
            )));
        }
        run.exclude(|id| !self.by_id.contains_key(id));
        let changed = run.recordings.iter().any(|each| each.text != self.by_id[&each.id].text);
        run.references_note = changed
            .then(|| format!("The references are the corrected ones of {}.", self.path.display()));
        // A plain table of corrected texts must not cost the run its terms and speakers.
        let lists_terms = self.by_id.values().any(|each| !each.terms.is_empty());
        for measured in &mut run.recordings {
            let corrected = self.by_id[&measured.id].clone();
            let tags = corrected.tags_with_language();
            measured.text = corrected.text;
            measured.tags.extend(tags);
            if lists_terms {
                measured.terms = corrected.terms;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn bare_corrected_texts_keep_the_terms_and_speakers_and_are_noted() {
        let measured = json!({"id": "r", "text": "old", "duration_s": 1.0, "pcm_sha256": "ab",
            "terms": [{"written": "new"}], "tags": {"speaker": 1}});
        let corrected = json!({"id": "r", "text": "new", "audio": "r.wav", "pcm_sha256": "ab"});
        let mut run = Measured::default();
        run.recordings.push(from_value(measured).unwrap());
        let by_id = [("r".into(), from_value(corrected).unwrap())].into();
        Corrections { path: "fixed.csv".into(), by_id }.apply(&mut run).unwrap();
        let after = &run.recordings[0];
        assert_eq!((&*after.text, after.terms.len(), after.tags.len()), ("new", 1, 1));
        assert!(run.references_note.unwrap().contains("fixed.csv"));
    }
}
