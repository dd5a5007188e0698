//! ElevenLabs Scribe's `/v1/speech-to-text`.

use asrmark_answers::elevenlabs;

use crate::hosted::{Jobs, Order, Vendor, escaped};
use crate::net::{HttpRequest, values_of};
use crate::{Failure, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "elevenlabs",
    what: "ElevenLabs Scribe",
    example: "scribe=elevenlabs:https://api.elevenlabs.io,key_env=ELEVENLABS_API_KEY",
    own_options: &["model"],
    key_header: ("xi-api-key", ""),
    language: |_, language| language.map(|it| it.code().to_owned()),
    vendor: Some(&VENDOR),
    speakers_option: Some(("diarize", "true")),
    ..Protocol::HOSTED
};

const VENDOR: Vendor = Vendor {
    // The answer comes at once, but the service keeps a copy.
    jobs: Some(Jobs {
        id_at: "/transcription_id",
        answers_at_once: true,
        poll: STORED,
        delete: &[STORED],
        ..Jobs::POLLED
    }),
    ..Vendor::new(submit, |answer| Ok(elevenlabs::read(answer)?))
};

const STORED: &str = "/v1/speech-to-text/transcripts/{id}";
/// In the form this would be ignored, and the audio logged.
const IN_QUERY: &str = "enable_logging";

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let defaults = [
        ("model_id", order.model().or(Some("scribe_v2"))),
        ("language_code", order.language),
        // Otherwise "(laughter)" and the like stand in the text.
        ("tag_audio_events", Some("false")),
    ];
    let defaults = defaults.into_iter().filter(|(name, _)| !order.endpoint.has(name));
    let mut fields: Vec<_> = defaults.filter_map(|(name, it)| Some((name, it?.into()))).collect();
    let mut route = "/v1/speech-to-text".to_owned();
    for (name, value) in &order.endpoint.options {
        match name.as_str() {
            IN_QUERY => route = format!("/v1/speech-to-text?{name}={}", escaped(value)),
            name => fields.extend(values_of(value).into_iter().map(|value| (name, value))),
        }
    }
    Ok(HttpRequest::form(&route, "file", order.audio, &fields))
}
