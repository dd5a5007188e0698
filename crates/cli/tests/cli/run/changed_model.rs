//! A folder never answers for a model that has changed.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// A worker that answers as `after` once the switch is set.
fn swappable(before: (u16, Value), after: (u16, Value)) -> (Worker, impl Fn(bool)) {
    let swapped = Arc::new(AtomicBool::new(false));
    let switch = swapped.clone();
    let worker =
        Worker::start(
            move |_, _| {
                if swapped.load(Ordering::Relaxed) { after.clone() } else { before.clone() }
            },
        );
    (worker, move |on| switch.store(on, Ordering::Relaxed))
}

fn says(text: &str) -> (u16, Value) {
    (200, json!({ "text": text }))
}

/// What the folder's files say, and what its journal gives now.
fn results(scratch: &Scratch) -> ([String; 3], Value) {
    let files = ["out/summary.json", "out/report.md", "out/report.html"];
    (files.map(|name| scratch.read(name)), scratch.run(["report", "out", "--json"]).json())
}

#[test]
fn a_finished_run_checks_the_warm_up_and_five_short_recordings_and_scores_none_of_them() {
    let mut lengths_ms = vec![100; 12];
    lengths_ms[0] = 31_000;
    let (scratch, worker) = (scratch_with(&lengths_ms), Worker::right());
    let first = run(&scratch, &worker.flag("a")).exits(0).json();
    let again = run(&scratch, &worker.flag("a")).exits(0).json();
    assert_eq!(again["engines"], first["engines"]);
    let checks = lines(&scratch, "check");
    assert_eq!((checks.len(), worker.calls()), (6, 1 + 12 + 6));
    assert!(checks.iter().all(|check| check["recording"] != "r0"));
    assert!(lines(&scratch, "charge").is_empty());
}

#[test]
fn other_answers_are_refused_and_the_results_stay_until_the_model_is_back() {
    for job in ["run", "live"] {
        let scratch = scratch_with(&[20; 12]);
        let (worker, swap) = swappable(right(), says("open the gates"));
        let command = format!("{job} --corpus c --out out {}", worker.flag("a"));
        let go =
            |flags: &str| scratch.run(command.split_whitespace().chain(flags.split_whitespace()));
        go("--limit 10").exits(0);
        let before = results(&scratch);
        swap(true);
        for flags in ["--limit 10", &format!("--normalize none {}", worker.flag("b"))] {
            go(flags).refused(&["engine a has changed", "new name", "asrmark report out"]);
            assert!(results(&scratch) == before);
        }
        swap(false);
        go("").exits(0);
    }
}

