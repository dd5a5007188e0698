//! Results from journals alone: no engine, no network.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use asrmark_corpus::ImportOptions;
use asrmark_journal::{Recording, TextChoice};
use asrmark_summary::{CorpusAt, Measured, Note, Options, Report, RunReader, merge};
use asrmark_text::rules::Rules;
use asrmark_types::CORPUS_TAG;
use asrmark_types::private::last_name;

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

    /// Score against this corpus's corrected references and tags, for the same audio; in a suite, those of one corpus
    #[arg(long, value_name = "PATH")]
    pub corpus: Option<PathBuf>,

    /// In a live run, the engine whose word times say when each word was spoken
    #[arg(long, value_name = "ENGINE")]
    pub word_times: Option<String>,

    #[command(flatten)]
    pub exclusion: Exclusion,

    #[command(flatten)]
    pub text: TextSettings,

    #[command(flatten)]
    pub options: Options,

    /// Write summary.json, report.md and report.html into this folder
    #[arg(long, value_name = "DIR", help_heading = "Files to write")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub outputs: Outputs,

    #[command(flatten)]
    pub reading: ImportOptions,
}

fn load(settings: &ReportSettings, observer: &dyn Observer) -> Result<Report> {
    let mut corpora = Vec::from_iter(settings.corpus.iter().map(|path| CorpusAt {
        path: path.clone(),
        audio_dir: settings.reading.audio_dir.clone(),
        reading: serde_json::json!(settings.reading),
        in_suite_as: None,
    }));
    let mut runs = merge(settings.dirs.iter().map(|dir| {
        let run = read(dir)?;
        let journal = Path::new(".").join(asrmark_journal::locate(dir));
        for corpus in run.corpora(journal.parent().unwrap_or(dir)) {
            corpora.extend((!corpora.contains(&corpus)).then_some(corpus));
        }
        Ok::<_, Error>(run)
    }))?;
    settings.exclusion.apply(&mut runs, observer)?;
    let mut runs = runs.into_iter();
    let mut main = runs.next().ok_or_else(|| Error::usage("name at least one run folder"))?;
    // --sample draws as the run did, so that it finds the run's recordings.
    let sample_seed = corpora.last().and_then(|it| it.reading["sample_seed"].as_u64()).unwrap_or(0);
    let reading = ImportOptions {
        wanted_tags: settings.options.group_by.clone(),
        sample_seed,
        ..settings.reading.clone()
    };
    let corrections =
        settings.corpus.as_deref().map(|path| Corrections::read(path, &reading, &main, observer));
    let corrections = corrections.transpose()?;
    if let Some(corrections) = &corrections {
        corrections.apply(&mut main)?;
        corpora[0].in_suite_as.clone_from(&corrections.in_suite_as);
    }
    let choice = settings.text.choice(&main.text_choice())?;
    let rules = rules_for(&main, &choice, observer)?;
    let tags = main.recordings.iter().flat_map(|recording| recording.tags.keys());
    let mut options = spelt_as(tags, &settings.options);
    let ids = main.recordings.iter().map(|recording| recording.id.as_str());
    options.choice = super::regions::read_regions(&options.choice, ids, observer)?;
    main.word_times.clone_from(&settings.word_times);
    let mut report = main.judge(&rules, &options).map_err(Error::usage)?;
    report.details.corpora = corpora;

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
        report.details.apart.push(apart.details);
    }
    Ok(report)
}

/// Loads the runs and writes the files asked for.
pub fn run(settings: &ReportSettings, observer: &dyn Observer) -> Result<Report> {
    if settings.corpus.is_none() && !settings.reading.tag.is_empty() {
        return Err(Error::usage("--tag takes a column from a table; name it with --corpus"));
    }
    let outputs = settings.outputs.clone().or_in(settings.out.as_deref());
    if outputs.html.is_none() && (Page { anonymise: None, ..outputs.page }) != Page::default() {
        observer.warn("no page is written, so none loses its audio; add --out DIR or --html FILE");
    }
    let journals = settings.dirs.iter().map(|dir| asrmark_journal::locate(dir));
    let others = settings
        .corpus
        .iter()
        .chain(&settings.text.rules_file)
        .chain(&settings.exclusion.exclude)
        .chain(&settings.options.choice.uem)
        .cloned();
    outputs.check(&journals.chain(others).collect::<Vec<_>>())?;
    outputs.publish(load(settings, observer)?, observer)
}

/// The options, with the tags to group by spelt as a table's header spelt `tags`.
pub(super) fn spelt_as<'a>(
    tags: impl Iterator<Item = &'a String> + Clone,
    options: &Options,
) -> Options {
    let as_written = |asked: &String| {
        let like = || tags.clone().find(|tag| asrmark_formats::same_name(tag, asked));
        tags.clone().find(|tag| *tag == asked).or_else(like).unwrap_or(asked).clone()
    };
    Options { group_by: options.group_by.iter().map(as_written).collect(), ..options.clone() }
}

