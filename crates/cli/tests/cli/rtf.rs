use serde_json::{Value, json};

use crate::support::Scratch;

fn from_file(name: &str, contents: &str, flags: &[&str]) -> Value {
    let scratch = Scratch::new();
    scratch.write(name, contents);
    scratch.run([&["rtf", "--json", "--from", name], flags].concat()).exits(0).json()
}

#[test]
fn two_minutes_in_thirty_seconds_in_any_digits() {
    let expected = json!({"files": 1, "audio_s": 120.0, "processing_s": 30.0,
        "rtf_total": 0.25, "rtf_mean": 0.25, "rtfx_total": 4.0, "rtfx_mean": 4.0});
    for pair in ["120:30", "۱۲۰:۳۰٫۰", "١٢٠:٣٠", "120,0:30"] {
        assert_eq!(Scratch::new().run(["rtf", pair, "--json"]).exits(0).json(), expected, "{pair}");
    }
}

#[test]
fn names_both_aggregates_and_both_directions() {
    let shown = Scratch::new().run(["rtf", "10:2", "100:90"]).exits(0).stdout;
    let row = |name| shown.lines().find(|line| line.contains(name)).unwrap();
    assert!(row("total").contains("0.836") && row("total").contains("1.196"), "{shown}");
    assert!(row("mean").contains("0.55") && row("mean").contains("3.056"), "{shown}");
    assert!(shown.contains("RTF (lower is faster)") && shown.contains("RTFx (higher is faster)"));
}

#[test]
fn impossible_durations_are_refused() {
    for pair in ["0:1", "1:0", "1:-2", "-1:2", "inf:1", "1:NaN", "1e999:1"] {
        Scratch::new().run(["rtf", "--", pair]).refused(&[pair, "above zero"]);
    }
    Scratch::new().run(["rtf", "1:30:20"]).refused(&["AUDIO_S:PROCESSING_S"]);
    Scratch::new().run(["rtf", "1,500:20"]).refused(&["decimal or a thousands"]);
    Scratch::new().run(["rtf", "1e-300:1e300"]).refused(&["too far apart"]);
}

#[test]
fn a_table_gives_what_its_pairs_give() {
    let expected = Scratch::new().run(["rtf", "10:2.5", "100:90.125", "--json"]).exits(0).json();
    for (name, contents) in [
        ("a.csv", "audio_s,processing_s\n10,2.5\n100,90.125\n"),
        (
            "b.csv",
            "Run of 3 May\r\n\r\nFile;Processing (s);Audio (s)\r\na;2,5;10\r\n;;\r\nb;90,125;100\r\nTotal;92,625;110\r\n",
        ),
        ("c.tsv", "duration\tprocessing_ms\n۱۰\t۲۵۰۰\n۱۰۰\t۹۰۱۲۵\n"),
        (
            "d.jsonl",
            "{\"audio_s\": 10, \"processing_s\": 2.5}\n{\"processing_s\": \"90.125\", \"audio_s\": 100}\n",
        ),
        ("e.txt", "10:2.5\n100:90.125\n"),
        ("f.csv", "10,2.5\n100,90.125\n"),
    ] {
        assert_eq!(from_file(name, contents, &[]), expected, "{name}");
    }
    let own = ["--audio-column", "len", "--processing-column", "took"];
    assert_eq!(from_file("g.csv", "took,len\n2.5,10\n90.125,100\n", &own), expected);
}

#[test]
fn a_bad_row_is_named() {
    let scratch = Scratch::new();
    for (rows, cause) in [("5,0", "above zero"), ("5,", "missing"), ("5,soon", "not a number")] {
        scratch.write("times.csv", format!("audio_s,processing_s\n10,2\n{rows}\n"));
        scratch.run(["rtf", "--from", "times.csv"]).refused(&["times.csv, line 3", cause]);
    }
}
