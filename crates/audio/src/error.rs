use std::io;
use std::path::PathBuf;

/// Why audio could not be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },
    #[error("no such file")]
    Missing,
    #[error("cannot be read: {0}")]
    Io(io::Error),
    #[error("cannot keep decoded audio in a temporary file: {0}; set TMPDIR to a folder with room")]
    Scratch(io::Error),
    #[error("is not audio in a known form (WAV, FLAC, MP3, M4A, Ogg, WebM or AIFF)")]
    NotAudio,
    #[error("is {0}, which is not supported; convert it first, as in `ffmpeg -i FILE out.wav`")]
    Unsupported(String),
    #[error("is damaged ({0}); copy or export it again")]
    Damaged(String),
    #[error(
        "is cut short after {found_s:.2} s; copy it again, or keep what is left with \
         `ffmpeg -i FILE out.wav`"
    )]
    Truncated { found_s: f64 },
    #[error("holds no samples")]
    Empty,
    #[error("has no channel {wanted}: it has {channels}, counted from 0")]
    NoChannel { wanted: u16, channels: u16 },
    #[error("is {length_s:.2} s long, but the range reaches to {wanted_s:.2} s")]
    OutOfRange { wanted_s: f64, length_s: f64 },
    #[error(
        "has no range from {start_s} s to {end_s} s: it must start at 0 or later, and before it ends"
    )]
    BadRange { start_s: f64, end_s: f64 },
    #[error("is over {0} hours long; cut it into recordings with start_s and end_s")]
    TooLong(u64),
    #[error("does not fit in memory; cut it into recordings with start_s and end_s")]
    OutOfMemory,
    #[error("is silent, so it cannot be given an SNR")]
    Silent,
    #[error("is too quiet for an SNR of {0} dB: the weaker signal would vanish in 16-bit samples")]
    TooQuiet(f64),
    #[error("Opus takes 6,000 to 510,000 bit/s, not {0}")]
    Bitrate(u32),
    #[error("the Opus codec failed: {0}")]
    Opus(String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::UnexpectedEof => Self::Damaged("it ends inside its header".into()),
            _ => Self::Io(error),
        }
    }
}

impl Error {
    /// Names the file that the error is about.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self::File { path: path.into(), cause: Box::new(self) }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
