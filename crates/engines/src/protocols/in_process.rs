//! The kinds that run in this process. Their owners build them with [`crate::Engine::blocking`].

use crate::protocol::Target;
use crate::{Format, Protocol, Runs};

pub const WHISPER: Protocol = Protocol {
    name: "whisper",
    what: "built-in Whisper, from the hub or a folder",
    example: "tiny=whisper:openai/whisper-tiny",
    own_options: &["threads", "tokenizer"],
    ..FUNCTION
};

/// A function of the calling program. It cannot be named on the command line.
pub const FUNCTION: Protocol = Protocol {
    name: "function",
    runs: Runs::InProcess,
    target: Target::Model,
    audio: |_| Format::Pcm,
    ..Protocol::UPLOAD
};
