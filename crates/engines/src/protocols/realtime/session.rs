//! Asks for a transcription session, and checks that the server has made that one.

use serde_json::{Map, Value, json};

use crate::{Ends, Failure};

pub(super) const RATE: u32 = 24_000;

pub(super) struct Session(Value);

impl Session {
    /// Unless it `finds_end`, the server's voice detection is off and it hears one range.
    pub fn new(settings: Map<String, Value>, finds_end: bool) -> Self {
        let mut session = json!({"type": "transcription", "audio": {"input": {
            "format": {"type": "audio/pcm", "rate": RATE},
            "transcription": {},
            "turn_detection": finds_end.then(|| json!({"type": "server_vad"})),
        }}});
        for (name, value) in settings {
            let parent = match name.as_str() {
                "include" => &mut session,
                "turn_detection" | "noise_reduction" => &mut session["audio"]["input"],
                _ => &mut session["audio"]["input"]["transcription"],
            };
            parent[name] = value;
        }
        Self(session)
    }

    pub fn update(&self) -> Value {
        json!({"type": "session.update", "session": self.0})
    }

    /// For a server with the beta's session, such as speaches, which ignores [`Self::update`].
    pub fn beta_update(&self) -> Value {
        let input = &self.0["audio"]["input"];
        json!({"type": "session.update", "session": {
            "input_audio_transcription": input["transcription"],
            "turn_detection": input["turn_detection"],
        }})
    }

    /// Fails if the server's `session` states another model, language or audio than was asked for.
    pub fn check(&self, session: &Value) -> Result<(), Failure> {
        let (ours, theirs) = (&self.0["audio"]["input"], &session["audio"]["input"]);
        let settings = if is_beta(session) {
            &session["input_audio_transcription"]
        } else {
            &theirs["transcription"]
        };
        let pairs = [
            ("model", &ours["transcription"]["model"], &settings["model"]),
            ("language", &ours["transcription"]["language"], &settings["language"]),
            ("languages", &ours["transcription"]["languages"], &settings["languages"]),
            ("audio format", &ours["format"]["type"], &theirs["format"]["type"]),
            ("audio format", &json!("pcm16"), &session["input_audio_format"]),
            ("sample rate", &ours["format"]["rate"], &theirs["format"]["rate"]),
        ];
        for (name, asked, stated) in pairs {
            // A model's name may stand for one of its dated versions.
            let is_dated =
                |(asked, stated): (&str, &str)| stated.starts_with(&format!("{asked}-20"));
            let agrees =
                asked == stated || asked.as_str().zip(stated.as_str()).is_some_and(is_dated);
            if !(agrees || asked.is_null() || stated.is_null()) {
                let problem = format!("the server's session has the {name} {stated}, not {asked}");
                return Err(Failure::new(Ends::Engine, problem));
            }
        }
        Ok(())
    }
}

pub(super) fn is_beta(session: &Value) -> bool {
    session.get("input_audio_transcription").is_some()
}
