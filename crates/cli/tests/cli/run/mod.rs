//! `run`, against a worker that the test scripts.

mod bounds;
mod busy;
mod caches;
mod changed_model;
mod cost;
mod hosted;
mod hub_token;
mod metrics;
mod settings;
mod signals;
mod survival;
mod telephone;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use asrmark_core::audio::{Pcm, decode_bytes, sha256_hex};
use serde_json::{Value, json};

use crate::support::{Finished, Scratch};

pub const TEXT: &str = "open the gate";

/// Writes `c/`, with one recording `r0`, `r1`... for each length, all with different audio.
pub fn write_corpus(scratch: &Scratch, lengths_ms: &[usize]) {
    let recording = |(n, length_ms): (usize, &usize)| {
        let tone = (0..16 * length_ms).map(|at| (at as f32 * (0.1 + n as f32 / 500.0)).sin() / 4.0);
        scratch.write(&format!("c/r{n}.wav"), Pcm::from_f32(&Vec::from_iter(tone)).to_wav());
        json!({"id": format!("r{n}"), "audio": format!("r{n}.wav"), "text": TEXT})
    };
    let recordings = Vec::from_iter(lengths_ms.iter().enumerate().map(recording));
    scratch.write("c/corpus.json", json!({ "recordings": recordings }).to_string());
}

fn scratch_with(lengths_ms: &[usize]) -> Scratch {
    let scratch = Scratch::new();
    write_corpus(&scratch, lengths_ms);
    scratch
}

/// Runs `c/` into `out/`, with further flags that hold no spaces of their own.
fn run(scratch: &Scratch, flags: &str) -> Finished {
    scratch.run(arguments(flags))
}

fn arguments(flags: &str) -> impl Iterator<Item = &str> {
    "run --corpus c --out out --json".split(' ').chain(flags.split_whitespace())
}

/// The journal's whole lines of one type.
pub fn lines(scratch: &Scratch, kind: &str) -> Vec<Value> {
    let journal = std::fs::read(scratch.path("out/raw.jsonl")).unwrap_or_default();
    let lines = journal.split(|&byte| byte == b'\n');
    lines
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok())
        .filter(|line| line["type"] == kind)
        .collect()
}

/// Keeps every body that it is sent.
#[derive(Clone)]
struct Worker {
    address: String,
    bodies: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Worker {
    /// `answer` gets the number of the call and its body, and gives a status and a body.
    fn start(answer: impl Fn(usize, &[u8]) -> (u16, Value) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let worker =
            Self { address: listener.local_addr().unwrap().to_string(), bodies: Arc::default() };
        let shared = Arc::new((worker.clone(), answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || shared.0.serve(stream, &shared.1));
            }
        });
        worker
    }

    fn right() -> Self {
        Self::start(|_, _| right())
    }

    fn serve(
        &self,
        stream: TcpStream,
        answer: impl Fn(usize, &[u8]) -> (u16, Value),
    ) -> Option<()> {
        let mut stream = BufReader::new(stream);
        let head = (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length =
            head.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last();
        let mut body = vec![0; length?];
        stream.read_exact(&mut body).ok()?;
        let call = {
            let mut bodies = self.bodies.lock().unwrap();
            bodies.push(body.clone());
            bodies.len() - 1
        };
        let (status, body) = answer(call, &body);
        let reply = format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.to_string().len()
        );
        stream.get_mut().write_all(reply.as_bytes()).ok()
    }

    fn flag(&self, name: &str) -> String {
        format!(" --engine {name}=worker:http://{}", self.address)
    }

    fn bodies(&self) -> Vec<Vec<u8>> {
        self.bodies.lock().unwrap().clone()
    }

    fn calls(&self) -> usize {
        self.bodies.lock().unwrap().len()
    }
}

fn right() -> (u16, Value) {
    (200, json!({ "text": TEXT }))
}

fn pause(ms: u64) {
    std::thread::sleep(Duration::from_millis(ms));
}

#[test]
fn engines_hear_the_same_bytes_and_are_ranked_as_report_ranks_them() {
    let scratch = scratch_with(&[300, 500]);
    let (good, poor) =
        (Worker::right(), Worker::start(|_, _| (200, json!({"text": "open a gate"}))));
    let summary = run(&scratch, &(poor.flag("poor") + &good.flag("good"))).exits(0).json();
    assert_eq!(
        (&summary["winner"], &summary["engines"][1]["wer"]["errors"]),
        (&json!("good"), &json!(2))
    );
    assert_eq!(scratch.run(["report", "out", "--json"]).json(), summary);

    let bodies = good.bodies();
    let files = ["c/r0.wav", "c/r1.wav"].map(|name| std::fs::read(scratch.path(name)).unwrap());
    assert!(bodies == poor.bodies() && bodies[1..] == files && !files.contains(&bodies[0]));
    assert_eq!(lines(&scratch, "attempt")[0]["sent"]["bytes_sha256"], sha256_hex(&files[0]));
}

