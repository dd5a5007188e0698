//! What an adapter for streamed audio provides, and the one loop that drives it.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, OnceLock};

use asrmark_types::{Transcript, Update, Word};
use async_trait::async_trait;
use bytes::Bytes;
use tokio::time::Instant;

use crate::json::words::joined;
use crate::secrets::Secrets;
use crate::{Ends, Failure, Format};

/// The two halves of one stream, which are used at the same time.
pub type Halves = (Box<dyn AudioSink>, Box<dyn MessageSource>);

/// An engine that takes audio as it is spoken. Many tasks may use it at once.
#[async_trait]
pub trait StreamEngine: Send + Sync {
    /// The samples that it takes. Only one that passes `rate` on to its engine may ask for the
    /// audio's own.
    fn format(&self) -> Format {
        Format::Pcm
    }

    /// Connects and configures one stream, before the clock starts. `language` is in the
    /// protocol's own spelling, and `rate` is that of the samples, in Hz.
    async fn connect(&self, language: Option<&str>, rate: u32) -> Result<Halves, Failure>;

    /// As [`Self::connect`], with the engine's own detection of a turn's end switched on. Most
    /// protocols always have it on.
    async fn connect_finding_end(
        &self,
        language: Option<&str>,
        rate: u32,
    ) -> Result<Halves, Failure> {
        self.connect(language, rate).await
    }
}

#[async_trait]
pub trait AudioSink: Send {
    /// Says, before any audio, that it will come faster than it is spoken.
    fn set_unpaced(&mut self) {}

    /// Sends 16-bit samples, and returns when the socket has taken them.
    async fn send(&mut self, samples: Bytes) -> Result<(), Failure>;

    /// Says that the audio has ended.
    async fn finish(&mut self) -> Result<(), Failure>;
}

#[async_trait]
pub trait MessageSource: Send {
    /// Waits for the next message. Safe to cancel. A hang-up before the last text is a failure.
    async fn receive(&mut self) -> Result<Message, Failure>;
}

/// One message of an engine, and what it means.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// The message as it came, apart from keys. Empty for a hang-up.
    pub raw: Bytes,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Text(Update),
    /// The words of the final text that this segment has just had.
    Words {
        segment: u32,
        words: Vec<Word>,
    },
    /// The engine takes the speaker's turn to be over after this segment, whose final text may
    /// still be to come. `audio_s` is where in the audio, if the protocol tells.
    TurnEnded {
        segment: u32,
        audio_s: Option<f64>,
    },
    /// This message finishes the stream.
    Done,
    /// The engine closed normally, so the message before this one finished the stream.
    Closed,
}

impl Event {
    pub fn text(segment: u32, text: &str, is_final: bool, audio_s: Option<f64>) -> Self {
        Event::Text(Update { segment, text: text.to_owned(), is_final, audio_s })
    }

    /// `None` for no words.
    pub(crate) fn words(segment: u32, words: Vec<Word>) -> Option<Self> {
        (!words.is_empty()).then_some(Event::Words { segment, words })
    }
}

/// Decides when each chunk of audio is sent.
pub trait Pace: Send {
    /// Whether chunks come no faster than they are spoken.
    const IS_REAL_TIME: bool;

    /// Waits until the next chunk is due, and gives its 16-bit samples. `None` ends the audio.
    fn next_chunk(&mut self) -> impl Future<Output = Result<Option<Bytes>, Failure>> + Send;

    /// The last chunk had to wait for the engine, which has just taken it.
    fn was_blocked(&mut self) {}
}

/// Gets each message of a stream with the moment at which it came. A failure ends the stream.
pub trait Listener: Send {
    fn take(
        &mut self,
        message: Message,
        at: Instant,
    ) -> impl Future<Output = Result<(), Failure>> + Send;
}

