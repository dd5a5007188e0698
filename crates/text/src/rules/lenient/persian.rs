//! Persian number words, formal and colloquial, and spellings that differ only in style.

use super::lexicon::{Lexicon, Meaning};
use crate::rules::draft::Draft;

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
    (400, "چهارصد چارصد"),
    (500, "پانصد پونصد"),
    (600, "ششصد شیشصد"),
    (700, "هفتصد"),
    (800, "هشتصد"),
    (900, "نهصد"),
];

/// The preposition «به» is also written onto these words, without its heh.
const AFTER_BE: &str = "طور طوری صورت ویژه خوبی عنوان دلیل خاطر وسیله جای زودی منظور شدت همراه \
    دست وجود ندرت راحتی تدریج علاوه سمت علت سرعت دنبال خصوص";
const SPELLINGS: &str = "مساله=مسئله, هیات=هیئت, جرات=جرئت, مسوول=مسئول, فرآیند=فرایند, \
    فرآیندهای=فرایندهای, اطاق=اتاق, بلیط=بلیت, جابجا=جابه\u{200C}جا, جابجایی=جابه\u{200C}جایی";

pub(super) fn lexicon() -> Lexicon {
    let mut lexicon = Lexicon::new();
    lexicon.and_a_half = &["و", "نیم"];
    lexicon.needs_and = true;
    lexicon.digit_endings = &[("امین", ""), ("مین", ""), ("ام", ""), ("م", "")];
    lexicon.has_decimal_slash = true;
    lexicon.per_cent = &["در", "صد"];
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
    lexicon.add("درصد", Meaning::Percent);
    lexicon.add("منفی منهای", Meaning::Minus);
    lexicon.add("دلار", Meaning::Currency('$'));
    lexicon.add("یورو", Meaning::Currency('€'));
    lexicon.add("اا ااا امم اممم اوم اومم مم ممم", Meaning::Hesitation);
    for word in AFTER_BE.split(' ') {
        lexicon.add_variant(format!("ب{word}"), format!("به\u{200C}{word}"));
    }
    lexicon.add_variants(SPELLINGS);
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

/// The ezafe after a silent heh is written as a yeh, as a hamza or not at all. A hamza at the end of
/// a word in alef is optional too, and one after an alef or before a yeh is also written as a yeh.
pub(super) fn fold_spellings(draft: &mut Draft) {
    draft.edit(|text, pass| {
        let mut done = 0;
        // The last bytes of heh, hamza and yeh with hamza.
        for last in memchr::memchr3_iter(0x87, 0xA1, 0xA6, text.as_bytes()) {
            let Some((before, after)) = text.split_at_checked(last + 1).filter(|_| last >= done)
            else {
                continue;
            };
            let ezafe = ["\u{200C}ی", " ی"].into_iter().find(|ezafe| after.starts_with(ezafe));
            let (bytes, usual) = match ezafe {
                Some(ezafe) if before.ends_with('ه') => {
                    (before.len()..before.len() + ezafe.len(), "")
                }
                _ if before.ends_with("هء") || before.ends_with("اء") => {
                    (last - 1..before.len(), "")
                }
                _ if before.ends_with("ائ") || before.ends_with('ئ') && after.starts_with('ی') => {
                    (last - 1..before.len(), "ی")
                }
                _ => continue,
            };
            if !usual.is_empty() || matches!(text.as_bytes().get(bytes.end), None | Some(b' ')) {
                done = bytes.end;
                pass.replace(bytes, usual);
            }
        }
    });
}
