//! Reading a run's corpus, or its several corpora as one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use asrmark_corpus::{ChannelChoice, Corpus, ImportOptions, Recording};
use asrmark_journal::{CorpusSource, History, Member, TextChoice};
use asrmark_types::private::{Place, hide_in_argument};
use asrmark_types::{Language, LanguageChoice};

use super::languages::EngineLanguages;
use crate::settings::{ListedCorpus, Settings};
use crate::text_settings::with_control_rules;
use crate::{Error, Observer, Result, jobs};

/// What is kept of a corpus once its recordings have joined the others'.
pub(super) struct Origin {
    listed: ListedCorpus,
    pub hub_address: Option<String>,
    /// Its `source` is filled in once the run folder exists.
    member: Member,
}

pub(super) struct Corpora {
    pub joined: Corpus,
    pub origins: Vec<Origin>,
    pub languages: EngineLanguages,
}

/// Reads the corpora so that they continue `history`, with the ids and tags that are stored there.
/// A language in `text` gives way to those that some corpora have of their own.
pub(super) fn read(
    settings: &Settings,
    text: &mut TextChoice,
    history: &History,
    observer: &dyn Observer,
) -> Result<Corpora> {
    let mut listed = settings.corpora()?;
    let is_suite = listed.len() > 1;
    let of_run = text.language.as_deref().and_then(|code| code.parse().ok());
    if let Some(LanguageChoice::Given(of_run)) = of_run
        && listed.iter().any(|each| each.language.is_some())
    {
        listed.iter_mut().for_each(|each| _ = each.language.get_or_insert(of_run));
        text.language = None;
    }
    let mut corpora = match &listed[..] {
        [only] => vec![read_alone(only, settings, history, observer)?],
        several => read_suite(several, settings, history, observer)?,
    };
    let each = observer.folding("corpus", corpora.iter().map(|corpus| &corpus.name));
    for (corpus, listed) in corpora.iter_mut().zip(&listed) {
        listed.language.into_iter().for_each(|language| set_language(corpus, language));
        keep_stored_tags(corpus, history);
        if let Some(warning) = corpus.untranscribed() {
            let name = if is_suite { format!("{}: ", corpus.name) } else { String::new() };
            (&each as &dyn Observer).caution(&(name + &warning));
        }
        if is_suite {
            let name = &corpus.name;
            for remark in corpus.warnings.iter_mut().chain(&mut corpus.notes) {
                *remark = format!("{name}: {remark}");
            }
        }
        jobs::corpus::announce(corpus, &each);
    }
    drop(each);
    let languages = EngineLanguages::of(text.language.as_deref(), &corpora, observer);
    for corpus in &mut corpora {
        corpus.recordings.truncate(settings.limit.unwrap_or(usize::MAX));
    }
    let origins = Vec::from_iter(corpora.iter().zip(listed).map(Origin::of));
    let joined = if is_suite { Corpus::suite_of(corpora)? } else { corpora.remove(0) };
    Ok(Corpora { joined, origins, languages })
}

fn read_alone(
    listed: &ListedCorpus,
    settings: &Settings,
    history: &History,
    observer: &dyn Observer,
) -> Result<Corpus> {
    let options =
        ImportOptions { wanted_tags: settings.group_by.clone(), ..listed.reading.clone() };
    let mut corpus = read_pinned(&listed.path, &options, history, observer)?;
    if let Err(refusal) = history.check_ids(ids(&corpus), "this corpus") {
        let whole_ids = ImportOptions { whole_ids: true, ..options };
        corpus = read_pinned(&listed.path, &whole_ids, history, observer)?;
        history.check_ids(ids(&corpus), "this corpus").map_err(|_| refusal)?;
    }
    corpus.name = listed.name.clone().unwrap_or(corpus.name);
    Ok(corpus)
}

fn read_suite(
    listed: &[ListedCorpus],
    settings: &Settings,
    history: &History,
    observer: &dyn Observer,
) -> Result<Vec<Corpus>> {
    let mut corpora = Vec::<Corpus>::new();
    let of_run = &settings.reading.tag;
    for ListedCorpus { path, reading, .. } in listed {
        // Only some of the corpora may have a column that the whole run asks for.
        let wanted_tags = [&settings.group_by[..], of_run].concat();
        let mut options = ImportOptions { wanted_tags, ..reading.clone() };
        options.tag.retain(|tag| !of_run.contains(tag));
        let corpus = read_pinned(path, &options, history, observer)?;
        if let Some(first) = corpora.iter().position(|earlier| earlier.is_same_as(&corpus)) {
            return Err(Error::usage(format!(
                "{} and {} are the same corpus, which would count twice; name it once",
                listed[first].path.display(),
                path.display()
            )));
        }
        corpora.push(corpus);
    }
    if let Some(tag) = of_run.iter().find(|tag| !corpora.iter().any(|it| it.has_tag(tag))) {
        return Err(Error::usage(format!(
            "no corpus has a column for --tag {tag}; check its name"
        )));
    }
    let names = distinct_names(listed, &corpora)?;
    corpora.iter_mut().zip(names).for_each(|(corpus, name)| corpus.enter_suite(&name));
    history.check_ids(corpora.iter().flat_map(ids), "these corpora")?;
    Ok(corpora)
}

fn ids(corpus: &Corpus) -> impl Iterator<Item = &str> {
    corpus.recordings.iter().map(|each| each.id.as_str())
}

