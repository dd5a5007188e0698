//! The spreadsheet of items: its columns, and the names of its clips.

use asrmark_audio::sha256_hex;
use asrmark_summary::review::Clip;
use asrmark_text::rules::{RuleSet, Rules};

pub const COLUMNS: [&str; 5] = ["item", "recording", "audio", "draft", "text"];

/// Ends in the draft's fingerprint. An engine that is added while the file is away changes drafts,
/// and the name then still shows that the file's own draft was not edited.
pub fn clip_name(clip: &Clip) -> String {
    format!("{}_{}.wav", clip.id, fingerprint(clip, &clip.draft))
}

/// The item and the fingerprint in a path that ends in a [`clip_name`].
pub fn parse_clip_name(path: &str) -> Option<(&str, &str)> {
    path.rsplit(['/', '\\']).next()?.strip_suffix(".wav")?.rsplit_once('_')
}

/// Of the letters alone, since spreadsheets rewrite numbers, quotes and spaces. Persian's rules
/// make its ی equal to the Arabic letter that Windows' code page stores in its place.
///
/// The times count too: another run on the same audio may give the same id to another stretch.
pub fn fingerprint(clip: &Clip, draft: &str) -> String {
    let mut letters = Rules::new(RuleSet::Standard, "fa".parse().ok()).normalize(draft);
    letters.retain(char::is_alphabetic);
    format!("{:.4}", sha256_hex(format!("{} {} {letters}", clip.start_s, clip.end_s).as_bytes()))
}
