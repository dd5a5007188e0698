//! From what the user asked for to the text rules that score a job.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use asrmark_formats::Cause;
use asrmark_journal::{CorpusInfo, TextChoice};
use asrmark_text::languages::Detector;
use asrmark_text::rules::{CustomRules, RuleSet, Rules, Spellings};
use asrmark_types::LanguageChoice;

use crate::{Error, Observer, Result, Unit};

/// Every Whisper model has the same table of spellings; this one is the smallest.
const SPELLINGS_REPO: &str = "openai/whisper-tiny";
const SPELLINGS_FILE: &str = "normalizer.json";

/// Read once, for a program that normalises one text at a time.
static SPELLINGS: OnceLock<Arc<Spellings>> = OnceLock::new();

#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Text rules")]
pub struct TextSettings {
    /// The language of every recording, such as en, ru or fa [default: each one's own, the corpus's, or told from its text]
    #[arg(long, value_name = "CODE")]
    pub language: Option<LanguageChoice>,

    /// What does not count as an error: none; standard, which ignores case and punctuation;
    /// lenient, which also forgives style, such as "ten" for "10"; or whisper-en, the rules of
    /// Whisper's English benchmarks [default: the corpus's, else lenient]
    #[arg(long, value_name = "RULES")]
    pub normalize: Option<RuleSet>,

    /// Your own replacements and fillers, one "from => to" a line
    #[arg(long = "rules", value_name = "FILE")]
    pub rules_file: Option<PathBuf>,
}

impl TextSettings {
    /// The rules, with a warning if they do not suit these references.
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
        let custom_rules = self.rules_file.as_deref().map(read_custom_rules).transpose()?;
        Ok(TextChoice {
            language: self
                .language
                .map(|choice| choice.to_string())
                .or_else(|| earlier.language.clone()),
            normalize: self
                .normalize
                .map(|set| set.to_string())
                .or_else(|| earlier.normalize.clone()),
            custom_rules: custom_rules.or_else(|| earlier.custom_rules.clone()),
        })
    }
}

/// Release 0.1.0 stored the control corpora, and runs on them, with no rules named. Spelling is
/// their subject, so they keep `standard`.
pub(crate) fn with_control_rules(choice: &TextChoice, corpus: &CorpusInfo) -> TextChoice {
    let is_control =
        corpus.synthetic && ["control-ru", "control-fa", "control-en"].contains(&&*corpus.name);
    let control = is_control.then(|| RuleSet::Standard.to_string());
    TextChoice { normalize: choice.normalize.clone().or(control), ..choice.clone() }
}

/// As [`rules_of`], without the user's own rules or anything that must be downloaded.
pub(crate) fn built_in_rules(choice: &TextChoice) -> Result<Rules> {
    let rule_set = choice.normalize.as_deref().map(str::parse::<RuleSet>).transpose();
    let rule_set = rule_set.map_err(Error::usage)?.unwrap_or_default();
    let language = choice.language.as_deref().and_then(|written| written.parse().ok());
    Ok(Rules::new(rule_set, language))
}

/// The rules that a journal's choice stands for. They have a language only if one was given.
pub fn rules_of<'a>(
    choice: &TextChoice,
    references: impl IntoIterator<Item = &'a str>,
    observer: &dyn Observer,
) -> Result<Rules> {
    let mut rules = built_in_rules(choice)?;
    if rules.rule_set() == RuleSet::WhisperEn {
        let language = rules.language().and_then(|code| code.parse().ok());
        let language = language.or_else(|| Detector::of(references).main());
        if let Some(other) = language.filter(|language| language.code() != "en") {
            observer.warn(&format!(
                "whisper-en is made for English, and this text is {other}: it drops every accent \
                 and mark. Use the default rules."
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

fn read_custom_rules(path: &Path) -> Result<String> {
    let text = asrmark_formats::read_text(path, None).map_err(|mut error| {
        // The reader offers --encoding as a way out, which is for transcripts only.
        if error.cause == Cause::WrongEncoding {
            error.message = "this is not UTF-8 text; save the file as UTF-8".into();
        }
        Error::input(error)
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
    use clap::Args;

    use super::*;
    use crate::Silent;

    #[test]
    fn a_misspelt_language_is_refused() {
        let flags = TextSettings::augment_args(clap::Command::new("score"));
        let error = flags.try_get_matches_from(["score", "--language", "rusian"]).unwrap_err();
        assert!(error.exit_code() == 2 && error.to_string().contains("not a language code"));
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
