//! A WebSocket that carries audio one way and JSON the other, split into a stream's two halves.

mod catch_up;

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Waker};

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Error;
pub(crate) use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::status::{raw_of, refusal};
use super::{Connector, Endpoint, Socket, broken};
use crate::answer::excerpt;
use crate::json::parse_json;
use crate::{
    AudioSink, Ends, Event, Failure, Halves, MAX_MESSAGE_BYTES, Message, MessageSource, Raw,
};

/// How far unpaced audio may run ahead of an engine that answers each chunk. Our answer to its
/// ping waits behind all that we have sent, and vosk-server hangs up if that takes 20 s.
const MOST_UNANSWERED: usize = 32;

/// What sets one WebSocket protocol apart from the others.
pub(crate) trait Dialect: Send + 'static {
    /// The text frame that ends the audio.
    const END: &'static str;

    fn audio(samples: Bytes) -> Frame {
        Frame::Binary(samples)
    }

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure>;

    fn answers_each_chunk(&self) -> bool {
        false
    }

    /// Whether its messages tell an end after all the audio from an earlier one.
    fn shows_what_was_heard(&self) -> bool {
        true
    }

    /// Whether a normal close, once the audio has ended, would leave the text complete.
    fn may_close(&self, _: &Progress) -> bool {
        false
    }
}

/// How far the sending half has got.
#[derive(Default)]
pub(crate) struct Progress {
    /// The audio goes out faster than it is spoken, so the engine may be far behind.
    pub is_unpaced: bool,
    pub finished: bool,
    pub bytes: u64,
    /// Where each chunk ends, for protocols that answer each chunk once and take these off.
    pub unanswered: VecDeque<u64>,
}

pub(crate) struct WebSocket {
    /// Both halves lock it for the length of one poll.
    shared: Mutex<Shared>,
    answered: Notify,
    ponged: Notify,
    /// The server is Python's `websockets`, which answers pings ahead of the program behind it.
    reads_ahead: bool,
}

struct Shared {
    stream: WebSocketStream<Socket>,
    progress: Progress,
}

enum Incoming {
    Data(Bytes),
    Close { normal: bool, reason: String },
}

