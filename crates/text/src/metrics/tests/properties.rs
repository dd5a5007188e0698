//! Each metric against a count by brute force, on pairs whose alignment is known as they are made.

use asrmark_types::{Entity, Word};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{lenient, parts};
use crate::metrics::*;
use crate::rules::tests::speller::{LANGUAGES, signs, spell};

/// A word that is no other, no number, and no part of a compound.
fn word(number: usize) -> String {
    let letter = |digit: char| char::from(b"bcdfghjklp"[digit as usize - '0' as usize]);
    format!("z{}q", number.to_string().chars().map(letter).collect::<String>())
}

/// The steps of a pair. Two right words stand between errors, and no stretch both loses and adds
/// words, so that no other alignment is as good.
fn script(random: &mut ChaCha8Rng) -> Vec<[Option<String>; 2]> {
    let mut steps = Vec::new();
    for _ in 0..random.random_range(1..5) {
        for _ in 0..3 {
            steps.push([0, 1].map(|_| Some(word(steps.len()))));
        }
        let lacking = random.random_range(0..2);
        for _ in 0..random.random_range(0..3) {
            let mut step = [0, 1000].map(|more| Some(word(steps.len() + more)));
            step[lacking].take_if(|_| random.random());
            steps.push(step);
        }
    }
    steps
}

fn for_each_script(mut check: impl FnMut(Vec<[Option<String>; 2]>, &mut ChaCha8Rng)) {
    let mut random = ChaCha8Rng::seed_from_u64(17);
    (0..500).for_each(|_| check(script(&mut random), &mut random));
}

fn texts(steps: &[[Option<String>; 2]]) -> [String; 2] {
    [0, 1].map(|side| Vec::from_iter(steps.iter().filter_map(|step| step[side].clone())).join(" "))
}

/// The fewest errors of any way to give each of the `fewer` places one of the `more`.
fn fewest_errors(fewer: &[&str], more: &[&str]) -> u64 {
    let Some((first, rest)) = fewer.split_first() else { return 0 };
    let given = |at: usize| {
        u64::from(*first != more[at])
            + fewest_errors(rest, &[&more[..at], &more[at + 1..]].concat())
    };
    (0..more.len()).map(given).min().unwrap()
}

#[test]
fn punctuation_has_the_fewest_errors_that_the_misheard_words_allow() {
    for_each_script(|mut steps, random| {
        let mut stretches = Vec::<[Vec<&str>; 2]>::new();
        for step in &mut steps {
            stretches.extend((step[0] == step[1]).then(Default::default));
            for (word, marks) in step.iter_mut().zip(stretches.last_mut().unwrap()) {
                let mark = *["", "", ",", ".", "?", "؛"].choose(random).unwrap();
                marks.extend(word.as_mut().map(|word| word.push_str(mark)).map(|()| mark));
            }
        }
        let errors = |[said, heard]: &[Vec<&str>; 2]| match said.len().cmp(&heard.len()) {
            std::cmp::Ordering::Equal => {
                said.iter().zip(heard).filter(|(a, b)| a != b).count() as u64
            }
            std::cmp::Ordering::Less => fewest_errors(said, heard),
            std::cmp::Ordering::Greater => fewest_errors(heard, said),
        };
        let [said, heard] = texts(&steps);
        let punctuation::Judged { counts, marks } =
            punctuation::judge(&Aligned::of(&lenient("en"), &said, &heard));
        assert_eq!(counts.errors(), stretches.iter().map(errors).sum::<u64>(), "{said} | {heard}");
        let [right, in_reference, written] =
            [marks.right, marks.in_reference, marks.written].map(|all| all.iter().sum::<u64>());
        assert_eq!(counts.reference, right + counts.errors());
        assert_eq!(in_reference, right + counts.substitutions + counts.deletions);
        assert_eq!(written, right + counts.substitutions + counts.insertions);
    });
}

