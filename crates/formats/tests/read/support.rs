use std::fs;
use std::path::PathBuf;

use asrmark_formats::{Content, Joined, ReadOptions, Result, Source, read_pairs};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, contents) in files {
            folder.write(name, contents);
        }
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// `NAME`, or `FORMAT:NAME`.
    pub fn source(&self, name: &str) -> Source {
        let (format, name) = name
            .split_once(':')
            .map_or((None, name), |(format, name)| (Some(format.parse().unwrap()), name));
        Source { path: self.0.path().join(name), format, column: None }
    }

    pub fn join(&self, reference: &str, hypothesis: &str) -> Result<Joined> {
        read_pairs(&self.source(reference), &[self.source(hypothesis)], &ReadOptions::default())
    }
}

/// Joins two files, each given as a [`Folder::source`] name and its contents.
pub fn join(reference: (&str, &str), hypothesis: (&str, &str)) -> Result<Joined> {
    let files = [reference, hypothesis]
        .map(|(name, contents)| (name.rsplit(':').next().unwrap(), contents));
    Folder::with(&files).join(reference.0, hypothesis.0)
}

/// Each pair as `reference => hypothesis`, with `[a|b]` for alternatives and `MISSING` for no hypothesis.
#[track_caller]
pub fn shown(joined: Result<Joined>) -> Vec<String> {
    let joined = joined.unwrap();
    let stretch = |readings: &Vec<String>| {
        if readings.len() == 1 { readings[0].clone() } else { format!("[{}]", readings.join("|")) }
    };
    let show = |content: &Option<Content>| match content {
        None => "MISSING".to_owned(),
        Some(content) if content.stretches().is_empty() => content.text().to_owned(),
        Some(content) => content.stretches().iter().map(stretch).collect::<Vec<_>>().join(" "),
    };
    let pairs = joined.references.iter().zip(&joined.systems[0].hypotheses);
    pairs
        .map(|(reference, hypothesis)| {
            format!("{} => {}", show(&reference.content), show(hypothesis))
        })
        .collect()
}

#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T>, line: u32, words: &str) {
    let error = result.unwrap_err();
    assert!(error.line == Some(line) && error.to_string().contains(words), "{error}");
}

/// Each word as `text start-end speaker`, and a segment likewise in brackets.
pub fn timed(content: &Option<Content>) -> Vec<String> {
    let show = |word: asrmark_types::Word| {
        let [start, end] =
            [word.start_s, word.end_s].map(|it| it.map_or("_".into(), |it| it.to_string()));
        let shown = format!("{} {start}-{end} {}", word.text, word.speaker.unwrap_or("_".into()));
        if word.is_segment { format!("[{}]", shown.trim()) } else { shown }
    };
    content.clone().unwrap().into_transcript(&[]).words.into_iter().map(show).collect()
}

/// The text and the [`timed`] words of a file that holds one recording's hypothesis.
#[track_caller]
pub fn heard(name: &str, contents: &str) -> (String, Vec<String>) {
    let joined = join(("whole:ref.txt", "yes"), (name, contents)).unwrap();
    let content = &joined.systems[0].hypotheses[0];
    (content.as_ref().unwrap().text().to_owned(), timed(content))
}
