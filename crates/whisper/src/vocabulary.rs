//! Token ids to text. Transcription never needs the other direction.

use std::collections::HashMap;
use std::path::Path;

use asrmark_types::Language;

use crate::Error;

pub type Token = usize;

pub struct Vocabulary {
    /// Each token as the tokenizer writes it; empty for control tokens.
    pieces: Vec<String>,
    pub languages: Vec<LanguageToken>,
    pub start: Token,
    pub end: Token,
    pub transcribe: Token,
    pub no_timestamps: Token,
}

#[derive(Debug, Clone)]
pub struct LanguageToken {
    pub code: String,
    pub token: Token,
}

impl Vocabulary {
    pub fn new(path: &Path, ids: HashMap<String, Token>, size: usize) -> Result<Self, Error> {
        let control = |name: &str| {
            let id = ids.get(name).copied().filter(|&id| id < size);
            id.ok_or_else(|| Error::bad_file(path, format!("it has no token {name}")))
        };
        let mut vocabulary = Self {
            pieces: vec![String::new(); size],
            languages: Vec::new(),
            start: control("<|startoftranscript|>")?,
            end: control("<|endoftext|>")?,
            transcribe: control("<|transcribe|>")?,
            no_timestamps: control("<|notimestamps|>")?,
        };
        let language_tokens = vocabulary.start + 1..control("<|translate|>")?;
        for (piece, token) in ids.into_iter().filter(|&(_, token)| token < size) {
            match piece.strip_prefix("<|").and_then(|rest| rest.strip_suffix("|>")) {
                Some(code) if language_tokens.contains(&token) => {
                    vocabulary.languages.push(LanguageToken { code: code.to_owned(), token });
                }
                Some(_) => {}
                None => vocabulary.pieces[token] = piece,
            }
        }
        if vocabulary.languages.is_empty() {
            return Err(Error::bad_file(path, "it has no language tokens"));
        }
        vocabulary.languages.sort_by_key(|language| language.token);
        Ok(vocabulary)
    }

    pub fn language(&self, language: Language) -> Result<&LanguageToken, Error> {
        let code = language.whisper_code();
        self.languages
            .iter()
            .find(|known| known.code == code)
            .ok_or(Error::UnknownLanguage(language))
    }

    pub fn text(&self, tokens: &[Token]) -> String {
        let mut bytes = Vec::new();
        for symbol in tokens.iter().flat_map(|&token| self.pieces[token].chars()) {
            match byte_for(symbol) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(symbol.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Byte-level BPE writes a visible Latin-1 byte as itself, and the others in order from U+0100.
fn byte_for(symbol: char) -> Option<u8> {
    let mut invisible = (0..=b' ').chain(0x7F..=0xA0).chain([0xAD]);
    u8::try_from(symbol).ok().or_else(|| invisible.nth(symbol as usize - 0x100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_map_back_to_bytes() {
        let expected = [Some(b'a'), Some(b' '), Some(b'\n'), Some(0x7F), Some(0xAD), None];
        assert_eq!(['a', 'Ġ', 'Ċ', 'ġ', 'Ń', 'я'].map(byte_for), expected);
    }
}
