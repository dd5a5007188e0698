use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use asrmark_audio::Pcm;
use asrmark_engines::{Answer, BlockingEngine, Cancel, Engine, EngineSpec, Failure};
use asrmark_types::Model;

use crate::mock::{audio, transcribe};

/// Notes what it is asked to do. German blocks it, and French crashes it.
#[derive(Clone, Default)]
struct Probe(Arc<Mutex<Vec<&'static str>>>);

impl Probe {
    fn engine(&self) -> Engine {
        Engine::blocking(&EngineSpec::function("probe", ""), self.clone())
    }

    fn note(&self, step: &'static str) {
        self.0.lock().unwrap().push(step);
    }

    fn steps(&self) -> Vec<&'static str> {
        self.0.lock().unwrap().clone()
    }
}

impl BlockingEngine for Probe {
    fn load(&mut self) -> Result<Option<Model>, Failure> {
        self.note("load");
        Ok(Some(Model::default()))
    }

    fn transcribe(
        &mut self,
        _: &Pcm,
        language: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Answer, Failure> {
        self.note("transcribe");
        assert_ne!(language, Some("fr"));
        while language == Some("de") && !cancel.is_set() {
            sleep(Duration::from_millis(1));
        }
        sleep(Duration::from_millis(30));
        self.note("stop");
        Ok(Answer::text(language.unwrap_or_default()))
    }

    fn unload(&mut self) {
        self.note("unload");
    }
}

#[tokio::test]
async fn the_model_loads_once_and_the_whole_call_is_timed() {
    let probe = Probe::default();
    let engine = probe.engine();
    assert!(engine.open().await.unwrap().unwrap().load_ms.is_some());
    let answer = transcribe(&engine, &audio()).await.unwrap();
    assert!(
        answer.transcript.text == "ru" && answer.reported.decode_ms.unwrap() >= 30.0,
        "{answer:?}"
    );
    engine.close().await;
    engine.open().await.unwrap();
    assert_eq!(probe.steps(), ["load", "transcribe", "stop", "unload", "load"]);
}

#[tokio::test]
async fn settling_waits_until_a_given_up_call_has_really_stopped() {
    let probe = Probe::default();
    let engine = probe.engine();
    let mut request = engine.prepare(&audio(), "de".parse().ok()).await.unwrap();
    let started = async {
        while !probe.steps().contains(&"transcribe") {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::select! {
        outcome = request.call() => panic!("{outcome:?}"),
        () = started => drop(request),
    }
    engine.settle().await;
    assert_eq!(probe.steps(), ["load", "transcribe", "stop"]);
}

#[tokio::test]
async fn a_crash_fails_one_call() {
    let engine = Probe::default().engine();
    let mut request = engine.prepare(&audio(), "fr".parse().ok()).await.unwrap();
    assert!(request.call().await.unwrap_err().message.contains("crashed"));
    assert!(transcribe(&engine, &audio()).await.is_ok());
}
