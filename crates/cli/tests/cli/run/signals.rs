//! No program runs on and no audio is left, however a run is ended.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use super::survival::wait_until;
use super::*;

/// Starts a run behind `wrapper`, and waits until its command engine has started a child of its own.
fn start(wrapper: &str) -> (Scratch, Child) {
    let scratch = scratch_with(&[100; 2]);
    fs::create_dir(scratch.path("tmp")).unwrap();
    let waits =
        "(until [ -e go ]; do sleep 0.05; done) & echo $$ $! >pids.new; mv pids.new pids; wait";
    scratch.write("asr.sh", format!("{waits}; echo {TEXT}"));
    let mut command = Command::new(wrapper);
    command.arg(scratch.command().get_program()).args(arguments("--engine"));
    command.arg("a=command:sh asr.sh {audio}").current_dir(scratch.path(""));
    command.env("TMPDIR", scratch.path("tmp")).process_group(0);
    // The tests themselves may be running under `nohup`.
    // SAFETY: `signal` is async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        })
    };
    let run =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| scratch.path("pids").exists());
    assert_eq!(fs::read_dir(scratch.path("tmp")).unwrap().count(), 1);
    (scratch, run)
}

/// To the whole group, as a terminal sends it.
fn send(run: &Child, signal: i32) {
    // SAFETY: `kill` touches no memory.
    assert_eq!(unsafe { libc::kill(-(run.id() as i32), signal) }, 0);
}

fn holds_no_audio(scratch: &Scratch) -> bool {
    fs::read_dir(scratch.path("tmp")).unwrap().count() == 0
}

fn engine_has_ended(scratch: &Scratch) -> bool {
    scratch.read("pids").split_whitespace().all(|pid| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat"));
        stat.ok().is_none_or(|stat| stat.contains(") Z "))
    })
}

#[test]
fn an_ordinary_signal_stops_the_engine_and_leaves_only_the_journal() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        let (scratch, mut run) = start("env");
        send(&run, signal);
        assert_eq!(run.wait().unwrap().code(), Some(128 + signal));
        assert!(holds_no_audio(&scratch));
        assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 1);
        wait_until(|| engine_has_ended(&scratch));
    }
}

#[test]
fn a_killed_run_is_cleared_up_after() {
    let (scratch, mut run) = start("env");
    send(&run, libc::SIGKILL);
    run.wait().unwrap();
    wait_until(|| holds_no_audio(&scratch) && engine_has_ended(&scratch));
}

#[test]
fn a_killed_import_leaves_no_audio() {
    let scratch = scratch_with(&[1000]);
    let row = |n| json!({"id": format!("r{n}"), "audio": "r0.wav", "text": TEXT});
    let recordings = Vec::from_iter((0..20_000).map(row));
    scratch.write("c/corpus.json", json!({ "recordings": recordings }).to_string());
    let mut command = scratch.command();
    let mut import = command.args(["corpus", "import", "c", "--out", "new"]).spawn().unwrap();
    let entries = || fs::read_dir(scratch.path("new")).into_iter().flatten().flatten();
    wait_until(|| entries().any(|entry| entry.path().join("audio/r0.wav").exists()));
    assert_eq!(import.kill().and_then(|()| import.wait()).unwrap().code(), None);
    wait_until(|| entries().count() == 0);
}

#[test]
fn a_run_under_nohup_outlives_a_hang_up_and_closed_pipes() {
    let (scratch, mut run) = start("nohup");
    drop((run.stdout.take(), run.stderr.take()));
    send(&run, libc::SIGHUP);
    scratch.write("go", "");
    assert_eq!(run.wait().unwrap().code(), Some(0));
    assert!(holds_no_audio(&scratch) && scratch.path("out/report.md").exists());
}
