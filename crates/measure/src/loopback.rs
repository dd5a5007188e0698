//! An engine on this machine whose delays are known, against which asrmark checks its own clocks.
//!
//! One port answers any HTTP upload with `{"text": ...}`, and speaks LinTO's WebSocket protocol.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use asrmark_audio::seconds;
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::time::Instant;
use tokio_tungstenite::accept_async_with_config;
use tokio_tungstenite::tungstenite::protocol::{Message, WebSocketConfig};

use crate::clock::Clock;

/// Waking for each chunk would cost its sender more than the chunk does. So with more calls than
/// this it rests between reads, and its delays are longer by up to that rest.
const MANY_CALLS: usize = 512;
const REST: Duration = Duration::from_micros(500);

type Served = Result<(), Box<dyn std::error::Error>>;

#[derive(Debug, Clone, Default)]
pub struct Behaviour {
    /// Its answer to any audio.
    pub text: String,
    /// From the last byte of audio to the final text.
    pub delay: Duration,
    /// A partial text follows each time this much more audio has come.
    pub partial_every: Option<Duration>,
    /// How long it reads nothing at the start of a live turn.
    pub stall: Duration,
    /// With more live calls than this, a turn gets `overload_delay` and `overload_text`.
    pub capacity: Option<u32>,
    pub overload_delay: Duration,
    pub overload_text: Option<String>,
}

/// Serves on a thread of its own until it is dropped.
pub struct Loopback {
    pub address: SocketAddr,
    _runtime: Runtime,
}

struct Server {
    behaviour: Behaviour,
    clock: Clock,
    /// Each live call holds a clone.
    calls: Arc<()>,
}

impl Loopback {
    /// Listens on a free port of 127.0.0.1.
    pub fn start(behaviour: Behaviour) -> io::Result<Self> {
        let calls = Arc::new(());
        let watched = Arc::downgrade(&calls);
        let rest = move || {
            if watched.strong_count() > MANY_CALLS {
                std::thread::sleep(REST);
            }
        };
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .on_thread_park(rest)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(async {
            let socket = TcpSocket::new_v4()?;
            socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
            socket.listen(4096)
        })?;
        let address = listener.local_addr()?;
        let server = Server { behaviour, clock: Clock::start(), calls };
        runtime.spawn(Arc::new(server).accept(listener));
        Ok(Self { address, _runtime: runtime })
    }
}

impl Server {
    async fn accept(self: Arc<Self>, listener: TcpListener) {
        loop {
            let Ok((socket, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(10)).await;
                continue;
            };
            let server = self.clone();
            // The client reports a connection that breaks.
            tokio::spawn(async move { drop(server.serve(socket).await) });
        }
    }

    async fn serve(&self, socket: TcpStream) -> Served {
        socket.set_nodelay(true)?;
        let mut method = [0];
        socket.peek(&mut method).await?;
        if method == *b"G" {
            return self.live_turn(socket).await;
        }
        let service = service_fn(|request| self.whole_file(request));
        Ok(http1::Builder::new().serve_connection(TokioIo::new(socket), service).await?)
    }

    async fn whole_file(
        &self,
        mut request: Request<Incoming>,
    ) -> hyper::Result<Response<Full<Bytes>>> {
        while request.body_mut().frame().await.transpose()?.is_some() {}
        self.clock.sleep_until(Instant::now() + self.behaviour.delay).await;
        let mut response = Response::new(json!({ "text": self.behaviour.text }).to_string().into());
        let json = hyper::header::HeaderValue::from_static("application/json");
        response.headers_mut().insert(hyper::header::CONTENT_TYPE, json);
        Ok(response)
    }

    async fn live_turn(&self, socket: TcpStream) -> Served {
        let behaviour = &self.behaviour;
        let config = WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0);
        let mut socket = accept_async_with_config(socket, Some(config)).await?;
        let call = Arc::clone(&self.calls);
        self.clock.sleep_until(Instant::now() + behaviour.stall).await;
        let (mut samples, mut partials, mut overloaded) = (0, 0, false);
        loop {
            overloaded |=
                behaviour.capacity.is_some_and(|most| Arc::strong_count(&call) - 1 > most as usize);
            match socket.next().await.ok_or("the caller hung up")?? {
                Message::Binary(audio) => samples += audio.len() as u64 / 2,
                Message::Text(text) if text.contains("eof") => break,
                _ => {}
            }
            let heard = Duration::from_secs_f64(seconds(samples));
            if behaviour.partial_every.is_some_and(|every| heard >= every * (partials + 1)) {
                partials += 1;
                let words: Vec<_> = behaviour.text.split(' ').take(partials as usize).collect();
                socket.send(json!({ "partial": words.join(" ") }).to_string().into()).await?;
            }
        }
        let extra = if overloaded { behaviour.overload_delay } else { Duration::ZERO };
        self.clock.sleep_until(Instant::now() + behaviour.delay + extra).await;
        drop(call);
        let text = behaviour.overload_text.as_ref().filter(|_| overloaded);
        socket.send(json!({ "text": text.unwrap_or(&behaviour.text) }).to_string().into()).await?;
        Ok(socket.close(None).await?)
    }
}
