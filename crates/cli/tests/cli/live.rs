//! `live` and `calibrate` in real time. Margins are seconds wide, so a loaded machine passes too.

use std::process::Command;
use std::time::Duration;

use asrmark_core::measure::loopback::{Behaviour, Loopback};
use serde_json::{Value, json};

use crate::run::{TEXT, lines, write_corpus};
use crate::support::{Finished, Scratch};

/// One chunk a turn, since lateness is the harness's limit only from half a chunk on.
const SEARCH: &str = "--find-capacity --duration 0.5 --chunk-ms 5000";

fn engine(behaviour: Behaviour) -> Loopback {
    Loopback::start(Behaviour { text: TEXT.into(), ..behaviour }).unwrap()
}

fn flag(name: &str, engine: &Loopback) -> String {
    format!(" --engine {name}=linto:ws://{}", engine.address)
}

fn live(scratch: &Scratch, flags: &str) -> Finished {
    scratch.run("live --corpus c --out out --json".split(' ').chain(flags.split_whitespace()))
}

fn live_on(lengths_ms: &[usize], flags: &str) -> (Scratch, Value) {
    let scratch = Scratch::new();
    write_corpus(&scratch, lengths_ms);
    let summary = live(&scratch, flags).exits(0).json();
    assert_eq!(scratch.run(["report", "out", "--json"]).json(), summary);
    (scratch, summary)
}

fn figures<'a>(summary: &'a Value, name: &str) -> &'a Value {
    let mut engines = summary["engines"].as_array().unwrap().iter();
    &engines.find(|engine| engine["name"] == name).unwrap()["live"]
}

fn median_ms(figure: &Value) -> f64 {
    figure["median_ms"].as_f64().unwrap()
}

#[test]
fn an_instant_engine_that_waits_for_the_whole_turn_is_exposed() {
    let partial_every = Some(Duration::from_millis(200));
    let prompt = engine(Behaviour { partial_every, ..Behaviour::default() });
    let waiting = engine(Behaviour::default());
    let files =
        format!(" --engine files=worker:http://{},pid={}", prompt.address, std::process::id());
    let (scratch, summary) =
        live_on(&[3000], &(flag("prompt", &prompt) + &flag("waiting", &waiting) + &files));
    let first_text_ms = |name| median_ms(&figures(&summary, name)["first_text"]);
    assert!((200.0..2900.0).contains(&first_text_ms("prompt")));
    assert!(first_text_ms("waiting") >= 3000.0 && first_text_ms("files") >= 3000.0);
    assert_eq!(lines(&scratch, "event").len(), (15 + 1) + 1 + 1);
    assert!(figures(&summary, "files")["memory_bytes"].as_u64() > Some(1 << 20));
    assert!(figures(&summary, "prompt")["memory_bytes"].is_null());
}

#[test]
fn a_known_capacity_is_found_exactly_and_confirmed() {
    let overload_delay = Duration::from_secs(3);
    let five = engine(Behaviour { capacity: Some(5), overload_delay, ..Behaviour::default() });
    let flags = format!("{SEARCH} --budget-ms 2000 {}", flag("five", &five));
    let (scratch, summary) = live_on(&[300, 400], &flags);
    let found = figures(&summary, "five");
    assert_eq!(
        (&found["capacity"]["calls"], &found["capacity"]["at_least"]),
        (&json!(5), &json!(false))
    );
    assert!(found["turns"].as_u64() >= Some(60) && found["capacity"]["promised_calls"].is_u64());

    let played = lines(&scratch, "attempt").len();
    assert_eq!(figures(&live(&scratch, &flags).exits(0).json(), "five"), found);
    assert_eq!(lines(&scratch, "attempt").len(), played);
}

#[test]
fn staying_fast_by_returning_less_text_is_not_credited() {
    let overload_text = Some("open the".to_owned());
    let terse = engine(Behaviour { capacity: Some(3), overload_text, ..Behaviour::default() });
    let steady = engine(Behaviour::default());
    let engines = flag("terse", &terse) + &flag("steady", &steady);
    let (_, summary) =
        live_on(&[200, 300], &format!("{SEARCH} --budget-ms 9000 --max-calls 6 {engines}"));
    let [terse, steady] = ["terse", "steady"].map(|name| &figures(&summary, name)["capacity"]);
    assert_eq!(terse["calls"], 3);
    assert!(terse["levels"][3]["failed_because"].as_str().unwrap().contains("WER"));
    assert_eq!((&steady["calls"], &steady["at_least"]), (&json!(6), &json!(true)));
}

