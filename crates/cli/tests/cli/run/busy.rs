//! Other work on the machine is noticed, and no verdict rests on the times that it disturbed.
#![cfg(target_os = "linux")]

use std::process::{Child, Command};

use super::*;

/// Keeps every core more than busy until it is dropped.
struct Hogs(Vec<Child>);

impl Hogs {
    fn start() -> Self {
        let count = 2 * std::thread::available_parallelism().unwrap().get();
        let hog =
            |_| Command::new("sh").args(["-c", "while kill -0 $PPID; do :; done"]).spawn().unwrap();
        Self((0..count).map(hog).collect())
    }
}

impl Drop for Hogs {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|hog| drop(hog.kill().and_then(|()| hog.wait())));
    }
}

#[test]
fn a_program_and_a_server_that_compete_for_the_cores_are_marked_and_not_called_fastest() {
    let scratch = scratch_with(&[300; 2]);
    let counting = format!("i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done; echo {TEXT}");
    scratch.write("count.sh", counting);
    let server = Worker::start(|_, _| {
        let began = std::time::Instant::now();
        while began.elapsed() < Duration::from_millis(300) {}
        right()
    });
    let mut command = scratch.command();
    command.env_remove("ASRMARK_IGNORE_OTHER_WORK");
    command.args(arguments(&format!("--warmup 0 {}", server.flag("b"))));
    let _hogs = Hogs::start();
    let finished = Finished::of(command.args(["--engine", "a=command:sh count.sh"]));
    let summary = finished.exits(0).json();
    assert_eq!([0, 1].map(|at| &summary["engines"][at]["timing"]["disturbed"]), [true; 2]);
    assert_eq!(summary["verdict"]["fastest"], Value::Null);
    assert!(scratch.read("out/report.md").contains("‡ Disturbed by other work"));
}

#[test]
fn a_resume_times_disturbed_calls_again_on_new_audio_and_keeps_their_text() {
    let scratch = scratch_with(&[300; 2]);
    scratch.write("say.sh", format!("echo {TEXT}"));
    let run = |command: &mut Command| {
        let command =
            command.args(arguments("--warmup 0")).args(["--engine", "a=command:sh say.sh"]);
        Finished::of(command).exits(0).json()
    };
    run(&mut scratch.command());
    // So much other work that any real machine has less than half of it.
    let clock = &lines(&scratch, "attempt")[1]["clock"];
    let span = json!({"type": "other_work", "engine": "a", "lost": 0.5, "cores": 1e6,
        "from_ns": clock["sent_ns"], "until_ns": clock["received_ns"]});
    scratch.write("out/raw.jsonl", format!("{}{span}\n", scratch.read("out/raw.jsonl")));
    let marked = scratch.run(["report", "out", "--json"]).json();
    assert_eq!(marked["engines"][0]["timing"]["disturbed"], true);

    let summary = run(scratch.command().env_remove("ASRMARK_IGNORE_OTHER_WORK"));
    let again = lines(&scratch, "retimed");
    assert!(again.iter().all(|call| call["recording"] == "r1" && call["sent"]["varied"] == true));
    assert!((1..=3).contains(&again.len()));
    assert_eq!(summary["engines"][0]["attempts"], 2);
}