/// A connection that is ready for one recording.
pub struct Stream {
    halves: Halves,
    secrets: Arc<Secrets>,
    audio_ended: OnceLock<Instant>,
    /// By segment.
    finals: BTreeMap<u32, Transcript>,
}

impl Stream {
    pub(crate) fn new(halves: Halves, secrets: Arc<Secrets>) -> Self {
        Stream { halves, secrets, audio_ended: OnceLock::new(), finals: BTreeMap::new() }
    }

    pub fn has_sent_all(&self) -> bool {
        self.audio_ended.get().is_some()
    }

    /// Takes the final texts that have come so far.
    pub fn final_text(&mut self) -> Transcript {
        // A key may have come in pieces that were too short to be known.
        let segments = std::mem::take(&mut self.finals).into_values();
        self.secrets.hide_in_transcript(joined(segments.collect()))
    }

    /// Sends and receives at once. Returns the final text, and when the engine finished it.
    pub async fn run(
        &mut self,
        pace: &mut impl Pace,
        listener: &mut impl Listener,
    ) -> Result<(Transcript, Instant), Failure> {
        let at = self.exchange(pace, listener).await?;
        Ok((self.final_text(), at))
    }

    async fn exchange(
        &mut self,
        pace: &mut impl Pace,
        listener: &mut impl Listener,
    ) -> Result<Instant, Failure> {
        let Stream { halves: (sink, source), secrets, audio_ended, finals } = self;
        let mut receiving =
            pin!(receive_all(&mut **source, listener, secrets, audio_ended, finals));
        let result = tokio::select! {
            biased;
            // When a send fails, the other half usually learns why: an error or a close reason.
            sent = send_all(&mut **sink, pace, audio_ended) => {
                receiving.await.and_then(|received| sent.map(|()| received))
            }
            received = &mut receiving => received,
        };
        result.map_err(|failure| secrets.hide_in_failure(failure))
    }
}

pub(crate) fn finished_early() -> Failure {
    Failure::new(Ends::Recording, "the engine finished before the audio did")
}

async fn send_all<P: Pace>(
    sink: &mut dyn AudioSink,
    pace: &mut P,
    audio_ended: &OnceLock<Instant>,
) -> Result<(), Failure> {
    if !P::IS_REAL_TIME {
        sink.set_unpaced();
    }
    while let Some(samples) = pace.next_chunk().await? {
        let (mut sending, mut polls) = (sink.send(samples), 0);
        let counted = poll_fn(|context| {
            polls += 1;
            sending.as_mut().poll(context)
        });
        counted.await?;
        if polls > 1 {
            pace.was_blocked();
        }
    }
    audio_ended.get_or_init(Instant::now);
    sink.finish().await
}

async fn receive_all(
    source: &mut dyn MessageSource,
    listener: &mut impl Listener,
    secrets: &Secrets,
    audio_ended: &OnceLock<Instant>,
    finals: &mut BTreeMap<u32, Transcript>,
) -> Result<Instant, Failure> {
    let mut last_at = None;
    loop {
        let message = source.receive().await?;
        let (now, audio_ended) = (Instant::now(), audio_ended.get().copied());
        let message = secrets.hide_in_message(message);
        let mut finished_at = None;
        for event in &message.events {
            match event {
                Event::Text(Update { is_final: false, .. }) | Event::TurnEnded { .. } => {}
                Event::Text(it) => _ = finals.insert(it.segment, Transcript::from(it.text.trim())),
                Event::Words { segment, words } => {
                    finals.entry(*segment).and_modify(|it| it.words.clone_from(words));
                }
                Event::Done => finished_at = Some(now),
                Event::Closed => {
                    finished_at = last_at.filter(|&at| Some(at) >= audio_ended).or(Some(now))
                }
            }
        }
        listener.take(message, now).await?;
        match (finished_at, audio_ended) {
            (None, _) => last_at = Some(now),
            (Some(_), None) => return Err(finished_early()),
            (Some(at), Some(_)) => return Ok(at),
        }
    }
}