#[test]
fn a_dead_server_gets_no_capacity_and_is_searched_once_it_is_up() {
    let (scratch, dead) = (Scratch::new(), flag("a", &engine(Behaviour::default())));
    write_corpus(&scratch, &[50]);
    let flags = format!("{SEARCH} --budget-ms 9000 --max-calls 2 --retries 0");
    let summary = live(&scratch, &format!("{flags} {dead}")).exits(1).json();
    assert!(figures(&summary, "a")["capacity"]["calls"].is_null());
    let up = engine(Behaviour::default());
    let summary = live(&scratch, &format!("{flags} {}", flag("a", &up))).exits(0).json();
    assert_eq!(figures(&summary, "a")["capacity"]["calls"], 2);
}

#[test]
fn a_load_that_was_cut_short_counts_once_when_it_is_played_again() {
    let (scratch, dead) = (Scratch::new(), flag("a", &engine(Behaviour::default())));
    write_corpus(&scratch, &[50, 60, 70]);
    live(&scratch, &format!("--calls 2 --warmup 0 {dead}")).exits(1);
    let up = engine(Behaviour::default());
    let flags = format!("--calls 2 {}", flag("a", &up));
    let summary = live(&scratch, &flags).exits(0).json();
    let load = figures(&summary, "a");
    assert_eq!([&load["turns"], &load["failed_turns"], &load["wer"]["errors"]], [6, 0, 0]);
    assert!(live(&scratch, &flags).exits(0).stderr.contains("give another --out"));
}

#[test]
fn a_search_sends_no_more_whole_files_after_one_has_failed() {
    let (scratch, stalled) = (Scratch::new(), Duration::from_secs(600));
    let stalled = engine(Behaviour { stall: stalled, ..Behaviour::default() });
    write_corpus(&scratch, &[50, 60, 70]);
    let flags = format!("{SEARCH} --warmup 0 --retries 0 --timeout 0.2 {}", flag("a", &stalled));
    live(&scratch, &flags).exits(1);
    let whole_files = lines(&scratch, "attempt").into_iter().filter(|each| each["live"].is_null());
    assert_eq!(whole_files.count(), 1);
}

#[test]
fn an_engine_that_stops_reading_cannot_hide_its_queue() {
    let stalled = engine(Behaviour { stall: Duration::from_secs(4), ..Behaviour::default() });
    let (_, summary) = live_on(&[1000], &format!("--warmup 0 {}", flag("stalled", &stalled)));
    let stalled = figures(&summary, "stalled");
    assert!(median_ms(&stalled["final"]) > 2000.0 && median_ms(&stalled["pacing_error"]) < 1000.0);
}

#[test]
fn calls_loop_for_a_duration_and_leave_no_declared_recording_unplayed() {
    let engine = engine(Behaviour::default());
    let flags = format!("--calls 3 --duration 1 {}", flag("a", &engine));
    let (_, summary) = live_on(&[200; 100], &flags);
    assert!(summary["corpus"]["recordings"].as_u64() <= Some(16));
    assert_eq!(summary["engines"][0]["covered"], summary["corpus"]["recordings"]);
}

#[test]
fn too_few_file_descriptors_are_said_before_the_run_starts() {
    let (scratch, engine) = (Scratch::new(), engine(Behaviour::default()));
    write_corpus(&scratch, &[100]);
    let script = format!(
        r#"ulimit -n 200; exec "$0" live --corpus c --out out --calls 500 {}"#,
        flag("a", &engine)
    );
    let mut limited = Command::new("sh");
    limited
        .current_dir(scratch.path(""))
        .args(["-c", &script])
        .arg(scratch.command().get_program());
    Finished::of(&mut limited).refused(&["500 calls", "ulimit -n"]);
    assert!(!scratch.path("out").exists());
}

#[test]
fn calibrate_never_reads_less_than_the_known_delays() {
    let found =
        Scratch::new().run(["calibrate", "--max-calls", "4", "--duration", "1", "--json"]).json();
    for error in ["request_error_ms", "first_text_error_ms", "final_error_ms"] {
        assert!(found[error].as_f64().unwrap() >= 0.0, "{found}");
    }
    assert_eq!(found["levels"][0]["turns"], 4);
}
