//! Named, versioned text rules: what is forgiven before words are compared.

mod conventions;
mod custom;
mod draft;
mod english;
mod lenient;
mod markers;
mod spacing;
mod speakers;
mod standard;
#[cfg(test)]
pub(crate) mod tests;
mod whisper_en;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use asrmark_types::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;

use conventions::Conventions;
use custom::Replacer;
pub use custom::{CustomRules, CustomRulesError};
use draft::Draft;
pub(crate) use lenient::NumberWords;
pub use spacing::is_space;
pub use speakers::{Speakers, is_label_within_call};
pub(crate) use standard::CURRENCIES;
pub use whisper_en::Spellings;

/// The Persian half-space (zero-width non-joiner).
pub const HALF_SPACE: char = '\u{200C}';

/// Raise this with any change that alters what some text normalises to.
const VERSION: u32 = 3;

/// A named set of text rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RuleSet {
    /// Split on whitespace and do nothing else.
    None,
    /// Forgive case, punctuation and other ways to write the same text.
    Standard,
    /// Also forgive style: numbers in words, hesitations, split compounds, ё.
    #[default]
    Lenient,
    /// Whisper's English normaliser.
    WhisperEn,
}

impl RuleSet {
    pub const ALL: [Self; 4] = [Self::None, Self::Standard, Self::Lenient, Self::WhisperEn];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Standard => "standard",
            Self::Lenient => "lenient",
            Self::WhisperEn => "whisper-en",
        }
    }

    /// Whether the rules differ from one language to another.
    pub fn uses_language(self) -> bool {
        matches!(self, Self::Standard | Self::Lenient)
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there are no text rules named {0:?}; use none, standard, lenient or whisper-en")]
pub struct UnknownRuleSet(String);

impl FromStr for RuleSet {
    type Err = UnknownRuleSet;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let wanted = name.trim().to_ascii_lowercase().replace('_', "-");
        let found = Self::ALL.into_iter().find(|set| set.name() == wanted);
        found.ok_or_else(|| UnknownRuleSet(name.to_owned()))
    }
}

/// Normalised text that remembers where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Normalized {
    pub text: String,
    /// For each word of `text`, its bytes in the raw text, in order. Words that were made of one
    /// raw word, as "will not" is of "won't", may share a span.
    pub spans: Vec<Range<usize>>,
}

/// A rule set with its language and the user's own replacements. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Rules {
    rule_set: RuleSet,
    conventions: Conventions,
    spellings: Arc<Spellings>,
    custom: Option<Arc<Replacer>>,
}

impl Rules {
    pub fn new(rule_set: RuleSet, language: Option<Language>) -> Self {
        Self {
            rule_set,
            conventions: Conventions::of(language),
            spellings: Arc::default(),
            custom: None,
        }
    }

    /// Gives `whisper-en` its table of British and American spellings.
    pub fn with_spellings(self, spellings: Arc<Spellings>) -> Self {
        Self { spellings, ..self }.with_recompiled_custom()
    }

    /// Adds the user's replacements and fillers.
    pub fn with_custom(mut self, custom: CustomRules) -> Self {
        self.custom = None;
        self.custom = Some(Arc::new(Replacer::new(custom, &self)));
        self
    }

    /// Another rule set for the same language and the same custom rules.
    pub fn with_rule_set(&self, rule_set: RuleSet) -> Self {
        Self { rule_set, ..self.clone() }.with_recompiled_custom()
    }

    /// The same rule set and custom rules for another language.
    pub fn with_language(&self, language: Option<Language>) -> Self {
        Self { conventions: Conventions::of(language), ..self.clone() }.with_recompiled_custom()
    }

    /// The rules that judge spelling: `standard` in place of `lenient`, and otherwise these.
    pub fn for_spelling(&self) -> Self {
        match self.rule_set {
            RuleSet::Lenient => self.with_rule_set(RuleSet::Standard),
            _ => self.clone(),
        }
    }

    /// Custom rules match normalised text, so they follow any change to the rules beneath them.
    fn with_recompiled_custom(self) -> Self {
        match self.custom.as_ref().map(|replacer| replacer.source().clone()) {
            Some(custom) => self.with_custom(custom),
            None => self,
        }
    }

    /// The name and version that stand beside every figure, such as `standard/ru@3`.
    pub fn label(&self) -> String {
        let language = self.language().filter(|_| self.rule_set.uses_language());
        let language = language.map(|code| format!("/{code}")).unwrap_or_default();
        let custom = self.custom.as_ref().map(|replacer| replacer.source().fingerprint());
        let custom = custom.map(|hash| format!("+custom:{hash}")).unwrap_or_default();
        format!("{}{language}@{VERSION}{custom}", self.rule_set)
    }

    pub fn rule_set(&self) -> RuleSet {
        self.rule_set
    }

    /// The language as the label writes it.
    pub fn language(&self) -> Option<&str> {
        self.conventions.tag.as_deref()
    }

