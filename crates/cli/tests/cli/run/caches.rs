//! No engine is sent the same audio twice in timed calls.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};

use super::survival::{start, wait_until};
use super::*;

fn heard(body: &[u8]) -> Pcm {
    let file = asrmark_core::audio::AudioFile::from_bytes(body.to_vec().into()).unwrap();
    let is_telephone = body.starts_with(b"RIFF") && body[24..28] == 8000_u32.to_le_bytes();
    let file = file.at_rate(if is_telephone { 8000 } else { 16_000 }).unwrap();
    asrmark_core::audio::collect(|sink| file.stream(&Default::default(), sink)).unwrap().0
}

/// Returns the hash of what it heard.
fn hashing() -> Worker {
    Worker::start(|_, body| (200, json!({"text": TEXT, "input_sha256": heard(body).sha256()})))
}

/// Whether a cache on the whole audio, or on any 100 ms of it, would never have had a hit.
fn is_all_new(bodies: &[Vec<u8>]) -> bool {
    let mut seen = HashSet::new();
    bodies.iter().map(|body| heard(body)).all(|pcm| {
        let chunks = pcm.samples().chunks_exact(pcm.rate() as usize / 10).map(<[i16]>::to_vec);
        HashSet::<_>::from_iter(chunks).into_iter().all(|chunk| seen.insert(chunk))
    })
}

fn sorted(mut bodies: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    bodies.sort();
    bodies
}

#[test]
fn repeats_warm_ups_and_loops_are_new_alike_for_all_and_pass_the_input_check() {
    for flags in ["run", "run --concurrency 3", "run --sample-rate 8000", "live --calls 3"] {
        let (scratch, a, b) = (scratch_with(&[300; 2]), hashing(), hashing());
        let exact = std::fs::read(scratch.path("c/r0.wav")).unwrap();
        let repeats = if flags.starts_with("run") { "--repeats 3" } else { "" };
        let engines = a.flag("a") + &b.flag("b");
        let command = format!("{flags} --corpus c --out out --json --warmup 2 {repeats} {engines}");
        let summary = scratch.run(command.split_whitespace()).exits(0).json();
        assert_eq!(summary["engines"][1]["input_check"], "verified", "{flags}");
        let bodies = sorted(a.bodies());
        assert!(bodies.len() == 2 + 6 && bodies == sorted(b.bodies()), "{flags}");
        assert!(is_all_new(&bodies), "{flags}");
        for attempt in lines(&scratch, "attempt") {
            let sent = &attempt["sent"];
            assert!(bodies.iter().any(|body| sent["bytes_sha256"] == sha256_hex(body)));
            assert_eq!(sent["varied"].is_null(), sent["number"] == 0);
        }
        if !flags.contains("8000") {
            assert!(bodies.contains(&exact));
            let most_moved = |body: &Vec<u8>| {
                let (exact, varied) = (heard(&exact), heard(body));
                exact.samples().iter().zip(varied.samples()).map(|(a, b)| a.abs_diff(*b)).max()
            };
            assert_eq!(bodies.iter().filter(|body| most_moved(body) == Some(1)).count(), 2);
        }
    }
}

#[test]
fn under_opus_a_variant_is_new_when_decoded_and_the_same_for_an_engine_that_takes_wav() {
    for load in ["", "--concurrency 2"] {
        let (scratch, opus, wav) = (scratch_with(&[300; 2]), hashing(), hashing());
        scratch.write("c/r1.wav", Pcm::from_samples(vec![0; 4800]).to_wav());
        let engines = format!("{} {},send=wav", opus.flag("a"), wav.flag("b"));
        let flags = format!("--codec opus --warmup 0 --repeats 6 {load} {engines}");
        let summary = run(&scratch, &flags).exits(0).json();
        assert_eq!([0, 1].map(|at| &summary["engines"][at]["input_check"]), ["verified"; 2]);
        let decoded = opus.bodies().into_iter().map(|ogg| heard(&ogg).to_wav().to_vec());
        assert!(sorted(decoded.collect()) == sorted(wav.bodies()));
        assert!(is_all_new(&wav.bodies()));
        run(&scratch, &flags).exits(0);
    }
}

