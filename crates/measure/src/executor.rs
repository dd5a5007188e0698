//! Runs the asynchronous work for blocking code, which can show progress and cancel.

use std::time::Duration;

use asrmark_engines::{Engine, Failure};
use asrmark_types::Model;
use tokio::runtime::{Builder, Runtime};

use crate::{Error, Result, joined};

const TICK: Duration = Duration::from_millis(100);

/// Dropping it gives up every call in flight.
pub struct Executor(Runtime);

impl Executor {
    /// Threads are added with the load, since handing work between them costs time.
    pub fn new(calls_at_once: u32) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = (calls_at_once as usize).div_ceil(8).clamp(1, cores.min(8));
        let mut builder = Builder::new_multi_thread();
        builder.worker_threads(threads).max_blocking_threads(cores.max(4)).enable_all();
        Self(builder.build().expect("the system can start threads"))
    }

    /// Runs `work` to its end. Meanwhile `go_on` is asked ten times a second on the calling
    /// thread, where drawing progress delays no clock reading; `false` cancels.
    pub fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
        go_on: impl Fn() -> bool,
    ) -> Result<T> {
        let mut work = self.0.spawn(work);
        self.0.block_on(async {
            while go_on() {
                if let Ok(ended) = tokio::time::timeout(TICK, &mut work).await {
                    return Ok(joined(ended));
                }
            }
            work.abort();
            Err(Error::Cancelled)
        })
    }
}

/// Checks that `engine` can be loaded and describes its model. It stays loaded only if `keep`.
pub async fn try_open(engine: Engine, keep: bool) -> Result<Option<Model>, Failure> {
    let model = engine.open().await?;
    if !keep {
        engine.close().await;
    }
    Ok(model)
}
