//! Opening a connection: TCP, through a proxy where one is set, then TLS.

use std::io;
use std::net::IpAddr;
use std::sync::{Arc, LazyLock};

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use url::Url;

use crate::{Ends, Failure};

pub(crate) trait Io: AsyncRead + AsyncWrite + Send + Sync + Unpin + 'static {}
impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin + 'static> Io for T {}

pub(crate) type Socket = Box<dyn Io>;

static TLS: LazyLock<Result<TlsConnector, rustls::Error>> = LazyLock::new(|| {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = ClientConfig::builder_with_provider(provider);
    let config = builder.with_safe_default_protocol_versions()?.with_platform_verifier()?;
    Ok(Arc::new(config.with_no_client_auth()).into())
});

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
        let tcp = wrap(self.tcp().await.map_err(|error| failure(Ends::Unreachable, &error))?);
        let Some(name) = &self.tls_name else { return Ok(Box::new(tcp)) };
        let name = ServerName::try_from(name.clone()).map_err(|e| failure(Ends::Engine, &e))?;
        let tls = TLS.as_ref().map_err(|error| failure(Ends::Engine, error))?;
        match tls.connect(name, tcp).await {
            Ok(stream) => Ok(Box::new(stream)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let hint =
                    "check that the port speaks TLS; SSL_CERT_FILE names a private authority";
                Err(failure(Ends::Engine, &format!("{error}; {hint}")))
            }
            Err(error) => Err(failure(Ends::Unreachable, &error)),
        }
    }

    async fn tcp(&self) -> io::Result<TcpStream> {
        let stream = match &self.proxy {
            Some(proxy) => tunnel(proxy, &self.address).await?,
            None => TcpStream::connect(&self.address).await?,
        };
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}

async fn tunnel(proxy: &Intercept, address: &str) -> io::Result<TcpStream> {
    const LONGEST_REPLY: usize = 16 << 10;
    let uri = proxy.uri();
    if uri.scheme_str() != Some("http") {
        return Err(io::Error::other("only http:// proxies can be used"));
    }
    let proxy_address =
        format!("{}:{}", uri.host().unwrap_or_default(), uri.port_u16().unwrap_or(80));
    let mut stream = TcpStream::connect(proxy_address).await?;
    let login = proxy.basic_auth().and_then(|login| login.to_str().ok());
    let login = login.map(|login| format!("Proxy-Authorization: {login}\r\n")).unwrap_or_default();
    let request = format!("CONNECT {address} HTTP/1.1\r\nHost: {address}\r\n{login}\r\n");
    stream.write_all(request.as_bytes()).await?;
    let mut reply = Vec::new();
    while !reply.ends_with(b"\r\n\r\n") && reply.len() < LONGEST_REPLY {
        reply.push(stream.read_u8().await?);
    }
    match String::from_utf8_lossy(&reply).split(' ').nth(1).and_then(|code| code.parse().ok()) {
        Some(200..300u16) => Ok(stream),
        Some(status) => Err(io::Error::other(format!("the proxy answered with status {status}"))),
        None => Err(io::Error::other("the proxy did not answer in HTTP")),
    }
}

/// The failure of a connection that had been open.
pub(crate) fn broken(error: impl std::error::Error) -> Failure {
    let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    Failure::new(Ends::Try, format!("the connection broke: {cause}"))
}
