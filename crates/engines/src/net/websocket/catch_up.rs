//! Holds back the end of unpaced audio until the engine has read what came before it.
//!
//! Where only a close marks the last text, an engine that gives up halfway looks like one that has
//! finished, if our end message is already waiting in a buffer. Held back, that message comes after
//! such a close, which is then known to be early.

use std::time::Duration;

use asrmark_audio::seconds;
use bytes::Bytes;
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::tungstenite::protocol::frame::Frame as Fragment;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::{Frame, WebSocket};
use crate::Failure;

/// `websockets` stops reading, and so answering pings, while over 16 frames wait for its program.
const EMPTY_FRAGMENTS: usize = 32;

impl WebSocket {
    /// Waits for the engine, but no longer than the audio that `began` would have taken to speak.
    /// Returns the frame that completes the message `end`.
    pub(super) async fn let_catch_up(
        &self,
        began: Instant,
        end: &'static str,
    ) -> Result<Frame, Failure> {
        let spoken_at = began + Duration::from_secs_f64(seconds(self.lock().progress.bytes / 2));
        if !self.reads_ahead {
            return self.ping(spoken_at).await.map(|()| Frame::text(end));
        }
        let fragment = |text: &'static str, kind, is_last| {
            Frame::Frame(Fragment::message(text, OpCode::Data(kind), is_last))
        };
        self.send(fragment("", Data::Text, false)).await?;
        for _ in 0..EMPTY_FRAGMENTS {
            self.send(fragment("", Data::Continue, false)).await?;
        }
        // The first ping may be read together with the fragments. The second waits behind them.
        self.ping(spoken_at).await?;
        self.ping(spoken_at).await?;
        Ok(fragment(end, Data::Continue, true))
    }

    async fn ping(&self, at_latest: Instant) -> Result<(), Failure> {
        self.send(Frame::Ping(Bytes::new())).await?;
        let _ = timeout_at(at_latest, self.ponged.notified()).await;
        Ok(())
    }
}