#[test]
fn case_errors_are_the_right_words_in_other_letters() {
    for_each_script(|mut steps, random| {
        let mut expected = [0; 4];
        for step in &mut steps {
            let is_right = step[0] == step[1];
            for word in step.iter_mut().flatten() {
                let capitals = *[0, 0, 1, word.len()].choose(random).unwrap();
                word[..capitals].make_ascii_uppercase();
            }
            expected[0] += u64::from(is_right && step[0] != step[1]);
            expected[3] += u64::from(is_right);
        }
        let [said, heard] = texts(&steps);
        let counts = case::judge(&Aligned::of(&lenient("en"), &said, &heard));
        assert_eq!(parts(counts), expected, "{said} | {heard}");
    });
}

#[test]
fn time_errors_are_those_of_the_right_words() {
    for_each_script(|steps, random| {
        let (mut sides, mut expected) = ([Vec::new(), Vec::new()], Vec::new());
        for (second, step) in (0..).zip(steps) {
            let ms: [[u32; 2]; 2] =
                [0, 1].map(|_| [0, 500].map(|at| at + random.random_range(0..400)));
            if step[0] == step[1] {
                expected.push([0, 1].map(|end| ms[0][end].abs_diff(ms[1][end])));
            }
            for ((text, ms), words) in step.into_iter().zip(ms).zip(&mut sides) {
                let [start_s, end_s] = ms.map(|ms| Some(f64::from(1000 * second + ms) / 1000.0));
                words.extend(text.map(|text| Word { text, start_s, end_s, ..Word::default() }));
            }
        }
        let judged = times::judge(&lenient("en"), &sides[0], &sides[1]);
        let all_ms = expected.iter().flatten().map(|&ms| u64::from(ms)).sum();
        let matched = expected.len() as u64;
        assert_eq!(parts(judged.counts), [all_ms, 0, 0, 2000 * matched]);
        assert_eq!((judged.matched, judged.words), (matched, sides[0].len() as u64));
        assert_eq!(judged.errors_ms, expected);
    });
}

#[test]
fn a_class_has_the_errors_of_its_words() {
    for_each_script(|steps, random| {
        let is_right = |&at: &usize| steps[at][0] == steps[at][1];
        let right = Vec::from_iter((0..steps.len()).filter(is_right));
        let mut ends = [0, 1].map(|_| *right.choose(random).unwrap());
        ends.sort_unstable();
        let inside = &steps[ends[0]..=ends[1]];
        let count =
            |is: fn(&[Option<String>; 2]) -> bool| inside.iter().filter(|it| is(it)).count() as u64;
        let expected = [
            count(|[said, heard]| said.is_some() && heard.is_some() && said != heard),
            count(|[_, heard]| heard.is_none()),
            count(|[said, _]| said.is_none()),
            count(|[said, _]| said.is_some()),
        ];
        let ([said, heard], [entity, _]) = (texts(&steps), texts(inside));
        let start = said.find(&entity).unwrap();
        let entity = Entity { class: "ORG".into(), bytes: start..start + entity.len() };
        let (rules, twice) = (lenient("en"), [entity.clone(), entity]);
        let judged = classes::judge(&Aligned::of(&rules, &said, &heard), &said, &twice);
        assert_eq!(parts(judged["ORG"]), expected, "{said} | {heard}");
    });
}

