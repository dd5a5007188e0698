//! The kinds of engine. A new one is a file with a `PROTOCOL`, and a line in the list below.

mod in_process;
mod runtimes;

pub use in_process::{FUNCTION, WHISPER};

macro_rules! protocols {
    ($($module:ident,)*) => {
        $(mod $module;)*

        /// The kinds that a user can name.
        pub const ALL: &[&crate::Protocol] = &[
            &WHISPER,
            $(&$module::PROTOCOL,)*
            &runtimes::TRANSFORMERS,
            &runtimes::FASTER_WHISPER,
            &runtimes::ONNX_ASR,
            &runtimes::NEMO,
            &runtimes::POCKETSPHINX,
            &runtimes::PYTHON,
            &runtimes::LIVEKIT,
        ];
    };
}

protocols! {
    openai,
    worker,
    linto,
    http,
    command,
    vosk,
    deepgram,
    realtime,
    wyoming,
    assemblyai,
    elevenlabs,
    speechmatics,
    soniox,
    azure,
    google,
    yandex,
    salute,
    chat,
}
