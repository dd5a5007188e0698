//! `serve`: an engine behind the worker protocol.

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use asrmark_engines::{EngineSpec, Limits, Worker, read_key};
use asrmark_measure::Executor;
use clap::value_parser;
use serde::Serialize;

use crate::{Error, Observer, Result, registry};

#[derive(clap::Args)]
pub struct ServeSettings {
    /// The engine, as NAME=KIND:TARGET[,key=value...]
    #[arg(long, value_name = "SPEC")]
    pub engine: String,

    /// Where to listen; port 0 takes a free one. Anything but loopback needs --key-env
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8700")]
    pub listen: String,

    /// The environment variable that holds the key which clients must send
    #[arg(long, value_name = "VARIABLE")]
    pub key_env: Option<String>,

    /// Requests that are with the engine at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    pub concurrency: u16,

    /// Requests that may wait; the next gets status 503
    #[arg(long, value_name = "N", default_value_t = 64)]
    pub queue: u16,

    /// The largest body, in megabytes; an hour of WAV takes 110
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u16).range(1..))]
    pub max_mb: u16,
}

#[derive(Debug, Serialize)]
pub struct Listening {
    pub engine: String,
    pub url: String,
}

/// Loads the engine, calls `ready`, and serves until the observer cancels.
pub fn serve(
    settings: &ServeSettings,
    observer: &dyn Observer,
    ready: impl FnOnce(&Listening) -> Result<()>,
) -> Result<()> {
    let spec: EngineSpec = settings.engine.parse()?;
    let key = settings.key_env.as_deref().map(read_key).transpose().map_err(Error::usage)?;
    let address = address_of(&settings.listen)?;
    if key.is_none() && !address.ip().is_loopback() {
        return Err(Error::usage(format!(
            "other machines can reach {address}, so the worker needs a key: export one and name \
             its variable with --key-env, or listen on 127.0.0.1"
        )));
    }
    let engine = registry::build(&spec, observer)?;
    let executor = Executor::new(settings.concurrency.into());
    let go_on = || !observer.cancelled();
    let opening = engine.clone();
    let Ok(model) = executor.run(async move { opening.open().await }, go_on) else { return Ok(()) };
    let model = model.map_err(|failure| Error::engine(spec.error(failure)))?;

    let unusable = |error| {
        Error::usage(format!("cannot listen on {address}: {error}; choose another --listen"))
    };
    let listener = TcpListener::bind(address).map_err(unusable)?;
    let url = format!("http://{}", listener.local_addr().map_err(unusable)?);
    ready(&Listening { engine: engine.name().to_owned(), url })?;
    let (concurrency, queue) = (settings.concurrency.into(), settings.queue.into());
    let limits = Limits { concurrency, queue, body_bytes: usize::from(settings.max_mb) << 20 };
    let worker = Worker::new(engine.clone(), model, key, limits);
    // Being stopped is how a server ends.
    let served = executor.run(worker.serve(listener), go_on).unwrap_or(Ok(()));
    executor.finish_jobs(&engine).inspect(|warning| observer.warn(warning));
    served.map_err(unusable)
}

pub(super) fn address_of(listen: &str) -> Result<SocketAddr> {
    let port = listen.trim_start_matches(':').parse::<u16>().ok();
    let on_loopback = port.map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    let resolved = || listen.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    on_loopback.or_else(resolved).ok_or_else(|| {
        Error::usage(format!(
            "--listen {listen} is no address; write HOST:PORT, as in 127.0.0.1:8700"
        ))
    })
}
