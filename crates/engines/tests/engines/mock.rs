//! Loopback servers that follow a script, and shorthands for calling an engine.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use asrmark_audio::Pcm;
use asrmark_engines::{Answer, Audio, Engine, Event, Failure, Listener, Message, Pace, Payload};
use bytes::Bytes;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// Half a second of a ramp.
pub fn audio() -> Audio {
    Audio::new(Pcm::from_samples((0..8000).collect()))
}

pub fn engine(spec: &str) -> Engine {
    Engine::remote(&spec.parse().unwrap()).unwrap()
}

pub async fn transcribe(engine: &Engine, audio: &Audio) -> Result<Answer, Failure> {
    let call = async {
        let mut request = engine.prepare(audio, "ru-RU".parse().ok()).await?;
        request.call().await?;
        request.parse()
    };
    tokio::time::timeout(Duration::from_secs(60), call).await.expect("the call hangs")
}

pub async fn call(spec: &str) -> Result<Answer, Failure> {
    transcribe(&engine(spec), &audio()).await
}

struct Chunks(std::vec::IntoIter<Bytes>);

impl Pace for Chunks {
    const IS_REAL_TIME: bool = true;

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        Ok(self.0.next())
    }
}

struct Messages(Vec<Message>);

impl Listener for Messages {
    async fn take(&mut self, message: Message, _: tokio::time::Instant) -> Result<(), Failure> {
        self.0.push(message);
        Ok(())
    }
}

/// The messages of a live turn in two chunks, and its failure if it had one.
pub async fn live_turn(spec: &str) -> (Vec<Message>, Option<Failure>) {
    let engine = engine(spec);
    let Payload { bytes: samples, rate, .. } = audio().payload(engine.live_format()).clone();
    let mut chunks = Chunks(vec![samples.slice(..3202), samples.slice(3202..)].into_iter());
    let mut stream = engine.open_stream("ru".parse().ok(), rate, false).await.unwrap();
    let mut messages = Messages(Vec::new());
    let failure = stream.run(&mut chunks, &mut messages).await.err();
    (messages.0, failure)
}

/// All but the ends of turns, which have tests of their own.
pub fn events_in(messages: Vec<Message>) -> Vec<Event> {
    let events = messages.into_iter().flat_map(|message| message.events);
    events.filter(|event| !matches!(event, Event::TurnEnded { .. })).collect()
}

pub fn raw_text(failure: &Failure) -> String {
    failure.raw.as_ref().expect("the raw answer is kept").body.clone()
}

/// Serves every connection with `handle`, and returns `127.0.0.1:PORT`.
pub async fn listen<F>(handle: impl Fn(TcpStream) -> F + Send + 'static) -> String
where
    F: Future<Output = ()> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(handle(stream));
        }
    });
    address
}

#[derive(Clone)]
pub struct Received {
    pub head: String,
    pub body: Vec<u8>,
    pub client_port: u16,
}

impl Received {
    pub fn line(&self) -> &str {
        self.head.lines().next().unwrap().trim_end_matches(" HTTP/1.1")
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

pub async fn read_request(stream: &mut TcpStream) -> Option<Received> {
    let client_port = stream.peer_addr().ok()?.port();
    let mut reader = BufReader::new(stream);
    let mut request = Received { head: String::new(), body: Vec::new(), client_port };
    while !request.head.ends_with("\r\n\r\n") {
        reader.read_line(&mut request.head).await.ok().filter(|&read| read > 0)?;
    }
    request.body.resize(request.header("Content-Length").unwrap_or("0").parse().ok()?, 0);
    reader.read_exact(&mut request.body).await.ok()?;
    Some(request)
}

/// `head` is a status, perhaps with header lines after it.
pub fn reply(head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let (status, headers) = head.split_at(3);
    let length = body.as_ref().len();
    let head = format!("HTTP/1.1 {status} X{headers}\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

/// An HTTP server that keeps connections alive and remembers the requests.
pub struct Http {
    pub url: String,
    seen: Arc<Mutex<Vec<Received>>>,
}

impl Http {
    pub async fn answering(head: &str, body: impl AsRef<[u8]>) -> Self {
        let bytes = reply(head, body);
        Self::with(move |_| bytes.clone()).await
    }

    pub async fn with(answer: impl Fn(&Received) -> Vec<u8> + Clone + Send + 'static) -> Self {
        let seen = Arc::<Mutex<Vec<Received>>>::default();
        let log = seen.clone();
        let address = listen(move |mut stream| {
            let (log, answer) = (log.clone(), answer.clone());
            async move {
                while let Some(request) = read_request(&mut stream).await {
                    let bytes = answer(&request);
                    log.lock().unwrap().push(request);
                    let _ = stream.write_all(&bytes).await;
                }
            }
        });
        Http { url: format!("http://{}", address.await), seen }
    }

    pub fn requests(&self) -> Vec<Received> {
        self.seen.lock().unwrap().clone()
    }

    pub fn last(&self) -> Received {
        self.requests().pop().expect("a request came")
    }
}
