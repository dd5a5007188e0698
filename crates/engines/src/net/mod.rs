//! Sockets, TLS, HTTP and WebSocket, as the adapters share them.

mod connect;
mod endpoint;
mod http_socket;
mod pool;
mod redirects;
mod status;
mod websocket;

pub(crate) use connect::{Connector, Socket, broken};
pub(crate) use endpoint::{Endpoint, values_of};
pub(crate) use pool::{Connection, Pool, RequestBody};
pub(crate) use redirects::Redirects;
pub(crate) use status::{raw_of, refusal};
pub(crate) use websocket::{Dialect, Frame, Progress, WebSocket};
