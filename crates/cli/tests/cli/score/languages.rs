//! Verdicts that style, a script or a mix of languages could make wrong.

use serde_json::{Value, json};

use super::published::score_in;
use super::{engine, score};
use crate::support::{Scratch, shared_data};

const THAI: &str = "วันนี้อากาศดีมาก";
const THAI_SPACED: &str = "วัน นี้ อากาศ ดี มาก";

/// A table of so many copies of `rows`, whose first column is the references.
fn table(header: &str, rows: &[&str], copies: usize) -> String {
    let rows = rows.repeat(copies).into_iter().zip(0..).map(|(row, n)| format!("u{n},{row}\n"));
    format!("id,{header}\n{}", String::from_iter(rows))
}

fn ranked(table: &str, flags: &str) -> Value {
    let flags = format!("--ref t.csv --hyp-column a --hyp-column b --json {flags}");
    score(&[("t.csv", table)], &flags).exits(0).json()
}

fn languages(summary: &Value) -> Value {
    let tables = summary["by_tag"].as_array().unwrap();
    let rows = &tables.iter().find(|table| table["tag"] == "language").unwrap()["values"];
    rows.as_array().unwrap().iter().map(|row| json!([row["value"], row["recordings"]])).collect()
}

#[test]
fn microsoft_beats_amazon_on_earnings_calls_though_not_as_written() {
    let Some(folder) = shared_data("transcripts/en-earnings21-eval10") else { return };
    let flags = "--ref ref.txt --hyp amazon=hyp.amazon.txt --hyp microsoft=hyp.microsoft.txt";
    let summary = score_in(&folder, &format!("{flags} --metrics wer"));
    assert_eq!(summary["winner"], "microsoft");
    assert_eq!(summary["verdict"]["order_as_written"], json!(["amazon", "microsoft"]));
}

#[test]
fn the_order_as_written_is_given_even_where_the_winner_stays() {
    let rows = table(
        "ref,a,b,c",
        &["we have 25 cats,we have 25 cats,we have twenty five cats,we had 25 cats"],
        6,
    );
    let rows = rows.replacen("we have twenty five cats", "we had twenty five cats", 1);
    let summary = ranked(&rows, "--hyp-column c");
    assert_eq!(summary["engines"][1]["name"], "b");
    assert_eq!(summary["verdict"]["order_as_written"], json!(["a", "c", "b"]));
}

#[test]
fn a_right_thai_engine_that_adds_spaces_beats_junk_alone_and_among_english() {
    let thai = format!("{THAI},กขค,{THAI_SPACED}");
    for flags in ["", "--metrics wer", "--normalize none"] {
        let alone = ranked(&table("ref,a,b", &[&thai], 8), flags);
        assert_eq!(json!([alone["ranked_by"], alone["winner"]]), json!(["cer", "b"]));
        assert!(alone["pairs"][0]["cer_difference"].as_f64().unwrap() > 0.8);

        let english = "open the gate,open the gate,open the gate";
        let mixed = ranked(&table("ref,a,b", &[english, english, &thai], 8), flags);
        assert_eq!(json!([mixed["ranked_by"], mixed["winner"]]), json!(["wer", "b"]));
        assert_eq!(engine(&mixed, "b")["wer"]["errors"], 0);
        assert_eq!(languages(&mixed), json!([["en", 16], ["th", 8]]));
    }
}

#[test]
fn each_row_has_the_rules_of_its_column_or_else_of_its_text() {
    let rows = [
        "у меня 25 книг,у меня двадцать пять книг,-,Russian",
        "این ۲۵ کتاب است,اين بيست و پنج كتاب است,-,fa_IR",
        "we have 25 books,we have twenty five books,-,EN",
    ];
    let unnamed = rows.map(|row| row.rsplit_once(',').unwrap().0);
    for sheet in [table("ref,a,b,Lang", &rows, 2), table("ref,a,b", &unnamed, 2)] {
        let summary = ranked(&sheet, "");
        assert_eq!(engine(&summary, "a")["wer"]["errors"], 0);
        assert!(summary["rules"].as_str().unwrap().starts_with("lenient/en,fa,ru@"));
        assert_eq!(languages(&summary), json!([["en", 2], ["fa", 2], ["ru", 2]]));
    }
    let forced = ranked(&table("ref,a,b,language", &rows, 2), "--language ru");
    assert!(forced["rules"].as_str().unwrap().starts_with("lenient/ru@"));
    assert!(forced["notes"].to_string().contains("overrules the language that is named for 4"));
}

