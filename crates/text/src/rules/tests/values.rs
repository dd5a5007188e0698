//! Through the whole comparison, `lenient` forgives each way to write a value, and no other value.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::speller::{LANGUAGES, signs, spell};
use crate::compare::{Comparer, Metrics, Prepared, Reference};
use crate::rules::{RuleSet, Rules};

/// A value, and some ways to write it.
type Value = Vec<String>;

fn digit_by_digit(language: &str, digits: &str) -> String {
    Vec::from_iter(digits.chars().map(|digit| spell(language, digit.to_digit(10).unwrap())))
        .join(" ")
}

/// Values that are easily taken for each other, all made of the same two numbers.
fn neighbours(language: &str, a: u32, b: u32) -> Vec<Value> {
    let [minus, point, percent] = signs(language);
    let decimal_sign = if matches!(language, "en" | "fa") { '.' } else { ',' };
    let wholes = BTreeSet::from([a, b, a + 1, a + b, a * 10, format!("{a}{b}").parse().unwrap()]);
    let mut values: Vec<Value> =
        wholes.into_iter().map(|n| vec![n.to_string(), spell(language, n)]).collect();
    let (said, fraction) = (spell(language, a), digit_by_digit(language, &b.to_string()));
    values.extend([
        vec![format!("-{a}"), format!("{minus} {said}"), format!("{minus} {a}")],
        vec![format!("{a}%"), format!("{said} {percent}"), format!("{a} %")],
        vec![format!("{a}{decimal_sign}{b}"), format!("{said} {point} {fraction}")],
        vec![
            format!("{a}{decimal_sign}0{b}"),
            format!("{said} {point} {} {fraction}", spell(language, 0)),
        ],
        vec![format!("€{a}"), format!("{a} €")],
        vec![format!("${a}")],
        vec![format!("{a}, {b}")],
        vec![format!("{a}, -{b}")],
        vec![format!("{a}²")],
    ]);
    // Persian writes decimals with a slash.
    values.extend((language != "fa").then(|| vec![format!("{a}/{b}")]));
    values
}

fn errors(rules: &Rules, reference: &str, hypothesis: &str) -> u64 {
    let reference = Prepared::new(rules, Reference::Plain(&format!("x {reference} z")));
    let hypothesis = rules.normalize(&format!("x {hypothesis} z"));
    Comparer::new(rules).count(&reference, &hypothesis, Metrics::WER).words.unwrap().errors()
}

fn for_each_language(mut check: impl FnMut(&str, &Rules, &mut ChaCha8Rng)) {
    for language in LANGUAGES {
        let rules = Rules::new(RuleSet::Lenient, language.parse().ok());
        assert!(rules.reads_number_words());
        check(language, &rules, &mut ChaCha8Rng::seed_from_u64(12));
    }
}

#[test]
fn a_number_in_words_is_its_digits() {
    for_each_language(|language, rules, random| {
        for number in (0..1200).chain((0..600).map(|_| random.random_range(0..1_000_000))) {
            let words = spell(language, number);
            assert_eq!(rules.normalize(&words), rules.normalize(&number.to_string()), "{words}");
        }
    });
}

#[test]
fn texts_match_exactly_where_their_values_do() {
    for_each_language(|language, rules, random| {
        let mut number = |digits: u32| random.random_range(1..10_u32.pow(digits));
        let drawn: Vec<_> =
            (0..9).map(|turn| (number(1 + turn % 3), number(1 + turn / 3))).collect();
        for (a, b) in [(1, 5), (20, 5), (1, 2)].into_iter().chain(drawn) {
            let values = neighbours(language, a, b);
            let texts = || {
                values
                    .iter()
                    .enumerate()
                    .flat_map(|(at, texts)| texts.iter().map(move |text| (at, text)))
            };
            for ((one, said), (other, heard)) in
                texts().flat_map(|said| texts().map(move |heard| (said, heard)))
            {
                assert_eq!(
                    errors(rules, said, heard) == 0,
                    one == other,
                    "{language}: {said} | {heard}"
                );
            }
        }
    });
}

#[test]
fn a_string_of_digits_matches_only_the_same_digits() {
    for_each_language(|language, rules, random| {
        for length in 3..=16 {
            let digits: String = (0..length).map(|_| random.random_range('0'..='9')).collect();
            let (said, mut wrong) = (digit_by_digit(language, &digits), digits.clone());
            let at = random.random_range(0..length);
            wrong.replace_range(at..=at, if digits[at..].starts_with('7') { "2" } else { "7" });
            for (written, is_right) in [(&digits[..], true), (&wrong, false), (&digits[1..], false)]
            {
                assert_eq!(errors(rules, written, &said) == 0, is_right, "{written} | {said}");
                assert_eq!(errors(rules, &said, written) == 0, is_right, "{said} | {written}");
            }
        }
    });
}

#[test]
fn two_numbers_in_words_make_no_third_but_the_one_that_they_spell() {
    for_each_language(|language, rules, _| {
        let numbers = [1, 2, 5, 12, 20, 30, 45, 70];
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            let said = format!("{} {}", spell(language, a), spell(language, b));
            let is_year = language == "en" && (a == 20 || a == 12 && b >= 60);
            let side_by_side = format!("{a}{b}");
            assert!(is_year || errors(rules, &said, &side_by_side) > 0, "{said} | {side_by_side}");
            assert!(a > b || errors(rules, &said, &(a + b).to_string()) > 0, "{said}");
        }
    });
}
