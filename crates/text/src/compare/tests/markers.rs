//! Markers and strings of digits, through the whole comparison.

use crate::compare::{Counts, Metrics, Reference, score_pairs};
use crate::rules::{RuleSet, Rules};

fn score(set: RuleSet, reference: &str, hypothesis: &str) -> [(u64, u64); 2] {
    let rules = Rules::new(set, None);
    let scored =
        score_pairs(&rules, &[Reference::Plain(reference)], &[hypothesis], Metrics::BOTH)[0];
    [scored.words, scored.chars].map(Option::unwrap).map(|c: Counts| (c.errors(), c.reference))
}

#[test]
fn markers_are_no_words() {
    let cases = [
        ("<unk> we left [laughter]", "we left", (0, 2)),
        ("yes (laughs) we can [00:01:12]", "yes we can", (0, 3)),
        ("the rate (net of tax) rose", "the rate rose", (3, 6)),
        ("he [the old king] left (music industry)", "he left", (5, 7)),
        ("YES <COMMA> WE CAN <PERIOD>", "Yes, we can <QUESTION MARK>", (0, 3)),
        ("", "[BLANK_AUDIO]", (0, 0)),
        ("", "(upbeat music) *sighs* [door slams] >> %HESITATION", (0, 0)),
        ("lights off", "<|en|>lights off<|endoftext|>", (0, 2)),
        ("lights off", "language English<asr_text>Lights off.", (0, 2)),
        ("lights off", "[00:00:00.000 --> 00:00:02.000] <i>lights</i> off", (0, 2)),
        ("да (смеётся) <запятая> нет", "[играет музыка] да нет", (0, 2)),
        ("بله (صدای خنده) نه [موسیقی]", "بله نه", (0, 2)),
        ("はい（笑）", "【音楽】はい", (0, 2)),
        (
            "yes (hold music) [dial tone] [no audio] <no speech> [Speaker 1] (cross-talk)",
            "yes",
            (0, 1),
        ),
        ("it is [REDACTED] ok", "it is four one one ok", (0, 3)),
        ("x < y and z > w", "x y and z w", (2, 7)),
    ];
    for set in [RuleSet::Standard, RuleSet::Lenient] {
        for (reference, hypothesis, expected) in cases {
            assert_eq!(
                score(set, reference, hypothesis)[0],
                expected,
                "{reference} | {hypothesis}"
            );
        }
    }
}

#[test]
fn spaces_anywhere_in_an_unspaced_script_cost_no_character() {
    for text in ["วันนี้ดื่มน้ำที่บ้าน", "ສະບາຍດີ", "សួស្តី", "မင်္ဂလာပါ"]
    {
        let spaced: String = text.chars().flat_map(|c| [c, ' ']).collect();
        assert_eq!(score(RuleSet::Lenient, text, &spaced)[1].0, 0, "{text}");
    }
}

#[test]
fn an_unintelligible_stretch_matches_a_few_words_or_none() {
    for set in [RuleSet::Standard, RuleSet::Lenient] {
        for marker in ["[inaudible 00:03:12]", "<crosstalk>", "(неразборчиво)", "[نامفهوم]", "[?]"]
        {
            let reference = format!("call {marker} now");
            for hypothesis in ["call now", "call the bank now", "call [inaudible] now"] {
                assert_eq!(score(set, &reference, hypothesis), [(0, 2), (0, 7)], "{marker}");
            }
            assert_eq!(score(set, &reference, "tall the bank now"), [(1, 2), (1, 7)]);
            assert_eq!(score(set, &reference, "call b c d f g h j now")[0], (2, 2));
        }
        assert_eq!(score(set, "[inaudible]", "well yes"), [(0, 0), (0, 0)]);
        assert_eq!(score(set, "call the bank now", "call [inaudible] now")[0], (2, 4));
        let long =
            |between: &str| (0..400).map(|n| format!("w{n}x {between} ")).collect::<String>();
        assert_eq!(score(set, &long("[inaudible]"), &long("so it is"))[0], (0, 400));
    }
    assert_eq!(score(RuleSet::None, "call [inaudible] now", "call now")[0], (1, 3));
}

#[test]
fn only_a_string_of_digits_is_joined() {
    let errors = |a, b| [(a, b), (b, a)].map(|(a, b)| score(RuleSet::Lenient, a, b)[0].0);
    assert_eq!(errors("call 555 1234", "call five five five one two three four"), [0, 0]);
    assert_eq!(
        errors("4155551234 07", "four one five five five five one two three four zero seven"),
        [0, 0]
    );
    for grouped in ["555 1234", "07700 900123", "8-916-123-45-67", "4111 1111 1111 1112"] {
        let whole = grouped.replace([' ', '-'], "");
        let errors = |whole: &str| {
            [(grouped, whole), (whole, grouped)].map(|(a, b)| score(RuleSet::Lenient, a, b)[0].0)
        };
        assert_eq!(errors(&whole), [0, 0], "{grouped}");
        assert!(!errors(&whole.replacen('1', "6", 1)).contains(&0), "{grouped}");
    }
    for (a, b) in [
        ("1 5", "15"),
        ("20 5", "205"),
        ("1 .5", "1.5"),
        ("1234 567", "1234567"),
        ("500 2000", "5002000"),
    ] {
        assert_eq!(errors(a, b), [2, 2], "{a}");
    }
}
