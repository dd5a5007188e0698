mod pairs;
pub(crate) mod speller;
mod values;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::compare::{Metrics, Reference, score_pairs};

fn assert_gives(rule_set: RuleSet, language: &str, cases: &[(&str, &str)]) {
    let rules = Rules::new(rule_set, language.parse().ok());
    for (text, expected) in cases {
        assert_eq!(rules.normalize(text), *expected, "{text:?} under {}", rules.label());
    }
}

fn standard(language: &str, cases: &[(&str, &str)]) {
    assert_gives(RuleSet::Standard, language, cases);
}

fn lenient(language: &str, cases: &[(&str, &str)]) {
    assert_gives(RuleSet::Lenient, language, cases);
}

/// Word errors and reference words, with the language detected.
fn errors(rule_set: RuleSet, reference: &str, hypothesis: &str) -> (u64, u64) {
    let rules = Rules::new(rule_set, crate::languages::Detector::of([reference]).main());
    let scored = score_pairs(&rules, &[Reference::Plain(reference)], &[hypothesis], Metrics::WER);
    let words = scored[0].words.unwrap();
    (words.errors(), words.reference)
}

#[test]
fn persian_and_russian_get_their_rules_with_no_language_given() {
    assert_eq!(errors(RuleSet::Standard, "یک ۲\u{66B}۵", "\u{64A}\u{643} 2.5"), (0, 2));
    assert_eq!(errors(RuleSet::Standard, "за\u{301}мок 2,5", "замок 2.5"), (0, 2));
}

#[test]
fn a_number_in_words_matches_no_other_number() {
    assert_eq!(errors(RuleSet::Lenient, "fifty four cats", "54 cats").0, 0);
    for hypothesis in ["504 cats", "5004 cats", "5 4 cats"] {
        assert_ne!(errors(RuleSet::Lenient, "fifty four cats", hypothesis).0, 0, "{hypothesis}");
    }
}

#[test]
fn a_number_word_still_joins_its_compound() {
    let pairs =
        [("someone came", "some one came"), ("یک\u{200C}روزه", "یک روزه"), ("یکدیگر", "یک دیگر")];
    for (reference, hypothesis) in pairs {
        assert_eq!(errors(RuleSet::Lenient, reference, hypothesis).0, 0, "{reference}");
    }
}

#[test]
fn none_only_splits_on_whitespace() {
    assert_gives(
        RuleSet::None,
        "ru",
        &[
            (" Кто-то,\tздесь\u{A0}\u{3000}Е\u{308}  X\n", "Кто-то, здесь Е\u{308} X"),
            ("a\u{200C}b — c", "a\u{200C}b — c"),
        ],
    );
}

#[test]
fn punctuation_separates_but_apostrophes_and_spoken_signs_stay() {
    standard(
        "en",
        &[
            ("“Well—it’s rock'n'roll,” he said...", "well it's rock'n'roll he said"),
            ("the dogs' 'bone' of the '90s", "the dogs bone of the 90s"),
            ("C, C# and C++.", "c c# and c++"),
            ("AT&T: 5% of $3 @home, 20°", "at&t 5% of $3 @home 20°"),
            ("snake_case/and\\or ♪ 🙂", "snake case and or"),
            ("soft\u{AD}ware\u{200B}\u{FEFF} Auf\u{200C}lage", "software auflage"),
            (
                "THE QUICK BROWN FOX  JUMPS OVER THE LAZY DOG ",
                "the quick brown fox jumps over the lazy dog",
            ),
        ],
    );
}

#[test]
fn numbers_follow_their_languages_custom() {
    standard(
        "en",
        &[
            ("1,500 and 1,234,567.89.", "1500 and 1234567.89"),
            ("1,2,3 or 2,5 or 1,5000 or 1 500", "1 2 3 or 2 5 or 1 5000 or 1 500"),
            ("1,00,000 in v1.2.3, .5 or...5", "100000 in v1.2.3 .5 or 5"),
        ],
    );
    standard(
        "ru",
        &[
            ("2,5 и 2.5 и 1,500", "2.5 и 2.5 и 1.500"),
            ("1 500 и 10\u{A0}000\u{A0}000,25", "1500 и 10000000.25"),
            ("в 2010 100 раз, 1,2,3, А4 100", "в 2010 100 раз 1 2 3 а4 100"),
            ("8 800 555 35 35", "8 800 555 35 35"),
        ],
    );
    standard("de", &[("1.500,5 und 2.5 und 0.500", "1500.5 und 2.5 und 0.500")]);
    standard("fa", &[("۱٬۴۵۰٫۵ و ۱,۴۵۰ و ٢٥٪", "1450.5 و 1450 و 25%")]);
}

