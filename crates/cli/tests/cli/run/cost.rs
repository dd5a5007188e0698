//! `--max-cost` holds whatever happens. Here a second of audio costs 1.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::survival::{start, wait_until};
use super::*;

const PRICE: &str = ",price_per_hour=3600";

fn received_s(worker: &Worker) -> f64 {
    worker.bodies().into_iter().map(|wav| decode_bytes(wav.into()).unwrap().duration_s()).sum()
}

fn reported(scratch: &Scratch) -> f64 {
    let summary = scratch.run(["report", "out", "--json"]).json();
    summary["engines"][0]["cost"]["run"].as_f64().unwrap()
}

#[test]
fn a_hundred_kills_under_load_never_send_more_than_the_cap() {
    let scratch = scratch_with(&[20; 8]);
    // Slow enough that every kill cuts calls off.
    let worker = Worker::start(|call, _| {
        pause(call as u64 % 4);
        if call % 23 == 22 { (500, json!({})) } else { right() }
    });
    let flags = format!("--warmup 0 --repeats 500 --concurrency 16 {}{PRICE}", worker.flag("a"));
    let flags = format!("{flags} --retries 0");
    let mut random = ChaCha8Rng::seed_from_u64(13);
    let (mut most, mut cut_off) = (0.0, 0);
    for _ in 0..100 {
        // The cap rises so slowly that each run could reach it.
        most += 0.35;
        let calls = worker.calls() + random.random_range(1..30);
        let run = Mutex::new(start(&scratch, &format!("{flags} --max-cost {most}")));
        wait_until(|| worker.calls() >= calls || run.lock().unwrap().try_wait().unwrap().is_some());
        let mut run = run.into_inner().unwrap();
        cut_off += usize::from(run.kill().and_then(|()| run.wait()).unwrap().code().is_none());
        assert!(worker.calls() as f64 * 0.02 <= most + 1e-6, "{} calls", worker.calls());
    }
    run(&scratch, &format!("{flags} --max-cost {most}"));
    let (received_s, reported) = (received_s(&worker), reported(&scratch));
    assert!(received_s <= reported + 1e-6 && reported <= most + 1e-6, "{received_s} {reported}");
    assert!(cut_off > 20 && reported > most - 0.2, "{cut_off} {reported}");
}

#[test]
fn warm_ups_retries_checks_and_live_turns_are_charged_before_they_are_sent() {
    for job in ["run", "live"] {
        let scratch = Arc::new(scratch_with(&[100; 2]));
        let (folder, late) = (scratch.clone(), Arc::new(Mutex::new(0)));
        let uncharged = late.clone();
        let worker = Worker::start(move |call, _| {
            *uncharged.lock().unwrap() += usize::from(lines(&folder, "charge").len() <= call);
            if call == 0 { (500, json!({})) } else { right() }
        });
        let command =
            format!("{job} --corpus c --out out --max-cost 99 {}{PRICE}", worker.flag("a"));
        for _ in 0..2 {
            scratch.run(command.split_whitespace()).exits(0);
        }
        assert_eq!((worker.calls(), *late.lock().unwrap()), (2 + 2 + 3, 0));
        assert!((reported(&scratch) - received_s(&worker)).abs() < 1e-9);
        let twice = scratch.run(["report", "out", "out", "--json"]).json();
        assert_eq!(twice["engines"][0]["cost"]["run"], reported(&scratch));
    }
}

#[test]
fn a_cap_with_an_unpriced_server_is_refused_and_a_free_one_can_say_so() {
    let (scratch, worker) = (scratch_with(&[100]), Worker::right());
    for job in ["run", "live", "run --dry-run"] {
        let command = format!("{job} --corpus c --out out --max-cost 1 {}", worker.flag("a"));
        scratch.run(command.split_whitespace()).refused(&["engine a", "price_per_hour=0"]);
    }
    assert!(worker.calls() == 0 && !scratch.path("out").exists());
    run(&scratch, &format!("--max-cost 0 {},price_per_hour=0", worker.flag("a"))).exits(0);
}

#[test]
fn shards_share_one_cap() {
    let (scratch, worker) = (scratch_with(&[1000; 8]), Worker::right());
    for shard in 0..2 {
        let flags = format!("--warmup 0 --max-cost 5 --out {shard} --shard {shard}/2");
        let command = format!("run --corpus c {flags} {}{PRICE}", worker.flag("a"));
        scratch.run(command.split_whitespace()).exits(1);
    }
    let merged = scratch.run(["report", "0", "1", "--json"]).json();
    assert_eq!((worker.calls(), &merged["engines"][0]["cost"]["run"]), (4, &json!(4.0)));
}
