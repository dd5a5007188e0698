use asrmark_formats::{MAX_COLUMNS, MAX_FILE_BYTES, Result, Table, TableOptions, read_text};

use crate::support::{Folder, refused};

fn read(name: &str, contents: impl AsRef<[u8]>) -> Result<Table> {
    let folder = Folder::with(&[]);
    Table::read(
        &folder.write(name, contents),
        &TableOptions { known: &["id", "text"], ..TableOptions::default() },
    )
}

/// Each row as `line id=text`.
#[track_caller]
fn rows(name: &str, contents: impl AsRef<[u8]>) -> Vec<String> {
    let table = read(name, contents).unwrap();
    let [id, text] = ["id", "text"].map(|name| table.column(&[name]).unwrap());
    table
        .rows()
        .map(|row| format!("{} {}={}", row.line, row.get(id).unwrap(), row.get(text).unwrap()))
        .collect()
}

#[test]
fn separators_case_and_line_ends_do_not_matter() {
    for contents in [
        "id,text\na,\"yes, да\"\nb,\n",
        "\u{feff}ID;Text\r\na;yes, да\r\nb\r\n",
        " Text \tid\t\ryes, да\ta\t\r\tb",
        "\"id\"|\"text\"\n\"a\"|\"yes, да\"\nb|\nid|text\n```\n",
    ] {
        assert_eq!(rows("t.csv", contents), ["2 a=yes, да", "3 b="], "{contents}");
    }
}

#[test]
fn titles_and_empty_rows_are_passed_over_and_still_counted() {
    let contents = "\"Calls, May\nText\n\nid;text\n\na;\"two\nlines\"\n;\n\nb;x\n";
    assert_eq!(rows("t.csv", contents), ["6 a=two\nlines", "10 b=x"]);
}

#[test]
fn stray_quotes_in_a_tsv_are_text() {
    let contents = "id\ttext\na\t\"Go, he said\nb\tand went\"\nc\t\"No,\" I said\n";
    assert_eq!(
        rows("t.tsv", contents),
        ["2 a=\"Go, he said", "3 b=and went\"", "4 c=\"No,\" I said"]
    );
    assert_eq!(
        rows("t.tsv", "id\ttext\na\t\"\"\"No\"\"\"\nb\t\"x\ny\"\n"),
        ["2 a=\"No\"", "3 b=x\ny"]
    );
}

#[test]
fn a_table_that_would_lose_text_is_refused() {
    refused(read("t.csv", "id,text\na,\"open\nb,x\n"), 2, "quote");
    refused(read("t.csv", "id,text\na,x\nb,yes, no\n"), 3, "3 cells");
    refused(read("t.csv", "id,text\na;x\n"), 2, "separator");
    refused(read("t.csv", "id:text\na:x\n"), 1, "separated by");
    refused(read("t.csv", "id,text,TEXT\na,x,y\n"), 1, "two columns");
    refused(read("t.csv", "\nid,text\n,\n"), 2, "no rows");
    refused(read("t.csv", ""), 1, "no rows");
}

