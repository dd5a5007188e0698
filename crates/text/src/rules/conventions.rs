//! How each language writes letters and numbers.

use asrmark_types::Language;

/// What a language adds to the rules for letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Common,
    Persian,
    Romanian,
    Russian,
    Turkish,
    Uzbek,
}

/// How a language writes the number 1500.5.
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
pub(super) struct Conventions {
    /// The language's code, with a region only where that changes the rules: `ru`, `es-mx`.
    pub tag: Option<String>,
    pub spelling: Spelling,
    pub numbers: NumberStyle,
}

const SPACE_COMMA: &str =
    "af ba be bg cs et fi fr hu hy ka kk ky lt lv nb nn no pl ru sk sq sv tg tk tt uk uz";
const POINT_COMMA: &str = "az bs ca da de el es eu gl hr id is it lb mk nl pt ro sl sr tr vi";

/// Regions that write a decimal point although their language mostly does not.
const POINT_REGIONS: &str = "de-ch de-li it-ch es-419 es-do es-gt es-hn es-mx es-ni es-pa \
                             es-pe es-pr es-sv es-us";

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

impl Conventions {
    pub fn of(language: Option<Language>) -> Self {
        let tag = language.map(|language| {
            let regional = language.region().map(|_| language.to_string().to_lowercase());
            regional.filter(|tag| is_listed(POINT_REGIONS, tag)).unwrap_or(language.code().into())
        });
        let spelling = match tag.as_deref() {
            Some("fa") => Spelling::Persian,
            Some("ro") => Spelling::Romanian,
            Some("uz") => Spelling::Uzbek,
            Some("ru") => Spelling::Russian,
            Some("tr" | "az") => Spelling::Turkish,
            _ => Spelling::Common,
        };
        let numbers = match tag.as_deref() {
            Some(tag) if is_listed(SPACE_COMMA, tag) => NumberStyle::SpaceComma,
            Some(tag) if is_listed(POINT_COMMA, tag) => NumberStyle::PointComma,
            _ => NumberStyle::CommaPoint,
        };
        Self { tag, spelling, numbers }
    }

    /// The language's code without its region.
    pub fn language(&self) -> Option<&str> {
        self.tag.as_deref().map(|tag| tag.split_once('-').map_or(tag, |(code, _)| code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_stays_only_where_it_changes_the_rules() {
        let of = |given: &str| Conventions::of(given.parse().ok());
        assert_eq!(of("es_MX").tag.as_deref(), Some("es-mx"));
        assert_eq!(of("es-ES").tag.as_deref(), Some("es"));
        assert_eq!(of("es-AR").tag.as_deref(), Some("es"));
        assert_eq!(of("es-mx").numbers, NumberStyle::CommaPoint);
    }
}
