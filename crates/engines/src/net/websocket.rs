//! A WebSocket that carries audio one way and JSON the other, split into a turn's two halves.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Waker};

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio_tungstenite::tungstenite::Error;
pub(crate) use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::{Connector, Endpoint, Socket, broken, raw_of, refusal};
use crate::answer::excerpt;
use crate::json::parse_json;
use crate::{
    AudioSink, Ends, Event, Failure, Halves, MAX_MESSAGE_BYTES, Message, MessageSource, Raw,
};

/// What sets one WebSocket protocol apart from the others.
pub(crate) trait Dialect: Send + 'static {
    /// The text frame that ends the audio.
    const END: &'static str;

    fn audio(samples: Bytes) -> Frame {
        Frame::Binary(samples)
    }

    fn read(&mut self, message: Value, sent: &mut Progress) -> Result<Vec<Event>, Failure>;

    /// Whether a normal close, once the audio has ended, would leave the text complete.
    fn may_close(&self, sent: &Progress) -> bool;
}

/// How far the sending half has got.
#[derive(Default)]
pub(crate) struct Progress {
    pub finished: bool,
    pub bytes: u64,
    /// Where each chunk ends, for protocols that answer each chunk once and take these off.
    pub unanswered: VecDeque<u64>,
}

/// Both halves lock it for the length of one poll.
pub(crate) struct WebSocket(Mutex<Shared>);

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
            Ok((stream, _)) => {
                Ok(Self(Mutex::new(Shared { stream, progress: Progress::default() })))
            }
            Err(Error::Http(response)) => {
                let (head, body) = response.into_parts();
                let body = Bytes::from(body.unwrap_or_default());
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

    /// The next message while a turn is being set up, with what came on the wire.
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
        let sink = Sending { socket: socket.clone(), audio: D::audio, end: D::END };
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
                Frame::Ping(_) | Frame::Pong(_) | Frame::Frame(_) => continue,
            };
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        crate::lock(&self.0)
    }
}

impl Drop for WebSocket {
    /// Says goodbye if that can be done without waiting.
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
}

// Progress is noted before each send, since the answer may be read before the send returns.
#[async_trait]
impl AudioSink for Sending {
    async fn send(&mut self, samples: Bytes) -> Result<(), Failure> {
        // Some servers take an empty frame for the end of the audio.
        if samples.is_empty() {
            return Ok(());
        }
        {
            let progress = &mut self.socket.lock().progress;
            progress.bytes += samples.len() as u64;
            progress.unanswered.push_back(progress.bytes);
        }
        self.socket.send((self.audio)(samples)).await
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        self.socket.lock().progress.finished = true;
        self.socket.send(Frame::text(self.end)).await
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