#[test]
fn json_rows_are_lines_or_an_array() {
    let lines = "{\"id\": 7, \"text\": \"\\u0434\\u0430\"}\n\n{\"Text\": \"\",\n \"ID\": \"b\"}\n";
    assert_eq!(rows("t.jsonl", lines), ["1 7=да", "3 b="]);
    assert_eq!(rows("t.json", "[\n{\"id\": \"a\", \"text\": \"x\"}]"), ["2 a=x"]);
    refused(read("t.jsonl", "{\"id\": 1}\n{\"id\": 2\n{\"id\": 3}\n"), 2, "malformed JSON");
    refused(read("t.jsonl", "{\"id\": 1, \"id\": 2}"), 1, "twice");
    assert_eq!(rows("t.jsonl", r#"{"_id": 0, "id": "a", "text": "x"}"#), ["1 a=x"]);
}

#[test]
fn json_fields_keep_their_types() {
    let table = read("t.jsonl", r#"{"n": 1.5, "s": "1.5", "list": ["a"], "none": null}"#).unwrap();
    let row = table.rows().next().unwrap();
    let values: Vec<_> = (0..4).map(|column| row.value(column)).collect();
    assert_eq!(serde_json::json!(values), serde_json::json!([1.5, "1.5", ["a"], null]));
}

#[test]
fn a_column_shows_what_its_commas_mean() {
    let numbers = |cells: &str| read("t.csv", format!("id;text\n{cells}")).unwrap().numbers(1);
    assert_eq!(numbers("a;1,500\nb;2,5\nc;\n"), Ok(vec![Some(1.5), Some(2.5), None]));
    assert_eq!(numbers("a;1,500\nb;2.5\n"), Ok(vec![Some(1500.0), Some(2.5)]));
    assert_eq!(numbers("a;2,5\nb;0.125\n"), Ok(vec![Some(2.5), Some(0.125)]));
    refused(numbers("a;1.200\nb;2,5\n"), 2, "the point in `1.200`");
    refused(numbers("a;2,5\nb;2.5\nc;1,500\n"), 4, "the comma in `1,500`");
    refused(numbers("a;3\nb;1,500\n"), 3, "decimal or a thousands");
}

#[test]
fn utf16_needs_its_mark_and_other_encodings_their_name() {
    let folder = Folder::with(&[]);
    let decoded = |bytes: &[u8], encoding| read_text(&folder.write("t", bytes), encoding);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = "\u{feff}a\r\nда".encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(decoded(&bytes, None).unwrap(), "a\nда");
        refused(decoded(&bytes[2..], None), 1, "--encoding");
    }
    refused(decoded(b"a\n\xe4\xe0", None), 2, "--encoding");
    assert_eq!(decoded(b"a\n\xe4\xe0", Some("cp1251")).unwrap(), "a\nда");
    for (name, text) in [("windows_1251", "д"), ("latin-1", "ä")] {
        assert_eq!(decoded(b"\xe4", Some(name)).unwrap(), text);
    }
    assert!(decoded(b"a", Some("klingon")).unwrap_err().message.contains("not known"));
}

#[test]
fn limits_are_kept() {
    let wide: String = (0..=MAX_COLUMNS).map(|column| format!("{{\"c{column}\": 1}}\n")).collect();
    refused(read("t.jsonl", wide), 1001, "limit of 1000 columns");
    let folder = Folder::with(&[]);
    let path = folder.write("huge.txt", "");
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(read_text(&path, None).unwrap_err().message.contains("limit of 1 GiB"));
}

#[test]
fn a_workbook_gives_its_one_visible_table() {
    let calls = include_bytes!("../workbooks/calls.xlsx");
    assert_eq!(rows("calls.XLSX", calls), ["4 1001=да, ещё", "6 b="]);
    let table = read("calls.xlsx", calls).unwrap();
    let [day, length] = ["day", "length"].map(|name| table.column(&[name]).unwrap());
    assert_eq!(table.rows().next().unwrap().get(day), Some("2026-05-03"));
    refused(table.numbers(length), 4, "`0:01:30.000` is not a number");
    let two = read("t.xlsx", include_bytes!("../workbooks/two-tables.xlsx"));
    assert!(two.unwrap_err().message.contains("`Calls` and `Old`"));
    assert!(read("t.xlsx", &calls[..900]).unwrap_err().message.contains("as a workbook"));
}

#[test]
fn a_sheet_of_transcripts_is_not_passed_over_for_one_with_more_columns() {
    let folder = Folder::with(&[]);
    let path = folder.write("t.xlsx", include_bytes!("../workbooks/by-language.xlsx"));
    let options = TableOptions { known: &["id", "speaker", "text"], ..TableOptions::default() };
    assert!(Table::read(&path, &options).unwrap_err().message.contains("`en` and `ru`"));
}

#[test]
fn a_workbooks_texts_are_as_it_shows_them_and_its_numbers_are_exact() {
    let folder = Folder::with(&[]);
    let path = folder.write("t.xlsx", include_bytes!("../workbooks/shown.xlsx"));
    let texts = ["50%", "10:30", "$1,250.50", "3 May", "6:00 PM", "2.5", "1/2"];
    let joined = folder.join("t.xlsx", "t.xlsx");
    assert_eq!(joined.as_ref().unwrap().references[0].id, "001");
    assert_eq!(crate::support::shown(joined), texts.map(|text| format!("{text} => {text}")));
    let table =
        Table::read(&path, &TableOptions { known: &["id"], ..TableOptions::default() }).unwrap();
    assert_eq!(table.numbers(table.column(&["start"]).unwrap()).unwrap()[0], Some(1.2345));
}

#[test]
fn json_fields_may_come_in_any_order_and_leave_gaps() {
    let json = "{\"a\": 1, \"id\": \"x\", \"b\": 2, \"text\": \"one\"}\n{\"text\": \"two\", \"b\": null, \"id\": \"y\"}";
    assert_eq!(rows("t.jsonl", json), ["1 x=one", "2 y=two"]);
}

#[test]
fn a_text_whose_number_format_is_not_known_is_refused() {
    let folder = Folder::with(&[]);
    folder.write("t.ods", include_bytes!("../workbooks/percentage.ods"));
    refused(folder.join("t.ods", "t.ods"), 3, ".xlsx");
}

#[test]
fn parquet_of_another_name_is_not_taken_for_text() {
    let folder = Folder::with(&[]);
    folder.write("t.csv", b"PAR1\x15\x04\xff");
    assert!(folder.join("t.csv", "t.csv").unwrap_err().message.contains(".parquet"));
}
