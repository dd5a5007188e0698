//! What every system must do alike. These tests need no other program, so they run on each.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use asrmark_os::*;

const ROLE: &str = "ASRMARK_TEST_ROLE";
const HELD_BYTES: usize = 64 << 20;

/// This test program again, as the program that the others start.
fn program(role: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "play_role", "--ignored", "--nocapture"]).env(ROLE, role);
    command
}

#[test]
#[ignore = "the other tests start it"]
fn play_role() {
    match env::var(ROLE).unwrap_or_default().as_str() {
        "parent" => drop(program("sleeper").status()),
        "owner" => {
            ProcessTree::spawn(&mut program("parent"), &Watchdog::default()).unwrap().wait();
        }
        "sleeper" => {
            println!("ready");
            thread::sleep(Duration::from_secs(60));
            println!("survived");
        }
        "worker" => {
            let (began, _held) = (Instant::now(), std::hint::black_box(vec![1_u8; HELD_BYTES]));
            while began.elapsed() < Duration::from_millis(300) {}
            std::process::exit(3);
        }
        _ => {}
    }
}

/// Calls `end` once the sleeper runs, and checks that it ends too. It holds the pipe open.
fn assert_sleeper_ends(pipe: ChildStdout, end: impl FnOnce()) {
    let (mut pipe, mut rest) = (BufReader::new(pipe), String::new());
    assert!(pipe.by_ref().lines().any(|line| line.unwrap().ends_with("ready")));
    end();
    pipe.read_to_string(&mut rest).unwrap();
    assert!(!rest.contains("survived"));
}

fn start(role: &str) -> ProcessTree {
    let mut command = program(role);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    ProcessTree::spawn(&mut command, &Watchdog::default()).unwrap()
}

#[test]
fn dropping_a_tree_ends_the_programs_children() {
    let mut tree = start("parent");
    let (stdout, _stderr) = tree.take_pipes().unwrap();
    assert_eq!(tree.status(), None);
    assert_sleeper_ends(stdout, || drop(tree));
}

#[test]
fn a_tree_ends_when_its_owner_is_killed() {
    let mut owner = program("owner").stdout(Stdio::piped()).spawn().unwrap();
    assert_sleeper_ends(owner.stdout.take().unwrap(), || owner.kill().unwrap());
    owner.wait().unwrap();
}

#[test]
fn an_ended_program_gives_its_status_and_what_it_used() {
    let ended = start("worker").wait();
    assert_eq!((ended.status.code(), has_crashed(ended.status)), (Some(3), false));
    assert!((1.0..10_000.0).contains(&ended.cpu_ms), "{}", ended.cpu_ms);
    let peak = ended.peak_memory_bytes.unwrap() as usize;
    assert!((HELD_BYTES..4 * HELD_BYTES).contains(&peak), "{peak}");
}

#[test]
fn a_lock_keeps_out_other_locks_and_no_reader() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let [first, second] = [(); 2].map(|()| File::create(&path).unwrap());
    lock_file(&first).unwrap();
    write_all_at(&first, b"cd", 2).unwrap();
    write_all_at(&first, b"ab", 0).unwrap();
    assert!(matches!(try_lock_file(&second), Err(TryLockError::WouldBlock)));

    let (reader, mut bytes) = (File::open(&path).unwrap(), [0; 2]);
    read_exact_at(&reader, &mut bytes, 1).unwrap();
    assert_eq!(&bytes, b"bc");
    assert!(read_exact_at(&reader, &mut bytes, 3).is_err());
    drop(first);
    lock_file(&second).unwrap();
}

#[test]
fn a_file_is_read_through_its_link() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("snapshot")).unwrap();
    fs::write(folder.path().join("blob"), "weights").unwrap();
    let link = folder.path().join("snapshot/model");
    link_or_move(Path::new("../blob"), &link).unwrap();
    assert_eq!(fs::read_to_string(link).unwrap(), "weights");
}

#[test]
fn a_program_is_found_without_its_ending_and_a_plain_file_is_none() {
    let (this, folder) = (env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let name = this.file_stem().unwrap().to_str().unwrap();
    fs::write(folder.path().join(name), "").unwrap();
    assert_eq!(find_program(name, [folder.path(), this.parent().unwrap()]), Some(this.clone()));
}
