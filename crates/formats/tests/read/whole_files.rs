//! Subtitles, nlp, and folders.

use crate::support::{Folder, join, refused, shown};

const SRT: &str = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Tom &amp; Jerry</i> <unk>\n42\n\n2\n00:00:02,000 --> 00:00:03,000\nif a < b\n";

#[test]
fn subtitles_give_only_what_is_said() {
    let vtt = "WEBVTT - title\nKind: captions\n\nNOTE one\ntwo\n\nSTYLE\n::cue { color: red }\n\nintro\n\
        00:01.000 --> 00:02.000 align:start\n \n<v Ann Lee>It&#39;s <00:01.500><c.red>late</c>\nNOTE this\n\n\
        00:02.000 --> 00:03.000\n<ruby>雨<rt>あめ</rt></ruby>\n";
    let pairs = shown(join(("a.srt", SRT), ("b.vtt", vtt)));
    assert_eq!(pairs, ["Tom & Jerry <unk> 42 if a < b => It's late NOTE this 雨"]);
}

#[test]
fn a_broken_cue_is_not_taken_for_speech() {
    let broken = SRT.replace("02,000 --> 00:00:03", "02,000 -> 00:00:03");
    refused(join(("a.srt", &broken), ("b.srt", SRT)), 7, "timing");
    refused(join(("a.srt", "just text\n"), ("b.srt", SRT)), 1, "outside any cue");
}

#[test]
fn against_one_recording_a_text_file_is_one_transcript() {
    let pairs = shown(join(("a.srt", SRT), ("b.txt", "tom and\njerry\n")));
    assert!(pairs.len() == 1 && pairs[0].ends_with("=> tom and jerry"), "{pairs:?}");
    let pairs = shown(join(("a.txt", "tom and\njerry\n"), ("b.srt", SRT)));
    assert!(pairs.len() == 1 && pairs[0].starts_with("tom and jerry =>"), "{pairs:?}");
}

#[test]
fn nlp_takes_spoken_forms_from_its_norm_json() {
    let nlp = "token|speaker|ts|endTs|punctuation|case|tags|wer_tags\nwe|0||||LC|['3:CONTRACTION']|['3']\n\
        will|0|||,|LC|['3:CONTRACTION']|['3']\nin|0||||LC|[]|['4']\n2020|0|||.|CA|['0:YEAR']|[]\n";
    let norm = r#"{"3": {"candidates": [{"verbalization": ["we'll"]}, {"verbalization": ["we", "will"]}]},
        "0": {"candidates": [{"probability": 1, "verbalization": ["twenty", "twenty"]}], "class": "YEAR"}}"#;
    let folder = Folder::with(&[("7.ref.nlp", nlp), ("7.norm.json", norm), ("7.asr.nlp", nlp)]);
    let pairs = shown(folder.join("7.ref.nlp", "7.asr.nlp"));
    assert_eq!(pairs, ["[we will,|we'll,] in [2020.|twenty twenty.] => we will, in 2020."]);
}

#[test]
fn folders_join_by_file_name() {
    let folder = Folder::with(&[
        ("ref/a.txt", "one\ntwo\n"),
        ("ref/deep/b.TXT", "three"),
        ("ref/c.txt", "four"),
        ("ref/._a.txt", "\0"),
        ("hyp/a.txt", ""),
        ("hyp/a.srt", SRT),
        ("hyp/deep/b.txt", "tree"),
    ]);
    assert_eq!(
        shown(folder.join("ref", "hyp")),
        ["one two => ", "four => MISSING", "three => tree"]
    );
    assert!(shown(folder.join("ref", "srt:hyp"))[0].contains("=> Tom"));
}

#[test]
fn rolling_captions_say_each_line_once() {
    let vtt = "WEBVTT\n\n00:01.000 --> 00:02.000\n \ngo<00:01.500><c> on</c>\n\n00:02.000 --> 00:02.010\ngo on\n \n\n\
        00:02.010 --> 00:03.000\ngo on\ngo<00:02.500><c> on</c>\n";
    assert_eq!(shown(join(("whole:a.txt", "go"), ("b.vtt", vtt))), ["go => go on go on"]);
}

#[test]
fn an_answer_stored_in_a_cell_gives_its_text() {
    let cells = "id\ttext\na\t{\"text\": \"one\"}\nb\t{\"error\": \"busy\"}\nc\t{laughs} three\n";
    let joined = join(("r.csv", "id,text\na,1\nb,2\nc,3\n"), ("h.tsv", cells));
    assert_eq!(shown(joined), ["1 => one", "2 => MISSING", "3 => {laughs} three"]);
}
