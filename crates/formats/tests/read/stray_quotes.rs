use asrmark_formats::{Result, Table, TableOptions};

use crate::support::refused;

fn texts(table: &str) -> Result<Vec<String>> {
    let options = TableOptions { known: &["audio", "id", "text"], ..TableOptions::default() };
    let table = Table::parse("a.csv".as_ref(), table, &options)?;
    let column = table.require(&["text"], "")?;
    Ok(table.rows().map(|row| row.get(column).unwrap().to_owned()).collect())
}

#[test]
fn two_stray_quotes_never_swallow_the_rows_between_them() {
    for table in [
        "audio,text\na.wav,one\nb.wav,\"two\nc.wav,three\nd.wav,four\"\ne.wav,five\n",
        "id;text\nu1;one\nu2;\"two\nu3;three\"\n",
        "text,audio\none,a.wav\n\"two,b.wav\nthree\",c.wav\n",
    ] {
        refused(texts(table), 3, "closed only in a later row");
    }
}

#[test]
fn a_text_of_several_lines_is_one_cell() {
    let table = "id,text\nu1,\"Well, hello.\nYes, hello.\"\nu2,bye\n";
    assert_eq!(texts(table).unwrap(), ["Well, hello.\nYes, hello.", "bye"]);
}
