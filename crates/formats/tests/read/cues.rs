//! Labels, repeats and times that are no speech.

use crate::support::heard;

/// An SRT file of cues that touch, each a second long.
fn srt(cues: &[&str]) -> String {
    let cue =
        |(at, text)| format!("{}\n00:00:0{at},000 --> 00:00:0{},000\n{text}\n\n", at + 1, at + 1);
    cues.iter().enumerate().map(cue).collect()
}

fn text_of(cues: &[&str]) -> String {
    heard("a.srt", &srt(cues)).0
}

#[test]
fn labels_are_speakers() {
    for (ann, bob, names) in [
        ("Ann Lee: ", "bob: ", ["Ann Lee", "bob"]),
        ("[SPEAKER_00]: ", "[SPEAKER_01]: ", ["SPEAKER_00", "SPEAKER_01"]),
        ("Анна Ли: ", "علی رضایی: ", ["Анна Ли", "علی رضایی"]),
        (">> ANN: ", "- BOB: ", ["ANN", "BOB"]),
    ] {
        let (text, words) = heard("a.srt", &srt(&[&format!("{ann}hi"), &format!("{bob}at 10:30")]));
        assert_eq!(text, "hi at 10:30");
        assert_eq!(
            words,
            [format!("[hi 0-1 {}]", names[0]), format!("[at 10:30 1-2 {}]", names[1])]
        );
    }
}

#[test]
fn a_colon_in_speech_is_no_label() {
    for cues in [
        ["we begin", "Remember: be kind", "always"],
        ["He said: go", "and so", "we went"],
        ["there are two", "Paris: the capital", "and Lyon"],
    ] {
        assert_eq!(text_of(&cues), cues.join(" "));
    }
}

#[test]
fn a_moving_highlight_says_its_line_once() {
    let cues = ["<u>go</u> home now", "go <u>home</u> now", "go home <u>now</u>"];
    assert_eq!(heard("a.srt", &srt(&cues)).1, ["[go home now 0-3 _]"]);
    assert_eq!(text_of(&[cues, cues].concat()), "go home now go home now");
}

#[test]
fn rolling_lines_are_said_once_but_a_loop_stays() {
    assert_eq!(text_of(&["a b", "a b\nc d", "c d\ne f", "e f\ng"]), "a b c d e f g");
    assert_eq!(text_of(&["thank you"; 3]), "thank you thank you thank you");
}

#[test]
fn console_output_gives_its_segments() {
    let console = "whisper_init_from_file: loading\n\n[00:00:00.000 --> 00:00:02.000]  Good morning all.\n\
        whisper_print_timings: total time = 9 ms\n";
    assert_eq!(heard("a.txt", console).1, ["[Good morning all. 0-2 _]"]);
    assert_eq!(
        heard("whole:a.txt", "[0.00s -> 2.00s] Good morning all.").1,
        ["[Good morning all. 0-2 _]"]
    );
}

#[test]
fn timits_samples_are_times_but_spoken_numbers_stay() {
    assert_eq!(heard("a.txt", "0 16000 Go home now.\n").1, ["[Go home now. 0-1 _]"]);
    for speech in ["1 2 3 go", "0 800 555 call now", "2019 2020 were hard"] {
        assert_eq!(heard("whole:a.txt", speech).0, speech);
    }
}
