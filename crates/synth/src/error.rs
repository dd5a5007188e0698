use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Recipe(#[from] asrmark_formats::Error),
    #[error(transparent)]
    Corpus(#[from] asrmark_corpus::Error),
    #[error("voice {name}: {cause}")]
    Voice { name: String, cause: String },
    #[error(
        "the espeak-ng program is needed for every voice, and cannot be run ({0}); install it \
         with `apt install espeak-ng`, `dnf install espeak-ng`, `brew install espeak-ng` or \
         `winget install eSpeak-NG.eSpeak-NG`"
    )]
    NoEspeak(std::io::Error),
    #[error("espeak-ng failed: {0}")]
    Espeak(String),
}

impl Error {
    pub(crate) fn voice(name: impl Display, cause: impl Display) -> Self {
        Self::Voice { name: name.to_string(), cause: cause.to_string() }
    }
}
