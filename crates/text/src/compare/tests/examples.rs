//! Small cases whose right answers are known.

use crate::compare::{Counts, EditKind, Metrics, Piece, Reference, Scored, diff, score_pairs};
use crate::rules::RuleSet::{self, Lenient, Standard};
use crate::rules::Rules;

fn score(set: RuleSet, language: &str, reference: Reference, hypothesis: &str) -> Scored {
    score_pairs(&Rules::new(set, language.parse().ok()), &[reference], &[hypothesis], Metrics::BOTH)
        [0]
}

/// `_` stands for a half-space.
fn words(set: RuleSet, language: &str, reference: &str, hypothesis: &str) -> Counts {
    let [reference, hypothesis] = [reference, hypothesis].map(|t| t.replace('_', "\u{200C}"));
    score(set, language, Reference::Plain(&reference), &hypothesis).words.unwrap()
}

/// Each case is a reference, a hypothesis, the word errors and the reference's words.
fn assert_errors(set: RuleSet, language: &str, cases: &[(&str, &str, u64, u64)]) {
    for &(reference, hypothesis, errors, length) in cases {
        let counts = words(set, language, reference, hypothesis);
        assert_eq!(
            (counts.errors(), counts.reference),
            (errors, length),
            "{reference} | {hypothesis}"
        );
    }
}

fn counts(substitutions: u64, deletions: u64, insertions: u64, reference: u64) -> Counts {
    Counts { substitutions, deletions, insertions, reference }
}

#[test]
fn persian_spellings() {
    let cases = [
        ("یک", "\u{64A}\u{643}", 0, 1),
        ("یک", "\u{FEF3}\u{FEDA}", 0, 1),
        ("خان\u{6C0}", "خانه\u{654}", 0, 1),
        ("ک\u{650}تاب", "کت\u{640}اب", 0, 1),
        ("تأیید", "تایید", 0, 1),
        ("آب", "اب", 1, 1),
        ("چرا\u{61F}", "\u{200F}چرا", 0, 1),
        ("می_روم", "می روم", 0, 1),
        ("می_روم", "میروم", 0, 1),
        ("۱\u{66C}۴۵۰", "\u{661}450", 0, 1),
        ("۲\u{66B}۵", "25", 1, 1),
    ];
    assert_errors(Standard, "fa", &cases);
}

#[test]
fn russian_spellings() {
    let always = [
        ("за\u{301}мок", "замок", 0, 1),
        ("мой", "мои\u{306}", 0, 1),
        ("мой", "мои", 1, 1),
        ("кто-то", "кто то", 0, 2),
    ];
    assert_errors(Standard, "ru", &always);
    assert_errors(Lenient, "ru", &always);
    for (reference, hypothesis, length) in
        [("Ёлка", "елка", 1), ("сон", "cон", 1), ("двадцать пять", "25", 2)]
    {
        assert_errors(Standard, "ru", &[(reference, hypothesis, length, length)]);
        assert_eq!(words(Lenient, "ru", reference, hypothesis).errors(), 0);
    }
}

#[test]
fn other_scripts() {
    assert_errors(Standard, "zh", &[("今 天 下 雨", "今天下雪", 1, 4)]);
    assert_errors(Standard, "hi", &[("दिन", "दान", 1, 1)]);
    assert_errors(Standard, "tr", &[("ILIK", "ılık", 0, 1)]);
}

#[test]
fn a_half_space_on_either_side_matches_a_space_or_nothing() {
    let cases = [
        ("می روم", "می_روم", 0, 2),
        ("میروم", "می_روم", 0, 1),
        ("a_b c", "a b_c", 0, 2),
        ("a_b_c", "ab c", 0, 1),
        ("a_b_c", "a b c", 0, 1),
        ("ab_c", "a_b c", 0, 1),
        ("a_b_c_d_e_f_g_h_i_j k", "a_b_c_d_e_f_g_h_i_j x", 1, 2),
        // A space still differs from nothing.
        ("میروم", "می روم", 2, 1),
        ("a_bc", "ab c", 2, 1),
        ("a_b c", "a bc", 2, 2),
    ];
    assert_errors(Standard, "fa", &cases);
    assert_errors(RuleSet::None, "fa", &[("a_b", "ab", 1, 1), ("a_b", "a b", 2, 1)]);
}

