//! Opening a connection: TCP, through a proxy where one is set, then TLS.

use std::error::Error;
use std::io;
use std::net::IpAddr;

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tower_service::Service;
use url::Url;

use super::trust::TLS;
use crate::{Ends, Failure};

pub(crate) trait Io: AsyncRead + AsyncWrite + Send + Sync + Unpin + 'static {}
impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin + 'static> Io for T {}

pub(crate) type Socket = Box<dyn Io>;

pub(crate) struct Connector {
    /// `host:port`.
    address: String,
    /// The name that the certificate must bear, where TLS is used.
    tls_name: Option<String>,
    proxy: Option<Intercept>,
}

impl Connector {
    pub fn new(url: &Url) -> Self {
        let host = url.host_str().unwrap_or_default();
        let address = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
        let name = host.trim_matches(['[', ']']);
        let tls = matches!(url.scheme(), "https" | "wss");
        let local = name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        // Only TLS goes through a proxy, which then sees neither the audio nor the key.
        let proxied = format!("https://{address}").parse().ok().filter(|_| tls && !local);
        let proxy = proxied.and_then(|uri| Matcher::from_env().intercept(&uri));
        Connector { address, tls_name: tls.then(|| name.to_owned()), proxy }
    }

    /// `wrap` may put a layer between TCP and TLS.
    pub async fn connect<T: Io>(&self, wrap: fn(TcpStream) -> T) -> Result<Socket, Failure> {
        let failure = |ends, error: &dyn std::fmt::Display| {
            let route = if self.proxy.is_some() { " through HTTPS_PROXY" } else { "" };
            Failure::new(ends, format!("cannot connect to {}{route}: {error}", self.address))
        };
        let tcp = self.tcp().await.map_err(|error| failure(Ends::Unreachable, &cause(&*error)));
        let tcp = wrap(tcp?);
        let Some(name) = &self.tls_name else { return Ok(Box::new(tcp)) };
        let name = ServerName::try_from(name.clone()).map_err(|e| failure(Ends::Engine, &e))?;
        let tls = TLS.as_ref().map_err(|error| failure(Ends::Engine, error))?;
        match tls.connect(name, tcp).await {
            Ok(stream) => Ok(Box::new(stream)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let hint =
                    "check that the port speaks TLS; SSL_CERT_FILE names the certificates to trust";
                Err(failure(Ends::Engine, &format!("{error}; {hint}")))
            }
            Err(error) => Err(failure(Ends::Unreachable, &error)),
        }
    }

    async fn tcp(&self) -> Result<TcpStream, Box<dyn Error + Send + Sync>> {
        let stream = match &self.proxy {
            None => TcpStream::connect(&self.address).await?,
            Some(proxy) if proxy.uri().scheme_str() != Some("http") => {
                return Err("only http:// proxies can be used".into());
            }
            Some(proxy) => {
                let tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
                let mut tunnel =
                    proxy.basic_auth().cloned().into_iter().fold(tunnel, Tunnel::with_auth);
                tunnel.call(format!("https://{}", self.address).parse()?).await?.into_inner()
            }
        };
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}

/// The innermost error, which names what happened.
fn cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

/// The failure of a connection that had been open.
pub(crate) fn broken(error: impl Error) -> Failure {
    Failure::new(Ends::Try, format!("the connection broke: {}", cause(&error)))
}
