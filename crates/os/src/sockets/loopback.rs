//! A connection over loopback. Any program may reach the port, so ours first sends a secret.

use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::process::Stdio;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
pub use tokio::net::tcp::{OwnedReadHalf as Reader, OwnedWriteHalf as Writer};
use tokio::task::JoinSet;

const SECRET_DIGITS: usize = 32;

pub struct Offer {
    listener: TcpListener,
    port: u16,
    secret: String,
}

impl Offer {
    pub fn new() -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let secret = format!("{:0SECRET_DIGITS$x}", rand::random::<u128>());
        Ok(Self { listener: TcpListener::from_std(listener)?, port, secret })
    }

    /// What the program must be told to take the offer: the port, a space and the secret.
    pub fn address(&self) -> Option<String> {
        Some(format!("{} {}", self.port, self.secret))
    }

    /// A standard input from which the program reads `greeting`, which must hold the address.
    pub fn as_stdin(&mut self, greeting: Vec<u8>) -> io::Result<Stdio> {
        let (theirs, mut ours) = io::pipe()?;
        std::thread::Builder::new().spawn(move || ours.write_all(&greeting))?;
        Ok(theirs.into())
    }

    /// Sends `bytes`, which must hold the address, over an earlier socket.
    pub async fn send(&self, over: &mut Writer, bytes: &[u8]) -> io::Result<()> {
        over.write_all(bytes).await
    }

    /// Our end of the socket. It waits for ever if the program has ended.
    pub async fn taken(self) -> io::Result<(Reader, Writer)> {
        // Side by side, so that a silent stranger holds nobody up.
        let mut callers = JoinSet::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept() => {
                    let (mut stream, mut said) = (accepted?.0, [0; SECRET_DIGITS]);
                    callers.spawn(async move { stream.read_exact(&mut said).await.map(|_| (stream, said)) });
                }
                Some(heard) = callers.join_next() => {
                    if let Ok(Ok((stream, said))) = heard && said == self.secret.as_bytes() {
                        stream.set_nodelay(true)?;
                        return Ok(stream.into_split());
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_the_caller_with_the_secret_is_taken() {
        let offer = Offer::new().unwrap();
        let call = |says: &str| {
            let mut stream =
                std::net::TcpStream::connect((Ipv4Addr::LOCALHOST, offer.port)).unwrap();
            stream.write_all(says.as_bytes()).unwrap();
            stream
        };
        let secret = offer.address().unwrap().split_once(' ').unwrap().1.to_owned();
        let _callers = [String::new(), "0".repeat(40), secret + "k"].map(|says| call(&says));
        let (mut reader, _writer) = offer.taken().await.unwrap();
        assert_eq!(reader.read_u8().await.unwrap(), b'k');
    }
}
