use std::fs;
use std::path::Path;

use crate::*;

fn run() -> Record {
    Record::Run(Box::new(Run {
        format: FORMAT,
        id: "r".into(),
        corpus: CorpusInfo::default(),
        conditions: Conditions::default(),
        shard: None,
    }))
}

fn attempt(recording: &str) -> Record {
    Record::Attempt(Box::new(Attempt {
        engine: "e".into(),
        recording: recording.into(),
        ok: true,
        text: Some("привет\n".into()),
        ..Attempt::default()
    }))
}

fn write(dir: &Path, records: &[Record]) {
    Writer::open(dir, drop).unwrap().append_all(records).unwrap();
}

fn read(dir: &Path) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    Reader::open(dir)?.read(|record| {
        records.push(record);
        Ok(())
    })?;
    Ok(records)
}

#[test]
fn a_journal_torn_at_any_byte_resumes_with_every_whole_record() {
    let dir = tempfile::tempdir().unwrap();
    let records = [run(), attempt("a"), attempt("b")];
    write(dir.path(), &records);
    let path = dir.path().join(FILE_NAME);
    let bytes = fs::read(&path).unwrap();
    for length in 0..=bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        let mut kept = 0;
        let mut writer = Writer::open(dir.path(), |_| kept += 1).unwrap();
        let whole = bytes[..bytes.len().min(length + 1)].iter().filter(|&&b| b == b'\n').count();
        assert_eq!(kept, whole);
        writer.append_all(&records[kept..]).unwrap();
        assert_eq!(read(dir.path()).unwrap(), records, "torn at {length}");
    }
}

#[test]
fn a_reader_follows_a_growing_journal_across_blocks() {
    let dir = tempfile::tempdir().unwrap();
    let mut writer = Writer::open(dir.path(), drop).unwrap();
    writer.append(&run()).unwrap();
    let mut reader = Reader::open(dir.path()).unwrap();
    let mut seen = Vec::new();
    let attempts: Vec<_> = (0..12_000).map(|n| attempt(&n.to_string())).collect();
    for half in attempts.chunks(6_000) {
        writer.append_all(half).unwrap();
        let visit = |record| {
            seen.push(record);
            Ok(())
        };
        reader.read(visit).unwrap();
    }
    assert!(seen[1..] == attempts);
}

#[test]
fn damage_is_refused_with_its_line() {
    let dir = tempfile::tempdir().unwrap();
    write(dir.path(), &[run(), attempt("a"), attempt("b")]);
    let path = dir.path().join(FILE_NAME);
    let clean = fs::read_to_string(&path).unwrap();
    fs::write(&path, clean.replace(r#""recording":"b""#, r#""recording":"#)).unwrap();
    assert!(matches!(read(dir.path()), Err(Error::Damaged { line: 3, .. })));
}

#[test]
fn whole_json_is_damage_and_not_a_torn_line_even_without_a_line_end() {
    let dir = tempfile::tempdir().unwrap();
    write(dir.path(), &[run(), attempt("a")]);
    let path = dir.path().join(FILE_NAME);
    let clean = fs::read_to_string(&path).unwrap();
    for (from, to) in
        [("audio_s\":0", "audio_s\":-1"), ("sent_ns\":0", "sent_ns\":1"), ("text", "x")]
    {
        fs::write(&path, clean.trim_end().replace(from, to)).unwrap();
        assert!(matches!(read(dir.path()), Err(Error::Damaged { line: 2, .. })), "{to}");
    }
}

#[test]
fn a_bom_crlf_and_blank_lines_change_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let records = [run(), attempt("a")];
    write(dir.path(), &records);
    let path = dir.path().join(FILE_NAME);
    let clean = fs::read_to_string(&path).unwrap();
    fs::write(&path, format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n"))).unwrap();
    assert_eq!(read(dir.path()).unwrap(), records);
}

#[test]
fn a_newer_format_says_so() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join(FILE_NAME), "{\"format\":99,\"all\":\"new\"}").unwrap();
    assert!(matches!(read(dir.path()), Err(Error::Newer { format: 99, .. })));
}

#[test]
fn another_programs_file_is_never_overwritten() {
    let dir = tempfile::tempdir().unwrap();
    for contents in ["my notes", "{\"mine\":1}\n"] {
        fs::write(dir.path().join(FILE_NAME), contents).unwrap();
        assert!(matches!(Writer::open(dir.path(), drop), Err(Error::Damaged { line: 1, .. })));
    }
}

#[test]
fn two_writers_cannot_share_a_folder() {
    let dir = tempfile::tempdir().unwrap();
    let _first = Writer::open(dir.path(), drop).unwrap();
    assert!(matches!(Writer::open(dir.path(), drop), Err(Error::InUse { .. })));
}

#[test]
fn differences_name_the_condition() {
    let opus = Conditions { codec: "opus".parse().unwrap(), ..Conditions::default() };
    assert_eq!(opus.differences(&Conditions::default()), ["codec is opus, not pcm"]);
}

#[test]
fn what_is_added_to_a_journal_of_format_1_follows_one_line_that_raises_it() {
    for run in ["files", "live"] {
        let stored = format!("../cli/tests/stored/format-1/{run}/{FILE_NAME}");
        let (dir, stored) = (tempfile::tempdir().unwrap(), fs::read_to_string(stored).unwrap());
        let path = dir.path().join(FILE_NAME);
        fs::write(&path, &stored).unwrap();
        drop(History::open(dir.path(), false).unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), stored);

        let charge = Record::Charge(Charge { engine: "mock".into(), audio_s: 1.0 });
        for _ in 0..2 {
            History::open(dir.path(), false).unwrap().1.unwrap().append(&charge).unwrap();
        }
        let charges = "{\"type\":\"charge\",\"engine\":\"mock\",\"audio_s\":1.0}\n".repeat(2);
        let expected = format!("{stored}{{\"type\":\"upgrade\",\"format\":{FORMAT}}}\n{charges}");
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    }
}

#[test]
fn a_hidden_setting_of_format_1_stands_for_any_value() {
    let engine = |target: &str| EngineRecord { target: target.into(), ..EngineRecord::default() };
    let changes = |before, now| engine(now).differences(&engine(before)).len();
    assert_eq!(changes("a?model_key=[hidden]&b=1", "a?model_key=[hidden]81db&b=1"), 0);
    assert_eq!(changes("a?model_key=[hidden]&b=1", "a?model_key=[hidden]81db&b=2"), 1);
    assert_eq!(changes("a?model_key=[hidden]d35c&b=1", "a?model_key=[hidden]81db&b=1"), 1);
}
