//! Speechmatics' transcript.

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::Result;
use crate::json::{number_in, refuse_error, string_in, text_in};
use crate::words::{confidence_in, list_in};

const UNKNOWN_SPEAKER: &str = "UU";

pub fn fits(answer: &Value) -> bool {
    answer["results"][0]["alternatives"][0].get("content").is_some()
        || answer["results"].is_array() && answer["metadata"]["type"] == "transcription"
}

/// The answer has no running text: it is made of the words and the punctuation between them.
pub fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let pack = &answer["metadata"]["language_pack_info"];
    let (mut whole, mut follows_opening) = (Transcript::default(), false);
    for result in list_in(&answer["results"], "results")? {
        if result["type"] == "speaker_change" {
            continue;
        }
        let best = &result["alternatives"][0];
        let content = text_in(&best["content"], "results[].alternatives[0].content")?;
        let is_mark = result["type"] == "punctuation";
        let side = result["attaches_to"].as_str().unwrap_or(if is_mark { "previous" } else { "" });
        let is_attached = follows_opening || matches!(side, "previous" | "both");
        if !is_attached && !whole.text.is_empty() {
            let language = best["language"].as_str().unwrap_or_default();
            let own = pack["per_language_word_delimiters"][language].as_str();
            whole.text += own.or(pack["word_delimiter"].as_str()).unwrap_or(" ");
        }
        whole.text += content;
        follows_opening = matches!(side, "next" | "both");
        match whole.words.last_mut() {
            Some(last) if is_mark && is_attached => last.text += content,
            _ if is_mark => {}
            _ => whole.words.push(Word {
                text: content.to_owned(),
                start_s: number_in(&result["start_time"]),
                end_s: number_in(&result["end_time"]),
                speaker: string_in(&best["speaker"]).filter(|it| it != UNKNOWN_SPEAKER),
                confidence: confidence_in(&best["confidence"]),
                is_segment: false,
            }),
        }
    }
    Ok(whole)
}
