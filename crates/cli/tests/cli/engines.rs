use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use asrmark_core::audio::Pcm;
use serde_json::json;

use crate::support::{Finished, Scratch};

const KEY: &str = "Zq7/top+secret";

/// `asrmark serve` on a free port, until dropped.
struct Served {
    process: Child,
    url: String,
}

impl Served {
    fn start(command: &mut Command, engine: &str, flags: &[&str]) -> Self {
        command.args(["serve", "--listen", "127.0.0.1:0", "--engine", engine]).args(flags);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Served { process, url: line.split_whitespace().last().expect("a URL is printed").into() }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// Answers one request with `status`, and with the request's head as the body. Yields that head.
fn echo_once(status: u16) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let server = std::thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).unwrap() > 0 {}
        let body = json!({"error": head}).to_string().replace('/', r"\/");
        let reply = format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.get_mut().write_all(reply.as_bytes()).unwrap();
        let _ = stream.read_to_end(&mut Vec::new());
        head
    });
    (address, server)
}

fn write_corpus(scratch: &Scratch, folder: &str) {
    let recordings = [3, 5].map(|pitch| {
        let tone = (0..16_000).map(|at| ((at * pitch) as f32 / 20.0).sin() * 0.3);
        let wav = Pcm::from_f32(&tone.collect::<Vec<_>>()).to_wav();
        scratch.write(&format!("{folder}/{pitch}.wav"), wav);
        json!({"id": format!("r{pitch}"), "audio": format!("{pitch}.wav"), "text": "открой файл"})
    });
    let corpus = json!({"format": 1, "name": "tones", "language": "ru", "recordings": recordings});
    scratch.write(&format!("{folder}/corpus.json"), corpus.to_string());
}

#[test]
fn the_kinds_are_listed_with_examples() {
    let listed = Scratch::new().run(["engines", "--json"]).exits(0).json();
    let kinds =
        listed["kinds"].as_array().unwrap().iter().map(|kind| kind["kind"].as_str().unwrap());
    let expected = "whisper openai worker linto http command vosk deepgram realtime wyoming \
                    assemblyai elevenlabs speechmatics soniox azure google yandex salute chat \
                    transformers faster-whisper onnx-asr nemo pocketsphinx python livekit";
    assert_eq!(kinds.collect::<Vec<_>>().join(" "), expected);
    assert!(Scratch::new().run(["engines"]).exits(0).stdout.contains("=wyoming:tcp://"));
}

#[test]
fn engines_are_tried_on_a_clip() {
    let scratch = Scratch::new();
    let worker = Served::start(&mut scratch.command(), "command:echo heard {language}", &[]);
    let good = format!("good=worker:{}", worker.url);
    assert!(scratch.run(["engines", &good]).exits(0).stdout.contains("heard en"));

    let slow = "slow=command:sleep 600";
    let tried = scratch.run(["engines", "--json", "--timeout", "3", &good, "--engine", slow]);
    let tried = tried.exits(1).json();
    assert_eq!(tried["engines"][0]["input_check"], "verified");
    assert!(tried["engines"][1]["error"].as_str().unwrap().contains("no answer in 3 s"));
    scratch.run(["engines", "a=openai:http://127.0.0.1,modle=x"]).refused(&["modle", "model?"]);
}

#[test]
fn a_worker_needs_a_key_anywhere_but_on_loopback() {
    let scratch = Scratch::new();
    let serve =
        |flags: &[&str]| scratch.run([&["serve", "--engine", "command:true"], flags].concat());
    serve(&["--listen", "0.0.0.0:0"]).refused(&["0.0.0.0", "--key-env"]);
    serve(&["--key-env", "ASRMARK_UNSET"]).refused(&["ASRMARK_UNSET", "not set"]);
    serve(&["--listen", "nowhere"]).refused(&["HOST:PORT"]);

    let worker =
        Served::start(scratch.command().env("K", KEY), "command:true", &["--key-env", "K"]);
    serve(&["--listen", worker.url.trim_start_matches("http://")]).refused(&["cannot listen"]);
    let try_with = |key: &str| {
        let spec = format!("w=worker:{},key_env=K", worker.url);
        Finished::of(scratch.command().env("K", key).args(["engines", &spec]))
    };
    try_with(KEY).exits(0);
    assert!(try_with("wrong").exits(1).stdout.contains("401"));
}

