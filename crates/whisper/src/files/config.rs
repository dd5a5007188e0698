use std::path::Path;

use serde::Deserialize;

use super::read_json;
use crate::Error;

/// The English-only models have one token fewer than the smallest multilingual vocabulary.
const SMALLEST_MULTILINGUAL_VOCABULARY: usize = 51_865;

/// The model's shape, from `config.json`.
#[derive(Debug, Clone, Deserialize)]
pub struct Config {
    pub d_model: usize,
    pub num_mel_bins: usize,
    pub vocab_size: usize,
    pub max_target_positions: usize,
    pub encoder_layers: usize,
    pub encoder_attention_heads: usize,
    pub encoder_ffn_dim: usize,
    pub decoder_layers: usize,
    pub decoder_attention_heads: usize,
    pub decoder_ffn_dim: usize,
    activation_function: Option<String>,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let json: serde_json::Value = read_json(path)?;
        if json["model_type"] != "whisper" {
            let cause = format!("its model_type is {}, not \"whisper\"", json["model_type"]);
            return Err(Error::bad_file(path, cause));
        }
        let config = Self::deserialize(json).map_err(|error| Error::bad_file(path, error))?;
        match config.fault() {
            Some(fault) => Err(Error::bad_file(path, fault)),
            None => Ok(config),
        }
    }

    pub fn is_multilingual(&self) -> bool {
        self.vocab_size >= SMALLEST_MULTILINGUAL_VOCABULARY
    }

    fn fault(&self) -> Option<&'static str> {
        let heads = [self.encoder_attention_heads, self.decoder_attention_heads];
        let sizes = [self.d_model, self.num_mel_bins, self.encoder_ffn_dim, self.decoder_ffn_dim];
        if sizes.contains(&0) || self.max_target_positions < 8 {
            Some("one of its sizes is too small")
        } else if heads.iter().any(|&heads| !self.d_model.is_multiple_of(heads)) {
            Some("d_model is not a multiple of the attention heads")
        } else if self.activation_function.as_deref().is_some_and(|name| name != "gelu") {
            Some("its activation_function is not \"gelu\"")
        } else {
            None
        }
    }
}

/// Tokens that the model's makers rule out, such as the brackets of `[Music]`.
#[derive(Debug, Clone, Deserialize)]
pub struct Suppression {
    pub suppress_tokens: Option<Vec<usize>>,
    /// Ruled out as the first token only.
    pub begin_suppress_tokens: Option<Vec<usize>>,
}
