//! Whole calls over TLS, directly and through a proxy, all on loopback.
//!
//! This is a program of its own with one test, since it sets the process's environment.

use std::sync::{Arc, Mutex};

use asrmark_audio::Pcm;
use asrmark_engines::{Audio, Ends, Engine, Failure};
use futures_util::{SinkExt, StreamExt};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

const KEY: &[u8] = include_bytes!("certificates/key.pem");
const TRUSTED: &str = include_str!("certificates/trusted.pem");
const EXPIRED: &str = include_str!("certificates/expired.pem");
const UNLISTED: &str = include_str!("certificates/unlisted.pem");

async fn read_head(stream: &mut (impl AsyncBufRead + Unpin)) -> String {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).await.unwrap() > 0 {}
    head
}

/// An engine whose text is the number of bytes that it got, by upload or by LinTO's WebSocket.
async fn serve(acceptor: TlsAcceptor, stream: TcpStream) {
    let Ok(stream) = acceptor.accept(stream).await else { return };
    let mut stream = BufReader::new(stream);
    let text = |bytes: usize| format!(r#"{{"text":"{bytes}"}}"#);
    if stream.fill_buf().await.unwrap().starts_with(b"GET") {
        let (mut socket, mut bytes) = (tokio_tungstenite::accept_async(stream).await.unwrap(), 0);
        while let Some(Ok(frame)) = socket.next().await {
            if frame.is_binary() {
                bytes += frame.len();
            } else if frame.to_string().contains("eof") {
                socket.send(text(bytes).into()).await.unwrap();
                socket.close(None).await.unwrap();
            }
        }
    } else {
        let head = read_head(&mut stream).await;
        let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        let body = text(stream.read_exact(&mut vec![0; length.parse().unwrap()]).await.unwrap());
        let reply = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(reply.as_bytes()).await.unwrap();
        let _ = stream.shutdown().await;
    }
}

async fn server(certificate: &str) -> String {
    let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(chain, PrivateKeyDer::from_pem_slice(KEY).unwrap());
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(acceptor.clone(), stream));
        }
    });
    address
}

/// Tunnels to `server` whatever host is asked for, and keeps each request's head.
async fn proxy(listener: TcpListener, server: String, heads: Arc<Mutex<Vec<String>>>) {
    while let Ok((client, _)) = listener.accept().await {
        let mut client = BufReader::new(client);
        let head = read_head(&mut client).await;
        heads.lock().unwrap().push(head);
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
        let mut server = TcpStream::connect(&server).await.unwrap();
        tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut server).await });
    }
}

async fn call(spec: &str) -> Result<String, Failure> {
    let engine = Engine::remote(&spec.parse().unwrap()).unwrap();
    let audio = Audio::new(Pcm::from_samples(vec![0; 160_000]));
    let mut request = engine.prepare(&audio, None).await?;
    request.call().await?;
    Ok(request.parse()?.transcript.text)
}

#[test]
fn calls_go_over_tls_and_through_a_proxy_only_to_a_trusted_server() {
    let certificates = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&certificates, [EXPIRED, TRUSTED].concat()).unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    // SAFETY: no other thread of this program uses the environment.
    unsafe {
        std::env::set_var("SSL_CERT_FILE", certificates.path());
        std::env::set_var(
            "HTTPS_PROXY",
            format!("http://me:pw@{}", listener.local_addr().unwrap()),
        );
        for name in ["https_proxy", "NO_PROXY", "no_proxy"] {
            std::env::remove_var(name);
        }
    }
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (direct, heads) = (server(TRUSTED).await, Arc::<Mutex<Vec<String>>>::default());
        tokio::spawn(proxy(
            TcpListener::from_std(listener).unwrap(),
            direct.clone(),
            heads.clone(),
        ));
        for host in [direct.as_str(), "engine.test"] {
            assert_eq!(call(&format!("worker:https://{host}")).await.unwrap(), "320044");
            assert_eq!(call(&format!("linto:wss://{host}")).await.unwrap(), "320000");
        }
        let heads = heads.lock().unwrap().clone();
        assert_eq!(heads.len(), 2, "loopback goes direct: {heads:?}");
        for head in heads {
            assert!(head.starts_with("CONNECT engine.test:443 "), "{head}");
            assert!(head.contains("Proxy-Authorization: Basic bWU6cHc="), "{head}");
        }

        for (host, cause) in [
            (server(UNLISTED).await, "invalid peer certificate"),
            (server(EXPIRED).await, "expired"),
            ("other.test".to_owned(), "not valid for name"),
        ] {
            let failure = call(&format!("worker:https://{host}")).await.unwrap_err();
            assert!(failure.ends == Ends::Engine && failure.message.contains(cause), "{failure}");
        }
    });
}
