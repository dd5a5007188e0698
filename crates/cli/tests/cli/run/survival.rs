use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

pub fn start(scratch: &Scratch, flags: &str) -> Child {
    let mut command = scratch.command();
    command.args(arguments(flags)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

pub fn wait_until(condition: impl Fn() -> bool) {
    let held = (0..600_000).any(|_| {
        std::thread::sleep(Duration::from_micros(200));
        condition()
    });
    assert!(held, "it never came to pass");
}

/// The raw answer of each success, by engine, recording and repeat. Asserts that none is doubled.
fn results(scratch: &Scratch) -> BTreeMap<String, Value> {
    let mut results = BTreeMap::new();
    for attempt in lines(scratch, "attempt").into_iter().filter(|each| each["ok"] == true) {
        let key = format!("{} {} {}", attempt["engine"], attempt["recording"], attempt["repeat"]);
        assert_eq!(results.insert(key, attempt["raw"].clone()), None);
    }
    results
}

#[test]
fn a_run_killed_at_a_hundred_moments_loses_and_doubles_nothing() {
    const KILLS: usize = 100;
    const RESULTS: usize = 2 * 2 * 250;
    let scratch = scratch_with(&[20; 2]);
    // It answers only as far as the test allows, so that no schedule of threads ends the run early.
    let allowed = Arc::new(AtomicUsize::new(0));
    let gate = allowed.clone();
    let worker = Worker::start(move |call, _| {
        wait_until(|| call < gate.load(Ordering::Relaxed));
        (200, json!({ "text": TEXT, "call": call }))
    });
    let flags = format!(
        "--warmup 0 --repeats 250 --concurrency 2 {}{}",
        worker.flag("a"),
        worker.flag("b")
    );

    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut kept = BTreeMap::new();
    for _ in 0..KILLS {
        let calls = worker.calls() + random.random_range(0..10);
        allowed.store(calls, Ordering::Relaxed);
        let mut run = start(&scratch, &flags);
        wait_until(|| worker.calls() >= calls);
        std::thread::sleep(Duration::from_micros(
            random.random_range(0..8000) >> random.random_range(0..8),
        ));
        run.kill().and_then(|()| run.wait()).unwrap();
        let now = results(&scratch);
        assert!(kept.iter().all(|(key, text)| now.get(key) == Some(text)), "a result was lost");
        kept = now;
    }
    assert!((1..RESULTS).contains(&kept.len()));

    allowed.store(usize::MAX, Ordering::Relaxed);
    let summary = run(&scratch, &flags).exits(0).json();
    let all = results(&scratch);
    assert!(all.len() == RESULTS && kept.iter().all(|(key, text)| all[key] == *text));
    assert_eq!(summary["engines"][0]["attempts"], RESULTS / 2);
    let repeated = worker.calls() - RESULTS - lines(&scratch, "check").len();
    assert!(repeated <= 2 * KILLS, "more was repeated than was in flight");
}

#[test]
fn a_folder_has_one_run_at_a_time_and_ctrl_c_leaves_it_to_be_resumed() {
    let scratch = scratch_with(&[100; 4]);
    let worker = Worker::start(|call, _| {
        pause(if call == 2 { 600_000 } else { 0 });
        right()
    });
    let flags = format!("--warmup 0 {}", worker.flag("a"));
    let mut first = start(&scratch, &flags);
    wait_until(|| worker.calls() == 3);
    run(&scratch, &flags).refused(&["another run is using"]);
    Command::new("sh").args(["-c", &format!("kill -INT {}", first.id())]).status().unwrap();
    assert_eq!(first.wait().unwrap().code(), Some(130));
    run(&scratch, &flags).exits(0);
    assert_eq!((results(&scratch).len(), worker.calls()), (4, 5 + 2));
}

#[test]
fn a_full_disk_stops_the_calls_and_the_same_command_resumes() {
    let (scratch, worker) = (scratch_with(&[20; 10]), Worker::right());
    let flags = format!("--warmup 0 --repeats 10 {}", worker.flag("a"));
    let mut limited = Command::new("sh");
    limited.current_dir(scratch.path("")).args([
        "-c",
        r#"trap "" XFSZ; ulimit -f 20; exec "$@""#,
        "sh",
    ]);
    limited.arg(scratch.command().get_program()).args(arguments(&flags));
    Finished::of(&mut limited).refused(&["cannot write the journal"]);
    assert_eq!(worker.calls(), results(&scratch).len() + 1);
    run(&scratch, &flags).exits(0);
    assert_eq!((results(&scratch).len(), worker.calls()), (100, 101 + 5));
}

#[test]
fn a_resume_repeats_only_what_failed_and_takes_a_corrected_reference() {
    let scratch = scratch_with(&[100; 3]);
    let worker = Worker::start(|call, _| if call == 1 { (400, json!({})) } else { right() });
    let flags = format!("--warmup 0 {}", worker.flag("a"));
    run(&scratch, &flags).exits(1);
    scratch.write("c/corpus.json", scratch.read("c/corpus.json").replacen("gate", "door", 1));
    let summary = run(&scratch, &format!("{flags} --timeout 99 --retries 5")).exits(0).json();
    let last = lines(&scratch, "attempt").pop().unwrap();
    assert_eq!(
        (worker.calls(), &last["recording"], &last["try"]),
        (4 + 2, &json!("r1"), &json!(1))
    );
    assert_eq!(summary["engines"][0]["wer"]["errors"], 1);
}

#[test]
fn another_run_is_refused_and_the_journal_left_as_it_was() {
    let (scratch, worker) = (scratch_with(&[100, 100]), Worker::right());
    let flag = worker.flag("a");
    run(&scratch, &flag).exits(0);
    let journal = scratch.read("out/raw.jsonl");
    for (change, cause) in [
        (" --codec opus", "codec is opus, not pcm"),
        (" --boundary decode", "boundary"),
        (" --concurrency 2", "concurrency"),
        (" --phase preliminary", "phase"),
        (" --shard 0/2", "shard"),
        (" --language ru", "language is ru"),
        (",beam=5", "engine a's beam is 5"),
    ] {
        run(&scratch, &format!("{flag}{change}")).refused(&[cause]);
    }
    write_corpus(&scratch, &[100, 200]);
    run(&scratch, &flag).refused(&["r1 has other audio"]);
    write_corpus(&scratch, &[100]);
    run(&scratch, &flag).refused(&["r1 is not in this corpus"]);
    assert!(scratch.read("out/raw.jsonl") == journal && worker.calls() == 3);
}

#[test]
fn runs_in_quick_succession_with_no_out_get_a_folder_each() {
    let (scratch, worker) = (scratch_with(&[20]), Worker::right());
    let command = format!("run --corpus c --warmup 0 {}", worker.flag("a"));
    for _ in 0..4 {
        scratch.run(command.split_whitespace()).exits(0);
    }
    assert_eq!((scratch.path("runs").read_dir().unwrap().count(), worker.calls()), (4, 4));
}

#[test]
fn a_server_whose_model_was_swapped_adds_nothing_to_the_old_name() {
    let scratch = scratch_with(&[100; 3]);
    let worker = Worker::start(|call, _| {
        (200, json!({"text": TEXT, "model": {"version": if call < 2 { "v1" } else { "v2" }}}))
    });
    run(&scratch, &format!("--limit 1 {}", worker.flag("a"))).exits(0);
    run(&scratch, &worker.flag("a")).refused(&["v2", "v1", "new name"]);
    assert_eq!((results(&scratch).len(), worker.calls()), (1, 3));
}

#[test]
fn a_slip_in_the_address_of_an_engine_that_never_answered_can_be_mended() {
    let (scratch, wrong) = (scratch_with(&[100]), Worker::start(|_, _| (404, json!({}))));
    run(&scratch, &wrong.flag("a")).exits(1);
    run(&scratch, &Worker::right().flag("a")).exits(0);
}
