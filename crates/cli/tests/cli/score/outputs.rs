//! Files as real recognisers and tools wrote them.

use super::published::{score_in, totals};
use crate::support::{Scratch, shared_data};

#[test]
fn only_what_was_said_is_scored() {
    let Some(folder) = shared_data("formats/outputs") else { return };
    let scratch = Scratch::new();
    for (name, said) in [
        ("mfa.TextGrid", "montreal forced aligner"),
        (
            "youtube.vtt",
            "my career in side projects and open source basically this is so i've been",
        ),
    ] {
        scratch.write("said.txt", said);
        scratch.write(name, std::fs::read_to_string(folder.join(name)).unwrap());
        let summary =
            score_in(&scratch.path(""), &format!("--ref said.txt --hyp {name} --normalize none"));
        assert_eq!(
            totals(&summary["engines"][0]["wer"]),
            [0, said.split(' ').count() as u64],
            "{name}"
        );
    }
}

#[test]
fn two_vendors_answers_score_as_their_texts_do() {
    let Some(folder) = shared_data("formats/outputs") else { return };
    let scratch = Scratch::new();
    for (name, place) in
        [("assemblyai", "/text"), ("deepgram", "/results/channels/0/alternatives/0/transcript")]
    {
        let answer = super::published::read_json(&folder.join(format!("{name}.json")));
        scratch.write(&format!("{name}.txt"), answer.pointer(place).unwrap().as_str().unwrap());
    }
    let saved = score_in(&folder, "--ref assemblyai.json --hyp deepgram.json");
    let plain =
        score_in(&scratch.path(""), "--ref assemblyai.txt --hyp deepgram.txt --format whole");
    assert_eq!(totals(&saved["engines"][0]["wer"]), totals(&plain["engines"][0]["wer"]));
}
