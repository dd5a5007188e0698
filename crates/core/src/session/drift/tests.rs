use std::convert::Infallible;
use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;

fn answered<'a>(durations_s: &[f64], text: &'a str) -> Vec<Answered<'a>> {
    let one = |(index, &duration_s)| Answered { index, duration_s, reference: text, answer: text };
    durations_s.iter().enumerate().map(one).collect()
}

/// The verdict, and the number of calls that it took.
fn verdict(
    all: Vec<Answered>,
    mut engine: impl FnMut(usize) -> Option<String>,
) -> (Verdict, usize) {
    let mut calls = 0;
    let Ok(verdict) = check(&choose(all), |each| {
        calls += 1;
        Ok::<_, Infallible>(engine(each.index))
    });
    (verdict, calls)
}

#[test]
fn long_recordings_are_asked_for_only_where_the_short_ones_say_nothing() {
    let first = |all| Vec::from_iter(first_round(&choose(all)).iter().map(|each| each.index));
    assert_eq!(first(answered(&[3600.0, 4.0, 20.0, 9.0, 40.0], "open the gate")), [3, 1, 2]);
    let mut calls = answered(&[3600.0, 1800.0, 2.0], "open the gate and close it again");
    (calls[2].reference, calls[2].answer) = ("", "");
    assert_eq!(first(calls), [2, 1]);
}

#[test]
fn a_steady_engine_is_asked_five_times_and_a_failure_is_made_up_for() {
    let all = || answered(&[2.0; 100], "open the gate");
    assert_eq!(verdict(all(), |_| Some("open the gate".into())), (Verdict::Same, 5));
    assert_eq!(verdict(all(), |at| (at > 0).then(|| "open the gate".into())), (Verdict::Same, 6));
    assert_eq!(verdict(all(), |_| None).0, Verdict::Unanswered);
}

#[test]
fn an_answer_to_the_warm_up_alone_shows_nothing() {
    let mut chosen = answered(&[2.0; 2], "open the gate");
    chosen[0].index = WARM_UP;
    let ask = |each: &Answered| (each.index == WARM_UP).then(|| each.answer.to_owned());
    assert_eq!(check(&chosen, |each| Ok::<_, Infallible>(ask(each))), Ok(Verdict::Unanswered));
}

#[test]
fn one_steady_letter_tells_a_change_on_any_number_of_recordings() {
    for count in [1, 2, 3, 10, 100] {
        let all = answered(&vec![2.0; count], "open the gate and close it again");
        let (verdict, _) = verdict(all, |_| Some("open the gate and closed it again".into()));
        assert!(matches!(verdict, Verdict::Changed { .. }), "{count}");
    }
}

/// The references and then each system's texts, for recordings of about 15 s or less.
fn short_texts(set: &Path) -> (Vec<String>, Vec<Vec<String>>) {
    let read = |path: &Path| -> Vec<String> {
        let text = |line: &str| line.split_once(' ').map_or("", |(_, text)| text).to_owned();
        fs::read_to_string(path).unwrap().lines().map(text).collect()
    };
    let references = read(&set.join("ref.txt"));
    let short = |texts: Vec<String>| -> Vec<String> {
        let kept = texts.into_iter().zip(&references).filter(|(_, it)| it.chars().count() < 180);
        kept.map(|(text, _)| text).collect()
    };
    let mut files = Vec::from_iter(fs::read_dir(set).unwrap().map(|file| file.unwrap().path()));
    files.retain(|path| !path.ends_with("ref.txt"));
    files.sort();
    (short(references.clone()), files.iter().map(|path| short(read(path))).collect())
}

/// Puts another of the text's words in each word's place with the given chance.
fn sampled(text: &str, chance: f64, random: &mut StdRng) -> String {
    let spaced = text.matches(' ').count() * 12 > text.chars().count();
    let words: Vec<_> = text.split_inclusive(|letter| !spaced || letter == ' ').collect();
    let mut word =
        |&own| if random.random_bool(chance) { *words.choose(random).unwrap() } else { own };
    words.iter().map(&mut word).collect()
}

/// The figures in docs/running.md come from `ASRMARK_TRIALS=300` and `--nocapture`.
#[test]
fn real_systems_are_told_apart_and_sampling_is_not_taken_for_a_change() {
    let Some(folder) = asrmark_testing::shared_data("transcripts") else { return };
    let names = "en-librispeech-test-clean en-voxpopuli fa-fleurs ja-fleurs ru-fleurs ru-golos-crowd zh-fleurs";
    let sets: Vec<_> = names.split(' ').map(|name| short_texts(&folder.join(name))).collect();
    let trials = std::env::var("ASRMARK_TRIALS").map_or(12, |trials| trials.parse().unwrap());
    let random = &mut StdRng::seed_from_u64(1);
    for (swapped, noise, most_wrong) in [
        (true, 0.0, 0.12),
        (true, 0.02, 0.5),
        (false, 0.0, 0.0),
        (false, 0.002, 0.05),
        (false, 0.01, 0.05),
        (false, 0.05, 0.05),
        (false, 0.1, 0.05),
    ] {
        for size in [10, 40] {
            let (mut wrong, mut calls) = (0, 0);
            for (references, systems) in sets.iter().flat_map(|set| vec![set; trials]) {
                let pair: Vec<_> = systems.sample(random, 2).collect();
                let (old, new) = (pair[0], pair[usize::from(swapped)]);
                let corpus = rand::seq::index::sample(random, references.len(), size);
                let old: Vec<_> =
                    corpus.iter().map(|at| sampled(&old[at], noise, random)).collect();
                let all = corpus.iter().zip(&old).map(|(index, answer)| Answered {
                    index,
                    duration_s: 8.0,
                    reference: &references[index],
                    answer,
                });
                let (verdict, asked) =
                    verdict(all.collect(), |at| Some(sampled(&new[at], noise, random)));
                wrong += usize::from((verdict == Verdict::Same) == swapped);
                calls += asked;
            }
            let [wrong, calls] = [wrong, calls].map(|n| n as f64 / (sets.len() * trials) as f64);
            let case = format!("swapped {swapped}, noise {noise}, {size} recordings");
            println!("{case}: {:.1}% wrong, {calls:.0} calls", 100.0 * wrong);
            assert!(wrong <= most_wrong, "{case}: {wrong}");
        }
    }
}
