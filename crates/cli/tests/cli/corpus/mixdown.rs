//! A stereo call with a transcript for each side, as a test of speakers.

use serde_json::json;

use super::*;

/// A folder with `call.wav`: two seconds, with a tone on each channel.
fn stereo_call() -> Scratch {
    let sample = |n: u32| {
        let hz = if n.is_multiple_of(2) { 300.0 } else { 410.0 };
        (6000.0 * (std::f32::consts::TAU * hz * (n / 2) as f32 / 16_000.0).sin()) as i16
    };
    let mut wav = tone(0.0, 0.0, 4.0).to_wav().to_vec();
    wav.truncate(44);
    wav[22] = 2;
    wav[28..32].copy_from_slice(&64_000_u32.to_le_bytes());
    wav[32] = 4;
    wav.extend((0..64_000).flat_map(|n| sample(n).to_le_bytes()));
    let scratch = Scratch::new();
    scratch.write("call.wav", wav);
    scratch
}

#[test]
fn the_sides_of_a_split_call_are_one_group() {
    let scratch = stereo_call();
    scratch.write("t.csv", "audio,agent,customer\ncall.wav,hello,hi\n");
    let flags = "--corpus t.csv --channel split --text-column agent,customer --out run";
    let statistics = &run(&scratch, flags, &[("e", &[("a", 0.0, "hi")])]).json()["statistics"];
    assert_eq!(json!([statistics["grouped_by"], statistics["groups"]]), json!(["call", 1]));
}

/// Each has a speaker, a start and a text.
type Words<'a> = &'a [(&'a str, f64, &'a str)];

/// Runs engines that each answer with these words.
fn run(scratch: &Scratch, flags: &str, engines: &[(&str, Words)]) -> Finished {
    let mut arguments = Vec::from_iter(format!("run --json {flags}").split(' ').map(String::from));
    for (name, words) in engines {
        let text = Vec::from_iter(words.iter().map(|word| word.2)).join(" ");
        let words = Value::from_iter(words.iter().map(|(speaker, start_s, text)| {
            json!({"speaker": speaker, "start_s": start_s, "end_s": start_s + 0.5, "text": text})
        }));
        scratch.write(name, json!({"text": text, "words": words}).to_string());
        arguments.push(format!("--engine={name}=command:sh -c 'cat {name}' {{audio}},text=$.text"));
    }
    scratch.run(arguments)
}

const RIGHT: Words = &[("1", 0.0, "hello"), ("2", 0.5, "hi"), ("1", 1.0, "bye")];
const LUMPED: Words = &[("1", 0.0, "hello"), ("1", 0.5, "bye"), ("1", 1.0, "hi")];

#[test]
fn sides_without_times_rank_by_cpwer_since_their_order_is_unknown() {
    let scratch = stereo_call();
    scratch.write("calls.csv", "audio,agent,customer\ncall.wav,Hello. Bye.,Hi!\n");
    let imported = corpus(&scratch, "import calls.csv --text-column agent,customer --out mixed");
    assert!(!imported.exits(0).stderr.contains("channels differ"));
    let sides = json!([{"speaker": "agent", "text": "Hello. Bye."}, {"speaker": "customer", "text": "Hi!"}]);
    assert_eq!(each(&scratch, "mixed", "/segments"), json!([sides]));

    let engines = [("lumped", LUMPED), ("right", RIGHT)];
    let summary = run(&scratch, "--corpus mixed --out run", &engines).exits(0).json();
    assert_eq!(json!([summary["ranked_by"], summary["winner"]]), json!(["cpwer", "right"]));
    run(&scratch, "--corpus mixed --metrics der", &engines).refused(&["speakers with times"]);
}

#[test]
fn timed_rows_of_each_channel_merge_into_turns_that_run_report_and_compare_judge() {
    let scratch = stereo_call();
    let rows = "audio,channel,start,end,text\ncall.wav,0,0.25,0.75,hello\n\
        call.wav,0,1.25,1.75,bye\ncall.wav,1,0.75,1.25,hi\n";
    scratch.write("turns.csv", rows);
    corpus(&scratch, "import turns.csv --channel merge --out mixed").exits(0);
    assert_eq!(each(&scratch, "mixed", "/text"), json!(["hello hi bye"]));
    let second = json!({"speaker": "channel 1", "start_s": 0.5, "end_s": 1.0, "text": "hi"});
    assert_eq!(each(&scratch, "mixed", "/segments/1"), json!([second]));
    assert_eq!(audio(&scratch, "mixed", 0).duration_s(), 1.5);

    let base = run(&scratch, "--corpus mixed --out base", &[("e", RIGHT)]).exits(0).json();
    let rates = ["wer", "cpwer", "tcpwer", "der"].map(|it| &base["engines"][0][it]["rate"]);
    assert_eq!(json!(rates), json!([0.0, 0.0, 0.0, 0.0]));
    let one_speaker = Vec::from_iter(RIGHT.iter().map(|&(_, start_s, text)| ("1", start_s, text)));
    run(&scratch, "--corpus mixed --out new", &[("e", &one_speaker)]).exits(0);
    let command = |line: &str| scratch.run(line.split(' '));
    let report = command("report new --json --metrics der").exits(0).json();
    assert_eq!(report["engines"][0]["der"]["confusion_s"], 0.5);
    assert!(command("compare base new --metrics der").exits(1).stdout.contains("DER rose"));
    scratch.write("start.uem", "call 1 0 0.5\n");
    command("compare base new --metrics der --uem start.uem").exits(0);
}

#[test]
fn turns_with_no_words_rank_by_der() {
    let scratch = stereo_call();
    let segments = [("a", 0.0), ("b", 0.5), ("a", 1.0)]
        .map(|(who, start_s)| json!({"speaker": who, "start_s": start_s, "end_s": start_s + 0.5}));
    let recording = json!({"id": "call", "audio": "call.wav", "segments": segments});
    scratch.write("corpus.json", json!({"recordings": [recording]}).to_string());
    let engines = [("lumped", LUMPED), ("right", RIGHT)];
    let summary = run(&scratch, "--corpus corpus.json --out run", &engines).exits(0).json();
    assert_eq!(json!([summary["ranked_by"], summary["winner"]]), json!(["der", "right"]));
}
