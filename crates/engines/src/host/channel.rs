//! A socket to the host. We send frames (a 32-bit length, then bytes), and it sends JSON lines.

use std::io::{self, ErrorKind};

use asrmark_os::sockets::{Offer, Reader, Writer};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::answer::excerpt;
use crate::{Ends, Failure, MAX_ANSWER_BYTES, Raw};

pub(super) struct Sender(Writer);

pub(super) struct Receiver {
    socket: BufReader<Reader>,
    line: Vec<u8>,
}

/// Our two halves of a socket that the host has been offered.
pub(super) async fn taken(offer: Offer) -> io::Result<(Sender, Receiver)> {
    let (reader, writer) = offer.taken().await?;
    Ok((Sender(writer), Receiver { socket: BufReader::new(reader), line: Vec::new() }))
}

impl Sender {
    pub async fn frame(&mut self, bytes: &[u8]) -> io::Result<()> {
        let length = u32::try_from(bytes.len()).map_err(io::Error::other)?.to_le_bytes();
        self.0.write_all_buf(&mut bytes::Buf::chain(&length[..], bytes)).await
    }

    /// Sends a frame, and `offer` with it.
    pub async fn frame_with(&mut self, bytes: &[u8], offer: &Offer) -> io::Result<()> {
        offer.send(&mut self.0, &[&(bytes.len() as u32).to_le_bytes(), bytes].concat()).await
    }
}

impl Receiver {
    /// The next line, without its end. Safe to cancel.
    pub async fn line(&mut self) -> io::Result<Vec<u8>> {
        let room = MAX_ANSWER_BYTES - self.line.len();
        (&mut self.socket).take(room as u64).read_until(b'\n', &mut self.line).await?;
        match self.line.pop_if(|last| *last == b'\n') {
            Some(_) => Ok(std::mem::take(&mut self.line)),
            None if self.line.len() < MAX_ANSWER_BYTES => Err(ErrorKind::UnexpectedEof.into()),
            None => Err(ErrorKind::FileTooLarge.into()),
        }
    }
}

/// A line of the host's, or the failure that it reports.
pub(super) fn message_in(line: &[u8]) -> Result<Value, Failure> {
    let message = crate::json::parse_json(line)?;
    let Some(error) = message["error"].as_str() else { return Ok(message) };
    let ends = match message["ends"].as_str() {
        Some("try") => Ends::Try,
        Some("unreachable") => Ends::Unreachable,
        Some("engine") => Ends::Engine,
        _ => Ends::Recording,
    };
    let stderr = message["traceback"].as_str().map(str::to_owned);
    let raw = stderr.is_some().then(|| Box::new(Raw { stderr, ..Raw::default() }));
    Err(Failure { raw, ..Failure::new(ends, excerpt(error.as_bytes())) })
}
