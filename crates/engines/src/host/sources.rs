//! The host's source, which is sent to the interpreter and never written to disk.

use serde_json::{Map, json};

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        &[$((
            concat!("asrmark_host/", $name, ".py"),
            include_str!(concat!("../../python/asrmark_host/", $name, ".py")),
        )),*]
    };
}

const SOURCES: &[(&str, &str)] = sources![
    "__init__",
    "boot",
    "channel",
    "files",
    "function",
    "model",
    "pieces",
    "serve",
    "system",
    "runtimes/__init__",
    "runtimes/faster_whisper",
    "runtimes/livekit",
    "runtimes/livekit_socket",
    "runtimes/livekit_turn",
    "runtimes/nemo",
    "runtimes/onnx_asr",
    "runtimes/pocketsphinx",
    "runtimes/python",
    "runtimes/transformers",
];

/// The Python module that calls a function as an engine, for the extension to use as the host does.
pub const FUNCTION_CONVENTION: &str = include_str!("../../python/asrmark_host/function.py");

/// The program after `-c`. It first drops the working folder from the path, where a file named
/// like a library would be imported in its place.
pub(super) const START: &str = "import sys; sys.path[:] = filter(None, sys.path); import json; \
    files, address = json.loads(sys.stdin.buffer.readline()); \
    exec(files['asrmark_host/boot.py']); boot(files, address)";

/// What [`START`] reads: the sources, and where the host is to connect, if anywhere.
pub(super) fn as_line(address: Option<String>) -> Vec<u8> {
    let files = SOURCES.iter().map(|&(name, source)| (name.to_owned(), source.into()));
    format!("{}\n", json!([Map::from_iter(files), address])).into_bytes()
}