impl WebSocket {
    pub async fn connect(connector: &Connector, endpoint: &Endpoint) -> Result<Self, Failure> {
        let mut url = endpoint.url.clone();
        let _ = url.set_scheme(if matches!(url.scheme(), "https" | "wss") { "wss" } else { "ws" });
        let mut request = url.as_str().into_client_request().map_err(broken)?;
        request.headers_mut().extend(endpoint.headers.clone());
        // The default buffers of 128 KB would add up to 500 MB over 2,000 calls.
        let config = WebSocketConfig::default()
            .read_buffer_size(4096)
            .write_buffer_size(0)
            .max_write_buffer_size(4 * MAX_MESSAGE_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let socket = connector.connect(|tcp| tcp).await?;
        match client_async_with_config(request, socket, Some(config)).await {
            Ok((stream, response)) => {
                let server =
                    response.headers().get(http::header::SERVER).and_then(|it| it.to_str().ok());
                let reads_ahead = server.is_some_and(|server| server.contains(" websockets/"));
                let shared = Mutex::new(Shared { stream, progress: Progress::default() });
                Ok(Self { shared, answered: Notify::new(), ponged: Notify::new(), reads_ahead })
            }
            Err(Error::Http(response)) => {
                let (head, body) = response.into_parts();
                let body = body.unwrap_or_default();
                let mut failure = refusal(head.status, &head.headers, &body, url.path());
                // No audio has been sent, so the recording cannot be at fault.
                if failure.ends == Ends::Recording {
                    failure.ends = Ends::Engine;
                }
                failure.message.insert_str(0, "no WebSocket was opened: ");
                Err(failure.with_raw(raw_of(head.status, &head.headers, body)))
            }
            Err(error) => Err(Failure { ends: Ends::Unreachable, ..broken(error) }),
        }
    }

    pub async fn send(&self, frame: Frame) -> Result<(), Failure> {
        poll_fn(|context| self.lock().stream.poll_ready_unpin(context)).await.map_err(broken)?;
        self.lock().stream.start_send_unpin(frame).map_err(broken)?;
        poll_fn(|context| self.lock().stream.poll_flush_unpin(context)).await.map_err(broken)
    }

    /// The next message while a stream is being set up, with what came on the wire.
    pub async fn receive_json(&self) -> Result<(Value, Raw), Failure> {
        match self.receive().await? {
            Incoming::Data(raw) => match parse_json(&raw) {
                Ok(message) => Ok((message, Raw::body(raw))),
                Err(failure) => Err(failure.with_raw(Raw::body(raw))),
            },
            Incoming::Close { reason, .. } => Err(closed_early(&reason)),
        }
    }

    pub fn halves<D: Dialect>(self, dialect: D) -> Halves {
        let socket = Arc::new(self);
        let answers_each_chunk = dialect.answers_each_chunk();
        let sink = Sending {
            socket: socket.clone(),
            audio: D::audio,
            end: D::END,
            answers_each_chunk,
            window: usize::MAX,
            shows_what_was_heard: dialect.shows_what_was_heard(),
            unpaced_since: None,
        };
        (Box::new(sink), Box::new(Receiving { socket, dialect, heard_since_end: false }))
    }

    async fn receive(&self) -> Result<Incoming, Failure> {
        loop {
            let frame = poll_fn(|context| self.lock().stream.poll_next_unpin(context)).await;
            return match frame.unwrap_or(Err(Error::ConnectionClosed)).map_err(broken)? {
                Frame::Text(text) => Ok(Incoming::Data(text.into())),
                Frame::Binary(bytes) => Ok(Incoming::Data(bytes)),
                Frame::Close(None) => {
                    Ok(Incoming::Close { normal: true, reason: "no code".into() })
                }
                Frame::Close(Some(close)) => Ok(Incoming::Close {
                    normal: close.code == CloseCode::Normal,
                    reason: excerpt(format!("code {} {}", close.code, close.reason).as_bytes()),
                }),
                Frame::Pong(_) => {
                    self.ponged.notify_one();
                    continue;
                }
                Frame::Ping(_) | Frame::Frame(_) => continue,
            };
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        crate::lock(&self.shared)
    }
}

impl Drop for WebSocket {
    /// Sends a close frame if that can be done without waiting.
    fn drop(&mut self) {
        let _ = self.lock().stream.poll_close_unpin(&mut Context::from_waker(Waker::noop()));
    }
}

fn closed_early(reason: &str) -> Failure {
    let problem = format!("the engine closed the stream before its final text ({reason})");
    Failure::new(Ends::Try, problem).with_raw(Raw::body(format!("[close: {reason}]")))
}

struct Sending {
    socket: Arc<WebSocket>,
    audio: fn(Bytes) -> Frame,
    end: &'static str,
    answers_each_chunk: bool,
    /// The most chunks that may be unanswered.
    window: usize,
    shows_what_was_heard: bool,
    unpaced_since: Option<Instant>,
}

// Progress is noted before each send, since the answer may be read before the send returns.
#[async_trait]
impl AudioSink for Sending {
    fn set_unpaced(&mut self) {
        self.socket.lock().progress.is_unpaced = true;
        self.unpaced_since = Some(Instant::now());
        self.window = if self.answers_each_chunk { MOST_UNANSWERED } else { usize::MAX };
    }

    async fn send(&mut self, samples: Bytes) -> Result<(), Failure> {
        // Some servers take an empty frame for the end of the audio.
        if samples.is_empty() {
            return Ok(());
        }
        while self.socket.lock().progress.unanswered.len() >= self.window {
            self.socket.answered.notified().await;
        }
        {
            let progress = &mut self.socket.lock().progress;
            progress.bytes += samples.len() as u64;
            progress.unanswered.push_back(progress.bytes);
        }
        self.socket.send((self.audio)(samples)).await
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        let end = match self.unpaced_since.filter(|_| !self.shows_what_was_heard) {
            Some(began) => self.socket.let_catch_up(began, self.end).await?,
            None => Frame::text(self.end),
        };
        self.socket.lock().progress.finished = true;
        self.socket.send(end).await
    }
}

struct Receiving<D> {
    socket: Arc<WebSocket>,
    dialect: D,
    heard_since_end: bool,
}

#[async_trait]
impl<D: Dialect> MessageSource for Receiving<D> {
    async fn receive(&mut self) -> Result<Message, Failure> {
        let incoming = self.socket.receive().await?;
        let progress = &mut self.socket.lock().progress;
        match incoming {
            Incoming::Data(raw) => {
                self.heard_since_end = progress.finished;
                self.socket.answered.notify_one();
                match parse_json(&raw).and_then(|message| self.dialect.read(message, progress)) {
                    Ok(events) => Ok(Message { raw, events }),
                    Err(failure) => Err(failure.with_raw(Raw::body(raw))),
                }
            }
            Incoming::Close { normal: true, .. }
                if progress.finished && self.dialect.may_close(progress) =>
            {
                let end = if self.heard_since_end { Event::Closed } else { Event::Done };
                Ok(Message { raw: Bytes::new(), events: vec![end] })
            }
            Incoming::Close { reason, .. } => Err(closed_early(&reason)),
        }
    }
}
