use asrmark_core::audio::{Part, Pcm, decode_file};
use serde_json::json;

use super::{audio, corpus, each, tone};
use crate::support::{Scratch, shared_data};

/// Bursts of a tone, each followed by half a second of silence.
fn bursts(lengths_s: &[f32]) -> Vec<i16> {
    let burst = |&seconds| [tone(300.0, 0.3, seconds).samples(), &[0; 8000]].concat();
    lengths_s.iter().flat_map(burst).collect()
}

fn pieces(scratch: &Scratch, folder: &str) -> Vec<Vec<i16>> {
    let count = each(scratch, folder, "/id").as_array().unwrap().len();
    (0..count).map(|index| audio(scratch, folder, index).samples().to_vec()).collect()
}

#[test]
fn only_untranscribed_recordings_are_cut_and_no_sample_is_lost() {
    let (scratch, call) = (Scratch::new(), bursts(&[3.0, 4.0, 3.0]));
    scratch.write("call.wav", Pcm::from_samples(call.clone()).to_wav());
    scratch.write(
        "calls.csv",
        "id,audio,start_s,end_s,text\nopen,call.wav,0.3333,11.5,\ndone,call.wav,0,11.5,hello\n",
    );
    let done = corpus(&scratch, "import calls.csv --cut 5 --out cut").exits(0);
    assert!(done.stderr.contains("stay whole"), "{}", done.stderr);
    assert_eq!(each(&scratch, "cut", "/id"), json!(["open-001", "open-002", "open-003", "done"]));
    assert_eq!(each(&scratch, "cut", "/text"), json!([null, null, null, "hello"]));
    assert_eq!(each(&scratch, "cut", "/tags/cut_from"), json!(["open", "open", "open", null]));
    let pieces = pieces(&scratch, "cut");
    assert!(pieces[..3].concat() == call[5333..] && pieces[3] == call);
    assert!(pieces[1..3].iter().all(|piece| piece[..1600] == [0; 1600]));
    for length in ["0", "0.2", "NaN", "inf"] {
        corpus(&scratch, &format!("import calls.csv --cut {length} --out no")).refused(&["--cut"]);
    }
}

#[test]
fn each_side_of_a_call_is_cut_at_its_own_pauses_and_a_sample_is_of_the_pieces() {
    let (scratch, sides) = (Scratch::new(), [bursts(&[2.0, 4.0]), bursts(&[4.0, 2.0])]);
    let frames = sides[0].iter().zip(&sides[1]).flat_map(|(left, right)| [*left, *right]);
    let mut wav = Pcm::from_samples(frames.collect()).to_wav().to_vec();
    // Two channels, and so four bytes to a frame.
    (wav[22], wav[32]) = (2, 4);
    wav[28..32].copy_from_slice(&64_000_u32.to_le_bytes());
    scratch.write("calls/a.wav", wav);
    corpus(&scratch, "import calls --cut 5 --channel split --out cut").exits(0);
    let all = pieces(&scratch, "cut");
    assert!([all[..2].concat(), all[2..].concat()] == sides);
    assert!(all[0].len() < 40_000 && all[2].len() > 64_000);

    corpus(&scratch, "import calls --cut 5 --channel split --sample 3 --out few").exits(0);
    let few = pieces(&scratch, "few");
    assert!(few.len() == 3 && few.iter().all(|piece| all.contains(piece)));
}

#[test]
fn real_speech_is_cut_where_it_is_quiet() {
    let Some(folder) = shared_data("speech/en") else { return };
    let clip = |number| folder.join(format!("2033-164914-000{number}.flac"));
    let clips = (0..10).map(|number| decode_file(&clip(number), &Part::default()).unwrap());
    let speech = Vec::from_iter(clips.flat_map(|clip| clip.samples().to_vec()));
    let scratch = Scratch::new();
    scratch.write("calls/a.wav", Pcm::from_samples(speech.clone()).to_wav());
    corpus(&scratch, "import calls --cut 8 --out cut").exits(0);
    let pieces = pieces(&scratch, "cut");
    assert!(pieces.concat() == speech && pieces.iter().all(|it| it.len() <= 8 * 16_000));
    let power =
        |it: &[i16]| it.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / it.len() as f64;
    assert!(pieces[1..].iter().all(|piece| power(&piece[..800]) < power(&speech) / 100.0));
}

#[test]
fn the_pieces_of_one_recording_are_one_group() {
    let scratch = Scratch::new();
    let rows = (0..12).map(|piece| format!("p{piece},word {piece},word,call{}\n", piece / 4));
    scratch.write("all.csv", format!("id,text,pred_text,cut_from\n{}", String::from_iter(rows)));
    let summary =
        scratch.run("score --ref all.csv --tag cut_from --json".split(' ')).exits(0).json();
    assert_eq!(summary["statistics"]["groups"], 3);
}
