//! Labels, repeats and times that are no speech.

use crate::support::{heard, join, refused, shown};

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
        ["Two cities.", "Paris: the capital.", "Lyon: a port."],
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

#[test]
fn a_consoles_colours_are_no_speech() {
    let line =
        "[00:00.000\u{a0}-->\u{a0}00:02.000] \u{1b}[38;5;71m Go\u{1b}[0m\u{1b}[38;5;9mod\u{1b}[0m";
    assert_eq!(heard("a.txt", line).1, ["[Good 0-2 _]"]);
}

#[test]
fn a_timed_line_among_plain_ones_leaves_them_in_place() {
    let timed = "one\n[00:00.000 --> 00:02.000] two\nthree\n";
    let pairs = shown(join(("lines:r.txt", "1\n2\n3\n"), ("lines:h.txt", timed)));
    assert_eq!([&pairs[0], &pairs[2]], ["1 => one", "3 => three"]);
}

#[test]
fn headings_with_times_are_no_speech() {
    for text in [
        "Ann Lee  0:03\nWe meet at\n\nBob  0:09\nTen, or 10:30\n",
        "[Ann Lee] 10:01:02\nWe meet at\n[Bob] 10:01:09\nTen, or 10:30\n",
        "Ann Lee (00:03):\nWe meet at\nBob (00:09):\nTen, or 10:30\n",
        "00:00:03 Ann Lee: We meet at\n00:00:09 Bob: Ten, or 10:30\n",
    ] {
        assert_eq!(heard("a.txt", text).1, ["[We meet at _-_ Ann Lee]", "[Ten, or 10:30 _-_ Bob]"]);
    }
    assert_eq!(heard("a.txt", "0:00\nwe meet at\n0:04\n10:30\n").0, "we meet at 10:30");
    assert_eq!(heard("a.sbv", "0:00:01.000,0:00:02.500\ngo\n").1, ["[go 1-2.5 _]"]);
    assert_eq!(heard("a.tsv", "start\tend\ttext\n1000\t2500\tgo\n").1, ["[go 1-2.5 _]"]);
    for speech in ["10:30\nis late", "At 10:30\nwe left\nBy 11:00", "10:30 is late\n11:00 is later"]
    {
        assert_eq!(heard("whole:a.txt", speech).0, speech.replace('\n', " "));
    }
}

#[test]
fn a_plain_reference_is_one_recording_where_its_hypothesis_shows_that_it_is() {
    let reference = ("r.txt", "go\nhome\n");
    for hypothesis in
        ["[00:00.000 --> 00:02.000] Go home", &srt(&["Ann: Go home"]), "{\"text\": \"Go home\"}"]
    {
        assert_eq!(shown(join(reference, ("h.txt", hypothesis))), ["go home => Go home"]);
    }
    refused(join(reference, ("h.json", "{\"text\": \"Go")), 1, "not JSON");
}

#[test]
fn a_numbered_speaker_is_no_kaldi_id() {
    assert_eq!(
        heard("a.txt", "[SPEAKER_00]: a\n[SPEAKER_01]: b\n").1,
        ["[a _-_ SPEAKER_00]", "[b _-_ SPEAKER_01]"]
    );
    assert_eq!(heard("a.txt", "Speaker1: a\nSpeaker1: b\n").0, "Speaker1: a Speaker1: b");
}

#[test]
fn labels_at_changes_of_speaker_are_told_from_colons_in_speech() {
    let turns = ["[Music]", "Ann: Hello", "a", "b", "Bob: Hi", "c", "Ann: Bye", "d"];
    assert_eq!(text_of(&turns), "[Music] Hello a b Hi c Bye d");
    let turns = ["علی: سلام", "آب", "مریم: درود", "نه", "علی: برو", "او گفت: نان", "آب", "نه"];
    assert_eq!(text_of(&turns), "سلام آب درود نه برو او گفت: نان آب نه");
    for speech in [
        &["Paris: the capital.", "It is big", "and old.", "Lyon: the second city", "is not."][..],
        &["First: we eat", "Second: we sleep", "done"],
        &["Итак: мы едем", "Вывод: пора"],
    ] {
        assert_eq!(text_of(speech), speech.join(" "));
    }
}

#[test]
fn a_meetings_long_names_are_speakers_though_a_cue_has_none() {
    let cues = ["Ann's iPhone: a", "+1 555 010 9999: b", "Dr. Bob O'Neil, PhD (he/him): c", "d"];
    assert_eq!(text_of(&cues), "a b c d");
}

#[test]
fn what_programs_add_to_plain_text_is_no_speech() {
    assert_eq!(heard("a.txt", "(speaker 0) Go.\n(speaker ?) Now.\n").0, "Go. Now.");
    let otter = "Ann  0:03\nGo.\n\nBob  0:09\nNow.\n\nTranscribed by https://otter.ai\n";
    assert_eq!(heard("a.txt", otter).0, "Go. Now.");
}
