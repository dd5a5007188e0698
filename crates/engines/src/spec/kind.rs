//! The kinds of engine.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Whisper,
    OpenAi,
    Worker,
    Linto,
    Http,
    Command,
    Vosk,
    Deepgram,
    Realtime,
    Wyoming,
    /// A function of the calling program. It has no spelling on the command line.
    Function,
}

/// What `asrmark engines` says of a kind.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct About {
    pub kind: &'static str,
    pub what: &'static str,
    pub live: bool,
    pub example: &'static str,
}

impl Kind {
    /// The kinds that a user can name.
    pub const ALL: [Kind; 10] = [
        Kind::Whisper,
        Kind::OpenAi,
        Kind::Worker,
        Kind::Linto,
        Kind::Http,
        Kind::Command,
        Kind::Vosk,
        Kind::Deepgram,
        Kind::Realtime,
        Kind::Wyoming,
    ];

    pub fn name(self) -> &'static str {
        self.about().kind
    }

    pub fn about(self) -> About {
        let (kind, what, example) = match self {
            Kind::Whisper => (
                "whisper",
                "built-in Whisper, from the hub or a folder",
                "tiny=whisper:openai/whisper-tiny",
            ),
            Kind::OpenAi => (
                "openai",
                "OpenAI, Groq, vLLM, speaches, whisper.cpp, transformers serve",
                "gpt=openai:https://api.openai.com/v1,model=gpt-4o-transcribe,key_env=OPENAI_API_KEY",
            ),
            Kind::Worker => (
                "worker",
                "the worker protocol, as in `asrmark serve`",
                "gpu=worker:http://127.0.0.1:8700",
            ),
            Kind::Linto => {
                ("linto", "LinTO STT, over http:// or ws://", "linto=linto:http://127.0.0.1:8080")
            }
            Kind::Http => (
                "http",
                "any HTTP service that answers in JSON",
                "own=http:http://127.0.0.1:9000/asr,text=$.result.text",
            ),
            Kind::Command => (
                "command",
                "a program that prints the transcript",
                "cli=command:whisper-cli -m ggml-base.bin -l {language} -nt -np -f {audio}",
            ),
            Kind::Vosk => ("vosk", "Vosk's WebSocket server", "vosk=vosk:ws://127.0.0.1:2700"),
            Kind::Deepgram => (
                "deepgram",
                "Deepgram, pre-recorded and live",
                "nova=deepgram:https://api.deepgram.com,model=nova-3,key_env=DEEPGRAM_API_KEY",
            ),
            Kind::Realtime => (
                "realtime",
                "OpenAI Realtime transcription",
                "rt=realtime:wss://api.openai.com,model=gpt-4o-transcribe,key_env=OPENAI_API_KEY",
            ),
            Kind::Wyoming => {
                ("wyoming", "Wyoming, as in Home Assistant", "home=wyoming:tcp://127.0.0.1:10300")
            }
            Kind::Function => ("function", "a function of the calling program", ""),
        };
        let live = matches!(
            self,
            Kind::Linto | Kind::Vosk | Kind::Deepgram | Kind::Realtime | Kind::Wyoming
        );
        About { kind, what, live, example }
    }

    /// The options that this kind reads itself, besides the common ones.
    pub(crate) fn own_options(self) -> &'static [&'static str] {
        match self {
            Kind::OpenAi => &["path", "model", "response_format", "prompt", "temperature"],
            Kind::Worker | Kind::Linto => &["path"],
            Kind::Http => &["text", "decode_ms", "input_sha256", "body", "field", "method"],
            Kind::Command => &["text", "decode_ms", "input_sha256", "output", "cwd"],
            Kind::Deepgram | Kind::Realtime | Kind::Wyoming => &["model"],
            Kind::Whisper | Kind::Vosk | Kind::Function => &[],
        }
    }

    pub(crate) fn has_url(self) -> bool {
        !matches!(self, Kind::Whisper | Kind::Command | Kind::Function)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
