//! The file that an Amazon Transcribe job writes.

use std::collections::HashMap;

use asrmark_types::{Transcript, Word};
use serde_json::Value;

use crate::json::{number_in, refuse_error, string_in, text_in};
use crate::words::{confidence_in, items, transcript};
use crate::{Result, channels};

pub(crate) fn fits(answer: &Value) -> bool {
    answer["results"]["transcripts"].is_array()
}

pub(crate) fn read(answer: &Value) -> Result<Transcript> {
    refuse_error(answer)?;
    let results = &answer["results"];
    let text = text_in(&results["transcripts"][0]["transcript"], "results.transcripts[0]")?;
    // Older results name a word's speaker only here, by the word's start.
    let labelled = items(&results["speaker_labels"]["segments"]).iter();
    let speakers: HashMap<_, _> = (labelled.flat_map(|segment| items(&segment["items"])))
        .filter_map(|item| Some((item["start_time"].as_str()?, &item["speaker_label"])))
        .collect();
    let channels = items(&results["channel_labels"]["channels"]);
    if channels.len() < 2 {
        return Ok(transcript(text, words(&results["items"], &speakers)?));
    }
    let channel = |it: &Value| Ok(Transcript::of_words(words(&it["items"], &speakers)?));
    Ok(channels::merged(channels.iter().map(channel).collect::<Result<_>>()?))
}

fn words(list: &Value, speakers: &HashMap<&str, &Value>) -> Result<Vec<Word>> {
    let mut words: Vec<Word> = Vec::new();
    for item in items(list) {
        let best = &item["alternatives"][0];
        let content = text_in(&best["content"], "items[].alternatives[0].content")?;
        if item["type"] == "punctuation" {
            words.last_mut().into_iter().for_each(|last| last.text += content);
            continue;
        }
        let listed = || string_in(speakers.get(item["start_time"].as_str()?)?);
        words.push(Word {
            text: content.to_owned(),
            start_s: number_in(&item["start_time"]),
            end_s: number_in(&item["end_time"]),
            speaker: string_in(&item["speaker_label"]).or_else(listed),
            confidence: confidence_in(&best["confidence"]),
            is_segment: false,
        });
    }
    Ok(words)
}