/// A data set may have changed on the hub since the run began.
fn read_pinned(
    path: &Path,
    options: &ImportOptions,
    history: &History,
    observer: &dyn Observer,
) -> Result<Corpus> {
    let is_same = |address: &&str| address.rsplit_once('@').is_some_and(|(it, _)| path == it);
    let path = history.hub_addresses().find(is_same).map_or(path, Path::new);
    let corpus = jobs::corpus::read(path, options, observer)?;
    refuse_shared_references(&corpus, options)?;
    Ok(corpus)
}

/// Corpora that would share a name are named by as much of their paths' ends as tells them apart,
/// so the order in which they are listed changes nothing.
fn distinct_names(listed: &[ListedCorpus], corpora: &[Corpus]) -> Result<Vec<String>> {
    let usual = |(listed, corpus): (&ListedCorpus, &Corpus)| {
        listed.name.clone().unwrap_or_else(|| corpus.name.clone())
    };
    let usual = Vec::from_iter(listed.iter().zip(corpora).map(usual));
    let places = Vec::from_iter(listed.iter().map(|each| telling_path(&each.path)));
    let name = |at: usize| {
        let rivals =
            Vec::from_iter((0..usual.len()).filter(|&it| it != at && usual[it] == usual[at]));
        let is_own = |&depth: &usize| {
            rivals.iter().all(|&it| path_end(&places[it], depth) != path_end(&places[at], depth))
        };
        let depth = (1..places[at].iter().count().max(2)).find(is_own);
        let depth = depth.filter(|_| !rivals.is_empty() && listed[at].name.is_none());
        let mut name = depth.map_or(usual[at].clone(), |depth| path_end(&places[at], depth));
        hide_in_argument(&mut name);
        name
    };
    let (names, mut seen) = (Vec::from_iter((0..usual.len()).map(name)), HashSet::new());
    match names.iter().find(|&name| !seen.insert(name)) {
        Some(name) => Err(Error::usage(format!(
            "two corpora are named {name}; give each its own name, as in --corpus PATH,name=NAME"
        ))),
        None => Ok(names),
    }
}

/// A folder and its `corpus.json` are one place.
fn telling_path(path: &Path) -> PathBuf {
    let mut whole = asrmark_os::real_path(path).unwrap_or_else(|_| path.to_owned());
    if whole.ends_with(asrmark_corpus::MANIFEST_NAME) {
        whole.pop();
    }
    whole
}

fn path_end(path: &Path, depth: usize) -> String {
    let names = Vec::from_iter(path.iter().map(|name| name.to_string_lossy()));
    names[names.len().saturating_sub(depth)..].join("/")
}

fn set_language(corpus: &mut Corpus, language: Language) {
    corpus.language = Some(language.to_string());
    corpus.recordings.iter_mut().for_each(|each| each.language.clone_from(&corpus.language));
}

/// A column that an earlier start kept stays a tag, though this start does not name it.
fn keep_stored_tags(corpus: &mut Corpus, history: &History) {
    for recording in &mut corpus.recordings {
        let stored = history.recording(&recording.id).into_iter().flat_map(|stored| &stored.tags);
        let stored = stored.filter(|(name, _)| corpus.left_out.contains(name));
        recording.tags.extend(stored.map(|(name, value)| (name.clone(), value.clone())));
    }
    corpus.left_out.retain(|column| !corpus.recordings[0].tags.contains_key(column));
}

/// Each side of a call would be scored against the words of both.
fn refuse_shared_references(corpus: &Corpus, options: &ImportOptions) -> Result<()> {
    let names_one_text = options.text_column.as_ref().is_none_or(|names| !names.contains(','));
    let shares = |sides: &&[Recording]| {
        let [one, other] = sides else { return false };
        one.audio == other.audio
            && one.channel != other.channel
            && one.text == other.text
            && other.id.ends_with("-ch1")
            && one.text.as_ref().is_some_and(|text| !text.is_empty())
    };
    match corpus.recordings.windows(2).find(shares) {
        Some(sides) if options.channel == ChannelChoice::Split && names_one_text => {
            Err(Error::usage(format!(
                "--channel split would give {} and {} one reference; name a text for each, as in \
                 --text-column agent,customer",
                sides[0].id, sides[1].id
            )))
        }
        _ => Ok(()),
    }
}

impl Origin {
    fn of((corpus, listed): (&Corpus, ListedCorpus)) -> Self {
        let info = super::setup::info_of(corpus);
        let named = TextChoice {
            normalize: corpus.normalize.map(|rules| rules.to_string()),
            ..TextChoice::default()
        };
        let normalize = with_control_rules(&named, &info).normalize;
        let member = Member { info, normalize, source: None };
        Self { listed, hub_address: corpus.hub_address.clone(), member }
    }

    /// The run folder `out` must exist.
    pub fn on_record(&self, out: &Path, run_id: &str) -> Member {
        let place = |path: &Path| Place::of(path, out, run_id);
        let (ListedCorpus { path, reading, .. }, hub_address) =
            (&self.listed, self.hub_address.clone());
        let own_place = if hub_address.is_some() { Some(Place::default()) } else { place(path) };
        let source = own_place.map(|own_place| CorpusSource {
            place: own_place,
            hub_address,
            audio_dir: reading.audio_dir.as_deref().and_then(place),
            reading: serde_json::json!(reading),
        });
        Member { source, ..self.member.clone() }
    }
}
