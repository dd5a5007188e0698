//! One stream to the host, on a socket of its own. An empty frame ends the audio.

use std::io;

use asrmark_os::sockets::Offer;
use async_trait::async_trait;
use bytes::Bytes;
use serde_json::json;

use super::channel::{Receiver, Sender, message_in};
use super::process::Output;
use super::{Running, stopped_meanwhile};
use crate::json::number_in;
use crate::{AudioSink, Ends, Event, Failure, Halves, Message, MessageSource};

pub(super) async fn connect(
    host: &Running,
    language: Option<&str>,
    finds_end: bool,
) -> Result<Halves, Failure> {
    let (sender, receiver) = {
        let mut idle = host.link.lock().await;
        let offer = Offer::new().map_err(lost)?;
        let mut link = idle.take().ok_or_else(stopped_meanwhile)?;
        let request = json!({ "language": language, "finds_end": finds_end });
        let halves = link.open(request, offer).await?;
        *idle = Some(link);
        halves
    };
    let mut texts =
        Texts { receiver, output: host.output.clone(), segment: 0, has_just_settled: false };
    // The first message says that the recogniser is ready for audio.
    texts.receive().await?;
    Ok((Box::new(sender), Box::new(texts)))
}

fn lost(error: io::Error) -> Failure {
    Failure::new(Ends::Try, format!("the stream to the host broke: {error}"))
}

#[async_trait]
impl AudioSink for Sender {
    async fn send(&mut self, samples: Bytes) -> Result<(), Failure> {
        self.frame(&samples).await.map_err(lost)
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        self.frame(&[]).await.map_err(lost)
    }
}

struct Texts {
    receiver: Receiver,
    output: Output,
    segment: u32,
    /// The latest text is final, and no end of a turn has followed it.
    has_just_settled: bool,
}

#[async_trait]
impl MessageSource for Texts {
    async fn receive(&mut self) -> Result<Message, Failure> {
        let line = self.receiver.line().await;
        let line =
            line.map_err(|error| Failure::new(Ends::Try, self.output.explain(lost(error))))?;
        let mut message = message_in(&line)?;
        let (mut events, is_final) = (Vec::new(), message["final"] == true);
        let audio_s = number_in(&message["audio_s"]);
        if let Some(text) = message["text"].as_str() {
            events.push(Event::text(self.segment, text, is_final, audio_s));
            self.has_just_settled = is_final;
        }
        let words = serde_json::from_value(message["words"].take()).unwrap_or_default();
        events.extend(Event::words(self.segment, words));
        self.segment += u32::from(is_final);
        if message["ends_turn"] == true {
            // Some plugins end the turn after its final text, and others before.
            let segment = self.segment - u32::from(std::mem::take(&mut self.has_just_settled));
            events.push(Event::TurnEnded { segment, audio_s });
        }
        match message["end"].as_str() {
            Some("now") => events.push(Event::Done),
            Some(_) => return Ok(Message { raw: Bytes::new(), events: vec![Event::Closed] }),
            None => {}
        }
        Ok(Message { raw: line.into(), events })
    }
}
