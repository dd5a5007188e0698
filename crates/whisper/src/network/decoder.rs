//! The text decoder, fed one token at a time.

use rayon::prelude::*;

use super::layers::{Batch, FeedForward, LayerNorm, Linear, Loader, project};
use super::memory::Memory;
use crate::Error;
use crate::files::{Config, Tensors};
use crate::vocabulary::Token;

/// Present only in models whose output does not share the token embedding.
const UNTIED_OUTPUT: &str = "proj_out.weight";
/// Audio rows projected at a time, few enough to be stored while they are in the CPU's cache.
const AUDIO_BLOCK_ROWS: usize = 60;

pub struct Decoder {
    embedding: Vec<f32>,
    untied_output: Option<Vec<f32>>,
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: LayerNorm,
    width: usize,
    heads: usize,
}

struct Layer {
    text_norm: LayerNorm,
    text_query_key_value: Linear,
    text_output: Linear,
    audio_norm: LayerNorm,
    audio_query: Linear,
    audio_key_value: Linear,
    audio_output: Linear,
    feed_forward: FeedForward,
}

/// What one layer caches of a window.
struct LayerMemory {
    text: Memory,
    audio: Memory,
}

/// The decoder part-way through one window.
pub struct Decoding<'a> {
    decoder: &'a Decoder,
    memories: Vec<LayerMemory>,
    state: Vec<f32>,
    position: usize,
}

impl Decoder {
    pub fn load(tensors: &Tensors, config: &Config) -> Result<Self, Error> {
        let width = config.d_model;
        let loader = Loader { tensors, prefix: "decoder".into(), width };
        let table = [config.vocab_size, width];
        let untied = tensors.has(UNTIED_OUTPUT).then(|| tensors.read(UNTIED_OUTPUT, &table));
        let layers = (0..config.decoder_layers).into_par_iter();
        Ok(Self {
            embedding: loader.read("embed_tokens", "weight", &table)?,
            untied_output: untied.transpose()?,
            positions: loader.read(
                "embed_positions",
                "weight",
                &[config.max_target_positions, width],
            )?,
            layers: layers
                .map(|index| Layer::load(&loader.layer(index), config))
                .collect::<Result<_, _>>()?,
            norm: loader.norm("layer_norm")?,
            width,
            heads: config.decoder_attention_heads,
        })
    }

    /// Begins on a window, given as the encoder's rows.
    pub fn start(&self, audio: &[f32]) -> Decoding<'_> {
        let memory = |rows: &[f32]| Memory::new(self.heads, self.width, rows.len() / self.width);
        let remember = |layer: &Layer| {
            let mut memory = LayerMemory { text: memory(&self.positions), audio: memory(audio) };
            for block in audio.chunks(AUDIO_BLOCK_ROWS * self.width) {
                memory.audio.extend(&layer.audio_key_value.apply(block));
            }
            memory
        };
        let memories = self.layers.par_iter().map(remember).collect();
        Decoding { decoder: self, memories, state: Vec::new(), position: 0 }
    }
}

impl Decoding<'_> {
    pub fn is_full(&self) -> bool {
        self.position * self.decoder.width == self.decoder.positions.len()
    }

    pub fn feed(&mut self, token: Token) {
        let Decoder { embedding, positions, layers, width, .. } = self.decoder;
        let (word, place) =
            (&embedding[token * width..][..*width], &positions[self.position * width..]);
        self.state = word.iter().zip(place).map(|(word, place)| word + place).collect();
        for (layer, memory) in layers.iter().zip(&mut self.memories) {
            layer.update(&mut self.state, memory);
        }
        self.position += 1;
    }

    /// A score for each token that could come next. This costs more than `feed` in a small model.
    pub fn logits(&self) -> Vec<f32> {
        let Decoder { embedding, untied_output, norm, .. } = self.decoder;
        project(untied_output.as_ref().unwrap_or(embedding), &norm.apply(&self.state))
    }
}

impl Layer {
    fn load(loader: &Loader, config: &Config) -> Result<Self, Error> {
        Ok(Self {
            text_norm: loader.norm("self_attn_layer_norm")?,
            text_query_key_value: loader.projections(
                "self_attn",
                &["q", "k", "v"],
                Batch::OneRow,
            )?,
            text_output: loader.projections("self_attn", &["out"], Batch::OneRow)?,
            audio_norm: loader.norm("encoder_attn_layer_norm")?,
            audio_query: loader.projections("encoder_attn", &["q"], Batch::OneRow)?,
            audio_key_value: loader.projections("encoder_attn", &["k", "v"], Batch::ManyRows)?,
            audio_output: loader.projections("encoder_attn", &["out"], Batch::OneRow)?,
            feed_forward: loader.feed_forward(config.decoder_ffn_dim, Batch::OneRow)?,
        })
    }

    fn update(&self, state: &mut [f32], memory: &mut LayerMemory) {
        let projected = self.text_query_key_value.apply(&self.text_norm.apply(state));
        let (query, key_value) = projected.split_at(state.len());
        memory.text.extend(key_value);
        self.text_output.add(state, &memory.text.attend(query));

        let query = self.audio_query.apply(&self.audio_norm.apply(state));
        self.audio_output.add(state, &memory.audio.attend(&query));

        self.feed_forward.update(state);
    }
}