#[test]
fn scripts_keep_what_is_spelling() {
    standard(
        "",
        &[
            ("iPhone15を買った。", "iphone15 を 買 っ た"),
            ("か\u{3099}ー", "が ー"),
            ("за\u{301}мок \u{2212}5", "замок -5"),
            ("ΟΔΟΣ Café Cafe\u{301}", "οδοσ café café"),
            ("น้ำ ﬁ №5 m²", "น้ำ fi №5 m2"),
            ("كتاب مدرسة", "كتاب مدرسة"),
        ],
    );
    standard("ru", &[("Все\u{308} ре\u{300}же, ѐж", "всё реже еж"), ("cafe\u{301}", "café")]);
    standard("fa", &[("\u{64A}\u{654} \u{627}\u{653} \u{FE81}\u{FEE7} \u{FEFB}", "ئ آ آن لا")]);
    standard("tr-TR", &[("ILIK İSTANBUL'DA IRMAK KIYISI", "ılık istanbul'da ırmak kıyısı")]);
    standard("en", &[("ILIK İ i\u{307}", "ilik i i")]);
}

#[test]
fn a_half_space_stays_only_inside_a_word() {
    standard(
        "fa",
        &[
            ("می\u{200C}\u{200C}\u{200F}روم", "می\u{200C}روم"),
            ("\u{200C}می\u{200C} \u{200C}روم\u{200C}.", "می روم"),
        ],
    );
}

#[test]
fn look_alikes_are_folded_only_in_cyrillic_words() {
    lenient(
        "ru",
        &[("Mockва, Hет", "москва нет"), ("coc COC \u{63}он", "coc coc сон"), ("ＡＢ１", "ab1")],
    );
}

#[test]
fn english_numbers_become_digits() {
    lenient(
        "en",
        &[
            ("fifty-four, four fifty or one two", "54 4 50 or 1 2"),
            ("a hundred and five thousand two hundred", "105200"),
            ("one hundred two hundred", "100 200"),
            ("two thousand three thousand", "2000 3000"),
            ("between twenty and five", "between 20 and 5"),
            ("twenty five hundred and a cat", "2500 and a cat"),
            ("two point oh five million or 2.05 million", "2050000 or 2050000"),
            ("the twenty first of two and a half", "the 21st of 2.5"),
            ("in nineteen eighty four and twenty oh five", "in 1984 and 2005"),
            ("eighteen nineteen twenty", "18 19 20"),
            ("five per cent, 5 %, $2 million, two million dollars", "5% 5% $2000000 $2000000"),
            ("€31 million on May first twenty twenty, q 3", "€31000000 on may 1st 2020 q 3"),
            ("oh the point is 007 or 1.50", "oh the point is 007 or 1.50"),
        ],
    );
}

#[test]
fn text_of_no_known_language_gets_only_english_numbers() {
    lenient("", &[("three or 3", "3 or 3")]);
    lenient("pl", &[("ten dom", "ten dom")]);
}

#[test]
fn russian_numbers_become_digits_in_any_case() {
    lenient(
        "ru",
        &[
            ("с двумястами сорока пятью", "с 245"),
            ("в тысяча девятьсот сорок первом, в 1941-м", "в 1941 в 1941"),
            ("две тысячи двадцать третьего пятого", "2023 5"),
            ("пять двадцать, сто двести", "5 20 100 200"),
            ("полтора миллиона и 1,5 млн", "1500000 и 1500000"),
            ("две целых пять сотых процента", "2.05%"),
            ("5-го 100 раз, 5 м", "5 100 раз 5 м"),
        ],
    );
}

#[test]
fn persian_numbers_become_digits() {
    lenient(
        "fa",
        &[
            ("هزار و سیصد و پنجاه و هفت", "1357"),
            ("دو میلیون و پانصد هزار", "2500000"),
            ("یازده و بیست", "11 و 20"),
            ("یک میلیون و هزار و دو", "1001002"),
            ("بیست پنج ۵", "20 پنج پنج"),
            ("صد و بیست\u{200C}وسه", "123"),
            ("بیست و پنجم ۲۵\u{200C}ام", "25 25"),
            ("دو و نیم درصد", "2.5%"),
        ],
    );
}

