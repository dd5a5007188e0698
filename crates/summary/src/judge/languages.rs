//! Each recording's language, and the rules that follow from it.

use std::collections::BTreeMap;

use asrmark_align::threads::map_pairs;
use asrmark_text::compare::BothRules;
use asrmark_text::languages::{
    Certainty, Detector, Found, LANGUAGE_TAG, RulesByText, forget_misnamed,
};
use asrmark_text::rules::Rules;
use asrmark_types::Language;
use foldhash::HashMap;
use serde_json::Value;

use crate::{Item, TagPool, Tags, Transcripts};

/// Texts in no language that can be named are a part of their own from one in this many.
const RAREST_UNKNOWN: usize = 20;

/// The language of each of a set of texts.
pub struct Languages(Vec<Found>);

impl Languages {
    /// That which is `named` for a text, else that which the texts show. Where they hold only
    /// digits, `others` tell it.
    pub fn of<'a>(
        texts: &[&'a str],
        named: &[Option<Language>],
        others: impl Iterator<Item = &'a str>,
    ) -> Self {
        let open = texts.iter().zip(named).filter(|(_, named)| named.is_none());
        let (open, bytes): (Vec<_>, Vec<_>) = open.map(|(text, _)| (*text, text.len())).unzip();
        let mut detector = Detector::of(open.iter().copied());
        if !open.is_empty() && !detector.has_letters() {
            detector = Detector::of(texts.iter().copied().chain(others));
        }
        let find = |_: &mut (), text: &&str, named: &Option<Language>| match *named {
            Some(language) => Some((language, Certainty::Sure)),
            None => detector.find(text),
        };
        Self(map_pairs(texts, named, bytes.iter().sum(), || (), find))
    }

    /// As [`Self::of`] on each corpus by itself, so that no other corpus sways it.
    fn by_corpus<'a>(
        items: &'a [Item],
        named: &[Option<Language>],
        others: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        let mut found = vec![None; items.len()];
        for indices in super::tags::by_corpus(items) {
            let own = indices.iter().map(|&at| (items[at].text.as_str(), named[at]));
            let (texts, named): (Vec<_>, Vec<_>) = own.unzip();
            let own = Self::of(&texts, &named, others.clone()).0;
            indices.into_iter().zip(own).for_each(|(at, language)| found[at] = language);
        }
        Self(found)
    }

    /// `rules` in each text's language, unless they have one of their own.
    pub fn rules(&self, rules: &Rules) -> RulesByText {
        RulesByText::new(rules, self.0.iter().map(|found| found.map(|(language, _)| language)))
    }

    fn likely(&self) -> impl Iterator<Item = Option<Language>> {
        let likely = |(language, certainty)| (certainty >= Certainty::Likely).then_some(language);
        self.0.iter().map(move |found| found.and_then(likely))
    }

    /// Gives the items their tag: where they are in several languages, or it is `wanted` anyway.
    fn tag(&self, items: &mut [Item], wanted: bool) {
        let first = self.likely().flatten().next();
        let has_letters = |item: &Item| item.text.contains(char::is_alphabetic);
        let unknown =
            self.0.iter().zip(&*items).filter(|(it, item)| it.is_none() && has_letters(item));
        let are_several = self.likely().flatten().any(|language| Some(language) != first)
            || first.is_some() && RAREST_UNKNOWN * unknown.count() >= items.len();
        if are_several || wanted || items.iter().any(|item| item.tags.contains_key(LANGUAGE_TAG)) {
            let (mut alone, mut pool) = (HashMap::<_, Tags>::default(), TagPool::default());
            for (item, own) in items.iter_mut().zip(self.likely()) {
                let language = if are_several { own } else { first };
                let value = || Value::from(language.map(|it| it.to_string()));
                if item.tags.is_empty() {
                    let new = || Tags::from_iter([(LANGUAGE_TAG.into(), value())]);
                    item.tags = alone.entry(language).or_insert_with(new).clone();
                    continue;
                }
                let tag = item.tags.entry(LANGUAGE_TAG.into()).or_default();
                // A user's own word for it, such as "mixed", stays.
                if tag
                    .as_str()
                    .is_none_or(|word| word.is_empty() || Language::of_label(word).is_some())
                {
                    *tag = value();
                }
                item.tags = pool.share(std::mem::take(&mut item.tags));
            }
        }
    }
}

/// The language that each recording's tags name, if its text can be in it, or else the corpus's.
pub(crate) fn named<'a>(
    texts: &[&str],
    tags: impl Iterator<Item = &'a BTreeMap<String, Value>>,
    shared: Option<Language>,
) -> Vec<Option<Language>> {
    let mut parsed = HashMap::default();
    let own = |tags: &'a BTreeMap<String, Value>| {
        let written = tags.get(LANGUAGE_TAG)?.as_str()?;
        *parsed.entry(written).or_insert_with(|| Language::of_label(written))
    };
    let mut named = Vec::from_iter(tags.map(own));
    forget_misnamed(texts, &mut named);
    named.into_iter().map(|own| own.or(shared)).collect()
}

/// The rules for each item, and a note where `--language` overrules some. Also tags the items.
pub(super) fn settle(
    transcripts: &mut Transcripts,
    rules: &Rules,
    group_by: &[String],
) -> (BothRules, Option<String>) {
    let Transcripts { items, systems, language, .. } = transcripts;
    let given: Option<Language> = rules.language().and_then(|code| code.parse().ok());
    let texts: Vec<_> = items.iter().map(|item| item.text.as_str()).collect();
    let named = named(&texts, items.iter().map(|item| &*item.tags), given.or(*language));
    let heard = systems.iter().flat_map(|system| system.texts.iter().flatten());
    let heard = heard.map(String::as_str);
    let languages = match items.first().and_then(Item::corpus) {
        Some(_) => Languages::by_corpus(items, &named, heard),
        None => Languages::of(&texts, &named, heard),
    };
    languages.tag(items, group_by.iter().any(|tag| tag == LANGUAGE_TAG));
    let note = given.and_then(|given| {
        let others = named.iter().flatten().filter(|own| own.code() != given.code()).count();
        let others = (others > 0).then(|| asrmark_types::message::count(others, "recording"))?;
        Some(format!("--language {given} overrules the language that is named for {others}."))
    });
    (languages.rules(rules).into(), note)
}
