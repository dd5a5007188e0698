//! What tests need from the machine: public data, programs and models.
//!
//! A test asks for what it needs, and returns if that is absent. The test program then ends by
//! listing it as skipped, with the reason.
//!
//! | variable | effect |
//! |---|---|
//! | `ASRMARK_NO_SKIPS` | a skip fails the test |
//! | `ASRMARK_SKIP_LOG` | skips are also appended to this file, one on each line |
//!
//! ```
//! if !asrmark_testing::has_program("sh") {
//!     return;
//! }
//! assert!(std::process::Command::new("sh").args(["-c", "true"]).status().unwrap().success());
//! ```

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};
use std::{env, thread};

static SKIPPED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Records that the calling test is skipped, or fails it under `ASRMARK_NO_SKIPS`.
#[track_caller]
pub fn skip(reason: &str) {
    static LIST_AT_EXIT: Once = Once::new();
    assert!(
        env::var_os("ASRMARK_NO_SKIPS").is_none_or(|value| value.is_empty()),
        "ASRMARK_NO_SKIPS is set, and this test would be skipped: {reason}"
    );
    // The test harness names each thread after its test.
    let test = thread::current().name().unwrap_or("a test").to_owned();
    let line = format!("{}::{test}: {reason}\n", std::panic::Location::caller().file());
    if let Some(path) = env::var_os("ASRMARK_SKIP_LOG") {
        let log = File::options().append(true).create(true).open(path);
        log.and_then(|mut log| log.write_all(line.as_bytes())).expect("the skip log is writable");
    }
    SKIPPED.lock().unwrap_or_else(PoisonError::into_inner).insert(line);
    // SAFETY: the function takes no arguments, and a panic in it cannot unwind into C.
    LIST_AT_EXIT.call_once(|| assert_eq!(unsafe { libc::atexit(list_skipped) }, 0));
}

extern "C" fn list_skipped() {
    let skipped = SKIPPED.lock().unwrap_or_else(PoisonError::into_inner);
    let lines: String = skipped.iter().map(|line| format!("  {line}")).collect();
    eprintln!("{} of those counted as passed were skipped:\n{lines}", skipped.len());
}

/// A path in the public test data beside the checkout. Skips the test where it is absent.
#[track_caller]
pub fn shared_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    let found = path.canonicalize().ok();
    if found.is_none() {
        skip(&format!("../shared/data/{name} is absent"));
    }
    found
}

/// Whether the program is on `PATH`. Skips the test where it is not.
#[track_caller]
#[must_use]
pub fn has_program(name: &str) -> bool {
    let found = asrmark_os::find_program(name, asrmark_os::search_path()).is_some();
    if !found {
        skip(&format!("{name} is not on PATH"));
    }
    found
}

/// Whether these files of a hub model are cached or can be downloaded. Skips the test where not.
#[track_caller]
#[must_use]
pub fn has_model(repo: &str, files: &[&str]) -> bool {
    // One at a time, so that tests do not each download the same file.
    static FETCHING: Mutex<()> = Mutex::new(());
    let _alone = FETCHING.lock().unwrap_or_else(PoisonError::into_inner);
    let failure = files.iter().find_map(|file| asrmark_hub::fetch(repo, file, &|_, _| true).err());
    if let Some(error) = &failure {
        skip(&error.to_string());
    }
    failure.is_none()
}

/// [`has_model`] for a Whisper model such as `openai/whisper-tiny`.
#[track_caller]
#[must_use]
pub fn has_whisper(repo: &str) -> bool {
    has_model(repo, &["config.json", "tokenizer.json", "model.safetensors"])
}

/// [`has_model`] for the Piper voice `en_US-ljspeech-medium`, with the espeak-ng that it needs.
#[track_caller]
#[must_use]
pub fn has_piper_voice() -> bool {
    const MODEL: &str = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx";
    has_program("espeak-ng")
        && has_model("rhasspy/piper-voices", &[&format!("{MODEL}.json"), MODEL])
}