#[test]
fn references_of_digits_alone_take_their_language_from_the_engines() {
    let summary = ranked(&table("ref,a,b", &["25,двадцать пять,26"], 6), "");
    assert_eq!(engine(&summary, "a")["wer"]["errors"], 0);
}

#[test]
fn a_lead_that_digits_against_words_could_explain_is_not_called_real() {
    for row in [
        "бізде 25 кітап бар ма жоқ,бізде 25 кітап бар ма жоқ,бізде жиырма бес кітап бар ма жоқ",
        "我们有25本书,我们有25本书,我们有二十五本书",
    ] {
        let sheet = table("ref,a,b", &[row], 20);
        let summary = ranked(&sheet, "");
        let pair = &summary["pairs"][0];
        assert_eq!(
            json!([pair["significant"], pair["numbers_could_explain"]]),
            json!([false, true])
        );
        assert_eq!(summary["verdict"]["too_close_to_call"], json!(["b"]));
        let printed = score(&[("t.csv", &sheet)], "--ref t.csv --hyp-column a --hyp-column b");
        assert!(printed.words().contains("the language has no number rules"));

        // Other errors still tell, and so does a wrong number.
        let deaf = sheet
            .replace("жиырма бес кітап бар", "жиырма бес кітап сол")
            .replace("二十五本书", "26本书");
        let deaf = deaf.replace("сол ма жоқ", "бар ма сол");
        assert_eq!(ranked(&deaf, "")["pairs"][0]["significant"], true, "{row}");
    }
}

#[test]
fn terms_are_judged_by_their_spelling_whatever_ranks() {
    let files =
        [("t.csv", "id,ref,hyp\n1,push it to GitHub,push it to git hub\n"), ("terms", "GitHub")];
    let engine = &score(&files, "--ref t.csv --terms terms --json").exits(0).json()["engines"][0];
    assert_eq!(json!([engine["wer"]["errors"], engine["terms"]["exact"]]), json!([0, 0]));
}

/// What a program is told of each row of a sheet, and the run's summary.
fn told(header: &str, rows: &[&str], flags: &str) -> (Vec<String>, Value) {
    let scratch = Scratch::new();
    let audio = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/format-1/corpus/audio/r01.wav");
    let rows: Vec<_> = rows.iter().map(|row| format!("{audio},{row}")).collect();
    scratch.write(
        "t.csv",
        table(&format!("audio,{header}"), &Vec::from_iter(rows.iter().map(String::as_str)), 1),
    );
    let run =
        ["run", "--corpus=t.csv", "--out=run", "--json", "--engine=e=command:echo :{language}"];
    let summary = scratch.run(run.into_iter().chain(flags.split_whitespace())).exits(0).json();
    let journal = scratch.read("run/raw.jsonl");
    let records = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut calls: Vec<_> = records.filter(|record| record["type"] == "attempt").collect();
    calls.sort_by_key(|call| call["recording"].as_str().unwrap()[1..].parse::<u32>().unwrap());
    (calls.iter().map(|call| call["text"].as_str().unwrap()[1..].to_owned()).collect(), summary)
}

#[test]
fn engines_are_told_each_rows_language_and_never_a_doubtful_one() {
    let named = ["да,ru", "yes,English", "این کتاب است,"];
    let (languages_told, summary) = told("text,language", &named, "");
    assert_eq!(languages_told, ["ru", "en", "fa"]);
    assert_eq!(languages(&summary), json!([["en", 1], ["fa", 1], ["ru", 1]]));
    assert_eq!(told("text,language", &named, "--language uk").0, ["uk"; 3]);

    let rows = [vec!["Мы уже отправили ваш заказ"; 38], vec!["lights off", "Send me the bill"]];
    let (languages_told, _) = told("text", &rows.concat(), "");
    assert_eq!(languages_told[..38], ["ru"; 38]);
    assert!(languages_told[38..].iter().all(|code| code != "ru"), "{languages_told:?}");
}
