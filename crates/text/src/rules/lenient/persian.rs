//! Persian number words, formal and colloquial.

use super::lexicon::{Lexicon, Meaning};

const VALUES: [(u128, &str); 37] = [
    (0, "صفر"),
    (1, "یک"),
    (2, "دو"),
    (3, "سه"),
    (4, "چهار"),
    (5, "پنج"),
    (6, "شش شیش"),
    (7, "هفت"),
    (8, "هشت"),
    (9, "نه"),
    (10, "ده"),
    (11, "یازده"),
    (12, "دوازده"),
    (13, "سیزده"),
    (14, "چهارده"),
    (15, "پانزده پونزده"),
    (16, "شانزده شونزده"),
    (17, "هفده هیفده"),
    (18, "هجده هیجده"),
    (19, "نوزده"),
    (20, "بیست"),
    (30, "سی"),
    (40, "چهل"),
    (50, "پنجاه"),
    (60, "شصت"),
    (70, "هفتاد"),
    (80, "هشتاد"),
    (90, "نود"),
    (100, "یکصد"),
    (200, "دویست"),
    (300, "سیصد"),
    (400, "چهارصد"),
    (500, "پانصد پونصد"),
    (600, "ششصد شیشصد"),
    (700, "هفتصد"),
    (800, "هشتصد"),
    (900, "نهصد"),
];

pub(super) fn lexicon() -> Lexicon {
    let mut lexicon = Lexicon::default();
    lexicon.and_a_half = &["و", "نیم"];
    lexicon.needs_and = true;
    lexicon.digit_endings = &["امین", "مین", "ام", "م"];
    lexicon.small_numbers = &["یک", "دو", "سه", "چهار", "پنج", "شش", "هفت", "هشت", "نه", "ده"];
    for (power, words) in (1..).zip(["هزار", "میلیون ملیون", "میلیارد ملیارد", "تریلیون"])
    {
        add_with_ordinals(&mut lexicon, words, Meaning::Scale(1000_u128.pow(power)));
    }
    add_with_ordinals(&mut lexicon, "صد", Meaning::Hundred);
    for (value, words) in VALUES {
        add_with_ordinals(&mut lexicon, words, Meaning::Value(value));
    }
    // Tens and units are often written as one word, with or without half-spaces.
    for (tens, tens_word) in VALUES.into_iter().filter(|(value, _)| (20..100).contains(value)) {
        for (unit, unit_word) in (1..10).zip(lexicon.small_numbers) {
            let word = format!("{tens_word}و{unit_word}");
            add_with_ordinals(&mut lexicon, &word, Meaning::Value(tens + unit));
        }
    }
    lexicon.add_ordinal("اول".to_owned(), Meaning::Value(1));
    lexicon.add_ordinal("اولین".to_owned(), Meaning::Value(1));
    lexicon.add("و", Meaning::And);
    lexicon.add("ممیز", Meaning::Point);
    lexicon.add("% درصد", Meaning::Percent);
    lexicon
}

fn add_with_ordinals(lexicon: &mut Lexicon, words: &str, meaning: Meaning) {
    lexicon.add(words, meaning);
    for word in words.split(' ') {
        let ordinal = match word.strip_suffix("سه") {
            Some(tens) => format!("{tens}سوم"),
            None if word == "سی" => "سیام".to_owned(),
            None => format!("{word}م"),
        };
        lexicon.add_ordinal(format!("{ordinal}ین"), meaning);
        lexicon.add_ordinal(ordinal, meaning);
    }
}
