//! A TCP stream with two corrections for timing uploads.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

pub(super) struct HttpSocket {
    stream: TcpStream,
    owes_ack: bool,
}

impl HttpSocket {
    pub fn new(stream: TcpStream) -> Self {
        HttpSocket { stream, owes_ack: false }
    }
}

impl AsyncRead for HttpSocket {
    /// A server that writes head and body apart holds the body back until the head is
    /// acknowledged, which Linux would put off for 40 ms and so add to the request's time.
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.stream).poll_read(context, buffer);
        if std::mem::replace(&mut self.owes_ack, read.is_ready()) && read.is_pending() {
            asrmark_os::sockets::acknowledge_now(&self.stream);
        }
        read
    }
}

impl AsyncWrite for HttpSocket {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    /// A server may refuse an upload and hang up before it ends. The rest is then thrown away, so
    /// that the reading side gets to see the refusal, or else the broken connection.
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(context, parts);
        written.map(|written| Ok(written.unwrap_or_else(|_| parts.iter().map(|p| p.len()).sum())))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