#[test]
fn a_key_reaches_its_server_and_nothing_else() {
    for (engine, on_wire) in [
        ("openai:http://HOST", format!("Authorization: Bearer {KEY}")),
        ("deepgram:http://HOST", format!("Authorization: Token {KEY}")),
        ("realtime:ws://HOST", format!("Bearer {KEY}")),
        ("http:http://HOST,header.X-Pass-Phrase={key}", format!("X-Pass-Phrase: {KEY}")),
        ("http:http://HOST/?k={key}", "/?k=Zq7%2Ftop%2Bsecret".to_owned()),
        ("http:http://HOST/?k=Zq7%2Ftop%2Bsecret", "/?k=Zq7%2Ftop%2Bsecret".to_owned()),
    ] {
        let (scratch, (address, server)) = (Scratch::new(), echo_once(401));
        write_corpus(&scratch, "corpus");
        let spec = format!("a={},key_env=K", engine.replace("HOST", &address));
        let args = ["run", "--corpus", "corpus", "--out", "out", "--engine", &spec];
        let run = Finished::of(scratch.command().env("K", KEY).args(args)).exits(1);
        assert!(server.join().unwrap().contains(&on_wire), "{engine}");
        assert!(scratch.read("out/raw.jsonl").contains("[hidden]"), "{engine}");
        let files = std::fs::read_dir(scratch.path("out")).unwrap();
        let files = files.map(|file| file.unwrap().path()).filter(|path| path.is_file());
        let files = files.map(|path| std::fs::read_to_string(path).unwrap());
        for text in files.chain([run.stdout, run.stderr]) {
            assert!(!text.contains("Zq7"), "{engine}: {text}");
        }
    }
}

#[test]
fn tls_goes_through_the_proxy_that_is_set() {
    let (address, proxy) = echo_once(407);
    let mut command = Scratch::new().command();
    command.current_dir(".").env_clear().env("HTTPS_PROXY", format!("http://me:pw@{address}"));
    let tried = Finished::of(command.args(["engines", "a=openai:https://asr.invalid/v1"])).exits(1);
    assert!(
        tried.stdout.contains("through HTTPS_PROXY")
            && tried.stdout.contains("proxy authorization required")
    );
    let head = proxy.join().unwrap();
    assert!(
        head.starts_with("CONNECT asr.invalid:443 ") && head.contains("Basic bWU6cHc="),
        "{head}"
    );
}

#[test]
fn the_control_run_verifies_two_workers_and_catches_one_that_alters_its_audio() {
    let scratch = Scratch::new();
    write_corpus(&scratch, "control-ru");
    // Drops the first 10 ms after the WAV header, and honestly hashes what is left.
    let trim =
        r#"printf '{"text":"открой файл","hash":"%s"}' $(tail -c +365 | sha256sum | cut -c -64)"#;
    scratch.write("trim.sh", trim);
    let trimming = "command:sh trim.sh,text=$.text,input_sha256=$.hash";
    let workers = ["command:echo открой", "command:echo закрой", trimming]
        .map(|engine| Served::start(&mut scratch.command(), engine, &[]));
    let example = include_str!("../../../../examples/control.toml")
        .replace("http://127.0.0.1:8700", &workers[0].url)
        .replace("http://127.0.0.1:8701", &workers[1].url);
    let third = format!("[engines.trims]\nkind = 'worker'\ntarget = '{}'", workers[2].url);
    scratch.write("examples/control.toml", example + &third);

    let only = ["--only", "tiny", "--only", "base", "--only", "trims"];
    let summary = scratch.run([&["run", "examples/control.toml", "--json"], &only[..]].concat());
    let summary = summary.exits(0).json();
    assert_eq!((&summary["boundary"], &summary["winner"]), (&json!("decode"), &json!("tiny")));
    let engines = summary["engines"].as_array().unwrap().iter();
    let verdicts =
        engines.map(|engine| json!([engine["name"], engine["input_check"], engine["rank"]]));
    assert_eq!(
        verdicts.collect::<Vec<_>>(),
        [
            json!(["tiny", "verified", 1]),
            json!(["base", "verified", 2]),
            json!(["trims", "mismatch", null])
        ]
    );
}

