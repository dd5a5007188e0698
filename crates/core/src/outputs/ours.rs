//! Tells the reports that asrmark wrote, in any release, from the user's own files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use asrmark_render::csv::is_as_written as is_csv;
use asrmark_render::markdown::is_as_written as is_markdown;

/// Holds the page's heading, which follows its style sheet.
const HEAD_BYTES: u64 = 256 << 10;

/// Whether replacing this file loses nothing of the user's.
pub fn is_replaceable(path: &Path) -> io::Result<bool> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(HEAD_BYTES).read_to_end(&mut bytes)?;
    if bytes.starts_with(b"# Speech recognition") || bytes.starts_with(b"{") {
        file.take(asrmark_formats::MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    Ok(text.is_empty() || [is_page, is_markdown, is_csv, is_summary].iter().any(|is| is(&text)))
}

fn is_page(text: &str) -> bool {
    text.starts_with("<!doctype html>") && text.contains("<span>· asrmark</span></h1>")
}

fn is_summary(text: &str) -> bool {
    let fields = ["format", "rules", "corpus", "verdict", "engines", "statistics"];
    serde_json::from_str::<serde_json::Value>(text)
        .is_ok_and(|summary| fields.iter().all(|field| summary.get(field).is_some()))
}