/// A worker that gives the warm-up clip the first text, and recordings a failure while told to.
fn with_warm_up() -> (Worker, Arc<Mutex<(&'static str, bool)>>) {
    let state = Arc::new(Mutex::new(("a small boat drifted past the harbour", false)));
    let shared = state.clone();
    let worker = Worker::start(move |_, body| match *shared.lock().unwrap() {
        (text, _) if body.len() > 50_000 => says(text),
        (_, true) => (400, json!({})),
        _ => right(),
    });
    (worker, state)
}

#[test]
fn a_change_that_shows_only_in_the_warm_up_is_refused() {
    for count in [1, 40] {
        let (scratch, (worker, state)) = (scratch_with(&vec![20; count]), with_warm_up());
        run(&scratch, &worker.flag("a")).exits(0);
        state.lock().unwrap().0 = "a small boat drifted by the harbour";
        run(&scratch, &worker.flag("a")).refused(&["engine a has changed"]);
        run(&scratch, &worker.flag("b")).exits(0);
    }
}

#[test]
fn the_warm_up_of_a_model_that_gave_no_result_does_not_count() {
    for warm_ups in [0, 1] {
        let (scratch, (worker, state)) = (scratch_with(&[20; 2]), with_warm_up());
        state.lock().unwrap().1 = true;
        run(&scratch, &worker.flag("a")).exits(1);
        *state.lock().unwrap() = ("another model", false);
        for _ in 0..2 {
            run(&scratch, &format!("--warmup {warm_ups} {}", worker.flag("a"))).exits(0);
        }
    }
}

#[test]
fn another_reported_model_is_refused_whatever_the_protocol() {
    for kind in ["worker", "openai"] {
        let scratch = scratch_with(&[20; 3]);
        let named = |model: &str| (200, json!({"text": TEXT, "model": model}));
        let (worker, swap) = swappable(named("small"), named("large"));
        let flag = worker.flag("a").replace("worker", kind);
        run(&scratch, &flag).exits(0);
        let before = results(&scratch);
        swap(true);
        run(&scratch, &flag).refused(&["small", "large", "new name"]);
        assert!(results(&scratch) == before);
    }
}

#[test]
fn an_edited_command_is_refused() {
    let scratch = scratch_with(&[20; 3]);
    let go = || scratch.run(arguments("--engine").chain(["a=command:sh asr.sh {audio}"]));
    scratch.write("asr.sh", "echo open the gate");
    go().exits(0);
    go().exits(0);
    scratch.write("asr.sh", "echo open a gate");
    go().refused(&["engine a has changed"]);
}

#[test]
fn a_hidden_option_counts_without_being_written() {
    let (scratch, worker) = (scratch_with(&[20]), Worker::right());
    let flags =
        |model: &str, key: &str| format!("{},model_key={model},access_key={key}", worker.flag("a"));
    run(&scratch, &flags("small", "first-one")).exits(0);
    run(&scratch, &flags("small", "second-one")).exits(0);
    run(&scratch, &flags("large", "second-one")).refused(&["model_key", "new name"]);
    assert!(!scratch.read("out/raw.jsonl").contains("small"));
}

#[test]
fn a_stored_journal_is_reported_without_the_key_that_it_holds() {
    let (scratch, stored) =
        (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1"));
    let journal = std::fs::read_to_string(format!("{stored}/files/raw.jsonl")).unwrap();
    scratch.write("out/raw.jsonl", journal.replace("exit status: 1", "key sk-Qz7mVw2xKp9LtR4bYn"));
    let report = scratch.run(["report", "out"]).stdout;
    assert!(report.contains("[hidden]") && !report.contains("Qz7m"), "{report}");
}

#[test]
fn an_engine_that_samples_still_resumes() {
    let scratch = scratch_with(&[20; 30]);
    let worker = Worker::start(|call, _| {
        let mut random = ChaCha8Rng::seed_from_u64(call as u64);
        let words = "please open the gate and close it again before the night comes".split(' ');
        says(&Vec::from_iter(words.filter(|_| !random.random_bool(0.05))).join(" "))
    });
    for _ in 0..6 {
        run(&scratch, &worker.flag("a")).exits(0);
    }
    assert!(lines(&scratch, "check").len() > 5 * 6, "no answer differed");
}

#[test]
fn an_engine_that_cannot_be_checked_is_refused_and_can_be_left_out() {
    for status in [400, 401, 503] {
        let scratch = scratch_with(&[20; 8]);
        let (worker, swap) = swappable(right(), (status, json!({"error": "gone fishing"})));
        let flags = format!("--retries 0 {}{}", worker.flag("a"), Worker::right().flag("b"));
        run(&scratch, &flags).exits(0);
        swap(true);
        run(&scratch, &flags).refused(&["cannot check", "gone fishing", "--only", "report"]);
        assert!(worker.calls() <= 9 + 3);
        run(&scratch, &format!("{flags} --only b")).exits(0);
    }
}

#[test]
fn a_stored_journal_resumes_and_is_raised_to_this_format() {
    resume_stored("format-1");
    resume_stored("format-2");
}

fn resume_stored(format: &str) {
    let (scratch, stored) = (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored"));
    let journal = std::fs::read_to_string(format!("{stored}/{format}/files/raw.jsonl")).unwrap();
    scratch.write("out/raw.jsonl", &journal);
    let answers = [lines(&scratch, "warmup"), lines(&scratch, "attempt")].concat();
    let worker = Worker::start(move |_, body| {
        let same_audio = |old: &&Value| old["sent"]["bytes_sha256"] == sha256_hex(body);
        let old = answers.iter().filter(|old| old["ok"] == true).find(same_audio);
        old.map_or(right(), |old| (200, json!({"text": old["text"]})))
    });
    let journal = journal.replace("127.0.0.1:57521", &worker.address);
    scratch.write("out/raw.jsonl", &journal);
    let flags = format!("run --out out {}", worker.flag("mock"));
    scratch
        .run(flags.split_whitespace().chain(["--corpus", &format!("{stored}/format-1/corpus")]))
        .exits(0);
    let added = scratch.read("out/raw.jsonl").split_off(journal.len());
    assert!(added.starts_with("{\"type\":\"upgrade\",\"format\":3}\n"), "{added}");
    assert_eq!(lines(&scratch, "check").len(), 1 + 3);
}

#[test]
fn a_served_command_is_marked_as_including_load_and_cannot_be_swapped_unnoticed() {
    let scratch = scratch_with(&[20; 3]);
    scratch.write("asr.sh", "echo open the gate");
    let mut serve = scratch.command();
    serve.args(["serve", "--listen", "0", "--engine", "command:sh asr.sh {audio}"]);
    let mut server = serve.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = said.split_whitespace().find(|word| word.starts_with("http")).unwrap();
    let first = run(&scratch, &format!("--engine a=worker:{url}"));
    scratch.write("asr.sh", "echo open a gate");
    let second = run(&scratch, &format!("--engine a=worker:{url}"));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(first.exits(0).json()["engines"][0]["setup"]["times_include_load"], true);
    second.refused(&["engine a has changed"]);
}