#[test]
fn under_opus_an_engine_that_takes_pcm_gets_those_packets_decoded() {
    let scratch = scratch_with(&[500]);
    let (opus, wav) = (Worker::right(), Worker::right());
    run(
        &scratch,
        &format!("--codec opus --warmup 0 {} {},send=wav", opus.flag("a"), wav.flag("b")),
    )
    .exits(0);
    let packets = opus.bodies().remove(0);
    assert!(packets.starts_with(b"OggS"));
    assert!(decode_bytes(packets.into()).unwrap().to_wav() == wav.bodies()[0]);
}

#[test]
fn engines_take_turns_and_are_charged_the_same_preparation_even_when_they_join_later() {
    let (scratch, worker) = (scratch_with(&[200; 4]), Worker::right());
    let flags = format!("--codec opus --concurrency 4 {}{}", worker.flag("a"), worker.flag("b"));
    run(&scratch, &flags).exits(0);
    let summary = run(&scratch, &(flags + &worker.flag("c"))).exits(0).json();
    assert_eq!((summary["engines"][2]["rank"].as_u64(), worker.calls()), (Some(3), 3 * 5 + 2 * 5));

    let attempts = lines(&scratch, "attempt");
    let instants = |of: &[Value], name: &str| {
        Vec::from_iter(of.iter().map(|each| each["clock"][name].as_u64()))
    };
    assert!(
        instants(&attempts[..4], "done_ns").iter().max()
            < instants(&attempts[4..8], "due_ns").iter().min()
    );
    let on_r0 = Vec::from_iter(attempts.into_iter().filter(|each| each["recording"] == "r0"));
    for name in ["prepare_ns", "encode_ns"] {
        let charged = instants(&on_r0, name);
        assert!(charged[0] > Some(0) && charged == [charged[0]; 3]);
    }
}

#[test]
fn the_first_success_gives_the_text_and_repeats_stand_apart() {
    let scratch = scratch_with(&[200]);
    let worker = Worker::start(|call, _| match call {
        0 => (500, json!({"error": "not yet"})),
        1 => (200, json!({"text": "open"})),
        _ => right(),
    });
    let summary =
        run(&scratch, &format!("--warmup 0 --repeats 3 {}", worker.flag("a"))).exits(0).json();
    let engine = &summary["engines"][0];
    let figures = [&engine["attempts"], &engine["failed_attempts"], &engine["wer"]["errors"]];
    assert_eq!(figures, [4, 1, 2]);
    assert_eq!(lines(&scratch, "attempt")[0]["raw"]["body"], r#"{"error":"not yet"}"#);
}

#[test]
fn a_wrong_key_stops_that_engine_with_one_message_and_the_others_go_on() {
    let scratch = scratch_with(&[200; 6]);
    let locked = Worker::start(|_, _| (401, json!({"error": "who are you"})));
    let finished = run(&scratch, &(locked.flag("locked") + &Worker::right().flag("open"))).exits(0);
    assert_eq!((finished.stderr.matches("who are you").count(), locked.calls()), (1, 2));
    assert_eq!(finished.json()["winner"], "open");
    run(&scratch_with(&[200]), &locked.flag("locked")).exits(1);
}

#[test]
fn bad_input_is_refused_before_any_engine_is_called_or_anything_written() {
    let (scratch, worker) = (scratch_with(&[200; 3]), Worker::right());
    let flag = worker.flag("a");
    run(&scratch, &format!("{flag}{flag}")).refused(&["two engines are named a"]);
    run(&scratch, &format!("{flag} --only b")).refused(&["--only b"]);
    run(&scratch, &format!("{flag} --engine b=whisper:./absent")).refused(&["absent"]);
    run(&scratch, &format!("{flag} --shard 2/2")).refused(&["--shard"]);
    run(&scratch, &format!("{flag} --timeout NaN")).refused(&["--timeout"]);
    run(&scratch, &format!("{flag} --concurrency 0")).refused(&["--concurrency"]);
    let corpus = scratch.read("c/corpus.json");
    let changed = format!(r#""id":"r2","pcm_sha256":"{}""#, "0".repeat(64));
    scratch.write("c/corpus.json", corpus.replace(r#""id":"r2""#, &changed));
    run(&scratch, &flag).refused(&["r2.wav"]);
    assert!(worker.calls() == 0 && !scratch.path("out").exists());
}
