//! vLLM's dialect: 16 kHz audio, settings that are not acknowledged, and one text for the stream.

use bytes::Bytes;
use serde_json::{Map, Value, json};

use super::append;
use crate::json::{bad_answer, reported_error, text_in};
use crate::net::{Dialect, Frame, Progress, WebSocket};
use crate::{Ends, Event, Failure, Halves, MAX_MESSAGE_BYTES};

/// Its greeting has an id where OpenAI's has a session.
pub(super) fn is_its_greeting(message: &Value) -> bool {
    message["type"] == "session.created"
        && message["session"].is_null()
        && message["id"].is_string()
}

pub(super) async fn start(
    socket: WebSocket,
    mut settings: Map<String, Value>,
) -> Result<Halves, Failure> {
    if !settings.contains_key("model") {
        return Err(Failure::new(Ends::Engine, "vLLM needs model=, the model that it serves"));
    }
    settings.insert("type".into(), "session.update".into());
    // A commit that is not final starts the decoding.
    for message in [settings.into(), json!({"type": "input_audio_buffer.commit"})] {
        socket.send(Frame::text(Value::to_string(&message))).await?;
    }
    Ok(socket.halves(Deltas::default()))
}

#[derive(Default)]
struct Deltas(String);

impl Dialect for Deltas {
    const END: &'static str = r#"{"type":"input_audio_buffer.commit","final":true}"#;

    fn audio(samples: Bytes) -> Frame {
        append(&samples)
    }

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure> {
        sent.unanswered.clear();
        match message["type"].as_str() {
            Some("transcription.delta") if self.0.len() > MAX_MESSAGE_BYTES => {
                Err(bad_answer("the engine sends text without end"))
            }
            Some("transcription.delta") => {
                let delta = text_in(&message["delta"], "`delta`")?;
                self.0.push_str(delta);
                Ok(Vec::from_iter(
                    (!delta.is_empty()).then(|| Event::text(0, &self.0, false, None)),
                ))
            }
            Some("transcription.done") => Ok(vec![
                Event::text(0, text_in(&message["text"], "`text`")?, true, None),
                Event::Done,
            ]),
            Some("error") => {
                let is_of_model =
                    message["code"].as_str().is_some_and(|it| it.starts_with("model_"));
                let ends = if is_of_model { Ends::Engine } else { Ends::Recording };
                Err(Failure { ends, ..reported_error(&message["error"]) })
            }
            _ => Ok(Vec::new()),
        }
    }
}
