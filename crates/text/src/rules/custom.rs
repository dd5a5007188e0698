//! The user's own replacements and fillers.

use foldhash::{HashMap, HashMapExt};
use regex::{Regex, RegexBuilder};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::draft::Draft;
use super::spacing::{tidy, words};
use super::{RuleSet, Rules};
use crate::phrases::PhraseSet;

const ARROWS: [&str; 4] = ["=>", "->", "→", "\t"];
const MOST_MARKERS: usize = 1000;
const LONGEST_MARKER: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum CustomRulesError {
    #[error(
        "line {line}: cannot tell what {text:?} asks for; write `FROM => TO` to replace words, \
         or `FROM =>` to drop them"
    )]
    Unclear { line: usize, text: String },
    #[error("line {line}: {from:?} has another replacement on line {first}; keep one of the two")]
    Conflict { line: usize, first: usize, from: String },
    #[error(
        "line {line}: at most {MOST_MARKERS} rules with brackets or other punctuation at an end are allowed, each of up to \
         {LONGEST_MARKER} bytes"
    )]
    TooManyMarkers { line: usize },
    #[error("there are no rules in it; write one a line, such as `gonna => going to` or `uh =>`")]
    Empty,
}

/// Pairs of what to look for and what to put in its place. A filler is replaced by nothing.
#[derive(Clone, Debug)]
pub struct CustomRules(Vec<(String, String)>);

impl CustomRules {
    /// Reads one rule a line: `FROM => TO`, `FROM =>`, or one word alone, which is a filler.
    pub fn parse(text: &str) -> Result<Self, CustomRulesError> {
        let mut rules: Vec<(String, String)> = Vec::new();
        let mut seen = HashMap::new();
        let mut markers = 0;
        for (line, text) in (1..).zip(text.lines().map(without_comment)) {
            if text.is_empty() {
                continue;
            }
            let unclear = || CustomRulesError::Unclear { line, text: text.to_owned() };
            let (from, to) = parse_line(text).ok_or_else(unclear)?;
            let is_header = from.eq_ignore_ascii_case("from") && to.eq_ignore_ascii_case("to");
            if is_header && rules.is_empty() {
                continue;
            }
            let &mut (first, index) = seen.entry(from.clone()).or_insert((line, rules.len()));
            if first != line && rules[index].1 != to {
                return Err(CustomRulesError::Conflict { line, first, from });
            }
            markers += usize::from(is_literal(&from));
            if is_literal(&from) && (markers > MOST_MARKERS || from.len() > LONGEST_MARKER) {
                return Err(CustomRulesError::TooManyMarkers { line });
            }
            if first == line {
                rules.push((from, to));
            }
        }
        if rules.is_empty() { Err(CustomRulesError::Empty) } else { Ok(Self(rules)) }
    }

