//! The kinds of engine. A new one is a file with a `PROTOCOL`, and a line in the list below.

mod in_process;

pub use in_process::{FUNCTION, WHISPER};

macro_rules! protocols {
    ($($module:ident,)*) => {
        $(mod $module;)*

        /// The kinds that a user can name.
        pub const ALL: &[&crate::Protocol] = &[&WHISPER, $(&$module::PROTOCOL),*];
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
