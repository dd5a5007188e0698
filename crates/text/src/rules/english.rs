//! English number words, which `lenient` and `whisper-en` both read.

/// One to nineteen.
pub(super) const UNITS: &str = "one two three four five six seven eight nine ten eleven twelve \
                                thirteen fourteen fifteen sixteen seventeen eighteen nineteen";

pub(super) const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// The powers of a thousand.
pub(super) const SCALES: &str = "thousand million billion trillion quadrillion quintillion \
                                 sextillion septillion octillion nonillion decillion";

pub(super) fn ordinal(cardinal: &str) -> String {
    match cardinal {
        "one" => "first".into(),
        "two" => "second".into(),
        "three" => "third".into(),
        "five" | "twelve" => cardinal.replace("ve", "fth"),
        "eight" | "nine" => cardinal.trim_end_matches(['t', 'e']).to_owned() + "th",
        _ => cardinal.replace('y', "ie") + "th",
    }
}

pub(super) fn ordinal_suffix(number: u128) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}