    /// A short hash of the rules, which comments and spacing do not change.
    pub(super) fn fingerprint(&self) -> String {
        let mut hash = Sha256::new();
        for (from, to) in &self.0 {
            hash.update(format!("{from}\t{to}\n").nfc().collect::<String>());
        }
        hash.finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// A comment fills its line, or follows a `#` that stands alone: "C#" begins none.
fn without_comment(line: &str) -> &str {
    let rule = line.split(" # ").next().unwrap_or_default().trim();
    if rule.starts_with('#') { "" } else { rule }
}

fn parse_line(text: &str) -> Option<(String, String)> {
    let tidied = |side: &str| words(side).collect::<Vec<_>>().join(" ");
    let Some((from, to)) = ARROWS.iter().find_map(|arrow| text.split_once(arrow)) else {
        let is_one_word = !text.contains([' ', ',', ';', '=', ':', '|']);
        return (is_one_word || is_marker(text)).then(|| (tidied(text), String::new()));
    };
    let has_second_arrow = ARROWS.iter().any(|arrow| to.trim().contains(arrow));
    (!from.trim().is_empty() && !has_second_arrow).then(|| (tidied(from), tidied(to)))
}

/// `[noise]` and `Customer:` are looked for as written. Normalised, they would be ordinary words.
fn is_literal(from: &str) -> bool {
    let is_dropped = |c: char| {
        c.general_category_group() == GeneralCategoryGroup::Punctuation && !"#%&@".contains(c)
    };
    is_marker(from) || from.starts_with(is_dropped) || from.ends_with(is_dropped)
}

/// A pattern for the text, where it is no part of a longer word.
fn literal_pattern(text: &str) -> String {
    let is_spaced_letter = |c: char| c.is_alphanumeric() && c < '\u{2E80}';
    let edge = |is_word: bool| if is_word { r"\b" } else { "" };
    let (start, end) = (text.starts_with(is_spaced_letter), text.ends_with(is_spaced_letter));
    format!("{}{}{}", edge(start), regex::escape(text), edge(end))
}

fn is_marker(from: &str) -> bool {
    let brackets = [('[', ']'), ('(', ')'), ('{', '}'), ('<', '>')];
    brackets.iter().any(|&(open, close)| from.starts_with(open) && from.ends_with(close))
}

/// Custom rules, compiled for one rule set.
#[derive(Debug)]
pub(super) struct Replacer {
    source: CustomRules,
    markers: Option<Regex>,
    marker_replacements: HashMap<String, String>,
    phrases: PhraseSet,
    replacements: Vec<String>,
}

impl Replacer {
    pub fn new(source: CustomRules, base: &Rules) -> Self {
        // The rules come before `lenient` forgives anything, or `one =>` would remove every 1.
        let is_lenient = base.rule_set == RuleSet::Lenient;
        let base = base.with_rule_set(if is_lenient { RuleSet::Standard } else { base.rule_set });
        let (mut markers, plain): (Vec<_>, Vec<_>) =
            source.0.iter().partition(|rule| is_literal(&rule.0));
        markers.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
        let pattern: Vec<String> = markers.iter().map(|(from, _)| literal_pattern(from)).collect();
        let regex = (!markers.is_empty()).then(|| {
            let mut builder = RegexBuilder::new(&pattern.join("|"));
            builder.case_insensitive(true).size_limit(usize::MAX).build().expect("escaped text")
        });
        let spaced = |(from, to): &(String, String)| (from.to_lowercase(), format!(" {to} "));
        Self {
            markers: regex,
            marker_replacements: markers.into_iter().map(spaced).collect(),
            // Compounds are not joined here: the filler "uhm" must leave "u hm" alone.
            phrases: PhraseSet::new(
                plain.iter().map(|(from, _)| base.normalize(from)),
                base.flexible_half_space(),
                false,
            ),
            replacements: plain.iter().map(|(_, to)| base.normalize(to)).collect(),
            source,
        }
    }

    pub fn source(&self) -> &CustomRules {
        &self.source
    }

    /// Whether a rule looks for this text as written.
    pub fn names(&self, marker: &str) -> bool {
        self.marker_replacements.contains_key(&marker.to_lowercase())
    }

    pub fn replace_markers(&self, raw: &mut Draft) {
        let Some(markers) = &self.markers else { return };
        raw.edit(|text, pass| {
            for found in markers.find_iter(text) {
                if let Some(to) = self.marker_replacements.get(&found.as_str().to_lowercase()) {
                    pass.replace(found.range(), to);
                }
            }
        });
    }

    /// One pass from the left, in which the longest phrase wins and no result is replaced again.
    pub fn replace_words(&self, normalised: &mut Draft) {
        let has_changed = normalised.edit(|text, pass| {
            let mut found = self.phrases.find(text);
            found.sort_by_key(|found| (found.start, std::cmp::Reverse(found.end)));
            let mut done = 0;
            for found in found {
                if found.whole_words && found.start >= done {
                    pass.replace(found.start..found.end, &self.replacements[found.phrase]);
                    done = found.end;
                }
            }
        });
        if has_changed {
            tidy(normalised);
        }
    }
}