#[test]
fn whisper_en_gives_the_packages_results() {
    let spellings = serde_json::from_str(r#"{"colour": "color", "mm": "hmm"}"#).unwrap();
    let rules = Rules::new(RuleSet::WhisperEn, None).with_spellings(Arc::new(spellings));
    let cases = [
        (
            "Um, Mr. Lee [noise] won't say it's the colour (red).",
            "mister lee will not say it is the color",
        ),
        ("two dollars and seven cents, 5mm", "$2.07 5 mm"),
        ("one oh one, the twenty-first, 1,500.00", "101 the 21st 1500"),
        ("three and a half million percent", "3500000%"),
        ("a café for one", "a cafe for one"),
    ];
    for (text, expected) in cases {
        assert_eq!(rules.normalize(text), expected);
    }
}

fn with_custom(text: &str) -> Rules {
    Rules::new(RuleSet::Standard, "en".parse().ok()).with_custom(CustomRules::parse(text).unwrap())
}

#[test]
fn custom_rules_replace_whole_words_once() {
    let rules = with_custom(
        "# ours\nuh\nyou know =>\nOK => okay\nokay -> fine\nnew\tneu\nNew York => NYC\n[noise]",
    );
    let text = "Uh, you know, OK [NOISE] okay: new noise in New York, huh";
    assert_eq!(rules.normalize(text), "okay fine neu noise in nyc huh");
    assert_eq!(rules.with_rule_set(RuleSet::None).normalize("OK ok uh"), "okay ok");
}

#[test]
fn unclear_custom_rules_are_refused_by_line() {
    for (text, cause) in
        [("a\nb c", "line 2"), ("a=>b\n\na=>c", "line 3"), ("=> a", "line 1"), ("# a", "no rules")]
    {
        let message = CustomRules::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_label_names_all_that_changes_the_result() {
    assert_eq!(Rules::new(RuleSet::Standard, "ru-RU".parse().ok()).label(), "standard/ru@3");
    assert_eq!(Rules::new(RuleSet::None, "ru".parse().ok()).label(), "none@3");
    assert!(with_custom("a => b").label().starts_with("standard/en@3+custom:"));
    assert_eq!(
        with_custom("a => b").label(),
        with_custom("# same\nFrom\tTo\n a->b  # why\n").label()
    );
    assert_ne!(with_custom("a => b").label(), with_custom("a => c").label());
}

/// Each word as `word<raw`.
fn origins(rules: &Rules, raw: &str) -> String {
    let Normalized { text, spans } = rules.normalize_with_spans(raw);
    let pairs = text.split(' ').zip(spans).map(|(word, span)| format!("{word}<{}", &raw[span]));
    pairs.collect::<Vec<_>>().join("|")
}

#[test]
fn each_word_points_at_its_raw_text() {
    use RuleSet::{Lenient, None, Standard, WhisperEn};
    let cases = [
        (None, "", " Hi,\tthere ", "Hi,<Hi,|there<there"),
        (Standard, "en", "“Well—it’s 1,500.”", "well<Well|it's<it’s|1500<1,500"),
        (Standard, "ru", "Вода\u{301}, Е\u{308}ж", "вода<Вода\u{301}|ёж<Е\u{308}ж"),
        (Standard, "ja", "iPhoneを、買", "iphone<iPhone|を<を|買<買"),
        (Standard, "fa", "«\u{FEFB}» ۲۵٪", "لا<\u{FEFB}|25%<۲۵٪"),
        (Lenient, "en", "Up Fifty-four per cent, OK", "up<Up|54%<Fifty-four per cent|ok<OK"),
        (Lenient, "ru", "25-го \u{63}он ＡＢ", "25<25-го|сон<\u{63}он|ab<ＡＢ"),
        (Lenient, "fa", "۲۵\u{200C}ام ماه", "25<۲۵\u{200C}ام|ماه<ماه"),
        (WhisperEn, "", "Um, İt [x] WON'T.Go", "it<İt|will<WON'T|not<WON'T|go<Go"),
        (
            WhisperEn,
            "",
            "Pay two dollars and six cents.",
            "pay<Pay|$2.06<two dollars and six cents",
        ),
        (WhisperEn, "", "minus double five, a first", "-55<minus double five|a<a|1st<first"),
    ];
    for (rule_set, language, raw, expected) in cases {
        assert_eq!(origins(&Rules::new(rule_set, language.parse().ok()), raw), expected);
    }
    let custom = with_custom("uh\nNew York => NYC\n[x] => cough\ngonna => going to");
    assert_eq!(
        origins(&custom, "Uh, Gonna [X] see New-York!"),
        "going<Gonna|to<Gonna|cough<[X]|see<see|nyc<New-York"
    );
}

const PIECES: &str = "(\\PC|[ a-zA-Z]{1,20}|[0-9]{1,3}|[ .,'%$\u{200C}\u{200F}\u{301}\u{654}\t-]|[а-яЁ]|[ا-ي۰-۹]\
                      |one |hundred |million |point |and a half |тысяч |целых ){0,30}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_words_joined_by_single_spaces(text in PIECES) {
        for (rule_set, language) in RuleSet::ALL.iter().flat_map(|&set| ["", "ru", "fa", "tr"].map(|code| (set, code))) {
            let rules = Rules::new(rule_set, language.parse().ok());
            let normalised = rules.normalize(&text);
            prop_assert_eq!(&normalised, &spacing::words(&normalised).collect::<Vec<_>>().join(" "));
            let parts = normalised.split([' ', HALF_SPACE]);
            prop_assert!(!rules.flexible_half_space() || normalised.is_empty() || parts.into_iter().all(|part| !part.is_empty()));
        }
    }

    #[test]
    fn spans_are_in_order_and_cover_their_words(
        parts in prop::collection::vec((PIECES, "( [İẞ.]|\\[x\\]| uh| won't| 5-го| per cent| dollars| 's| 10:30| 1-2|½|ß|\u{FEFB}){0,3}"), 1..4),
        language in prop::sample::select(&["", "en", "ru", "fa", "tr", "fr"][..]),
    ) {
        // No rule changes this word, so its places in the raw text are known.
        const KNOWN: &str = "Qzqzq";
        let raw: String = parts.iter().map(|(a, b)| format!("{a}{b} ) ] x {KNOWN} x ")).collect();
        let known: Vec<_> = raw.match_indices(KNOWN).map(|(at, _)| at..at + KNOWN.len()).collect();
        let custom = CustomRules::parse("uh\n[x] => a b\none hundred => c\npoint => d e").unwrap();
        for rule_set in RuleSet::ALL {
            let plain = Rules::new(rule_set, language.parse().ok());
            for rules in [plain.clone().with_custom(custom.clone()), plain] {
                let Normalized { text, spans } = rules.normalize_with_spans(&raw);
                prop_assert_eq!(&text, &rules.normalize(&raw));
                let mut shared = String::new();
                rules.normalize_after_standard(&raw, &rules.with_rule_set(RuleSet::Standard).normalize(&raw), &mut shared);
                prop_assert_eq!(&text, &shared);
                prop_assert_eq!(spans.len(), text.split(' ').count());
                prop_assert!(spans.is_sorted_by(|a, b| a.start <= b.start && a.end <= b.end));
                let mut found = Vec::new();
                for (word, span) in text.split(' ').zip(spans) {
                    let source = raw.get(span.clone()).unwrap_or_default();
                    prop_assert!(!source.is_empty() && source.trim() == source, "{word} from {source:?} under {rule_set}");
                    if word.bytes().all(|byte| byte.is_ascii_lowercase()) && source.is_ascii() && rule_set != RuleSet::WhisperEn {
                        prop_assert!(rules.normalize(source).contains(word), "{word} from {source:?}");
                    }
                    found.extend(word.eq_ignore_ascii_case(KNOWN).then_some(span));
                }
                prop_assert_eq!(&found, &known);
            }
        }
    }

    #[test]
    fn standard_rules_do_not_see_the_unicode_form(text in PIECES) {
        use unicode_normalization::UnicodeNormalization;
        let rules = Rules::new(RuleSet::Standard, "en".parse().ok());
        prop_assert_eq!(rules.normalize(&text.nfd().collect::<String>()), rules.normalize(&text));
    }
}