pub(super) fn read(dir: &Path) -> Result<Measured> {
    Ok(RunReader::open(dir)?.into_measured())
}

pub(crate) fn rules_for(
    run: &Measured,
    choice: &TextChoice,
    observer: &dyn Observer,
) -> Result<Rules> {
    let references = run.recordings.iter().filter_map(|recording| recording.text.as_deref());
    rules_of(&with_control_rules(choice, &run.corpus), references, observer)
}

/// A corpus whose recordings all carry their hashes.
struct Corrections {
    path: PathBuf,
    /// The one corpus of a suite that it corrects.
    in_suite_as: Option<String>,
    by_id: HashMap<String, asrmark_corpus::Recording>,
}

impl Corrections {
    fn read(
        path: &Path,
        options: &ImportOptions,
        run: &Measured,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut corpus = super::corpus::read(path, options, observer)?;
        super::corpus::note_left_out(&corpus.left_out, observer);
        if corpus.recordings.iter().any(|recording| recording.pcm_sha256.is_none()) {
            let checked = corpus.check(&observer.stage("Checking the audio", Unit::Items))?;
            for (recording, checked) in corpus.recordings.iter_mut().zip(checked) {
                recording.pcm_sha256 = Some(checked.sha256);
            }
        }
        let in_suite_as = name_in_suite(&corpus, run)?;
        in_suite_as.iter().for_each(|name| corpus.enter_suite(name));
        let by_id = corpus.recordings.into_iter().map(|each| (each.id.clone(), each)).collect();
        Ok(Self { path: path.into(), in_suite_as, by_id })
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
        let in_scope = |each: &&Recording| {
            self.in_suite_as
                .as_ref()
                .is_none_or(|name| each.tags.get(CORPUS_TAG).is_some_and(|own| own == name))
        };
        let ids = run.recordings.iter().filter(in_scope).map(|each| &each.id);
        let lacking: HashSet<_> = ids.filter(|&id| !self.by_id.contains_key(id)).cloned().collect();
        run.exclude(|id| lacking.contains(id));
        let changed = (run.recordings.iter())
            .any(|each| self.by_id.get(&each.id).is_some_and(|it| it.text != each.text));
        run.references_note = changed.then(|| {
            Note::from(format!(
                "The references are the corrected ones of {}.",
                last_name(&self.path)
            ))
            .for_outsiders("The references were corrected after the run.")
        });
        // A plain table of corrected texts must not cost the run its terms and speakers.
        let lists_terms = self.by_id.values().any(|each| !each.terms.is_empty());
        for measured in &mut run.recordings {
            let Some(corrected) = self.by_id.get(&measured.id).cloned() else { continue };
            let tags = corrected.tags_with_language();
            // The run's segments would still hold the words that were corrected.
            if !corrected.segments.is_empty() || measured.text != corrected.text {
                measured.segments = corrected.segments;
            }
            measured.text = corrected.text;
            measured.tags.extend(tags);
            if lists_terms {
                measured.terms = corrected.terms;
            }
        }
        Ok(())
    }
}

/// Which corpus of a suite has this one's ids with the same audio, if any has.
fn name_in_suite(corpus: &asrmark_corpus::Corpus, run: &Measured) -> Result<Option<String>> {
    let measured: HashMap<_, _> =
        run.recordings.iter().map(|each| (each.id.as_str(), &each.pcm_sha256)).collect();
    let has_one = |name: &&String| {
        corpus.recordings.iter().any(|each| {
            let hashes =
                measured.get(&*format!("{name}/{}", each.id)).zip(each.pcm_sha256.as_ref());
            hashes.is_some_and(|(measured, own)| measured.eq_ignore_ascii_case(own))
        })
    };
    let names = Vec::from_iter(run.suite().iter().map(|it| &it.info.name).filter(has_one));
    match names[..] {
        _ if names.contains(&&corpus.name) => Ok(Some(corpus.name.clone())),
        [one, other, ..] => Err(Error::input(format!(
            "--corpus has recordings of both {one} and {other}; correct the corpus itself, and \
             resume the run"
        ))),
        _ => Ok(names.first().map(|&name| name.clone())),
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
        Corrections { path: "fixed.csv".into(), in_suite_as: None, by_id }.apply(&mut run).unwrap();
        let after = &run.recordings[0];
        assert_eq!(
            (after.text.as_deref(), after.terms.len(), after.tags.len()),
            (Some("new"), 1, 1)
        );
        assert!(run.references_note.unwrap().contains("fixed.csv"));
    }
}
