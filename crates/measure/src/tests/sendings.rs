use std::collections::HashSet;
use std::future::pending;
use std::sync::Mutex;

use asrmark_engines::{AudioSink, Failure, Halves, Message, MessageSource, StreamEngine};
use asrmark_journal::Endpointing;
use async_trait::async_trait;
use bytes::Bytes;

use super::*;
use crate::{Playlist, Stretch, Until};

/// Keeps every chunk, and never answers.
#[derive(Clone, Default)]
struct Keeping(Arc<Mutex<Vec<Bytes>>>);

#[async_trait]
impl StreamEngine for Keeping {
    async fn connect(&self, _: Option<&str>, _: u32) -> Result<Halves, Failure> {
        Ok((Box::new(self.clone()), Box::new(self.clone())))
    }
}

#[async_trait]
impl AudioSink for Keeping {
    async fn send(&mut self, samples: Bytes) -> Result<(), Failure> {
        self.0.lock().unwrap().push(samples);
        Ok(())
    }

    async fn finish(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}

#[async_trait]
impl MessageSource for Keeping {
    async fn receive(&mut self) -> Result<Message, Failure> {
        pending().await
    }
}

#[tokio::test(start_paused = true)]
async fn no_chunk_of_a_loop_or_of_its_line_noise_comes_twice_and_the_first_turn_is_exact() {
    let (chunks, endpointing) = (Keeping::default(), Endpointing::Server);
    let policy = CallPolicy { endpointing, timeout: Some(ms(500)), ..CallPolicy::default() };
    let rig = Rig::new(&Engine::from_stream(&spec(), chunks.clone()), policy);
    let pcm = Pcm::from_samples((0..8000).collect());
    let clip = Preparer::new(Codec::Pcm, rig.dir.path()).put("r", pcm.clone(), 0).unwrap();
    let stretch = Stretch { calls: 1, chunk_ms: 100, until: Until::Elapsed(ms(2500)) };
    rig.caller.clone().play(Playlist::new([(Arc::new(clip), 0)]), stretch).await.unwrap();

    let chunks = chunks.0.lock().unwrap();
    assert!(chunks[..5].concat() == pcm.as_ref());
    assert_eq!((chunks.len(), HashSet::<_>::from_iter(&*chunks).len()), (30, 30));
}
