//! A language, from a code or a name as people give it.

use std::fmt;
use std::str::FromStr;

use icu_locale::subtags::{self, Region};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};

/// Common names that ISO 639 does not list.
const OTHER_NAMES: [(&str, &str); 10] = [
    ("farsi", "fa"),
    ("dari", "fa"),
    ("فارسی", "fa"),
    ("русский", "ru"),
    ("türkçe", "tr"),
    ("greek", "el"),
    ("kyrgyz", "ky"),
    ("mandarin", "zh"),
    ("cantonese", "yue"),
    ("punjabi", "pa"),
];

/// A language, with its region where that is not the usual one: `fa_IR` is `fa`, but `es_MX` stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Language {
    code: subtags::Language,
    region: Option<Region>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a language code; use one such as en, ru or fa-IR")]
pub struct UnknownLanguage(String);

impl Language {
    /// The shortest ISO 639 code, without a region: `fa`, `yue`.
    pub fn code(&self) -> &str {
        self.code.as_str()
    }

    /// The code as Whisper spells it, in the built-in model and in whisper.cpp alike.
    pub fn whisper_code(&self) -> &str {
        match self.code() {
            "jv" => "jw",
            "nb" => "no",
            "fil" => "tl",
            code => code,
        }
    }

    /// The region, where it is not the language's usual one.
    pub fn region(&self) -> Option<&str> {
        self.region.as_ref().map(Region::as_str)
    }

    /// The BCP 47 tag with a region, even the usual one: `fa-IR`, `es-MX`.
    pub fn locale(&self) -> String {
        Self { region: self.region.or(usual_region(self.code)), ..*self }.to_string()
    }

    /// The name in English, where ISO 639 has one.
    pub fn name(&self) -> Option<&'static str> {
        let listed = isolang::Language::from_639_1(self.code());
        listed.or(isolang::Language::from_639_3(self.code())).map(|it| it.to_name())
    }

    fn parse(given: &str) -> Option<Self> {
        let given = given.trim().to_lowercase();
        let mut parts = given.split('.').next()?.split(['-', '_']);
        let code = match parts.next()? {
            code if code.len() <= 3 => code,
            name => code_of_name(name)?,
        };
        let mut locale = Locale::from(code.parse::<subtags::Language>().ok()?);
        LocaleCanonicalizer::new_common().canonicalize(&mut locale);
        let code = Some(locale.id.language).filter(|code| !code.is_unknown())?;
        let region = parts.find_map(|part| part.parse().ok());
        Some(Self { code, region: region.filter(|&region| Some(region) != usual_region(code)) })
    }
}

fn code_of_name(name: &str) -> Option<&'static str> {
    let other = OTHER_NAMES.iter().find(|(other, _)| *other == name).map(|(_, code)| *code);
    // Only languages with a two-letter code: among the 7,000 others, a misspelling finds a match.
    let is_named = |language: &isolang::Language| language.to_name().eq_ignore_ascii_case(name);
    other.or_else(|| isolang::languages().filter(is_named).find_map(|language| language.to_639_1()))
}

fn usual_region(code: subtags::Language) -> Option<Region> {
    let mut identifier = LanguageIdentifier::from(code);
    LocaleExpander::new_common().maximize(&mut identifier);
    identifier.region
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    /// Takes `RU`, `ru-RU`, `ru_RU.UTF-8`, `rus`, `rus_Cyrl` and `Russian` alike.
    fn from_str(given: &str) -> Result<Self, Self::Err> {
        Self::parse(given).ok_or_else(|| UnknownLanguage(given.to_owned()))
    }
}

/// The BCP 47 tag: `fa`, `es-MX`.
impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.code())?;
        self.region().map_or(Ok(()), |region| write!(formatter, "-{region}"))
    }
}

/// What `--language` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanguageChoice {
    /// `auto`: engines are told no language, and the rules take it from the text.
    Detect,
    Given(Language),
}

impl LanguageChoice {
    /// How [`Self::Detect`] is written, by users and to engines that have a word for it.
    pub const DETECT: &str = "auto";

    pub fn given(self) -> Option<Language> {
        match self {
            Self::Detect => None,
            Self::Given(language) => Some(language),
        }
    }
}

impl FromStr for LanguageChoice {
    type Err = UnknownLanguage;

    fn from_str(given: &str) -> Result<Self, Self::Err> {
        match given.trim().eq_ignore_ascii_case(Self::DETECT) {
            true => Ok(Self::Detect),
            false => given.parse().map(Self::Given),
        }
    }
}

impl fmt::Display for LanguageChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Detect => formatter.write_str(Self::DETECT),
            Self::Given(language) => language.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tag(given: &str) -> Option<String> {
        given.parse::<Language>().ok().map(|language| language.to_string())
    }

    #[test]
    fn codes_and_names_are_taken_as_people_give_them() {
        for (expected, spellings) in [
            ("ru", &["ru", "RU", "ru-RU", "ru_RU.UTF-8", "rus", " Russian ", "rus_Cyrl"][..]),
            ("fa", &["fa_IR", "fas", "per", "pes", "prs", "Persian", "Farsi", "fa-Arab-IR"]),
            ("zh", &["cmn", "zho", "chi", "Chinese", "Mandarin", "cmn_hans_cn"]),
            ("de", &["deu", "ger", "German"]),
            ("el", &["ell", "gre", "Greek"]),
            ("ar", &["ara", "arb", "Arabic"]),
            ("uz", &["uzb", "uzn", "Uzbek"]),
            ("nb", &["nb", "nob"]),
            ("no", &["no", "nor", "Norwegian"]),
            ("yue", &["yue", "Cantonese"]),
        ] {
            for given in spellings {
                assert_eq!(tag(given).as_deref(), Some(expected), "{given}");
            }
        }
    }

    #[test]
    fn a_region_stays_where_it_is_not_the_usual_one() {
        assert_eq!(tag("es_MX").as_deref(), Some("es-MX"));
        assert_eq!(tag("es_419").as_deref(), Some("es-419"));
        assert_eq!(tag("es-ES").as_deref(), Some("es"));
    }

    #[test]
    fn other_text_is_no_language() {
        for given in ["", "r", "rusian", "12", "ру", "und", "auto"] {
            assert_eq!(tag(given), None, "{given}");
        }
    }
}
