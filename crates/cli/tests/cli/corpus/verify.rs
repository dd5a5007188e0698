use serde_json::json;

use super::*;

#[test]
fn a_changed_file_fails_and_cannot_be_used() {
    let scratch = two_files("");
    scratch.write("t.csv", "audio,text\na.wav,one\nb.wav,two\n");
    corpus(&scratch, "import t.csv --out out").exits(0);
    assert_eq!(corpus(&scratch, "verify out --json").exits(0).json()["ok"], true);
    scratch.write("out/audio/b.wav", tone(411.0, 0.2, 2.0).to_wav());
    assert!(corpus(&scratch, "verify out").exits(1).stdout.starts_with("b: changed"));
    corpus(&scratch, "degrade out --out noisy").refused(&["b.wav", "has changed"]);
}

#[test]
fn every_kind_of_fault_is_found() {
    let scratch = two_files("");
    let turned_down: Vec<_> =
        tone(200.0, 2.0, 1.0).to_f32().iter().map(|sample| sample * 0.7).collect();
    scratch.write("hush.wav", tone(300.0, 0.0, 1.0).to_wav());
    scratch.write("loud.wav", tone(300.0, 0.98, 1.0).to_wav());
    scratch.write("over.wav", tone(3000.0, 1.5, 1.0).to_wav());
    scratch.write("flat.wav", Pcm::from_f32(&turned_down).to_wav());
    scratch.write(
        "t.csv",
        "id,audio,text,terms\nfine,a.wav,Open json.,JSON\nloud,loud.wav,x,\nnothing,hush.wav,,\nhush,hush.wav,x,\n\
         over,over.wav,x,\nflat,flat.wav,x,\ntwin,a.wav,x,\ngone,gone.wav,x,\nterm,b.wav,JSONL,JSON\n",
    );
    let report = corpus(&scratch, "verify t.csv --json").exits(1).json();
    let found: Value = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| json!([finding["recording"], finding["kind"]]))
        .collect();
    let wanted = json!([
        ["hush", "silent"],
        ["over", "clipped"],
        ["flat", "clipped"],
        ["twin", "duplicate"],
        ["gone", "unreadable"],
        ["term", "term_not_in_text"]
    ]);
    assert_eq!(found, wanted);
}

#[test]
fn a_term_is_looked_for_by_the_rules_of_its_own_recordings_language() {
    let scratch = two_files("");
    scratch.write("c.wav", tone(700.0, 0.2, 1.0).to_wav());
    // The term has an Arabic yeh, which only the Persian rules take for the text's.
    let rows = "a.wav,open the gate,en,\nb.wav,close the gate,en,\nc.wav,سلام علی,fa,عل\u{64a}\n";
    scratch.write("t.csv", format!("audio,text,language,terms\n{rows}"));
    corpus(&scratch, "verify t.csv").exits(0);
}
