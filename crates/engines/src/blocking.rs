//! Engines that compute in this process, each on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use asrmark_audio::Pcm;
use asrmark_types::Model;
use async_trait::async_trait;
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::{Answer, Audio, Call, Ends, Failure, FileEngine, Payload};

/// A model or a function that blocks while it works. Calls are made one at a time.
pub trait BlockingEngine: Send + 'static {
    /// Loads the model. Called before the first call, and again after [`BlockingEngine::unload`].
    fn load(&mut self) -> Result<Option<Model>, Failure> {
        Ok(None)
    }

    /// `pcm` is at 16 kHz. An answer without `decode_ms` gets the time of this method, so it must wait for any
    /// accelerator to finish.
    fn transcribe(
        &mut self,
        pcm: &Pcm,
        language: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Answer, Failure>;

    fn unload(&mut self) {}
}

/// Set when nobody waits for a call any more, so that it may stop early.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Job = Box<dyn FnOnce(&mut ThreadState) + Send>;

struct ThreadState {
    engine: Box<dyn BlockingEngine>,
    loaded: bool,
    model: Option<Model>,
}

impl ThreadState {
    fn load(&mut self) -> Result<Option<Model>, Failure> {
        if !self.loaded {
            let started = Instant::now();
            self.model = self.engine.load()?;
            if let Some(model) = &mut self.model {
                model.load_ms.get_or_insert(milliseconds(started, Instant::now()));
            }
            self.loaded = true;
        }
        Ok(self.model.clone())
    }

    fn answer(&mut self, input: &Input, queued_at: Instant) -> Result<(Answer, Instant), Failure> {
        if input.cancel.is_set() {
            return Err(Failure::new(Ends::Try, "the call was given up"));
        }
        let model = self.load()?;
        let started = Instant::now();
        let mut answer =
            self.engine.transcribe(&input.pcm, input.language.as_deref(), &input.cancel)?;
        let ended = Instant::now();
        answer.reported.decode_ms.get_or_insert(milliseconds(started, ended));
        answer.reported.queue_ms.get_or_insert(milliseconds(queued_at, started));
        answer.model = answer.model.or(model);
        Ok((answer, ended))
    }
}

pub(crate) fn milliseconds(from: Instant, to: Instant) -> f64 {
    (to - from).as_secs_f64() * 1e3
}

#[derive(Clone)]
pub(crate) struct OwnThread(mpsc::Sender<Job>);

impl OwnThread {
    pub fn new(engine: Box<dyn BlockingEngine>) -> Self {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            let mut state = ThreadState { engine, loaded: false, model: None };
            for job in jobs {
                // A panic drops the job's reply, which its caller reports as a failure.
                let _ = catch_unwind(AssertUnwindSafe(|| job(&mut state)));
            }
        });
        OwnThread(sender)
    }

    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut ThreadState) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let (reply, replied) = oneshot::channel();
        let _ = self.0.send(Box::new(move |state| drop(reply.send(job(state)))));
        replied.await.map_err(|_| Failure::new(Ends::Recording, "the engine crashed"))
    }
}

#[async_trait]
impl FileEngine for OwnThread {
    async fn open(&self) -> Result<Option<Model>, Failure> {
        let model = self.run(ThreadState::load).await.flatten();
        model.map_err(|failure| Failure { ends: Ends::Engine, ..failure })
    }

    async fn prepare(
        &self,
        audio: &Audio,
        _: &Payload,
        language: Option<&str>,
    ) -> Result<Box<dyn Call>, Failure> {
        let language = language.map(str::to_owned);
        let input = Input { pcm: audio.at_16_khz().clone(), language, cancel: Cancel::default() };
        Ok(Box::new(ThreadCall { thread: self.clone(), input, answer: Answer::default() }))
    }

    /// Jobs run in order, so once an empty one has run, all before it have stopped.
    async fn settle(&self) {
        let _ = self.run(|_| ()).await;
    }

    async fn close(&self) {
        let unload = |state: &mut ThreadState| {
            state.loaded = false;
            state.engine.unload();
        };
        let _ = self.run(unload).await;
    }
}

#[derive(Clone)]
struct Input {
    pcm: Pcm,
    language: Option<String>,
    cancel: Cancel,
}

struct ThreadCall {
    thread: OwnThread,
    input: Input,
    answer: Answer,
}

#[async_trait]
impl Call for ThreadCall {
    async fn call(&mut self) -> Result<Instant, Failure> {
        let (input, queued_at) = (self.input.clone(), Instant::now());
        let (answer, ended) =
            self.thread.run(move |state| state.answer(&input, queued_at)).await??;
        self.answer = answer;
        Ok(ended)
    }

    fn parse(&mut self) -> Result<Answer, Failure> {
        Ok(std::mem::take(&mut self.answer))
    }
}

impl Drop for ThreadCall {
    fn drop(&mut self) {
        self.input.cancel.0.store(true, Ordering::Relaxed);
    }
}
