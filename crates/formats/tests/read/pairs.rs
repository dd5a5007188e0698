//! Lines, Kaldi text and tables, and how their rows are paired.

use crate::support::{Folder, join, refused, shown};

const KALDI: (&str, &str) = ("ref.txt", "u1 red fox\nu2 old { owl / bat }\nu3\n");

#[test]
fn ids_join_rows_in_any_order_and_braces_are_text() {
    let joined = join(KALDI, ("hyp.txt", "u3\tthank you\nu9 stray\nu1 red\n"));
    assert_eq!(joined.as_ref().unwrap().systems[0].extra, ["u9"]);
    assert_eq!(shown(joined), ["red fox => red", "old { owl / bat } => MISSING", " => thank you"]);
}

#[test]
fn a_txt_is_read_only_on_conclusive_evidence_and_the_reading_is_told() {
    let prose = "the cat\nthe dog\nthe owl\nthe fox\n";
    for (contents, format, first) in [
        (KALDI.1, "kaldi", "red fox"),
        (prose, "lines", "the cat"),
        ("red fox (a-1)\n", "trn", "red fox"),
        ("{\"text\": \"red\"}\n", "jsonl", "red"),
    ] {
        let joined = join(("ref.txt", contents), ("hyp.txt", contents));
        let note = &joined.as_ref().unwrap().notes[0];
        assert!(note.contains(&format!("read as {format}")) && note.contains("--format"), "{note}");
        assert_eq!(shown(joined)[0], format!("{first} => {first}"));
    }
    for unclear in [
        "hello world\ngood morning\n",
        "1 apple\n2 pears\n",
        "u1 go\nalice stop\n",
        "a x\na y\n",
        "2020 was good\n",
    ] {
        refused(
            join(("ref.txt", unclear), ("hyp.txt", unclear)),
            1,
            "--format lines or --format kaldi",
        );
    }
}

#[test]
fn lines_keep_their_empty_lines_except_at_the_end() {
    let pairs = shown(join(("lines:ref.txt", "a\n\nc\n\n\n"), ("lines:hyp.txt", "\nb\nc\nd")));
    assert_eq!(pairs, ["a => ", " => b", "c => c", " => d"]);
    refused(
        join(("lines:ref.txt", "a\nb\nc\n"), ("lines:hyp.txt", "a\nb\n")),
        3,
        "line counts differ",
    );
}

#[test]
fn files_that_cannot_be_paired_are_refused() {
    refused(join(KALDI, ("hyp.txt", "u1 a\nu2 b\nu1 c\n")), 3, "repeated from line 1");
    refused(join(("ref.txt", "u1 a\nu1 b\n"), ("hyp.txt", "u1 a\n")), 2, "repeated");
    refused(join(KALDI, ("hyp.txt", "\nx1 a\n")), 2, "no ids in common");
    refused(join(KALDI, ("hyp.txt", "\n \n")), 1, "no rows");
    refused(join(("lines:ref.txt", "\n"), ("lines:hyp.txt", "\n")), 1, "no rows");
    refused(
        join(("lines:ref.txt", "a\nb\n"), ("hyp.txt", "u2 b\nu1 a\n")),
        1,
        "has none to join them by",
    );
}

#[test]
fn one_manifest_holds_both_sides() {
    let manifest = r#"{"audio_filepath": "a.wav", "text": "one", "pred_text": "won", "speaker": 7, "snr": 6}
        {"audio_filepath": "a.wav", "offset": 2.5, "text": "two", "pred_text": ""}
        {"audio_filepath": "b.wav", "text": "three"}"#;
    let joined = Folder::with(&[("m.json", manifest)]).join("m.json", "m.json");
    let references = &joined.as_ref().unwrap().references;
    assert_eq!(references[0].speaker.as_deref(), Some("7"));
    assert_eq!(references[0].tags, [("snr".to_owned(), 6.into()), ("in_call".into(), 1.into())]);
    assert_eq!(references[1].id, "a.wav@2.5");
    assert_eq!(shown(joined), ["one => won", "two => ", "three => MISSING"]);
}

#[test]
fn references_are_never_scored_against_themselves_for_want_of_a_column() {
    let folder = Folder::with(&[("m.csv", "id,text,output\nu1,one,won\n")]);
    folder.write("sub/x", "");
    for same in ["m.csv", "sub/../m.csv"] {
        refused(folder.join("m.csv", same), 1, "--hyp-column");
    }
}

