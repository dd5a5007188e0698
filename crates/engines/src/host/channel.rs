//! A socket to the host. We send frames (a 32-bit length, then bytes), and it sends JSON lines.

use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, OwnedFd};

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Interest};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

use crate::answer::excerpt;
use crate::{Ends, Failure, MAX_ANSWER_BYTES, Raw};

pub(super) struct Sender(OwnedWriteHalf);

pub(super) struct Receiver {
    socket: BufReader<OwnedReadHalf>,
    line: Vec<u8>,
}

/// Our two halves, and the host's end. The socket has no name, so nothing else can reach it.
pub(super) fn pair() -> io::Result<(Sender, Receiver, OwnedFd)> {
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    let (reader, writer) = UnixStream::from_std(ours)?.into_split();
    let receiver = Receiver { socket: BufReader::new(reader), line: Vec::new() };
    Ok((Sender(writer), receiver, theirs.into()))
}

impl Sender {
    pub async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).await
    }

    pub async fn frame(&mut self, bytes: &[u8]) -> io::Result<()> {
        let length = u32::try_from(bytes.len()).map_err(io::Error::other)?.to_le_bytes();
        self.0.write_all_buf(&mut bytes::Buf::chain(&length[..], bytes)).await
    }

    /// Sends a frame, and gives the host `socket` with it.
    pub async fn frame_with(&mut self, bytes: &[u8], socket: OwnedFd) -> io::Result<()> {
        let frame = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
        let ours = self.0.as_ref();
        let sent = ours.async_io(Interest::WRITABLE, || send_with(ours, &frame, &socket)).await?;
        self.write(&frame[sent..]).await
    }
}

/// The standard library cannot pass a descriptor yet.
fn send_with(socket: &UnixStream, bytes: &[u8], passed: &OwnedFd) -> io::Result<usize> {
    const SIZE: u32 = size_of::<libc::c_int>() as u32;
    let mut data = libc::iovec { iov_base: bytes.as_ptr() as _, iov_len: bytes.len() };
    let mut control = [0_usize; 8];
    // SAFETY: all zeros are a valid `msghdr`. `control` is aligned for a header and has room for
    // one with one descriptor. It outlives the call, as `data` and `bytes` do.
    let sent = unsafe {
        let mut message: libc::msghdr = std::mem::zeroed();
        (message.msg_iov, message.msg_iovlen) = (&raw mut data, 1);
        message.msg_control = control.as_mut_ptr().cast();
        message.msg_controllen = libc::CMSG_SPACE(SIZE) as _;
        let header = libc::CMSG_FIRSTHDR(&message);
        ((*header).cmsg_level, (*header).cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        (*header).cmsg_len = libc::CMSG_LEN(SIZE) as _;
        libc::CMSG_DATA(header).cast::<libc::c_int>().write_unaligned(passed.as_raw_fd());
        libc::sendmsg(socket.as_raw_fd(), &message, 0)
    };
    usize::try_from(sent).map_err(|_| io::Error::last_os_error())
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
