//! Rev's nlp, a token a line, and the spoken forms that its `norm.json` allows.

use std::path::{Path, PathBuf};

use asrmark_types::Word;
use foldhash::HashMap;
use serde::Deserialize;

use super::content::{Content, MAX_READINGS, joined};
use super::entities::{Classes, Entities};
use super::{BadTimes, confidence, seconds};
use crate::{Error, Result, excerpt, filled_lines, read_text};

/// A `norm.json`: for each tagged span, the ways to say it.
pub(super) struct SpokenForms {
    path: PathBuf,
    spans: HashMap<String, Span>,
}

#[derive(Deserialize)]
struct Span {
    candidates: Vec<Candidate>,
}

#[derive(Deserialize)]
struct Candidate {
    verbalization: Vec<String>,
}

/// The file in `folder` that belongs to an nlp file: `call.ENDING` for `call.nlp` or `call.ref.nlp`.
pub(super) fn companion(nlp: &Path, folder: &Path, ending: &str) -> Option<PathBuf> {
    let names = [nlp.file_stem()?, nlp.file_prefix()?];
    names.iter().map(|name| folder.join(name).with_added_extension(ending)).find(|it| it.is_file())
}

impl SpokenForms {
    pub(super) fn locate(nlp: &Path, folder: &Path) -> Option<PathBuf> {
        companion(nlp, folder, "norm.json")
    }

    pub(super) fn read(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let spans = serde_json::from_str(&read_text(path, encoding)?).map_err(|error| {
            Error::at_line(
                path,
                error.line() as u32,
                format!("this is not Rev's norm.json: {error}; mend it, or pass --no-alternatives"),
            )
        })?;
        Ok(Self { path: path.to_owned(), spans })
    }

    /// The written form, then each other way to say it, with the span's closing punctuation.
    fn readings(&self, span: &str, written: String, punctuation: &str) -> Result<Vec<String>> {
        let candidates = self.spans.get(span).map_or(&[][..], |span| &span.candidates);
        if candidates.len() >= MAX_READINGS {
            return Err(Error::in_file(
                &self.path,
                format!(
                    "span {} is over the limit of {MAX_READINGS} readings; keep fewer",
                    excerpt(span)
                ),
            ));
        }
        let mut readings = vec![written];
        for candidate in candidates {
            let spoken = candidate.verbalization.join(" ") + punctuation;
            if !readings.contains(&spoken) {
                readings.push(spoken);
            }
        }
        Ok(readings)
    }
}

struct Token<'a> {
    /// With its punctuation.
    word: Word,
    punctuation: &'a str,
    /// The `12` of a tag such as `['12:YEAR']`.
    span: Option<&'a str>,
    /// Its `tags` and `wer_tags`, as they are written.
    tags: [&'a str; 2],
}

/// Entities are kept where `classes` are given.
pub(super) fn parse(
    path: &Path,
    text: &str,
    spoken: Option<&SpokenForms>,
    classes: Option<&Classes>,
    bad_times: &mut BadTimes,
) -> Result<Content> {
    let (mut content, tokens) = (Content::default(), tokens(path, text, bad_times)?);
    for span in tokens.chunk_by(|a, b| a.span.is_some() && a.span == b.span) {
        let written = joined(span.iter().map(|token| token.word.text.as_str()));
        let last = &span[span.len() - 1];
        match spoken.zip(last.span) {
            Some((spoken, id)) => {
                content.push_readings(spoken.readings(id, written, last.punctuation)?)
            }
            None => content.push_words(&written),
        }
        span.iter().for_each(|token| content.describe(token.word.clone()));
    }
    if let Some(classes) = classes {
        let (mut entities, mut start) = (Entities::default(), 0);
        for Token { word, punctuation, tags, .. } in
            tokens.iter().filter(|it| !it.word.text.is_empty())
        {
            let end = start + word.text.len();
            tags.iter()
                .for_each(|tags| entities.add(tags, start..end - punctuation.len(), classes));
            start = end + 1;
        }
        content.tag(entities.found);
    }
    Ok(content)
}

fn tokens<'a>(path: &Path, text: &'a str, bad_times: &mut BadTimes) -> Result<Vec<Token<'a>>> {
    let mut lines = filled_lines(text);
    let Some((header_line, header)) = lines.next() else { return Ok(Vec::new()) };
    let column =
        |name: &str| header.split('|').position(|column| column.trim().eq_ignore_ascii_case(name));
    let word = column("token").ok_or_else(|| {
        Error::at_line(path, header_line, "an nlp file starts with a header such as `token|speaker|ts|endTs|punctuation|case|tags`; \
             add it, or name another --format")
    })?;
    let [speaker, start, end, score, punctuation, tags, wer_tags] =
        ["speaker", "ts", "endTs", "confidence", "punctuation", "tags", "wer_tags"].map(column);
    let width = header.split('|').count();
    let read = |(line, content): (u32, &'a str)| {
        let cells: Vec<&str> = content.split('|').map(str::trim).collect();
        if cells.len() <= word || (cells.len() == 1 && width > 1) {
            return Err(Error::at_line(
                path,
                line,
                format!("{} lacks the header's columns; separate them with `|`", excerpt(content)),
            ));
        }
        let cell = |column: Option<usize>| {
            column.and_then(|column| cells.get(column)).copied().unwrap_or_default()
        };
        let span =
            cell(tags).trim_start_matches(['[', '\'', '"']).split_once(':').map(|(id, _)| id);
        let word = Word {
            text: [cells[word], cell(punctuation)].concat(),
            start_s: seconds(cell(start)),
            end_s: bad_times.end(path, line, [start, end].map(|column| seconds(cell(column)))),
            speaker: Some(cell(speaker)).filter(|name| !name.is_empty()).map(str::to_owned),
            confidence: confidence(cell(score)),
            is_segment: false,
        };
        Ok(Token { word, punctuation: cell(punctuation), span, tags: [tags, wer_tags].map(cell) })
    };
    lines.map(read).collect()
}
