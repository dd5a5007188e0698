//! Writes the journal on a thread of its own, so that a slow disk delays no clock reading.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use asrmark_journal::{self as journal, Event, Record, Writer};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::{Error, Result};

/// The most that may wait in memory as events. Past it, their senders wait for the disk.
const QUEUE_BYTES: usize = 16 << 20;
const EVENT_OVERHEAD_BYTES: usize = 256;
/// Nobody waits for an event, so those that come within this time share one wake-up.
const EVENT_BATCH: Duration = Duration::from_millis(4);

type Receipt = oneshot::Sender<Result<(), journal::Error>>;

enum Entry {
    Event(Record, OwnedSemaphorePermit),
    Records(Vec<Record>, Receipt),
    Sync(Receipt),
    Close,
}

pub(crate) struct Log {
    entries: mpsc::Sender<Entry>,
    room: Arc<Semaphore>,
    thread: Option<thread::JoinHandle<()>>,
}

impl Log {
    pub fn new(writer: Writer) -> Self {
        let (entries, queue) = mpsc::channel();
        let thread = Some(thread::spawn(move || write_all(writer, &queue)));
        Self { entries, room: Arc::new(Semaphore::new(QUEUE_BYTES)), thread }
    }

    /// Returns once the record would outlive a killed process.
    pub async fn write(&self, record: Record) -> Result<()> {
        self.write_many(vec![record]).await
    }

    pub async fn write_many(&self, records: Vec<Record>) -> Result<()> {
        self.request(|receipt| Entry::Records(records, receipt)).await
    }

    /// Writes at once, but does not wait for that. A disk that fails will fail the next record too.
    pub fn post(&self, record: Record) {
        let _ = self.entries.send(Entry::Records(vec![record], oneshot::channel().0));
    }

    /// Returns once all records would outlive a power cut.
    pub async fn sync(&self) -> Result<()> {
        self.request(Entry::Sync).await
    }

    /// A failure to write an event is reported with the next record.
    pub async fn event(&self, event: Event) {
        let bytes = (2 * event.raw.len() + EVENT_OVERHEAD_BYTES).min(QUEUE_BYTES);
        let room = self.room.clone().acquire_many_owned(bytes as u32).await;
        let room = room.expect("the queue is never closed");
        let _ = self.entries.send(Entry::Event(Record::Event(event), room));
    }

    async fn request(&self, entry: impl FnOnce(Receipt) -> Entry) -> Result<()> {
        let (receipt, written) = oneshot::channel();
        let _ = self.entries.send(entry(receipt));
        Ok(written.await.map_err(|_| Error::Cancelled)??)
    }
}

/// Writes what is queued and frees the folder's lock.
impl Drop for Log {
    fn drop(&mut self) {
        let _ = self.entries.send(Entry::Close);
        let _ = self.thread.take().map(thread::JoinHandle::join);
    }
}

fn write_all(mut writer: Writer, queue: &mpsc::Receiver<Entry>) {
    let mut event_error = None;
    let mut streaming = false;
    loop {
        let entry = queue.try_recv().or_else(|_| {
            if streaming {
                thread::sleep(EVENT_BATCH);
            }
            queue.recv()
        });
        streaming = matches!(entry, Ok(Entry::Event(..)));
        match entry {
            Ok(Entry::Event(event, _room)) if event_error.is_none() => {
                event_error = writer.append(&event).err();
            }
            Ok(Entry::Event(..)) => {}
            Ok(Entry::Records(records, receipt)) => {
                // Once events are lost, no turn that they belong to may be recorded as whole.
                let lost = event_error.is_some();
                let _ = receipt
                    .send(event_error.take().map_or_else(|| writer.append_all(&records), Err));
                if lost {
                    return refuse_all(queue);
                }
            }
            Ok(Entry::Sync(receipt)) => drop(receipt.send(writer.sync())),
            Ok(Entry::Close) | Err(_) => return,
        }
    }
}

/// Leaves every later writer waiting, so that the run ends with the error already reported.
fn refuse_all(queue: &mpsc::Receiver<Entry>) {
    let _unanswered: Vec<_> =
        queue.iter().take_while(|entry| !matches!(entry, Entry::Close)).collect();
}
