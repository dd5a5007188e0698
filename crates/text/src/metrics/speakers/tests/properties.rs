//! Each metric against a version that tries every pairing of speakers.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::compare::{Metrics, Reference, score_pairs};

const SPEAKERS: [&str; 4] = ["a", "b", "c", "d"];

/// Times are whole seconds, so that touching is common, and speakers overlap themselves.
fn side(random: &mut ChaCha8Rng, vocabulary: &[&str], most_words: usize) -> Vec<Word> {
    let speakers = random.random_range(1..=SPEAKERS.len());
    let mut one = |_| {
        let length = random.random_range(0..=most_words);
        let words = (0..length).map(|_| vocabulary[random.random_range(0..vocabulary.len())]);
        let text = Vec::from_iter(words).join(" ");
        let start_s = f64::from(random.random_range(0..30));
        let end_s = start_s + f64::from(random.random_range(0..9));
        segment(SPEAKERS[random.random_range(0..speakers)], start_s, end_s, &text)
    };
    let mut all = Vec::from_iter((0..7).map(&mut one));
    all.truncate(random.random_range(0..=7));
    all
}

fn least(cost: impl Fn(&str, &str) -> i64) -> i64 {
    let costs = SPEAKERS.map(|said| SPEAKERS.map(|heard| cost(said, heard)));
    let orders = (0..256).map(|number: usize| [0, 1, 2, 3].map(|at| number >> (2 * at) & 3));
    let orders = orders.filter(|order| (0..4).all(|column| order.contains(&column)));
    orders.map(|order| (0..4).map(|row| costs[row][order[row]]).sum()).min().unwrap()
}

fn timed_words<'a>(side: &'a [Word], speaker: &str) -> Vec<(&'a str, f64, f64)> {
    let mut own = Vec::from_iter(side.iter().filter(|it| it.speaker.as_deref() == Some(speaker)));
    own.sort_by(|a, b| a.start_s.partial_cmp(&b.start_s).unwrap());
    let mut words = Vec::new();
    for segment in own {
        let (start_s, end_s) = (segment.start_s.unwrap(), segment.end_s.unwrap());
        let each_s = (end_s - start_s) / segment.text.replace(' ', "").len() as f64;
        let mut done = 0;
        for word in segment.text.split_whitespace() {
            let at = |letters: usize| start_s + each_s * letters as f64;
            words.push((word, at(done), at(done + word.len())));
            done += word.len();
        }
    }
    words
}

fn distance(said: &[(&str, f64, f64)], heard: &[(&str, f64, f64)], collar_s: f64) -> i64 {
    let mut row = Vec::from_iter(0..=heard.len() as i64);
    for &(word, start_s, end_s) in said {
        let mut next = vec![row[0] + 1];
        for (at, &(other, from_s, to_s)) in heard.iter().enumerate() {
            let middle_s = (from_s + to_s) / 2.0;
            let is_near = middle_s - collar_s < end_s && middle_s + collar_s > start_s;
            let paired = if is_near { row[at] + i64::from(word != other) } else { i64::MAX };
            next.push(paired.min(row[at + 1] + 1).min(next[at] + 1));
        }
        row = next;
    }
    row[heard.len()]
}

#[test]
fn word_errors_are_the_fewest_of_any_pairing() {
    let (mut random, rules) = (ChaCha8Rng::seed_from_u64(1), rules(RuleSet::None, "en"));
    for round in 0..600 {
        // A few are long enough for the vector kernels.
        let most_words = if round % 100 == 0 { 300 } else { 6 };
        let [said, heard] = [(); 2].map(|()| side(&mut random, &["a", "bb", "cccc"], most_words));
        let collar_s = [0.0, 1.0, 5.0][round % 3];
        let expected = [f64::INFINITY, collar_s].map(|collar_s| {
            least(|a, b| distance(&timed_words(&said, a), &timed_words(&heard, b), collar_s)) as u64
        });
        let length = said.iter().map(|it| it.text.split_whitespace().count() as u64).sum();
        let found = both(&rules, Unit::Word, &said, &heard, collar_s);
        assert_eq!(found, expected.map(|errors| [errors, length]), "{said:?} {heard:?}");
    }
}

