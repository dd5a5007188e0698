//! HTTP/1.1 connections that are opened and checked before a request's clock starts.
//!
//! The pools of hyper-util and reqwest connect, and replace a stale connection, inside the request.
//! A TCP and TLS handshake would then be timed as the engine's work, on some calls and not others.

mod compressed;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use bytes::buf::Chain;
use futures_util::FutureExt;
use futures_util::future::{Fuse, FusedFuture};
use http::Request;
use http::response::Parts;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::time::{Instant, timeout_at};

use super::http_socket::HttpSocket;
use super::{Connector, Socket, broken};
use crate::{Ends, Failure, MAX_ANSWER_BYTES, lock};

/// What goes before the audio, the audio, and what goes after it, none of them copied.
pub(crate) type RequestBody = Full<Chain<Chain<Bytes, Bytes>, Bytes>>;

/// Below the shortest keep-alive in common use, gunicorn's 2 s, so no server closes one in use.
const LONGEST_IDLE: Duration = Duration::from_secs(1);

/// Some servers hang up after every answer without saying so. Before a connection is first used
/// again, it is watched this long to learn whether this is one of them.
const FIRST_REUSE_WAIT: Duration = Duration::from_millis(20);

pub(crate) struct Connection {
    sender: http1::SendRequest<RequestBody>,
    /// Polled by the task that makes the request, which saves two task switches in timed code.
    driver: Fuse<http1::Connection<TokioIo<Socket>, RequestBody>>,
}

impl Connection {
    /// Sends `request`, filling `head` and `body` as the answer comes.
    pub async fn exchange(
        &mut self,
        request: Request<RequestBody>,
        head: &mut Option<Parts>,
        body: &mut Vec<u8>,
    ) -> Result<Instant, Failure> {
        let response = self.sender.send_request(request);
        let receive = async {
            let (parts, mut incoming) = response.await.map_err(broken)?.into_parts();
            let head = head.insert(parts);
            while let Some(frame) = incoming.frame().await {
                body.extend_from_slice(frame.map_err(broken)?.data_ref().map_or(&[], |data| data));
                refuse_too_long(body)?;
            }
            let received_at = Instant::now();
            compressed::unpack(&head.headers, body).map(|()| received_at)
        };
        tokio::pin!(receive);
        tokio::select! {
            biased;
            _ = &mut self.driver => receive.await,
            received = &mut receive => received,
        }
    }

    /// Lets the connection notice a hang-up that has come in the meantime.
    fn is_usable(&mut self) -> bool {
        let closed = (&mut self.driver).now_or_never().is_some() || self.driver.is_terminated();
        !closed && self.sender.is_ready()
    }
}

fn refuse_too_long(body: &[u8]) -> Result<(), Failure> {
    if body.len() > MAX_ANSWER_BYTES {
        let problem = format!("the answer is over {} MB", MAX_ANSWER_BYTES >> 20);
        return Err(Failure::new(Ends::Recording, problem));
    }
    Ok(())
}

pub(crate) struct Pool {
    connector: Connector,
    /// Each with the moment of its last answer; the newest is last.
    idle: Mutex<Vec<(Box<Connection>, Instant)>>,
    keeps_alive: OnceLock<bool>,
}

impl Pool {
    pub fn new(connector: Connector) -> Self {
        Pool { connector, idle: Mutex::default(), keeps_alive: OnceLock::new() }
    }

    pub async fn take(&self) -> Result<Box<Connection>, Failure> {
        if let Some((connection, _)) = self.take_idle().await {
            return Ok(connection);
        }
        let socket = self.connector.connect(HttpSocket::new).await?;
        let mut builder = http1::Builder::new();
        let handshake = builder.title_case_headers(true).handshake(TokioIo::new(socket));
        let (sender, driver) = handshake.await.map_err(broken)?;
        Ok(Box::new(Connection { sender, driver: driver.fuse() }))
    }

    pub fn give_back(&self, connection: Box<Connection>, answered_at: Instant) {
        if self.keeps_alive.get() != Some(&false) {
            lock(&self.idle).push((connection, answered_at));
        }
    }

    /// Does the wait before the first reuse now, so that no later request has to.
    pub async fn settle(&self) {
        if let Some((connection, answered_at)) = self.take_idle().await {
            self.give_back(connection, answered_at);
        }
    }

    pub fn clear(&self) {
        lock(&self.idle).clear();
    }

    async fn take_idle(&self) -> Option<(Box<Connection>, Instant)> {
        loop {
            let (mut connection, answered_at) = lock(&self.idle).pop()?;
            if answered_at.elapsed() > LONGEST_IDLE || connection.driver.is_terminated() {
                continue;
            }
            if self.keeps_alive.get().is_none() {
                let watch = timeout_at(answered_at + FIRST_REUSE_WAIT, &mut connection.driver);
                let _ = self.keeps_alive.set(watch.await.is_err());
            }
            if self.keeps_alive.get() == Some(&true) && connection.is_usable() {
                return Some((connection, answered_at));
            }
        }
    }
}
