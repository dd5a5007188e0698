//! The kinds of engine. A new one is a module with a `PROTOCOL`, and its line in [`ALL`].

mod assemblyai;
mod azure;
mod chat;
mod command;
mod deepgram;
mod elevenlabs;
mod google;
mod http;
mod in_process;
mod linto;
mod openai;
mod realtime;
mod runtimes;
mod salute;
mod soniox;
mod speechmatics;
mod vosk;
mod worker;
mod wyoming;
mod yandex;

pub use in_process::{FUNCTION, WHISPER};

/// The kinds that a user can name.
pub const ALL: &[&crate::Protocol] = &[
    &WHISPER,
    &openai::PROTOCOL,
    &worker::PROTOCOL,
    &linto::PROTOCOL,
    &http::PROTOCOL,
    &command::PROTOCOL,
    &vosk::PROTOCOL,
    &deepgram::PROTOCOL,
    &realtime::PROTOCOL,
    &wyoming::PROTOCOL,
    &assemblyai::PROTOCOL,
    &elevenlabs::PROTOCOL,
    &speechmatics::PROTOCOL,
    &soniox::PROTOCOL,
    &azure::PROTOCOL,
    &google::PROTOCOL,
    &yandex::PROTOCOL,
    &salute::PROTOCOL,
    &chat::PROTOCOL,
    &runtimes::TRANSFORMERS,
    &runtimes::FASTER_WHISPER,
    &runtimes::ONNX_ASR,
    &runtimes::NEMO,
    &runtimes::POCKETSPHINX,
    &runtimes::PYTHON,
    &runtimes::LIVEKIT,
];
