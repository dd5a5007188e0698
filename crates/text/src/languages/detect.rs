//! The language of each text of a set. A text speaks for itself where it can; a short or ambiguous
//! one follows the others of its script.

use asrmark_types::Language;
use unicode_script::Script;

use super::evidence::{ARABIC, CYRILLIC, Entries, Evidence, Family, LATIN, WORD, each};
use super::script::{language_of, script_of};

const SAMPLED_TEXTS: usize = 250;
/// A lead that one shared or borrowed word cannot give.
const CLEAR_LEAD: i32 = 2 * WORD - 1;
/// A second language counts as present in a set from one text in this many.
const RAREST: usize = 50;
/// Among the many languages in Latin letters, so many common words leave no doubt.
const AMPLE_WORDS: i32 = 20;

/// Which of `count` texts make a [`Detector`]. Given only those, it is the same.
pub fn sampled_places(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(SAMPLED_TEXTS).max(1))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Enough to choose text rules, which treat both sides alike.
    Guess,
    /// Enough to report on the recording under that language.
    Likely,
    /// Enough to tell an engine, which a wrong language would ruin.
    Sure,
}

pub type Found = Option<(Language, Certainty)>;

/// What a set of texts is written in.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    /// The script of most texts.
    script: Option<Script>,
    by_script: Vec<(Script, Seen)>,
    /// The language of most texts, with the least certainty of any text's being in it.
    main: Found,
}

/// The sampled texts of one script.
#[derive(Clone, Debug, Default)]
struct Seen {
    texts: usize,
    /// The entries of the script's [`Family`] that they are in.
    present: Entries,
    /// Those of them that are beyond doubt.
    ample: Entries,
    /// By entry, or for the script's one language.
    languages: Vec<Option<Language>>,
}

fn family_of(script: Script) -> Option<&'static Family> {
    match script {
        Script::Latin => Some(&LATIN),
        Script::Cyrillic => Some(&CYRILLIC),
        Script::Arabic => Some(&ARABIC),
        _ => None,
    }
}

fn commonest<T: Copy + PartialEq>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for value in values {
        match counts.iter_mut().find(|(seen, _)| *seen == value) {
            Some((_, count)) => *count += 1,
            None => counts.push((value, 1)),
        }
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(value, _)| value)
}

/// Whether the text could be in this language at all, and not in one that is not listed.
fn is_plausible(evidence: &Evidence, entry: usize, script: Script) -> bool {
    let has_its_words = script != Script::Latin || 10 * evidence.common[entry] >= evidence.words;
    has_its_words && 8 * evidence.foreign[entry] <= evidence.words
}

