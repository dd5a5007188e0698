//! A socket with no name, so that nothing else can reach it.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::Stdio;

use tokio::io::{AsyncWriteExt, Interest};
use tokio::net::UnixStream;
pub use tokio::net::unix::{OwnedReadHalf as Reader, OwnedWriteHalf as Writer};

pub struct Offer {
    ours: UnixStream,
    theirs: OwnedFd,
    greeting: Vec<u8>,
}

impl Offer {
    pub fn new() -> io::Result<Self> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        Ok(Self { ours: UnixStream::from_std(ours)?, theirs: theirs.into(), greeting: Vec::new() })
    }

    /// What the program must be told to take the offer: nothing, since it gets the socket itself.
    pub fn address(&self) -> Option<String> {
        None
    }

    /// A standard input that carries the offer, and from which the program first reads `greeting`.
    pub fn as_stdin(&mut self, greeting: Vec<u8>) -> io::Result<Stdio> {
        self.greeting = greeting;
        Ok(self.theirs.try_clone()?.into())
    }

    /// Sends the offer over an earlier socket, together with `bytes`.
    pub async fn send(&self, over: &mut Writer, bytes: &[u8]) -> io::Result<()> {
        let socket = over.as_ref();
        let send = || send_with(socket, bytes, &self.theirs);
        let sent = socket.async_io(Interest::WRITABLE, send).await?;
        over.write_all(&bytes[sent..]).await
    }

    /// Our end of the socket.
    pub async fn taken(self) -> io::Result<(Reader, Writer)> {
        let Self { mut ours, theirs, greeting } = self;
        drop(theirs);
        ours.write_all(&greeting).await?;
        Ok(ours.into_split())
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