fn journaled_attempts(scratch: &Scratch, out: &str) -> Vec<serde_json::Value> {
    let journal = scratch.read(&format!("{out}/raw.jsonl"));
    let records = journal.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    records.filter(|record| record["type"] == "attempt").collect()
}

#[test]
fn a_language_reaches_an_engine_as_its_code_however_it_is_written() {
    let scratch = Scratch::new();
    write_corpus(&scratch, "c");
    let served = Served::start(&mut scratch.command(), "command:echo {language}", &[]);
    let (manifest, worker) = (scratch.read("c/corpus.json"), format!("w=worker:{}", served.url));
    for name in ["Persian", "fas", "fa_IR"] {
        let told = |place: &str, engine: &str, flags: &[&str]| {
            let out = format!("{name}-{place}");
            let run = ["run", "--corpus", "c", "--out", &out, "--engine", engine];
            scratch.run(run.iter().chain(flags)).exits(0);
            journaled_attempts(&scratch, &out)[0]["text"].clone()
        };
        scratch.write("c/corpus.json", &manifest);
        assert_eq!(told("flag", "command:echo {language}", &["--language", name]), "fa");
        assert_eq!(told("option", &format!("{worker},language={name}"), &[]), "fa");
        scratch.write("c/corpus.json", manifest.replace(r#""ru""#, &format!("{name:?}")));
        assert_eq!(told("corpus", "command:echo {language}", &[]), "fa");
    }
}

#[test]
fn a_journal_that_spells_the_language_otherwise_resumes_but_not_in_another_language() {
    let scratch = Scratch::new();
    write_corpus(&scratch, "c");
    let run = |language: &str, limit: &str| {
        let run = ["run", "--corpus", "c", "--out", "o", "--engine", "command:echo {language}"];
        scratch.run(run.iter().chain(&["--language", language, "--limit", limit]))
    };
    run("fas", "1").exits(0);
    let journal = scratch.read("o/raw.jsonl");
    let as_released = journal.replace(r#"{"language":"fa"}"#, r#"{"language":"fas"}"#);
    assert_ne!(journal, as_released);
    scratch.write("o/raw.jsonl", as_released);
    run("ru", "2").refused(&["language is ru, not fas"]);
    run("fas", "2").exits(0);
    assert_eq!(journaled_attempts(&scratch, "o").len(), 2);
}

#[test]
fn a_workers_words_reach_the_journal() {
    let scratch = Scratch::new();
    write_corpus(&scratch, "c");
    let words = json!([
        {"text": "открой", "start_s": 0.1, "end_s": 0.5, "speaker": "A", "confidence": 0.9},
        {"text": "файл"},
    ]);
    let body = json!({"text": "открой файл", "words": words}).to_string();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let engine = format!("w=worker:http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            stream.read_exact(&mut [0]).unwrap();
            let head =
                format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}", body.len());
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
            let _ = stream.read_to_end(&mut Vec::new());
        }
    });
    scratch.run(["run", "--corpus", "c", "--out", "o", "--engine", &engine]).exits(0);
    assert_eq!(journaled_attempts(&scratch, "o")[0]["words"], words);
    scratch.run(["report", "o"]).exits(0);
}
