//! From what the user asked for to the text rules that score a job.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use asrmark_journal::TextChoice;
use asrmark_text::rules::{CustomRules, RuleSet, Rules, Spellings, detect_language, language_code};

use crate::{Error, Observer, Result, Unit};

/// Every Whisper model has the same table of spellings; this one is the smallest.
const SPELLINGS_REPO: &str = "openai/whisper-tiny";
const SPELLINGS_FILE: &str = "normalizer.json";

/// Read once, for a program that normalises one text at a time.
static SPELLINGS: OnceLock<Arc<Spellings>> = OnceLock::new();

/// The language that asks for detection, over one that a corpus or a journal names.
const DETECT: &str = "auto";

/// `--language`, `--normalize` and `--rules`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TextSettings {
    pub language: Option<String>,
    pub normalize: Option<RuleSet>,
    pub rules_file: Option<PathBuf>,
}

impl TextSettings {
    /// The rules for these references, which tell the language where none was given.
    pub fn rules<'a>(
        &self,
        references: impl IntoIterator<Item = &'a str>,
        observer: &dyn Observer,
    ) -> Result<Rules> {
        rules_of(&self.choice(&TextChoice::default())?, references, observer)
    }

    /// Whether [`Self::rules`] may have to wait for a download.
    pub fn may_download(&self) -> bool {
        self.normalize == Some(RuleSet::WhisperEn) && SPELLINGS.get().is_none()
    }

    /// These settings as a journal keeps them, checked, with `earlier` filling in what is not set.
    pub fn choice(&self, earlier: &TextChoice) -> Result<TextChoice> {
        if let Some(language) = &self.language {
            check_language(language)?;
        }
        let custom_rules = self.rules_file.as_deref().map(read_custom_rules).transpose()?;
        Ok(TextChoice {
            language: self.language.clone().or_else(|| earlier.language.clone()),
            normalize: self
                .normalize
                .map(|set| set.to_string())
                .or_else(|| earlier.normalize.clone()),
            custom_rules: custom_rules.or_else(|| earlier.custom_rules.clone()),
        })
    }
}

/// The rules that a journal's choice stands for.
pub fn rules_of<'a>(
    choice: &TextChoice,
    references: impl IntoIterator<Item = &'a str>,
    observer: &dyn Observer,
) -> Result<Rules> {
    let rule_set = choice.normalize.as_deref().map(str::parse::<RuleSet>).transpose();
    let rule_set = rule_set.map_err(Error::usage)?.unwrap_or_default();
    let given = choice.language.as_deref().and_then(language_code);
    let detected = || (rule_set != RuleSet::None).then(|| detect_language(references)).flatten();
    let language = given.as_deref().or_else(detected);
    let mut rules = Rules::new(rule_set, language);
    if rule_set == RuleSet::WhisperEn {
        if let Some(other) = rules.language().filter(|&code| code != "en") {
            observer.warn(&format!(
                "whisper-en is made for English, and this text is {other}: it drops every accent \
                 and mark. Use the standard rules."
            ));
        }
        rules = rules.with_spellings(whisper_spellings(observer)?);
    }
    if let Some(text) = &choice.custom_rules {
        let custom = CustomRules::parse(text);
        rules = rules.with_custom(
            custom.map_err(|error| Error::input(format!("the run's own rules, {error}")))?,
        );
    }
    Ok(rules)
}

fn check_language(language: &str) -> Result<()> {
    if language.eq_ignore_ascii_case(DETECT) || language_code(language).is_some() {
        return Ok(());
    }
    Err(Error::usage(format!(
        "{language:?} is not a language code; use one such as en, ru or fa-IR"
    )))
}

fn read_custom_rules(path: &Path) -> Result<String> {
    let text = asrmark_formats::read_text(path, None).map_err(|error| {
        // The reader offers --encoding as a way out, which is for transcripts only.
        Error::input(error.to_string().split(", or name its encoding").next().unwrap_or_default())
    })?;
    match CustomRules::parse(&text) {
        Ok(_) => Ok(text),
        Err(error) => Err(Error::input(format!("{}: {error}", path.display()))),
    }
}

fn whisper_spellings(observer: &dyn Observer) -> Result<Arc<Spellings>> {
    if let Some(spellings) = SPELLINGS.get() {
        return Ok(spellings.clone());
    }
    let fetched = fetch_spellings(observer)?;
    Ok(SPELLINGS.get_or_init(|| fetched.into()).clone())
}

fn fetch_spellings(observer: &dyn Observer) -> Result<Spellings> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::engine(format!("whisper-en needs Whisper's table of spellings: {cause}"))
    };
    let progress = observer.stage("Fetching Whisper's spellings", Unit::Bytes);
    let fetched = match asrmark_hub::fetch(SPELLINGS_REPO, SPELLINGS_FILE, &progress) {
        Err(error) if error.is_cancelled() => return Err(Error::cancelled(error)),
        fetched => fetched.map_err(|error| failed(&error))?,
    };
    let text = asrmark_formats::read_text(&fetched.path, None).map_err(|error| failed(&error))?;
    serde_json::from_str(&text).map_err(|error| {
        failed(&format_args!("{}: {error}; delete it to fetch it again", fetched.path.display()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Silent};

    fn label(settings: &TextSettings, reference: &str) -> String {
        settings.rules([reference], &Silent).unwrap().label()
    }

    fn in_language(language: &str) -> TextSettings {
        TextSettings { language: Some(language.into()), ..TextSettings::default() }
    }

    #[test]
    fn the_language_is_detected_only_where_none_is_given() {
        assert_eq!(label(&TextSettings::default(), "открой файл"), "standard/ru@1");
        assert_eq!(label(&TextSettings::default(), "open the file"), "standard@1");
        assert_eq!(label(&in_language("auto"), "открой файл"), "standard/ru@1");
        assert_eq!(label(&in_language("uk-UA"), "открой файл"), "standard/uk@1");
    }

    #[test]
    fn a_misspelt_language_is_refused() {
        let error = in_language("rusian").rules([""], &Silent).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Usage);
    }

    #[test]
    fn a_rules_file_is_applied_and_its_faults_are_placed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rules.txt");
        let settings = TextSettings { rules_file: Some(path.clone()), ..TextSettings::default() };
        std::fs::write(&path, "\u{FEFF}uh =>\r\ngonna => going to\r\n").unwrap();
        assert_eq!(settings.rules([""], &Silent).unwrap().normalize("Uh, gonna go"), "going to go");
        std::fs::write(&path, "uh =>\ngonna,going to\n").unwrap();
        let message = settings.rules([""], &Silent).unwrap_err().to_string();
        assert!(message.contains("rules.txt: line 2"), "{message}");
        std::fs::write(&path, b"caf\xE9 =>").unwrap();
        let message = settings.rules([""], &Silent).unwrap_err().to_string();
        assert!(message.ends_with("save the file as UTF-8"), "{message}");
    }
}
