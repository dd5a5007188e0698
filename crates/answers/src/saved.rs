//! An answer that someone saved, whose engine is known only by its layout.

use asrmark_types::Transcript;
use serde_json::Value;

use crate::json::refuse_error;
use crate::words::with_text;
use crate::{
    Result, assemblyai, aws, azure, deepgram, elevenlabs, google, soniox, speechmatics, whisper,
    whisper_cpp,
};

#[derive(Debug)]
pub struct Saved {
    /// Whose layout it is. `None` for the `text` or `segments` that Whisper and many others write.
    pub engine: Option<&'static str>,
    pub recordings: Vec<Recording>,
}

#[derive(Debug)]
pub struct Recording {
    /// Set where an answer may hold several.
    pub name: Option<String>,
    pub transcript: Result<Transcript>,
}

type Layout = (&'static str, fn(&Value) -> bool, fn(&Value) -> Result<Transcript>);

const LAYOUTS: [Layout; 8] = [
    ("Deepgram", deepgram::fits, deepgram::read),
    ("Amazon Transcribe", aws::fits, aws::read),
    ("Azure", azure::fits, azure::read),
    ("whisper.cpp", whisper_cpp::fits, whisper_cpp::read),
    ("ElevenLabs", elevenlabs::fits, elevenlabs::read),
    ("Soniox", soniox::fits, soniox::read),
    ("Speechmatics", speechmatics::fits, speechmatics::read),
    ("AssemblyAI", assemblyai::fits, assemblyai::read),
];

/// `None` where the value is neither a known engine's answer nor a report of an error.
pub fn read_saved(answer: &Value) -> Option<Saved> {
    let only = |transcript| vec![Recording { name: None, transcript }];
    let (engine, recordings) = match LAYOUTS.iter().find(|(_, fits, _)| fits(answer)) {
        Some((name, _, read)) => (Some(*name), only(read(answer))),
        None if google::fits(answer) => (Some("Google"), google::recordings(answer)),
        None if whisper::fits(answer) => (None, only(whisper::read(answer))),
        None => (None, only(Err(refuse_error(answer).err()?))),
    };
    let checked = |it: Recording| Recording { transcript: it.transcript.and_then(with_text), ..it };
    Some(Saved { engine, recordings: recordings.into_iter().map(checked).collect() })
}