impl Detector {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let texts: Vec<&str> = texts.into_iter().collect();
        let sample: Vec<&str> = sampled_places(texts.len()).map(|at| texts[at]).collect();
        let script = commonest(sample.iter().filter_map(|text| script_of(text, None)));
        let scripts: Vec<_> = sample.iter().map(|text| script_of(text, script)).collect();
        let mut detector = Self { script, ..Self::default() };
        for &own in scripts.iter().flatten() {
            if detector.seen(own).is_none() {
                let texts = sample.iter().zip(&scripts).filter(|(_, script)| **script == Some(own));
                detector.by_script.push((own, Seen::of(own, texts.map(|(text, _)| *text))));
            }
        }
        let with_letters = sample.iter().zip(&scripts).filter(|(_, script)| script.is_some());
        let found: Vec<_> = with_letters.map(|(text, _)| detector.find(text)).collect();
        let main = commonest(found.iter().map(|found| found.map(|(language, _)| language)));
        detector.main = main.flatten().map(|main| {
            let own = found.iter().flatten().filter(|(language, _)| *language == main);
            let is_alone = RAREST * (found.len() - own.clone().count()) < found.len();
            let certainty = own.map(|(_, certainty)| *certainty).max().filter(|_| is_alone);
            (main, certainty.unwrap_or(Certainty::Guess))
        });
        detector
    }

    /// The language of most texts.
    pub fn main(&self) -> Option<Language> {
        self.main.map(|(language, _)| language)
    }

    /// Whether some text has letters.
    pub fn has_letters(&self) -> bool {
        self.script.is_some()
    }

    fn seen(&self, script: Script) -> Option<&Seen> {
        self.by_script.iter().find(|(own, _)| *own == script).map(|(_, seen)| seen)
    }

    /// The language of one text of the set.
    pub fn find(&self, text: &str) -> Found {
        let Some(script) = script_of(text, self.script) else { return self.main };
        let unseen;
        let seen = match self.seen(script) {
            Some(seen) => seen,
            None => {
                unseen = Seen::of(script, std::iter::once(text));
                &unseen
            }
        };
        let Some(family) = family_of(script) else { return self.by_script_alone(script, seen) };
        let (entry, certainty) = match self.weigh(text, script, family, seen) {
            // Names in Latin letters, among texts of another script.
            None | Some((1.., Certainty::Guess))
                if script == Script::Latin && self.script != Some(script) =>
            {
                return Some((self.main()?, Certainty::Guess));
            }
            weighed => weighed?,
        };
        Some((seen.languages[entry]?, certainty))
    }

    fn by_script_alone(&self, script: Script, seen: &Seen) -> Found {
        let japanese = self.seen(Script::Hiragana).filter(|kana| kana.texts > 4 * seen.texts);
        Some(match (script, japanese) {
            (Script::Han, Some(japanese)) => (japanese.languages[0]?, Certainty::Guess),
            // Cantonese is written in it too.
            (Script::Han, None) => (seen.languages[0]?, Certainty::Likely),
            _ => (seen.languages[0]?, Certainty::Sure),
        })
    }

    fn weigh(
        &self,
        text: &str,
        script: Script,
        family: &Family,
        seen: &Seen,
    ) -> Option<(usize, Certainty)> {
        let is_latin = script == Script::Latin;
        // Most texts of a set in one language show it within a few words.
        let only = (seen.present.count_ones() == 1 && text.len() < 500).then(|| each(seen.present));
        let only = only.and_then(|mut entries| entries.next());
        let is_shown = |so_far: &Evidence| {
            only.is_some_and(|only| so_far.common[only] >= 2 && so_far.lead(only, family.all()) > 0)
        };
        let evidence = family.read(text, is_shown);
        let firm = |entry: usize| match !is_latin || seen.ample >> entry & 1 == 1 {
            true => (entry, Certainty::Sure),
            false => (entry, Certainty::Likely),
        };

        if let Some(only) = only.filter(|_| is_shown(&evidence)) {
            return Some(firm(only));
        }
        let (best, nearest) = (evidence.best(family.all()), evidence.best(seen.present));
        let is_new = seen.present >> best & 1 == 0;
        if is_new && is_plausible(&evidence, best, script) {
            let has_words = !is_latin || evidence.common[best] >= 2;
            // A few words may be a name, as "de la" is, so it takes more to leave the others' language.
            let has_letters = seen.present == 0 || evidence.foreign[nearest] > 0;
            let lead = evidence.lead(best, seen.present);
            let has_many = lead >= CLEAR_LEAD + WORD && 4 * evidence.common[best] >= evidence.words;
            if has_words && lead >= CLEAR_LEAD && (has_letters || has_many) {
                let is_clear = (has_many || !is_latin) && evidence.lead(best, family.all()) >= WORD;
                return Some(if is_clear { firm(best) } else { (best, Certainty::Guess) });
            }
        }
        if seen.present == 0 {
            return None;
        }
        let may_be_names = is_latin && self.script != Some(script) && evidence.common[nearest] < 2;
        let is_opposed = evidence.score(best) - evidence.score(nearest) >= CLEAR_LEAD;
        let is_told_apart = evidence.lead(nearest, seen.present) >= WORD;
        Some(match is_told_apart && !is_opposed && !may_be_names {
            true => firm(nearest),
            false => (nearest, Certainty::Guess),
        })
    }
}

impl Seen {
    fn of<'a>(script: Script, texts: impl Iterator<Item = &'a str>) -> Self {
        let parsed = |code: Option<&str>| code?.parse().ok();
        let Some(family) = family_of(script) else {
            let languages = vec![parsed(language_of(script))];
            return Self { texts: texts.count(), languages, ..Self::default() };
        };
        let mut left: Vec<_> = texts.map(|text| family.read(text, |_| false)).collect();
        let languages = family.known.iter().map(|entry| parsed(entry.code)).collect();
        let mut seen = Self { texts: left.len(), languages, ..Self::default() };
        // The language that suits most texts takes all that do not speak against it; and so on.
        while RAREST * left.len() >= seen.texts.max(1) {
            let is_telling = |text: &&Evidence| script != Script::Latin || text.common != [0; _];
            let mut votes = vec![(0, 0); family.known.len()];
            for text in left.iter().filter(is_telling) {
                let highest = text.score(text.best(family.all()));
                for (entry, (wins, points)) in votes.iter_mut().enumerate() {
                    *wins -= i32::from(text.score(entry) == highest);
                    *points -= text.score(entry);
                }
            }
            let entry = each(family.all()).min_by_key(|&entry| votes[entry]).unwrap_or(0);
            let (mut pooled, before) = (Evidence::default(), left.len());
            left.retain(|text| {
                let is_other = text.lead(entry, family.all()) <= -CLEAR_LEAD;
                if !is_other {
                    pooled.add(text);
                }
                is_other
            });
            if RAREST * (before - left.len()) < seen.texts {
                break;
            }
            if is_plausible(&pooled, entry, script) {
                seen.present |= 1 << entry;
                let is_ample = pooled.common[entry] >= AMPLE_WORDS
                    && 5 * pooled.common[entry] >= pooled.words
                    && 20 * pooled.lead(entry, family.all()) >= WORD * pooled.words;
                seen.ample |= Entries::from(is_ample) << entry;
            }
        }
        seen
    }
}
