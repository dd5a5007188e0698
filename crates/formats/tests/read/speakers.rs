//! SegLST, RTTM, UEM and TextGrid, and an stm against whole recordings.

use asrmark_formats::{ReadOptions, read_pairs, read_uem};

use crate::support::{Folder, heard, join, refused, shown, timed};

const SEGLST: &str = r#"[
{"session_id": "f", "speaker": 2, "start_time": "4", "end_time": "5", "words": "too"},
{"session_id": "g", "words": "tree"},
{"session_id": "f", "speaker": "A", "start_time": 0, "end_time": 1.5, "words": "won", "x": []}]"#;
const RTTM: &str = ";; made\nSPEAKER f 1 4 1 <NA> <NA> bob <NA> <NA>\nSPEAKER f 1 0.5 1 <NA> <NA> Ann Lee <NA> <NA>\n";
const STM: &str = "f 1 bob 4 5 { two / 2 }\nf 1 x 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\nf 1 ann 0 2 one\ng 1 cy 0 1 three\n";

#[test]
fn seglst_gives_each_session_in_order_of_time() {
    let joined = join(("r.json", SEGLST), ("seglst:h.txt", SEGLST)).unwrap();
    assert_eq!(timed(&joined.references[0].content), ["[won 0-1.5 A]", "[too 4-5 2]"]);
    assert_eq!(shown(Ok(joined)), ["won too => won too", "tree => tree"]);
    refused(join(("r.json", &SEGLST.replace("1.5", "-1")), ("h.json", SEGLST)), 4, "backwards");
}

#[test]
fn rttm_has_turns_and_no_words() {
    let joined = join(("r.stm", STM), ("h.rttm", RTTM)).unwrap();
    assert!(!joined.is_wordless && joined.systems[0].is_wordless);
    assert_eq!(timed(&joined.systems[0].hypotheses[0]), ["[0.5-1.5 Ann Lee]", "[4-5 bob]"]);
    refused(join(("r.rttm", &RTTM.replace("0.5 1", "0.5 -1")), ("h.rttm", RTTM)), 3, "backwards");
    for empty in ["", ";; none\n", "SPKR-INFO f 1 <NA> <NA> <NA> unknown bob <NA> <NA>\n"] {
        refused(join(("r.rttm", RTTM), ("h.rttm", empty)), 1, "no turns");
    }
}

#[test]
fn a_uem_lists_regions() {
    let folder = Folder::with(&[]);
    let regions = read_uem(&folder.write("a.uem", "f.1 1 0 9.5\r\n"), None).unwrap();
    assert_eq!((regions[0].recording.as_str(), regions[0].end_s), ("f.1", 9.5));
    refused(read_uem(&folder.write("a.uem", "f 1 0 9\nf 1 12 10\n"), None), 2, "backwards");
}

#[test]
fn an_stm_is_joined_where_the_other_side_has_whole_recordings() {
    let pairs = ["one [two|2] => won too", "three => tree"];
    assert_eq!(shown(join(("r.stm", STM), ("h.json", SEGLST))), pairs);
    let cut_otherwise = "f 1 a 0.1 2 won\nf 1 a 2.5 3 unscored\nf 1 b 4 6 too\ng 1 a 0 2 tree\n";
    assert_eq!(shown(join(("r.stm", STM), ("h.stm", cut_otherwise))), pairs);
    refused(join(("r.stm", STM), ("kaldi:h.txt", "f won too\n")), 1, "no times");

    let ctm = "f 1 0 1 won\nf 1 3 0.5 unscored\nf 1 4 1 too\ng 1 0 1 tree\n";
    let (f, g) = STM.split_at(STM.find("g 1").unwrap());
    let folder =
        Folder::with(&[("r/f.stm", f), ("r/g.stm", g), ("h.ctm", ctm), ("h.json", SEGLST)]);
    assert_eq!(folder.join("r", "h.ctm").unwrap().references.len(), 3);
    let hypotheses = ["h.ctm", "h.json"].map(|name| folder.source(name));
    assert_eq!(shown(read_pairs(&folder.source("r"), &hypotheses, &ReadOptions::default())), pairs);
    let options = ReadOptions { whole_recordings: true, ..ReadOptions::default() };
    let joined = read_pairs(&folder.source("r"), &hypotheses[..1], &options).unwrap();
    assert_eq!(timed(&joined.references[0].content), ["[one 0-2 ann]", "[two 4-5 bob]"]);
}

#[test]
fn an_engines_backward_times_are_named_and_refused_where_times_are_scored() {
    let folder =
        Folder::with(&[("r.txt", "yes"), ("h.srt", "1\n00:00:02,000 --> 00:00:01,000\nyes\n")]);
    assert!(folder.join("r.txt", "h.srt").unwrap().notes.concat().contains("h.srt, line 2"));
    let options = ReadOptions { needs_times: true, ..ReadOptions::default() };
    refused(
        read_pairs(&folder.source("r.txt"), &[folder.source("h.srt")], &options),
        2,
        "backwards",
    );
}

/// In Praat's short form, with an interval for each second.
fn textgrid(tiers: &[(&str, &[&str])]) -> String {
    let tier = |(name, texts): &(&str, &[&str])| {
        let intervals =
            texts.iter().enumerate().map(|(at, text)| format!("{at}\n{}\n\"{text}\"\n", at + 1));
        format!(
            "\"IntervalTier\"\n\"{name}\"\n0\n9\n{}\n{}",
            texts.len(),
            String::from_iter(intervals)
        )
    };
    let (count, tiers) = (tiers.len(), String::from_iter(tiers.iter().map(tier)));
    format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n9\n<exists>\n{count}\n{tiers}"
    )
}

#[test]
fn a_textgrid_gives_its_words_or_its_speakers_tiers() {
    let aligned =
        textgrid(&[("Ann - words", &["go", "", "on"]), ("Ann - phones", &["g", "", "o"])]);
    assert_eq!(heard("a.TextGrid", &aligned).1, ["go 0-1 Ann", "on 2-3 Ann"]);
    let talk = textgrid(&[("Bob", &["", "say \"\"no\"\""]), ("Ann", &["well then", ""])]);
    assert_eq!(heard("whole:a.txt", &talk).1, ["[well then 0-1 Ann]", "[say \"no\" 1-2 Bob]"]);
    let twice = textgrid(&[("one", &["go", "on"]), ("two", &["g", "o"])]);
    assert!(
        join(("a.TextGrid", &twice), ("b.TextGrid", &talk))
            .unwrap_err()
            .message
            .contains("same speech")
    );
    assert!(
        join(("a.TextGrid", &talk[..talk.len() - 8]), ("b.TextGrid", &talk))
            .unwrap_err()
            .message
            .contains("is whole")
    );
}