#[test]
fn what_the_rules_forgive_is_forgiven_for_each_speaker() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let english = ["ice", "cream", "icecream", "Ice,", "van", "[inaudible]"];
    let persian = ["کتاب", "ها", "کتابها", "کتاب\u{200C}ها", "را"];
    for round in 0..400 {
        let (rules, vocabulary) = match round % 2 {
            0 => (rules(RuleSet::Lenient, "en"), &english[..]),
            _ => (rules(RuleSet::Standard, "fa"), &persian[..]),
        };
        let [said, heard] = [(); 2].map(|()| side(&mut random, vocabulary, 4));
        let (unit, metrics) = if round % 8 == 1 {
            (Unit::Character, Metrics::CER)
        } else {
            (Unit::Word, Metrics::WER)
        };
        let text = |side, speaker: &str| {
            Vec::from_iter(timed_words(side, speaker).iter().map(|word| word.0)).join(" ")
        };
        let expected = least(|a, b| {
            let (said, heard) = (text(&said, a), text(&heard, b));
            let scored = score_pairs(&rules, &[Reference::Plain(&said)], &[&heard], metrics)[0];
            scored.words.or(scored.chars).unwrap().errors() as i64
        });
        let [untimed, unbounded] = both(&rules, unit, &said, &heard, 1000.0);
        assert_eq!([untimed[0], unbounded[0]], [expected as u64; 2], "{said:?} {heard:?}");
        assert!(both(&rules, unit, &said, &heard, 1.0)[1][0] >= untimed[0]);
    }
}

#[test]
fn der_is_that_of_counting_each_half_second() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for round in 0..600 {
        let [said, heard] = [(); 2].map(|()| side(&mut random, &["a"], 0));
        let collar_s = [0.0, 0.5, 2.0][round % 3];
        let regions = (round % 2 == 0).then_some(&[[3.0, 12.0], [10.0, 15.0], [20.0, 31.0]][..]);
        let speaks = |side: &[Word], speaker: &str, at_s: f64| {
            let own = side.iter().filter(|it| it.speaker.as_deref() == Some(speaker));
            own.into_iter().any(|it| it.start_s < Some(at_s) && Some(at_s) < it.end_s)
        };
        let is_in_collar = |at_s: f64| {
            said.iter().filter(|it| it.start_s < it.end_s).any(|it| {
                let is_edge = |&end_s: &f64| !speaks(&said, it.speaker.as_ref().unwrap(), end_s);
                let mut edges = [it.start_s, it.end_s].into_iter().flatten().filter(is_edge);
                edges.any(|edge_s| (edge_s - at_s).abs() < collar_s)
            })
        };
        let is_in_region =
            |at_s| regions.is_none_or(|all| all.iter().any(|it| it[0] < at_s && at_s < it[1]));
        let instants = (0..80).map(|step| 0.25 + 0.5 * f64::from(step));
        let instants =
            Vec::from_iter(instants.filter(|&at_s| is_in_region(at_s) && !is_in_collar(at_s)));
        let mut halves = [0; 4];
        for &at_s in &instants {
            let [r, h] = [&said, &heard]
                .map(|side| SPEAKERS.iter().filter(|it| speaks(side, it, at_s)).count() as i64);
            let more = [(r - h).max(0), (h - r).max(0), r.min(h), r];
            halves = std::array::from_fn(|at| halves[at] + more[at]);
        }
        halves[2] += least(|a, b| {
            let together = |at_s: &&f64| speaks(&said, a, **at_s) && speaks(&heard, b, **at_s);
            -(instants.iter().filter(together).count() as i64)
        });
        let expected = halves.map(|count| count as f64 / 2.0);
        assert_eq!(der_s(&said, &heard, collar_s, regions), expected, "{said:?} {heard:?}");
    }
}

#[test]
fn thirty_speakers_are_each_found_under_another_name() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let (mut said, mut heard) = (Vec::new(), Vec::new());
    for turn in 0..900 {
        let words = (0..10).map(|_| format!("w{}", random.random_range(0..500)));
        let (text, speaker) = (Vec::from_iter(words).join(" "), random.random_range(0..30));
        let start_s = 4.0 * f64::from(turn);
        said.push(segment(&format!("{speaker}"), start_s, start_s + 4.0, &text));
        heard.push(segment(&format!("{}", (speaker + 7) % 30), start_s, start_s + 4.0, &text));
    }
    heard.reverse();
    heard[0].speaker = Some("stranger".into());
    assert_eq!(both(&rules(RuleSet::None, "en"), Unit::Word, &said, &heard, 5.0), [[20, 9000]; 2]);
    assert_eq!(der_s(&said, &heard, 0.0, None), [0.0, 0.0, 4.0, 3600.0]);
}
