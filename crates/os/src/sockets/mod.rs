//! Private sockets to a program that we started, and a correction to TCP's timing.
//!
//! We make an [`Offer`], and hand it to the program on its standard input or over an earlier socket.
//! On Linux that is one end of a socket with no name. Windows cannot pass one on, and macOS may
//! drop one on its way, so there it is a port on loopback and a secret.

#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", allow(dead_code))]
mod loopback;
#[cfg(target_os = "linux")]
mod unnamed;

#[cfg(not(target_os = "linux"))]
pub use self::loopback::{Offer, Reader, Writer};
#[cfg(target_os = "linux")]
pub use self::unnamed::{Offer, Reader, Writer};

/// Acknowledges what has arrived, which Linux would put off for 40 ms. Other systems have no call
/// for this.
pub fn acknowledge_now(_stream: &tokio::net::TcpStream) {
    #[cfg(target_os = "linux")]
    let _ = _stream.set_quickack(true);
}
