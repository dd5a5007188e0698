//! Sockets, TLS, HTTP and WebSocket, as the adapters share them.

mod client;
mod connect;
mod endpoint;
mod http_socket;
mod pool;
mod redirects;
mod status;
mod trust;
mod upload;
mod websocket;
mod whisper_cpp;

pub(crate) use client::{Client, Connected, HttpRequest, Reply};
pub(crate) use connect::{Connector, Socket, broken};
pub(crate) use endpoint::{Endpoint, values_of};
pub(crate) use upload::Upload;
pub(crate) use websocket::{Dialect, Frame, Progress, WebSocket};
pub(crate) use whisper_cpp::WhisperCpp;
