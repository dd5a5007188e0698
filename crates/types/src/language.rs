//! A language, from a code or a name as people give it.

use std::fmt;
use std::str::FromStr;

use icu_locale::subtags::{self, Region};
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};

/// Each code with the common names that ISO 639 does not list: the language's own, those of Russian
/// and Persian sheets, and the codes of countries that people take for their languages'.
const OTHER_NAMES: [(&str, &str); 22] = [
    ("ar", "العربية عربی арабский"),
    ("be", "by беларуская белорусский"),
    ("cs", "cz čeština"),
    ("da", "dk dansk"),
    ("de", "deutsch немецкий нем آلمانی"),
    ("el", "gr greek"),
    ("en", "us gb английский англ انگلیسی"),
    ("es", "español испанский"),
    ("fa", "ir farsi dari فارسی فارسي персидский перс фарси"),
    ("fr", "français французский"),
    ("ja", "jp jap 日本語 японский"),
    ("kk", "kz қазақша қазақ қаз казахский каз"),
    ("ko", "kr 한국어 корейский"),
    ("ky", "kyrgyz кыргызча киргизский кыргызский"),
    ("pa", "punjabi"),
    ("ru", "русский рус ру روسی"),
    ("tg", "tj таджикский"),
    ("tr", "türkçe турецкий"),
    ("uk", "ua українська украинский укр"),
    ("uz", "узбекский узб"),
    ("yue", "cantonese 粤语 粵語"),
    ("zh", "cn chn mandarin 中文 汉语 普通话 китайский кит"),
];

/// Each is the code of some rare language, but in a sheet it means that there is no one language.
const NO_LANGUAGE: [&str; 12] =
    ["mix", "mul", "na", "nan", "nil", "unk", "tbd", "all", "any", "oth", "mis", "zxx"];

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

    /// The ISO 15924 code of the script that it is most often written in, such as `Cyrl`.
    pub fn usual_script(&self) -> Option<String> {
        Some(likeliest(self.code).script?.to_string())
    }

    /// The name in English, where ISO 639 has one.
    pub fn name(&self) -> Option<&'static str> {
        let listed = isolang::Language::from_639_1(self.code());
        listed.or(isolang::Language::from_639_3(self.code())).map(|it| it.to_name())
    }

    /// The language that a table's cell or a tag names. People write anything there, so a few
    /// letters that only look like a code name none.
    pub fn of_label(label: &str) -> Option<Self> {
        let is_none = NO_LANGUAGE.iter().any(|word| word.eq_ignore_ascii_case(label.trim()));
        Self::parse(label).filter(|language| !is_none && language.name().is_some())
    }

    fn parse(given: &str) -> Option<Self> {
        let given = given.to_lowercase();
        let mut parts = given.split(['.', '(']).next()?.trim().split(['-', '_']);
        let code = code_of(parts.next()?)?;
        let mut locale = Locale::from(code.parse::<subtags::Language>().ok()?);
        LocaleCanonicalizer::new_common().canonicalize(&mut locale);
        let code = Some(locale.id.language).filter(|code| !code.is_unknown())?;
        let region = parts.find_map(|part| part.parse().ok());
        Some(Self { code, region: region.filter(|&region| Some(region) != usual_region(code)) })
    }
}

fn code_of(name: &str) -> Option<&str> {
    let other = OTHER_NAMES.iter().find(|(_, names)| names.split(' ').any(|it| it == name));
    let other = other.map(|(code, _)| *code).or((name.len() <= 3).then_some(name));
    // Only languages with a two-letter code: among the 7,000 others, a misspelling finds a match.
    let is_named = |language: &isolang::Language| language.to_name().eq_ignore_ascii_case(name);
    other.or_else(|| isolang::languages().filter(is_named).find_map(|language| language.to_639_1()))
}

fn usual_region(code: subtags::Language) -> Option<Region> {
    likeliest(code).region
}

fn likeliest(code: subtags::Language) -> LanguageIdentifier {
    let mut identifier = LanguageIdentifier::from(code);
    LocaleExpander::new_common().maximize(&mut identifier);
    identifier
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
    fn a_label_is_read_as_teams_write_it() {
        let read = |label| Language::of_label(label).map(|it| it.to_string()).unwrap_or_default();
        let labels =
            ["KZ", "CN", "JP", "IR", "UA", "US", "рус.", "Фарси", "Persian (Farsi)", "yue"];
        assert_eq!(labels.map(read), ["kk", "zh", "ja", "fa", "uk", "en", "ru", "fa", "fa", "yue"]);
        assert_eq!(["mix", "NA", "nan", "unk", "TBD", "xx", "ru/en", "?"].map(read), [""; 8]);
    }

    #[test]
    fn a_region_stays_where_it_is_not_the_usual_one() {
        assert_eq!(tag("es_MX").as_deref(), Some("es-MX"));
        assert_eq!(tag("es_419").as_deref(), Some("es-419"));
        assert_eq!(tag("es-ES").as_deref(), Some("es"));
    }

    #[test]
    fn other_text_is_no_language() {
        for given in ["", "r", "rusian", "12", "яз", "und", "auto"] {
            assert_eq!(tag(given), None, "{given}");
        }
    }
}
