//! What to say, in which voices and in what noise.

mod file;
mod spoken;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use asrmark_formats::{Error, excerpt, read_text};
use asrmark_types::Term;
pub(crate) use file::Level;
use file::{Clean, PhraseEntry, RecipeFile};
use spoken::Glossary;
use unicode_normalization::UnicodeNormalization;

const BUILT_IN: [(&str, &str); 3] = [
    ("control-ru", include_str!("../../recipes/control-ru.toml")),
    ("control-fa", include_str!("../../recipes/control-fa.toml")),
    ("control-en", include_str!("../../recipes/control-en.toml")),
];
/// About a minute of speech. A voice's memory grows with the square of a sentence's length.
const LONGEST_PHRASE: usize = 1000;

/// Settings from the command line, which win over the recipe's.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Overrides {
    /// The same recipe and seed give the same bytes [default: the recipe's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Record every phrase in every voice and condition, instead of dealing them out
    #[arg(long)]
    pub cross: bool,
    /// piper:NAME, piper:FILE.onnx or espeak:NAME; repeatable; replaces the recipe's voices
    #[arg(long = "voice", value_name = "VOICE")]
    pub voices: Vec<String>,
}

/// A recipe that has been checked.
#[derive(Debug)]
pub struct Recipe {
    /// The name that the corpus gets.
    pub name: String,
    pub(crate) path: PathBuf,
    pub(crate) settings: RecipeFile,
    pub(crate) phrases: Vec<Phrase>,
    /// Where the voices' relative paths start.
    pub(crate) voice_folder: PathBuf,
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Phrase {
    /// The reference.
    pub text: String,
    /// What the voice is given.
    pub said: String,
    pub terms: Vec<Term>,
}

impl Recipe {
    /// Reads a built-in recipe, a TOML file, or a `.txt` file with a phrase on each line.
    pub fn load(path: &Path, overrides: &Overrides) -> Result<Self, Error> {
        let settings = match BUILT_IN.iter().find(|(name, _)| path.as_os_str() == *name) {
            Some((_, text)) => RecipeFile::from_toml(text, path)?,
            None if !path.exists() => {
                let names = BUILT_IN.map(|(name, _)| name).join(", ");
                let message = format!("no such recipe; give a TOML file, or one of {names}");
                return Err(Error::in_file(path, message));
            }
            None if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt")) => {
                RecipeFile::from_lines(&read_text(path, None)?)
            }
            None => RecipeFile::from_toml(&read_text(path, None)?, path)?,
        };
        Self::new(settings, path, overrides).map_err(|message| Error::in_file(path, message))
    }

    fn new(mut settings: RecipeFile, path: &Path, overrides: &Overrides) -> Result<Self, String> {
        settings.seed = overrides.seed.unwrap_or(settings.seed);
        settings.cross |= overrides.cross;
        let mut voice_folder = folder_of(path).to_owned();
        if !overrides.voices.is_empty() {
            (settings.voices, voice_folder) = (overrides.voices.clone(), PathBuf::new());
        }
        if settings.snr_db.is_empty() && settings.noises.is_empty() {
            settings.snr_db = vec![Level::Clean(Clean::Word)];
        }
        check_conditions(&settings)?;
        let glossary = glossary(&settings)?;
        let phrases = phrases(&settings.phrases, &glossary)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            name: settings.name.clone().unwrap_or_else(|| stem.into_owned()),
            warnings: unused_terms(&glossary, &phrases).into_iter().collect(),
            path: path.to_owned(),
            settings,
            phrases,
            voice_folder,
        })
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.path)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn check_conditions(settings: &RecipeFile) -> Result<(), String> {
    let RecipeFile { voices, noises, snr_db, .. } = settings;
    let has_noisy_level = snr_db.iter().any(|level| matches!(level, Level::Decibels(_)));
    if voices.is_empty() {
        Err("it names no voice; add voices = [\"piper:en_US-ljspeech-medium\"], or give --voice"
            .into())
    } else if let Some(voice) = first_repeat(voices) {
        Err(format!("the voice {} is given twice; remove one", excerpt(voice)))
    } else if has_noisy_level && noises.is_empty() {
        Err("snr_db has levels but no noise; add noises = [\"pink\"]".into())
    } else if !has_noisy_level && !noises.is_empty() {
        Err("noises have no level; add snr_db = [\"clean\", 12, 0]".into())
    } else {
        Ok(())
    }
}

fn glossary(settings: &RecipeFile) -> Result<Glossary, String> {
    let terms = settings.terms.iter().map(|(written, forms)| Term {
        written: tidy(written),
        spoken: forms
            .as_slice()
            .iter()
            .map(|form| tidy(form))
            .filter(|form| !form.is_empty())
            .collect(),
    });
    let glossary = Glossary::new(terms);
    if glossary.terms().any(|term| term.written.is_empty()) {
        return Err("a term has no written form; write it as JSON = \"jason\"".into());
    }
    match first_repeat(glossary.terms().map(|term| term.written.to_lowercase())) {
        Some(term) => Err(format!("the term {} is given twice; keep one", excerpt(&term))),
        None => Ok(glossary),
    }
}

fn phrases(entries: &[PhraseEntry], glossary: &Glossary) -> Result<Vec<Phrase>, String> {
    let phrase = |(entry, number): (&PhraseEntry, usize)| {
        let (text, say) = match entry {
            PhraseEntry::Text(text) => (tidy(text), None),
            PhraseEntry::Full { text, say } => (tidy(text), Some(tidy(say))),
        };
        let (said, terms) = glossary.pronounce(&text);
        let said = say.map_or(said, |say| glossary.pronounce(&say).0);
        if [&text, &said].iter().any(|words| !words.chars().any(char::is_alphanumeric)) {
            Err(format!("phrase {number} has no words; remove it"))
        } else if said.chars().count() > LONGEST_PHRASE {
            Err(format!(
                "phrase {number} is over the limit of {LONGEST_PHRASE} characters; split it"
            ))
        } else {
            Ok(Phrase { text, said, terms })
        }
    };
    let phrases = entries.iter().zip(1..).map(phrase).collect::<Result<Vec<_>, _>>()?;
    if phrases.is_empty() {
        return Err("it has no phrases; add some".into());
    }
    match first_repeat(phrases.iter().map(|phrase| (&phrase.text, &phrase.said))) {
        Some((text, _)) => Err(format!(
            "the phrase {} is given twice; keep one, and use --cross to have it in every condition",
            excerpt(text)
        )),
        None => Ok(phrases),
    }
}

fn unused_terms(glossary: &Glossary, phrases: &[Phrase]) -> Option<String> {
    let used: HashSet<_> = phrases.iter().flat_map(|phrase| &phrase.terms).collect();
    let unused = glossary.terms().filter(|term| !used.contains(term));
    let names: Vec<_> = unused.map(|term| term.written.as_str()).collect();
    (!names.is_empty()).then(|| format!("these terms are in no phrase: {}", names.join(", ")))
}

/// Composed characters, single spaces, and no control characters.
fn tidy(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").nfc().collect()
}

pub(crate) fn first_repeat<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    items.into_iter().find(|item| !seen.insert(item.clone()))
}
