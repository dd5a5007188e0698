use serde_json::json;

use super::{counts, engine, score};
use crate::support::Scratch;

const PAIR: [(&str, &str); 2] = [
    ("ref.txt", "u1 Open the JSON file\nu2 close it\n"),
    ("hyp.txt", "u1 open the jason file\nu2 close it\n"),
];

fn with(file: (&'static str, &'static str)) -> [(&'static str, &'static str); 3] {
    [PAIR[0], PAIR[1], file]
}

#[test]
fn a_txt_is_never_read_silently() {
    let told = score(&PAIR, "--ref ref.txt --hyp hyp.txt").exits(0).stderr;
    assert!(told.contains("read as kaldi") && told.contains("--format"), "{told}");
    let unclear = [("ref.txt", "hello world\n"), ("hyp.txt", "hello word\n")];
    score(&unclear, "--ref ref.txt --hyp hyp.txt").refused(&[
        "ref.txt, line 1",
        "--format lines",
        "--format kaldi",
    ]);
    let as_lines =
        score(&unclear, "--ref ref.txt --hyp hyp.txt --format lines --json").exits(0).json();
    assert_eq!(counts(&as_lines["engines"][0]["wer"]), [1, 0, 0, 2]);
}

#[test]
fn systems_are_named_by_flag_file_or_column() {
    let files = [PAIR[0], PAIR[1], ("a/text", PAIR[0].1), ("lr=1/text", PAIR[1].1)];
    let summary = score(
        &files,
        "--ref ref.txt --hyp hyp.txt --hyp mine=hyp.txt --hyp a/text --hyp lr=1/text --json",
    )
    .exits(0)
    .json();
    assert_eq!(summary["winner"], "a/text");
    for name in ["hyp", "mine", "lr=1/text"] {
        assert_eq!(engine(&summary, name)["wer"]["errors"], 1);
    }
    score(&files, "--ref ref.txt --hyp x=hyp.txt --hyp x=a/text").refused(&["two systems"]);
    score(&files, "--ref ref.txt").refused(&["--hyp"]);
    let table = [("t.csv", "call,said,old,new\nc1,yes,no,yes\n")];
    let flags =
        "--ref t.csv --id-column call --ref-column said --hyp-column old --hyp-column new --json";
    assert_eq!(score(&table, flags).exits(0).json()["winner"], "new");
}

#[test]
fn terms_may_have_spoken_forms() {
    let summary = score(
        &with(("terms", "JSON | jason\n\nfile\n")),
        "--ref ref.txt --hyp hyp.txt --terms terms --json",
    )
    .exits(0)
    .json();
    let terms = &summary["engines"][0]["terms"];
    assert_eq!(json!([terms["exact"], terms["spoken"], terms["total"]]), json!([1, 1, 2]));
}

#[test]
fn groups_must_cover_the_references() {
    let flags = "--ref ref.txt --hyp hyp.txt --groups utt2spk --json";
    assert_eq!(
        score(&with(("utt2spk", "u2 ann\nu1 ann\nu3 bob\n")), flags).exits(0).json()["statistics"]
            ["groups"],
        1
    );
    score(&with(("utt2spk", "u1 ann\n")), flags).refused(&["utt2spk", "`u2` has no group"]);
    score(&with(("utt2spk", "u1,ann\n")), flags).refused(&["utt2spk, line 1", "`id group`"]);
}

#[test]
fn columns_give_speakers_and_tags() {
    let table = [(
        "t.tsv",
        "id\tSpeaker\tline\tref\thyp\n1\tann\tphone\ta\tb\n2\tann\troom\ta\ta\n3\tbob\troom\ta\ta\n",
    )];
    let summary = score(&table, "--ref t.tsv --group-by Line --json").exits(0).json();
    assert_eq!(
        json!([summary["statistics"]["grouped_by"], summary["statistics"]["groups"]]),
        json!(["speaker", 2])
    );
    let rows = summary["by_tag"][0]["values"].as_array().unwrap();
    let rates: Vec<_> =
        rows.iter().map(|row| json!([row["value"], row["engines"][0]["wer"]["rate"]])).collect();
    assert_eq!(rates, [json!(["phone", 1.0]), json!(["room", 0.0])]);
}

#[test]
fn only_the_metrics_asked_for_are_given() {
    let summary = score(&PAIR, "--ref ref.txt --hyp hyp.txt --metrics cer --json").exits(0).json();
    assert!(summary["engines"][0]["wer"].is_null());
    assert_eq!(counts(&summary["engines"][0]["cer"]), [0, 0, 1, 22]);
}

