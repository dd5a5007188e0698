//! A Python process that holds one model, and is started again if it crashes or hangs.
//!
//! Its source is in `python/asrmark_host`, and is carried inside the program.

mod call;
mod channel;
mod environment;
mod link;
mod process;
mod sources;
mod stream;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use asrmark_types::Model;
use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};

use self::call::HostCall;
pub use self::call::function_answer;
pub use self::environment::Environment;
use self::link::Link;
use self::process::Output;
pub use self::sources::FUNCTION_CONVENTION;
use crate::protocol::{Adapters, Target};
use crate::whole_file::WholeFile;
use crate::{
    Audio, Call, Ends, EngineSpec, Failure, FileEngine, Halves, Payload, SpecError, StreamEngine,
};

/// A host that has nothing to do and takes longer than this to answer is hung.
const CHECK_LIMIT: Duration = Duration::from_secs(5);

/// What `uv` installs for a kind of engine.
pub(crate) struct Runtime {
    pub packages: &'static [&'static str],
    /// Instead, on a machine with NVIDIA's driver.
    pub packages_for_cuda: Option<&'static [&'static str]>,
}

pub(crate) fn build(spec: &EngineSpec) -> Result<Adapters, SpecError> {
    if spec.options_under("header.").next().is_some() {
        return Err(spec.error(format!("{} takes no header.NAME=", spec.kind)));
    }
    let python = environment::interpreter(spec)?;
    // The key travels on the private channel, like everything else.
    let setup = json!({
        "runtime": spec.kind.name,
        "target": spec.target,
        "options": Vec::from_iter(spec.extra_options()),
        "key": spec.read_key()?,
    });
    let (state, restart_limit) = Default::default();
    let only_streams = spec.kind.target == Target::Plugin;
    let host = Host(Arc::new(Shared { python, setup, only_streams, state, restart_limit }));
    let stream = spec.kind.live.then(|| Arc::new(host.clone()) as _);
    Ok(Adapters { files: Arc::new(host), stream })
}

#[derive(Clone)]
struct Host(Arc<Shared>);

struct Shared {
    python: PathBuf,
    setup: Value,
    only_streams: bool,
    /// A failure is that of a restart, and waits for the next call to report it.
    state: Mutex<Option<Result<Arc<Running>, Failure>>>,
    /// The first start has no limit, since it may download the model.
    restart_limit: OnceLock<Duration>,
}

/// One start of the host.
struct Running {
    model: Model,
    output: Output,
    /// Calls queue here. Each takes the link out and puts it back once it has its answer, so a
    /// call that fails or is given up drops it, which kills the host.
    link: Mutex<Option<Link>>,
    link_exists: Weak<()>,
}

impl Running {
    fn is_alive(&self) -> bool {
        match self.link.try_lock() {
            Ok(link) => link.as_ref().is_some_and(|link| !link.has_ended()),
            Err(_) => self.link_exists.strong_count() > 0,
        }
    }
}

fn stopped_meanwhile() -> Failure {
    Failure::new(Ends::Try, "the host was stopped by an earlier call's failure")
}

impl Host {
    async fn running(&self) -> Result<Arc<Running>, Failure> {
        let mut state = self.0.state.lock().await;
        let running = match state.take().transpose()? {
            Some(running) if running.is_alive() => running,
            _ => self.start().await?,
        };
        *state = Some(Ok(running.clone()));
        Ok(running)
    }

    async fn start(&self) -> Result<Arc<Running>, Failure> {
        let Shared { python, setup, restart_limit, .. } = &*self.0;
        let (began, limit) = (Instant::now(), restart_limit.get().copied());
        let started = timeout(limit.unwrap_or(Duration::MAX), Link::start(python, setup)).await;
        let (link, model) = started
            .unwrap_or_else(|_| Err(Failure::new(Ends::Engine, "the model hung while it loaded")))
            .map_err(|failure| Failure { ends: Ends::Engine, ..failure })?;
        restart_limit.get_or_init(|| Duration::from_secs(60) + 5 * began.elapsed());
        let (output, link_exists) = (link.output().clone(), link.exists());
        Ok(Arc::new(Running { model, output, link: Mutex::new(Some(link)), link_exists }))
    }
}

#[async_trait]
impl FileEngine for Host {
    async fn open(&self) -> Result<Option<Model>, Failure> {
        Ok(Some(self.running().await?.model.clone()))
    }

    async fn prepare(
        &self,
        audio: &Audio,
        payload: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        if self.0.only_streams {
            return WholeFile(Arc::new(self.clone())).prepare(audio, payload, language).await;
        }
        Ok(Box::new(HostCall::new(self.running().await?, payload, language)))
    }

    async fn recover(&self) {
        let mut state = self.0.state.lock().await;
        let Some(Ok(running)) = &*state else { return };
        // A stream that failed does not show whether the host or the service is at fault.
        if let Ok(mut idle) = running.link.try_lock()
            && let Some(mut link) = idle.take()
            && let Ok(Ok(())) = timeout(CHECK_LIMIT, link.check()).await
        {
            *idle = Some(link);
        }
        if !running.is_alive() {
            *state = Some(self.start().await);
        }
    }

    async fn close(&self) {
        if let Some(Ok(running)) = self.0.state.lock().await.take()
            && let Some(link) = running.link.lock().await.take()
        {
            link.close().await;
        }
    }
}

#[async_trait]
impl StreamEngine for Host {
    async fn connect(&self, language: Option<&str>, _: u32) -> Result<Halves, Failure> {
        stream::connect(&*self.running().await?, language, false).await
    }

    async fn connect_finding_end(&self, language: Option<&str>, _: u32) -> Result<Halves, Failure> {
        stream::connect(&*self.running().await?, language, true).await
    }
}