#[test]
fn a_reference_may_lack_its_text_but_not_its_id() {
    let hypothesis = ("hyp.txt", "u1 a\n");
    let untranscribed = ("ref.jsonl", "{\"id\": \"u1\", \"text\": \"a\"}\n{\"id\": \"u2\"}");
    assert_eq!(join(untranscribed, hypothesis).unwrap().references[1].content, None);
    refused(join(("ref.csv", "id,text\nu1,a\n,b\n"), hypothesis), 3, "no `id`");
}

#[test]
fn paths_join_ids_by_file_name_only_if_that_is_unambiguous() {
    let hypothesis = ("hyp.tsv", "u2\tb\nu1\tthe text\n");
    let pairs = shown(join(("ref.csv", "path,sentence\nx/u1.wav,one\ny/u2.WAV,two\n"), hypothesis));
    assert_eq!(pairs, ["one => the text", "two => b"]);
    refused(
        join(("ref.csv", "path,sentence\nx/u1.wav,one\ny/u1.wav,two\n"), hypothesis),
        1,
        "no ids in common",
    );
}

#[test]
fn ids_under_a_name_of_the_users_own_still_join_the_rows() {
    for header in ["Звонок,text", "call_id,text"] {
        let table = |rows| format!("{header}\n{rows}");
        let reference = ("ref.csv", &*table("c1,one\nc2,two\n"));
        assert_eq!(
            shown(join(reference, ("hyp.csv", &table("c2,b\nc1,a\n")))),
            ["one => a", "two => b"]
        );
    }
    refused(join(KALDI, ("hyp.csv", "call_id,text\nu1,a\nu1,b\nu2,c\n")), 3, "repeated");
}

#[test]
fn tables_without_known_ids_are_not_paired_out_of_order() {
    let reference = ("ref.csv", "text,call,ms\none,Call 1,5\ntwo,Call 2,6\n");
    refused(join(reference, ("hyp.csv", "text,call\nb,Call 2\na,Call 1\n")), 2, "column `call`");
    let in_order = ("hyp.csv", "text,call,ms\na,Call 1,9\nb,Call 2,8\n");
    assert_eq!(shown(join(reference, in_order)), ["one => a", "two => b"]);
}

#[test]
fn row_numbers_from_pandas_give_way_to_names() {
    let reference = ("ref.csv", ",name,text\n0,x,one\n1,y,two\n");
    let pairs = shown(join(reference, ("hyp.csv", ",name,text\n0,y,b\n1,x,a\n")));
    assert_eq!(pairs, ["one => a", "two => b"]);
}

#[test]
fn a_table_is_not_taken_for_kaldi_text() {
    for sign in ['|', ';', ','] {
        let table = format!("u1{sign}red fox\nu2{sign}old owl\n");
        refused(join(("kaldi:table.txt", &table), KALDI), 1, "--format csv");
        assert_eq!(shown(join(("csv:table.txt", &table), KALDI))[0], "red fox => red fox");
    }
    refused(join(("table.txt", "u1\tann\tred fox\nu2\tbob\towl\n"), KALDI), 1, "no header row");
    let with_header = ("table.txt", "id\tspeaker\ttext\nu1\tann\ta fox\n");
    assert_eq!(shown(join(with_header, KALDI)), ["a fox => red fox"]);
}

#[test]
fn direction_marks_are_no_part_of_an_id() {
    let pairs = shown(join(KALDI, ("hyp.txt", "\u{200f} u1 a\n\u{202a}u2\u{202c} b\nu3\n")));
    assert_eq!(pairs, ["red fox => a", "old { owl / bat } => b", " => "]);
}

#[test]
fn an_empty_text_keeps_its_row() {
    let pairs = shown(join(("ref.csv", "text\na\n\"\"\n\nc\n"), ("hyp.csv", "text\na\nb\n\"\"\n")));
    assert_eq!(pairs, ["a => a", "MISSING => b", "c => "]);
    let pairs = shown(join(("ref.tsv", "u1\t\nu2\tb\n"), ("hyp.tsv", "u1\ta\nu2\t\n")));
    assert_eq!(pairs, ["MISSING => a", "b => "]);
}
