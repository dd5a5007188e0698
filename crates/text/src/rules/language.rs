//! Language codes as people give them, and what each language adds to the rules.

/// What a language adds to the rules for letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Common,
    Persian,
    Russian,
    Turkish,
}

/// How a language writes one and a half thousand and a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberStyle {
    /// 1,500.5
    CommaPoint,
    /// 1 500,5
    SpaceComma,
    /// 1.500,5
    PointComma,
}

#[derive(Clone, Debug)]
pub(super) struct Language {
    pub code: Option<String>,
    pub spelling: Spelling,
    pub numbers: NumberStyle,
}

const SPACE_COMMA: &str =
    "af ba be bg cs et fi fr hu hy ka kk ky lt lv nb nn no pl ru sk sq sv tg tk tt uk uz";
const POINT_COMMA: &str = "az bs ca da de el es eu gl hr id is it lb mk nl pt ro sl sr tr vi";

/// Regions that write a decimal point although their language mostly does not.
const POINT_REGIONS: &str = "de-ch de-li it-ch es-419 es-do es-gt es-hn es-mx es-ni es-pa \
                             es-pe es-pr es-sv es-us";

/// Each two-letter code, then the three-letter codes and names that stand for it.
const OTHER_NAMES: &str = "\
    af afr afrikaans, ar ara arb arabic, az aze azj azerbaijani, ba bak bashkir, \
    be bel belarusian, bg bul bulgarian, bn ben bengali, bs bos bosnian, ca cat catalan, \
    cs ces cze czech, da dan danish, de deu ger german, el ell gre greek, en eng english, \
    es spa spanish, et est estonian, eu eus baq basque, fa fas per pes prs persian farsi dari فارسی, \
    fi fin finnish, fr fra fre french, gl glg galician, he heb hebrew, hi hin hindi, \
    hr hrv croatian, hu hun hungarian, hy hye arm armenian, id ind indonesian, \
    is isl ice icelandic, it ita italian, ja jpn japanese, ka kat geo georgian, kk kaz kazakh, \
    ko kor korean, ky kir kyrgyz, lb ltz luxembourgish, lt lit lithuanian, lv lav lvs latvian, \
    mk mkd mac macedonian, nb nob, nl nld dut dutch, nn nno, no nor norwegian, pl pol polish, \
    pt por portuguese, ro ron rum romanian, ru rus russian русский, sk slk slo slovak, \
    sl slv slovenian, sq sqi alb albanian, sr srp serbian, sv swe swedish, ta tam tamil, \
    tg tgk tajik, th tha thai, tk tuk turkmen, tr tur turkish türkçe, tt tat tatar, \
    uk ukr ukrainian, ur urd urdu, uz uzb uzn uzbek, vi vie vietnamese, \
    zh zho chi cmn chinese mandarin";

/// The short code for a language as people give it (`RU`, `ru-RU`, `fa_IR`, `fas`, `Persian`), or
/// `None` if it is no language code. A region stays only where it changes how numbers are written.
pub fn language_code(given: &str) -> Option<String> {
    let given = given.trim().to_lowercase();
    let mut parts = given.split(['-', '_', '.']);
    let first = parts.next()?;
    let is_code = (2..=3).contains(&first.len()) && first.bytes().all(|b| b.is_ascii_lowercase());
    let code = match first.len() {
        2 => None,
        _ => OTHER_NAMES.split(", ").find(|names| is_listed(names, first)).map(|names| &names[..2]),
    };
    let code = code.or(is_code.then_some(first))?;
    let regional = parts.map(|region| format!("{code}-{region}"));
    Some(regional.into_iter().find(|tag| is_listed(POINT_REGIONS, tag)).unwrap_or(code.to_owned()))
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

impl Language {
    pub fn new(given: Option<&str>) -> Self {
        let code = given.and_then(language_code);
        let spelling = match code.as_deref() {
            Some("fa") => Spelling::Persian,
            Some("ru") => Spelling::Russian,
            Some("tr" | "az") => Spelling::Turkish,
            _ => Spelling::Common,
        };
        let numbers = match code.as_deref() {
            Some(code) if is_listed(SPACE_COMMA, code) => NumberStyle::SpaceComma,
            Some(code) if is_listed(POINT_COMMA, code) => NumberStyle::PointComma,
            _ => NumberStyle::CommaPoint,
        };
        Self { code, spelling, numbers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_taken_as_people_give_them() {
        for given in ["ru", "RU", "ru-RU", "ru_RU.UTF-8", "rus", " Russian ", "rus_Cyrl"] {
            assert_eq!(language_code(given).as_deref(), Some("ru"), "{given}");
        }
        for given in ["fa_IR", "fas", "pes", "Farsi", "fa-Arab-IR"] {
            assert_eq!(language_code(given).as_deref(), Some("fa"), "{given}");
        }
        assert_eq!(language_code("yue").as_deref(), Some("yue"));
    }

    #[test]
    fn a_region_stays_only_where_it_changes_the_rules() {
        assert_eq!(language_code("es_MX").as_deref(), Some("es-mx"));
        assert_eq!(language_code("es-ES").as_deref(), Some("es"));
        assert_eq!(Language::new(Some("es-mx")).numbers, NumberStyle::CommaPoint);
    }

    #[test]
    fn other_text_is_no_code() {
        for given in ["", "r", "rusian", "12", "ру"] {
            assert_eq!(language_code(given), None, "{given}");
        }
    }
}
