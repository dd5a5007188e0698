use std::path::Path;
use std::time::Duration;

use asrmark_engines::{Ends, Engine};

use crate::mock::{audio, call, engine, raw_text};

#[tokio::test]
async fn the_audio_comes_as_a_file_or_on_standard_input() {
    let length = audio().pcm().to_wav().len().to_string();
    assert_eq!(call("c=command:wc -c").await.unwrap().transcript.text, length);
    let answer = call("c=command:wc -c {audio}").await.unwrap();
    let (counted, path) = answer.transcript.text.split_once(' ').unwrap();
    assert_eq!(counted, length);
    assert!(path.ends_with("audio.wav") && !Path::new(path).exists(), "{path}");
}

#[tokio::test]
async fn no_shell_reads_the_words_and_options_reach_the_program() {
    let answer = call("c=command:echo $HOME *;x 'a,b=c' {language} {size},size=big,beam=5").await;
    assert_eq!(answer.unwrap().transcript.text, "$HOME *;x a,b=c ru big --beam 5");
    let answer = call("c=command:sh -c 'echo $VOICE $PWD',env.VOICE=low,cwd=/").await;
    assert_eq!(answer.unwrap().transcript.text, "low /");
}

#[tokio::test]
async fn the_answer_may_be_empty_json_or_a_file() {
    assert_eq!(call("c=command:true").await.unwrap().transcript.text, "");
    let answer =
        call(r#"c=command:echo '{"t":"hi","ms":5}',text=$.t,decode_ms=$.ms"#).await.unwrap();
    assert_eq!((answer.transcript.text.as_str(), answer.reported.decode_ms), ("hi", Some(5.0)));
    let answer =
        call("c=command:sh -c 'echo log; echo hi > $0/out.txt' {dir},output=out.txt").await;
    assert_eq!(answer.unwrap().transcript.text, "hi");
}

#[tokio::test]
async fn a_bad_run_is_a_failure_and_its_output_is_kept() {
    let failure = call("c=command:sh -c 'echo half; echo no model >&2; exit 3'").await.unwrap_err();
    assert!(failure.message.contains('3') && failure.message.ends_with("no model"), "{failure}");
    assert_eq!((failure.ends, raw_text(&failure).as_str()), (Ends::Recording, "half\n"));
    let raw = failure.raw.unwrap();
    assert_eq!((raw.status, raw.stderr.as_deref()), (Some(3), Some("no model\n")));
    for (command, cause) in [
        (r"printf '\377'", "not UTF-8"),
        ("yes", "over 32 MB"),
        ("sh -c 'kill -9 $$'", "SIGKILL"),
        ("true,output=out.txt", "out.txt"),
        (r#"echo '{"error":"no GPU"}'"#, "no GPU"),
    ] {
        let failure = call(&format!("c=command:{command}")).await.unwrap_err();
        assert!(failure.message.contains(cause), "{command}: {failure}");
    }
}

#[tokio::test]
async fn a_flood_on_standard_error_neither_blocks_nor_is_kept() {
    let answer = call("c=command:sh -c 'seq 300000 >&2; echo hi'").await.unwrap();
    let stderr = answer.raw.unwrap().stderr.unwrap();
    assert_eq!(answer.transcript.text, "hi");
    assert!(stderr.len() <= 16 << 10 && stderr.ends_with("300000\n"));
}

#[test]
fn a_command_that_cannot_work_is_refused_at_once() {
    for (command, cause) in [
        ("no-such-recogniser {audio}", "no-such-recogniser"),
        ("cat {audio} | wc", "no shell"),
        ("echo {key}", "its variable"),
        ("echo 'a", "unclosed quote"),
        ("true,cwd=/no/such/folder", "/no/such/folder"),
    ] {
        let error = Engine::remote(&format!("c=command:{command}").parse().unwrap()).err().unwrap();
        assert!(error.0.contains(cause), "{error}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn giving_up_ends_the_children_too() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! > ids.part; mv ids.part ids; wait";
    let engine = engine(&format!("c=command:sh -c '{script}',cwd={}", folder.path().display()));
    let mut request = engine.prepare(&audio(), None).await.unwrap();
    let ids = folder.path().join("ids");
    tokio::select! {
        outcome = request.call() => panic!("{outcome:?}"),
        () = until(|| ids.exists()) => drop(request),
    }
    engine.settle().await;
    for id in std::fs::read_to_string(ids).unwrap().split_whitespace() {
        let state = || std::fs::read_to_string(format!("/proc/{id}/stat"));
        until(|| state().ok().is_none_or(|stat| stat.contains(") Z "))).await;
    }
}

async fn until(holds: impl Fn() -> bool) {
    let wait = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait).await.unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn cpu_time_and_memory_are_the_programs_own() {
    let ballast = std::hint::black_box(vec![1u8; 200 << 20]);
    let idle = call("c=command:sleep 0.5").await.unwrap();
    assert!(
        idle.reported.cpu_ms.unwrap() < 250.0
            && idle.reported.peak_memory_bytes.is_none_or(|peak| peak < 30 << 20),
        "{idle:?}"
    );
    // `dd` holds its block while it waits for a reader that never reads.
    let busy = call("c=command:sh -c 'dd if=/dev/zero bs=60M count=1 | sleep 2'").await.unwrap();
    assert!((60 << 20..90 << 20).contains(&busy.reported.peak_memory_bytes.unwrap()), "{busy:?}");
    assert!(busy.reported.cpu_ms.unwrap() > 1.0);
    drop(ballast);
}
