//! Scoring transcripts that already exist.

mod lists;
mod private;
mod readings;
mod settings;
mod systems;
#[cfg(test)]
mod tests;

use asrmark_formats::{self as formats, Utterance, column_names};
use asrmark_summary::{self as summary, Item, Report, TagPool, Transcripts, WordsByItem};
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_types::SpeakerNames;

pub use self::settings::ScoreSettings;
pub use self::systems::Hypotheses;
use crate::{Error, Observer, Result};

pub fn score(settings: &ScoreSettings, observer: &dyn Observer) -> Result<Report> {
    let (names, sources): (Vec<_>, Vec<_>) = systems::list(settings)?.into_iter().unzip();
    let lists =
        [&settings.terms, &settings.groups, &settings.text.rules_file, &settings.exclusion.exclude]
            .into_iter()
            .flatten();
    let inputs = sources
        .iter()
        .map(|source| &source.path)
        .chain([&settings.reference])
        .chain(lists)
        .chain(&settings.options.choice.uem);
    settings.outputs.check(&inputs.cloned().collect::<Vec<_>>())?;

    let reference = settings.reference_source();
    let as_written = settings.text.normalize.is_some_and(|rules| !rules.uses_language());
    let reading = formats::ReadOptions { as_written, ..settings.reading_for_metrics() };
    let mut joined = formats::read_pairs(&reference, &sources, &reading).map_err(Error::input)?;
    let each = observer.folding("engine", &names);
    joined.notes.iter().for_each(|note| each.note(note));

    let encoding = settings.reading.encoding.as_deref();
    let excluded = leave_out(&mut joined, settings, observer)?;
    private::keep_named_tags(&mut joined, settings, observer)?;

    for ((name, source), system) in names.iter().zip(&sources).zip(&joined.systems) {
        let paths = [&*reference.path, &*source.path];
        systems::warn_of_one_sided(name, paths, &joined.references, system, &each);
    }
    let mut speakers = SpeakerNames::default();
    for name in joined.references.iter_mut().filter_map(|it| it.speaker.as_mut()) {
        speakers.respell(name);
    }
    let (mut reference_words, mut pool) = (WordsByItem::default(), TagPool::default());
    let item = |(index, utterance)| item(index, utterance, &mut reference_words, &mut pool);
    let mut items: Vec<_> = joined.references.into_iter().enumerate().map(item).collect();
    if let Some(path) = &settings.groups {
        lists::assign_groups(path, encoding, &mut items).map_err(Error::input)?;
    }
    let terms = settings
        .terms
        .as_ref()
        .map(|path| lists::read_terms(path, encoding))
        .transpose()
        .map_err(Error::input)?
        .unwrap_or_default();
    let rules = settings.text.rules(items.iter().map(|item| item.text.as_str()), observer)?;
    let gather = |(name, system)| systems::gather(name, system, &items, &rules, &each);
    let systems = names.into_iter().zip(joined.systems).map(gather).collect();
    drop(each);

    let tags = items.iter().flat_map(|item| item.tags.keys());
    let mut options = super::report::spelt_as(tags, &settings.options);
    let name = asrmark_types::private::last_name(&reference.path);
    let mut transcripts =
        Transcripts { name, language: None, items, reference_words, systems, terms, excluded };
    private::shorten_ids(&mut transcripts);
    options.choice.uem = options.choice.uem.take().or_else(|| settings.uem_beside(observer));
    let ids = transcripts.items.iter().map(|item| item.id.as_str());
    options.choice = super::regions::read_regions(&options.choice, ids, observer)?;
    let report = summary::from_transcripts(transcripts, &rules, &options).map_err(Error::usage)?;
    settings.outputs.publish(report, observer)
}

/// Returns the ids that were left out.
fn leave_out(
    joined: &mut formats::Joined,
    settings: &ScoreSettings,
    observer: &dyn Observer,
) -> Result<Vec<String>> {
    let ids = joined.references.iter().map(|each| each.id.as_str());
    let named = settings.exclusion.among(ids, settings.reading.encoding.as_deref(), observer)?;
    if named.is_empty() {
        return Ok(Vec::new());
    }
    for system in &mut joined.systems {
        let mut references = joined.references.iter();
        system.hypotheses.retain(|_| references.next().is_some_and(|it| !named.contains(&it.id)));
    }
    let left_out = joined.references.extract_if(.., |each| named.contains(&each.id));
    Ok(left_out.map(|each| each.id).collect())
}

fn item(index: usize, utterance: Utterance, words: &mut WordsByItem, pool: &mut TagPool) -> Item {
    let untranscribed = utterance.content.is_none();
    let content = utterance.content.unwrap_or_default();
    let pieces = readings::pieces(&content);
    let entities = content.entities().into();
    let text = words.keep(index, content.into_transcript(&[]));
    let speaker = utterance.speaker.map(|speaker| ("speaker".to_owned(), speaker.into()));
    let usual_name = |(tag, value): (String, _)| {
        let is_language = column_names::LANGUAGE.iter().any(|name| formats::same_name(&tag, name));
        (if is_language { LANGUAGE_TAG.to_owned() } else { tag }, value)
    };
    let tags = pool.share(utterance.tags.into_iter().map(usual_name).chain(speaker).collect());
    Item { id: utterance.id, text, untranscribed, pieces, entities, tags, ..Item::default() }
}