    /// Whether a half-space, on either side, matches a space or nothing.
    pub fn flexible_half_space(&self) -> bool {
        self.rule_set.uses_language()
    }

    /// Whether normalising does nothing but tidy whitespace.
    pub fn is_whitespace_only(&self) -> bool {
        self.rule_set == RuleSet::None && self.custom.is_none()
    }

    /// Whether a compound matches its parts written apart.
    pub fn joins_compounds(&self) -> bool {
        self.rule_set == RuleSet::Lenient
    }

    /// Whether a number in words matches the same number in digits: under `lenient`, only in the
    /// languages that have number rules.
    pub fn reads_number_words(&self) -> bool {
        match self.rule_set {
            RuleSet::None | RuleSet::Standard => false,
            RuleSet::Lenient => lenient::has_number_rules(&self.conventions),
            RuleSet::WhisperEn => true,
        }
    }

    /// `None` unless these are `lenient` in a language that has number rules.
    pub(crate) fn number_words(&self) -> Option<NumberWords> {
        lenient::number_words(&self.conventions).filter(|_| self.rule_set == RuleSet::Lenient)
    }

    /// Whether markers and speakers' labels are no words.
    pub fn drops_markers(&self) -> bool {
        self.rule_set.uses_language()
    }

    /// The markers in raw text that say "unintelligible", but for any that the user's rules name.
    pub fn unintelligible<'a>(&'a self, raw: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_named = |marker: &str| self.custom.iter().any(|replacer| replacer.names(marker));
        markers::unintelligible(if self.drops_markers() { raw } else { "" })
            .filter(move |marker| !is_named(&raw[marker.clone()]))
    }

    /// The words of `text`, joined by single spaces. A half-space stays inside its word.
    pub fn normalize(&self, text: &str) -> String {
        let mut normalised = String::new();
        self.normalize_into(text, &mut normalised);
        normalised
    }

    /// As [`Self::normalize`], replacing what `out` held and reusing its memory.
    pub fn normalize_into(&self, text: &str, out: &mut String) {
        self.apply(&mut Draft::new(text, out, false));
    }

    /// As [`Self::normalize_into`], given what `standard`, with the same language and custom rules,
    /// made of `raw`. Under `lenient` that is most of the work.
    pub fn normalize_after_standard(&self, raw: &str, as_written: &str, out: &mut String) {
        if self.rule_set != RuleSet::Lenient
            || lenient::before_standard(&mut Draft::new(raw, out, false), &self.conventions)
        {
            return self.normalize_into(raw, out);
        }
        let mut draft = Draft::new(as_written, out, false);
        lenient::after_standard(&mut draft, &self.conventions);
        draft.finish();
    }

    /// Under `lenient`, makes a number of `heard` differ from the one in `said` where the `raw`
    /// reference and hypothesis show that they do: «два» for «второй» becomes `2(два)`.
    pub fn keep_numbers_apart(&self, raw: [&str; 2], said: &str, heard: &mut String) {
        if self.rule_set == RuleSet::Lenient {
            lenient::keep_apart(self, raw, said, heard);
        }
    }

    /// As [`Self::normalize`], for a hypothesis of this reference, which is given raw and normalised.
    pub fn normalize_beside(&self, [raw, said]: [&str; 2], hypothesis: &str) -> String {
        let mut heard = self.normalize(hypothesis);
        self.keep_numbers_apart([raw, hypothesis], said, &mut heard);
        heard
    }

    /// As [`Self::normalize`], with the place of each word in `raw`.
    pub fn normalize_with_spans(&self, raw: &str) -> Normalized {
        let mut text = String::new();
        let mut draft = Draft::new(raw, &mut text, true);
        self.apply(&mut draft);
        let mut spans = draft.origins(spacing::words(draft.text()));
        // A mark that the rules drop still belongs to the letter before it.
        let is_mark = |c: char| !c.is_ascii() && is_combining_mark(c);
        for Range { end, .. } in &mut spans {
            *end = raw.len() - raw[*end..].trim_start_matches(is_mark).len();
        }
        Normalized { spans, text }
    }

    #[inline]
    fn apply(&self, draft: &mut Draft) {
        self.custom.iter().for_each(|replacer| replacer.replace_markers(draft));
        if self.drops_markers() {
            markers::remove(draft);
        }
        match self.rule_set {
            RuleSet::None => spacing::tidy(draft),
            RuleSet::Standard => standard::normalize(draft, &self.conventions),
            RuleSet::Lenient => {
                lenient::before_standard(draft, &self.conventions);
                standard::normalize(draft, &self.conventions);
            }
            RuleSet::WhisperEn => whisper_en::normalize(draft, &self.spellings),
        }
        self.custom.iter().for_each(|replacer| replacer.replace_words(draft));
        if self.rule_set == RuleSet::Lenient {
            lenient::after_standard(draft, &self.conventions);
        }
    }
}
