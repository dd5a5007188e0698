//! Tells the reports that asrmark wrote, in any release, from the user's own files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use asrmark_audio::sha256_hex;
use asrmark_render::csv::is_as_written as is_csv;

/// Holds the page's heading, which follows its style sheet.
const HEAD_BYTES: u64 = 256 << 10;
const SEAL: &str = "\n<!-- asrmark ";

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

/// People write into a Markdown report, so it ends with a hash that shows whether they have.
pub fn sealed(markdown: &str) -> String {
    format!("{markdown}{SEAL}{:.16} -->\n", sha256_hex(markdown.as_bytes()))
}

fn is_page(text: &str) -> bool {
    text.starts_with("<!doctype html>") && text.contains("<span>· asrmark</span></h1>")
}

fn is_markdown(text: &str) -> bool {
    match text.rsplit_once(SEAL) {
        Some((report, _)) => sealed(report) == text,
        None => {
            text.starts_with("# Speech recognition")
                && text.contains("\n### As it was run\n")
                && text.contains("\n### What this does not show\n")
        }
    }
}

fn is_summary(text: &str) -> bool {
    let fields = ["format", "rules", "corpus", "verdict", "engines", "statistics"];
    serde_json::from_str::<serde_json::Value>(text)
        .is_ok_and(|summary| fields.iter().all(|field| summary.get(field).is_some()))
}
