use std::io::Write;

use asrmark_formats::{Table, TableOptions, read_text};
use flate2::Compression;
use flate2::write::GzEncoder;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_packed_table_is_read_by_the_name_under_its_gz_and_through_all_its_members() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.JSONL.gz");
    let members = [gzip(b"{\"text\": \"one\"}\r\n"), gzip(b"{\"text\": \"two\"}\n")];
    std::fs::write(&path, members.concat()).unwrap();
    let table = Table::read(&path, &TableOptions::default()).unwrap();
    assert_eq!(Vec::from_iter(table.rows().filter_map(|row| row.get(0))), ["one", "two"]);
}

#[test]
fn a_cut_file_and_one_that_expands_past_the_limit_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let megabyte = gzip(&vec![b'a'; 1 << 20]);
    for (bytes, words) in [(megabyte[..99].to_vec(), "cut"), (megabyte.repeat(1025), "1 GiB")] {
        std::fs::write(file.path(), bytes).unwrap();
        let message = read_text(file.path(), None).unwrap_err().message;
        assert!(message.contains(words), "{message}");
    }
}