#[test]
fn hearing_ranks_and_the_order_as_written_stands_beside_it() {
    let files = [
        ("ref.txt", "u1 ещё всё тут\n"),
        ("a.txt", "u1 ещё всё там\n"),
        ("b.txt", "u1 еще все тут\n"),
    ];
    let run = |flags| score(&files, &format!("--ref ref.txt --hyp a.txt --hyp b.txt {flags}"));
    let heard = run("--json").exits(0).json();
    assert_eq!(
        json!([heard["winner"], heard["verdict"]["order_as_written"]]),
        json!(["b", ["a", "b"]])
    );
    assert!(heard["rules"].as_str().unwrap().starts_with("lenient/ru"));
    let written = run("--json --normalize standard").exits(0).json();
    assert_eq!(written["winner"], "a");
    assert_eq!(engine(&heard, "b")["as_written"]["wer"], engine(&written, "b")["wer"]);
    let printed = run("").words();
    assert!(printed.contains("As written, where style counts too, a would be first"), "{printed}");
}

#[test]
fn alternatives_and_optional_words_are_right_either_way() {
    let files =
        [("r.trn", "{ ok / okay } (uh) it is (u1)\n"), ("h.trn", "okay { it's / it is } (u1)\n")];
    let errors = |flags| {
        score(&files, &format!("--ref r.trn --hyp h.trn --normalize standard --json {flags}"))
            .exits(0)
            .json()["engines"][0]["wer"]
            .clone()
    };
    assert_eq!(counts(&errors("")), [0, 0, 0, 3]);
    assert_eq!(counts(&errors("--no-optional-words")), [0, 1, 0, 4]);
}

#[test]
fn kaldi_text_in_a_folder_is_not_read_as_words() {
    let files = [("a/u1.txt", "red fox"), ("b/u1.txt", "u1 red fox"), ("ref.txt", "u1 red fox")];
    score(&files, "--ref b --hyp b --format kaldi").refused(&["each file in a folder"]);
    let summary = score(&files, "--ref ref.txt --hyp a --format kaldi --json").exits(0).json();
    assert_eq!(counts(&summary["engines"][0]["wer"]), [0, 0, 0, 2]);
}

#[test]
fn other_encodings_must_be_named() {
    let scratch = Scratch::new();
    scratch.write("ref.txt", b"u1 \xe4\xe0\n");
    scratch.write(
        "hyp.txt",
        "\u{feff}u1 да\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let flags = ["score", "--ref", "ref.txt", "--hyp", "hyp.txt", "--json"];
    scratch.run(flags).refused(&["ref.txt, line 1", "--encoding"]);
    let summary =
        scratch.run(flags.into_iter().chain(["--encoding", "windows-1251"])).exits(0).json();
    assert_eq!(counts(&summary["engines"][0]["wer"]), [0, 0, 0, 1]);
}

#[test]
fn one_sides_encoding_never_garbles_the_other() {
    let scratch = Scratch::new();
    scratch.write("ref.txt", b"u1 \xe4\xe0\n");
    scratch.write("hyp.txt", "u1 да\n");
    let run = |flag| scratch.run(["score", "--ref=ref.txt", "--hyp=hyp.txt", "--json", flag]);
    run("--encoding=windows-1251").refused(&["hyp.txt", "UTF-8", "--ref-encoding"]);
    let summary = run("--ref-encoding=windows-1251").exits(0).json();
    assert_eq!(counts(&summary["engines"][0]["wer"]), [0, 0, 0, 1]);
}

#[test]
fn results_are_exported_but_never_over_an_input() {
    let scratch = Scratch::new();
    for (name, contents) in PAIR {
        scratch.write(name, contents);
    }
    let run =
        |flags: &str| scratch.run(format!("score --ref ref.txt --hyp hyp.txt {flags}").split(' '));
    run("--csv out.csv --html out.html --markdown out.md").exits(0);
    assert!(
        ["out.csv", "out.html", "out.md"].iter().all(|name| scratch.read(name).contains("jason"))
    );
    run("--csv hyp.txt").refused(&["hyp.txt"]);
    assert_eq!(scratch.read("hyp.txt"), PAIR[1].1);
}

#[test]
fn one_format_flag_serves_files_of_two_kinds() {
    for (files, flags) in [
        (
            [("r.csv", "id,text\nann,a b\n"), ("h.txt", "ann a c\n")],
            "--ref r.csv --hyp h.txt --format kaldi",
        ),
        (
            [("r.stm", "f 1 s 0 2 a b\n"), ("h.ctm", "f 1 0 1 a\nf 1 1 1 c\n")],
            "--ref r.stm --hyp h.ctm --format stm",
        ),
        ([("r.trn", "{ a }\n"), ("h.trn", "{ b }\n")], "--ref r.trn --hyp h.trn --format lines"),
    ] {
        let summary = score(&files, &format!("{flags} --json")).exits(0).json();
        assert_eq!(summary["engines"][0]["wer"]["substitutions"], 1, "{flags}");
    }
}