#[test]
fn a_retry_is_new_and_a_resume_checks_the_model_on_the_audio_that_it_answered() {
    let scratch = scratch_with(&[300]);
    let worker = Worker::start(|call, body| match call {
        0 => (500, json!({})),
        _ => (200, json!({"text": sha256_hex(body)})),
    });
    for repeats in [2, 3] {
        run(&scratch, &format!("--warmup 0 --repeats {repeats} {}", worker.flag("a"))).exits(0);
    }
    let mut bodies = worker.bodies();
    assert!(bodies.remove(3) == bodies[1] && bodies.len() == 4 && is_all_new(&bodies));
}

#[test]
fn a_call_that_a_kill_cut_off_is_not_sent_again() {
    let scratch = scratch_with(&[300]);
    let worker = Worker::start(|call, _| {
        pause(if call == 0 { 60_000 } else { 0 });
        right()
    });
    let flags = format!("--warmup 0 {}", worker.flag("a"));
    let mut killed = start(&scratch, &flags);
    wait_until(|| worker.calls() == 1 && lines(&scratch, "sending").len() == 1);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    run(&scratch, &flags).exits(0);
    assert!(worker.calls() == 2 && is_all_new(&worker.bodies()));
}

#[test]
fn audio_that_never_left_is_still_sent_exact() {
    let (scratch, worker) = (scratch_with(&[300]), Worker::right());
    let dead = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    run(&scratch, &format!("--warmup 0 --retries 1 --engine a=worker:http://{dead}")).exits(1);
    run(&scratch, &format!("--warmup 0 {}", worker.flag("a"))).exits(0);
    assert!(worker.bodies() == [std::fs::read(scratch.path("c/r0.wav")).unwrap()]);
}

/// Holds three calls, and refuses a fourth unless `key` finds its answer in a cache.
fn holding_three(key: fn(&[u8]) -> Vec<Vec<u8>>) -> Worker {
    let (cache, calls) = (Mutex::new(HashSet::new()), AtomicU32::new(0));
    Worker::start(move |_, body| {
        let is_new = |key| cache.lock().unwrap().insert(key);
        if Vec::from_iter(key(body).into_iter().map(is_new)).contains(&false) {
            return right();
        }
        let is_full = calls.fetch_add(1, Ordering::Relaxed) >= 3;
        pause(if is_full { 0 } else { 150 });
        calls.fetch_sub(1, Ordering::Relaxed);
        if is_full { (503, json!({})) } else { right() }
    })
}

#[test]
fn a_server_with_a_cache_gets_the_capacity_of_its_twin_without() {
    type CacheKeys = fn(&[u8]) -> Vec<Vec<u8>>;
    let keys: [CacheKeys; 5] = [
        |_| Vec::new(),
        |body| vec![body.to_vec()],
        |body| vec![heard(body).as_ref().to_vec()],
        |body| vec![body[..256].to_vec()],
        |body| heard(body).as_ref().chunks_exact(320).map(<[u8]>::to_vec).collect(),
    ];
    let capacity = |key| {
        let flags =
            "--find-capacity --duration 0.5 --chunk-ms 5000 --budget-ms 9000 --max-calls 16";
        let command = format!("live --corpus c --out out --json {flags}");
        let scratch = scratch_with(&[10]);
        let finished = scratch.run((command + &holding_three(key).flag("a")).split(' ')).exits(0);
        assert!(finished.stderr.contains("a: trying 2 at once; up to about"));
        finished.json()["engines"][0]["live"]["capacity"]["calls"].clone()
    };
    let found = std::thread::scope(|scope| {
        keys.map(|key| scope.spawn(move || capacity(key))).map(|search| search.join().unwrap())
    });
    assert_eq!(found, [3; 5]);
}