#[test]
fn a_partly_right_word_is_one_error_however_it_is_spaced() {
    for hypothesis in ["می_رود", "می رود", "میرود", "نمی_روم", "نمی روم", "نمیروم", "روم"]
    {
        assert_eq!(words(Standard, "fa", "می_روم", hypothesis), counts(1, 0, 0, 1), "{hypothesis}");
    }
    assert_eq!(words(Standard, "fa", "a_b_c", "a x c"), counts(1, 0, 0, 1));
    assert_eq!(words(Standard, "fa", "a_b", "x y"), counts(1, 0, 1, 1));
    assert_eq!(words(Standard, "fa", "a_b", "a b x"), counts(0, 0, 1, 1));
    assert_eq!(words(Standard, "fa", "a", "a_b"), counts(1, 0, 0, 1));
    assert_eq!(words(Standard, "fa", "a", "a x_y"), counts(0, 0, 1, 1));
}

#[test]
fn lenient_joins_and_splits_compounds() {
    let cases = [
        ("ice cream", "icecream", 0, 2),
        ("icecream", "ice cream", 0, 1),
        ("the n a s a budget", "the nasa budget", 0, 6),
        ("an ice house", "a nice house", 2, 3),
        ("room 5 4", "room 54", 2, 3),
        ("room 54", "room 5 4", 2, 2),
    ];
    assert_errors(Lenient, "en", &cases);
    assert_errors(Standard, "en", &[("ice cream", "icecream", 2, 2)]);
    assert_eq!(words(Lenient, "en", "fifty four cats", "54 cats").errors(), 0);
    assert_eq!(words(Lenient, "en", "fifty four cats", "5004 cats").errors(), 1);
}

#[test]
fn characters_leave_out_spaces_and_half_spaces() {
    let chars = |set, r, h| score(set, "fa", Reference::Plain(r), h).chars.unwrap();
    assert_eq!(chars(Standard, "می\u{200C}روم خانه", "می روم خا\u{200C}نه"), counts(0, 0, 0, 9));
    assert_eq!(chars(RuleSet::None, "ab  cd", "a\tbce"), counts(1, 0, 0, 4));
    assert_eq!(chars(RuleSet::None, "a\u{200C}b", "ab"), counts(0, 1, 0, 3));
}

#[test]
fn the_reference_is_as_long_as_the_reading_chosen() {
    let either = |readings: &[&str]| Piece::Either(readings.iter().map(|&r| r.into()).collect());
    let pieces =
        [Piece::Text("In".into()), either(&["2020", "twenty twenty"]), either(&["uh", ""])];
    let scored = |hypothesis| score(Standard, "en", Reference::Pieces(&pieces), hypothesis);
    assert_eq!(scored("in 2020").words, Some(counts(0, 0, 0, 2)));
    assert_eq!(scored("in twenty twenty uh").words, Some(counts(0, 0, 0, 4)));
    assert_eq!(scored("in twenty twenty").chars, Some(counts(0, 0, 0, 14)));
    assert_eq!(scored("on twenty twenty").words, Some(counts(1, 0, 0, 3)));
    assert_eq!(scored("in 2020 um").words, Some(counts(0, 0, 1, 2)));
    assert_eq!(scored("").words, Some(counts(0, 2, 0, 2)));
}

#[test]
fn silence_and_loops_count_in_full() {
    assert_eq!(words(Standard, "en", "open the gate", ""), counts(0, 3, 0, 3));
    assert_eq!(words(Standard, "en", "", "thank you"), counts(0, 0, 2, 0));
    assert_eq!(words(Standard, "en", "", "thank you").rate(), None);
    assert_eq!(words(Standard, "en", "stop", &"stop ".repeat(6)).rate(), Some(5.0));
}

#[test]
fn rates_are_pooled() {
    let clip = "one two three four five six seven eight nine";
    let total: Counts =
        [("yes", "no"), (clip, clip)].map(|(r, h)| words(Standard, "en", r, h)).into_iter().sum();
    assert_eq!(total.rate(), Some(0.1));
}

#[test]
fn the_diff_splits_errors_as_the_totals_do() {
    let edits = diff(&Rules::new(Standard, None), Reference::Plain("a b"), "b c");
    let edits: Vec<_> = edits.iter().map(|e| (e.kind, &*e.reference, &*e.hypothesis)).collect();
    assert_eq!(edits, [(EditKind::Substitute, "a", "b"), (EditKind::Substitute, "b", "c")]);
    assert_eq!(words(Standard, "en", "a b", "b c"), counts(2, 0, 0, 2));
}

#[test]
fn a_long_transcript_of_distinct_words() {
    let text = |every: usize| {
        (1..=130_000).map(move |n| format!("{}{n} ", if n % every == 0 { 'x' } else { 'w' }))
    };
    let (reference, hypothesis): (String, String) =
        (text(usize::MAX).collect(), text(100).collect());
    assert_eq!(words(Standard, "en", &reference, &hypothesis), counts(1300, 0, 0, 130_000));
    let reference = reference.replace("w1", "w_1");
    assert_eq!(words(Standard, "fa", &reference, &hypothesis), counts(1300, 0, 0, 130_000));
}
