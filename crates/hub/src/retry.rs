//! Asking again when the hub is busy or a download is cut.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::Cause;

/// Further tries in a row that bring no new bytes.
const RETRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// The hub counts requests in windows of five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(310);
const CANCEL_CHECK: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Retries {
    made: u32,
}

impl Retries {
    /// Waits for the next try while `go_on` allows, or gives the cause back if there is to be none.
    pub fn wait(&mut self, cause: Cause, go_on: impl Fn() -> bool) -> Result<(), Cause> {
        let asked = match cause {
            Cause::Status { status: 408 | 429 | 500.., retry_after } => retry_after,
            Cause::Cut(_) => None,
            _ => return Err(cause),
        };
        let wait = asked.unwrap_or(FIRST_WAIT * (1 << self.made));
        if self.made == RETRIES || wait > LONGEST_WAIT {
            return Err(cause);
        }
        self.made += 1;
        let began = Instant::now();
        while began.elapsed() < wait {
            if !go_on() {
                return Err(Cause::Cancelled);
            }
            sleep(CANCEL_CHECK);
        }
        Ok(())
    }
}

/// `ask`'s answer, after as many tries as its failures allow.
pub fn with_retries<T>(
    ask: impl Fn() -> Result<T, Cause>,
    go_on: impl Fn() -> bool,
) -> Result<T, Cause> {
    let mut retries = Retries::default();
    loop {
        match ask() {
            Ok(answer) => return Ok(answer),
            Err(cause) => retries.wait(cause, &go_on)?,
        }
    }
}
