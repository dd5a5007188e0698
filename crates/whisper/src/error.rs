use std::path::{Path, PathBuf};

use asrmark_types::Language;

/// Why a model could not be loaded, or a recording not transcribed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Hub(#[from] asrmark_hub::Error),
    /// A mistyped path can look like a hub name.
    #[error("no folder has that name, and asrmark {0}")]
    Nowhere(asrmark_hub::Error),
    #[error(
        "{0:?} is neither a folder nor a hub name; give a model such as openai/whisper-tiny, or a \
         folder with its config.json and model.safetensors"
    )]
    NoSuchModel(String),
    #[error(
        "{model} has no {file}; the built-in Whisper reads the safetensors form that \
         transformers saves, as in openai/whisper-tiny"
    )]
    MissingFile { model: String, file: String },
    #[error(
        "{model} has no tokenizer files; borrow those of the model that it was tuned from, as in \
         tokenizer={suited}"
    )]
    NoTokenizer { model: String, suited: &'static str },
    #[error(
        "the tokenizer of {tokenizer} numbers its tokens unlike this model; try tokenizer={suited}"
    )]
    OtherTokenizer { tokenizer: String, suited: &'static str },
    #[error("{}: {cause}; give a Whisper model as transformers saves it", .path.display())]
    BadFile { path: PathBuf, cause: String },
    #[error(
        "this Whisper model has no language \"{0}\"; give a code such as en, ru or fa, or \
         language=auto to let it detect one"
    )]
    UnknownLanguage(Language),
    #[error("cannot start the model's threads: {0}; ask for fewer with threads=N")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("the model's output is not a number; its weights are damaged")]
    NotANumber,
    #[error("transcription was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn bad_file(path: &Path, cause: impl ToString) -> Self {
        Self::BadFile { path: path.to_owned(), cause: cause.to_string() }
    }
}
