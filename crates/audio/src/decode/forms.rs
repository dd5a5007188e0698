//! Names for what cannot be decoded, so that the message says what the file is.

use crate::error::{Error, Result};

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"NIST_1A", "NIST SPHERE"),
    (b"\x1f\x8b\x08", "gzip"),
    (b"#!AMR", "AMR"),
    (b".snd", "Sun AU"),
    (b"caff", "Core Audio (CAF)"),
    (b"riff", "Sony Wave64"),
    (b"wvpk", "WavPack"),
    (b"\x30\x26\xB2\x75", "Windows Media (WMA)"),
    (b"\x02#!SILK", "SILK"),
];

const WAV_CODECS: &[(u16, &str)] = &[
    (0x0022, "TrueSpeech"),
    (0x0031, "GSM 6.10"),
    (0x0042, "G.723.1"),
    (0x0045, "G.726"),
    (0x0055, "MP3"),
    (0x0064, "G.726"),
    (0x0065, "G.722"),
    (0x0083, "G.729"),
    (0x028F, "G.722"),
];

/// Refuses a file whose first bytes show a form that is not read.
pub(super) fn refuse_known(start: &[u8]) -> Result<()> {
    if start.is_empty() {
        return Err(Error::Empty);
    }
    if start.starts_with(b"version https://git-lfs") {
        return Err(Error::Damaged(
            "it is a Git LFS pointer, not the audio: run `git lfs pull`".into(),
        ));
    }
    match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some((_, name)) => Err(Error::Unsupported((*name).into())),
        None => Ok(()),
    }
}

pub(super) fn unsupported_wav(codec: u16, bits: u16) -> Error {
    Error::Unsupported(match WAV_CODECS.iter().find(|(tag, _)| *tag == codec) {
        Some((_, name)) => format!("{name} in WAV"),
        None => format!("WAV with codec 0x{codec:04X} and {bits}-bit samples"),
    })
}
