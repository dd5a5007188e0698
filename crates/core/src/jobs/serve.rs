//! `serve`: an engine behind the worker protocol.

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use asrmark_engines::{EngineSpec, Limits, Worker, read_key};
use asrmark_measure::Executor;
use serde::Serialize;

use crate::{Error, Observer, Result, registry};

pub struct ServeSettings {
    pub engine: EngineSpec,
    /// `HOST:PORT`, or a port on loopback. Port 0 takes any free one.
    pub listen: String,
    /// The variable that holds the key which clients must send.
    pub key_env: Option<String>,
    pub limits: Limits,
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
    let key = settings.key_env.as_deref().map(read_key).transpose().map_err(Error::usage)?;
    let address = address_of(&settings.listen)?;
    if key.is_none() && !address.ip().is_loopback() {
        return Err(Error::usage(format!(
            "other machines can reach {address}, so the worker needs a key: export one and name \
             its variable with --key-env, or listen on 127.0.0.1"
        )));
    }
    let engine = registry::build(&settings.engine, observer)?;
    let executor = Executor::new(settings.limits.concurrency.try_into().unwrap_or(u32::MAX));
    let go_on = || !observer.cancelled();
    let opening = engine.clone();
    let Ok(model) = executor.run(async move { opening.open().await }, go_on) else { return Ok(()) };
    let model = model.map_err(|failure| Error::engine(settings.engine.error(failure)))?;

    let unusable = |error| {
        Error::usage(format!("cannot listen on {address}: {error}; choose another --listen"))
    };
    let listener = TcpListener::bind(address).map_err(unusable)?;
    let url = format!("http://{}", listener.local_addr().map_err(unusable)?);
    ready(&Listening { engine: engine.name().to_owned(), url })?;
    let worker = Worker::new(engine, model, key, settings.limits);
    // Being stopped is how a server ends.
    executor.run(worker.serve(listener), go_on).unwrap_or(Ok(())).map_err(unusable)
}

fn address_of(listen: &str) -> Result<SocketAddr> {
    let port = listen.trim_start_matches(':').parse::<u16>().ok();
    let on_loopback = port.map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    let resolved = || listen.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    on_loopback.or_else(resolved).ok_or_else(|| {
        Error::usage(format!(
            "--listen {listen} is no address; write HOST:PORT, as in 127.0.0.1:8700"
        ))
    })
}