#[test]
fn numbers_are_right_exactly_where_their_values_are() {
    let mut random = ChaCha8Rng::seed_from_u64(17);
    for language in LANGUAGES.into_iter().cycle().take(900) {
        let (mut steps, mut expected) = (Vec::new(), [0; 4]);
        for _ in 0..random.random_range(1..5) {
            // So many that no alignment gains by setting one number against the next.
            for _ in 0..24 {
                steps.push([0, 1].map(|_| Some(word(steps.len()))));
            }
            let kind = random.random_range(0..3);
            let value = random.random_range(111..if kind == 1 { 999 } else { 999_000 });
            let values = match random.random_range(0..5) {
                0 => [Some(value), Some(value + 1)],
                1 => [Some(value), None],
                2 => [None, Some(value)],
                _ => [Some(value); 2],
            };
            match values {
                [None, _] => expected[2] += 1,
                [_, None] => expected[1] += 1,
                [said, heard] => expected[0] += u64::from(said != heard),
            }
            expected[3] += u64::from(values[0].is_some());
            let mut write = |value: u32| match (kind, random.random()) {
                (0, true) => spell(language, value),
                (1, true) => format!("{} {}", spell(language, value), signs(language)[2]),
                (1, false) => format!("{value}%"),
                (_, true) => {
                    let digits = value.to_string().into_bytes().into_iter();
                    Vec::from_iter(digits.map(|it| spell(language, (it - b'0').into()))).join(" ")
                }
                (_, false) => value.to_string(),
            };
            steps.push(values.map(|value| value.map(&mut write)));
        }
        let [said, heard] = texts(&steps);
        let judged = numbers::judge(&Aligned::of(&lenient(language), &said, &heard));
        assert_eq!(parts(judged.counts), expected, "{language}: {said} | {heard}");
        assert_eq!(judged.misses.len() as u64, judged.counts.errors());
    }
}

#[test]
fn the_quick_way_to_a_words_raw_text_agrees_with_the_rules() {
    let pieces = "Ab|cd|Ёж|Яд|روم|é|É|uh|won't|-|,|.|؟|«|\"| | | | | | ";
    let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), ChaCha8Rng::seed_from_u64(17));
    let mut quick = 0;
    for language in ["en", "fa", "ru"].into_iter().cycle().take(3000) {
        let raw = String::from_iter((0..8).map(|_| *pieces.choose(&mut random).unwrap()));
        let found = lenient(language).normalize_with_spans(&raw);
        if let Some(spans) = crate::metrics::aligned::unchanged_words(&raw, &found.text) {
            assert_eq!(spans, found.spans, "{language}: {raw:?}");
            quick += 1;
        }
    }
    assert!(quick > 300, "{quick}");
}

#[test]
fn any_text_is_right_against_itself_and_none_panics() {
    let pieces = "a|B|5|٥|۱|May|of|twenty|uh|won't|km|p.m.|می|روم|یک|سه|é|İ|好|$|%|-|,|.|؟|:|[inaudible]|\
                  <unk>|\u{200C}|\u{301}|\n| | | | | ";
    let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), ChaCha8Rng::seed_from_u64(17));
    for language in ["en", "fa", "ru", "de"].into_iter().cycle().take(4000) {
        let rules = lenient(language);
        let [said, heard] = [0, 1].map(|_| {
            let length = random.random_range(0..14);
            String::from_iter((0..length).map(|_| *pieces.choose(&mut random).unwrap()))
        });
        let errors = |heard: &str| {
            let pair = Aligned::of(&rules, &said, heard);
            let entities = [Entity { class: "all".into(), bytes: 0..said.len() }];
            classes::judge(&pair, &said, &entities);
            let [said, heard] = [&*said, heard].map(|text| {
                let word = |text: &str| Word {
                    text: text.into(),
                    start_s: Some(0.0),
                    end_s: Some(1.0),
                    ..Word::default()
                };
                Vec::from_iter(text.split(' ').map(word))
            });
            let times = times::judge(&rules, &said, &heard).counts;
            [
                numbers::judge(&pair).counts,
                punctuation::judge(&pair).counts,
                case::judge(&pair),
                times,
            ]
            .map(|counts| counts.errors())
        };
        errors(&heard);
        // The rules read the text on each side of such a marker apart, but only in a reference.
        assert!(errors(&said) == [0; 4] || said.contains("[inaudible]"), "{language}: {said:?}");
    }
}
