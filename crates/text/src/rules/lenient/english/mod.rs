//! English number words, hesitations and other spellings.

mod spellings;

use super::lexicon::{Lexicon, Meaning};
use crate::rules::english::{SCALES, TENS, UNITS, ordinal};

const MEASURES: &str = "km kilometer kilometre, cm centimeter centimetre, mm millimeter millimetre, \
    m meter metre, kg kilogram, mg milligram, g gram, ml milliliter millilitre, gb gigabyte, \
    mb megabyte, kw kilowatt, mw megawatt, ghz gigahertz, mhz megahertz, ° degree";

pub(super) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub(super) fn lexicon() -> Lexicon {
    let mut lexicon = Lexicon::new();
    lexicon.is_english = true;
    lexicon.and_a_half = &["and", "a", "half"];
    lexicon.per_cent = &["per", "cent"];
    lexicon.digit_endings = &[("'s", "s")];
    lexicon.sign_words =
        &[('&', "and"), ('+', "plus"), ('#', "number"), ('@', "at"), ('=', "equals")];
    let values = (1..20).chain((20..100).step_by(10)).map(Meaning::Value);
    let scales = (1..=4).map(|power| Meaning::Scale(1000_u128.pow(power)));
    let words = [UNITS, TENS, "hundred", SCALES].into_iter().flat_map(|words| words.split(' '));
    for (meaning, cardinal) in values.chain([Meaning::Hundred]).chain(scales).zip(words) {
        lexicon.add(cardinal, meaning);
        lexicon.add_ordinal(ordinal(cardinal), meaning);
    }
    for (value, tens) in (20..).step_by(10).zip(TENS.split(' ')) {
        lexicon.add_variants(&format!("{}={value}s", tens.replace('y', "ies")));
    }
    // Once "two" is a digit, "two fold" would no longer spell "twofold".
    for unit in UNITS.split(' ').take(10) {
        lexicon.add_variants(&format!("{unit}fold={unit} fold"));
    }
    lexicon.add_variants("onetime=one time");
    lexicon.add("zero", Meaning::Value(0));
    lexicon.add("oh o", Meaning::Oh);
    lexicon.add("a", Meaning::Article);
    lexicon.add("and", Meaning::And);
    lexicon.add("point", Meaning::Point);
    lexicon.add("minus negative", Meaning::Minus);
    lexicon.add("percent", Meaning::Percent);
    lexicon.add("dollar dollars", Meaning::Currency('$'));
    lexicon.add("euro euros", Meaning::Currency('€'));
    lexicon.add("pound pounds", Meaning::Currency('£'));
    lexicon.add("rupee rupees", Meaning::Currency('₹'));
    lexicon.add("yen", Meaning::Currency('¥'));
    lexicon.add("cent cents ¢", Meaning::Cents);
    lexicon.add_units(MEASURES, &["", "s"]);
    lexicon.add(
        "uh uhh uhhh uhm um umm ummm er erm ah ahh eh hm hmm hmmm mm mmm",
        Meaning::Hesitation,
    );
    spellings::add_to(&mut lexicon);
    lexicon
}

/// Whether text of no known language is English, by words that its neighbours lack.
pub(super) fn is_evident(text: &str) -> bool {
    const COMMON: &str = "the and you it it's i'm that that's this they we're with what have are \
        can yes yeah ok okay hello thanks thank please well know think like just not but there he \
        she would could about my your our right go going uh to we";
    crate::compare::scan::words(text).any(|word| COMMON.split(' ').any(|common| common == word))
}
