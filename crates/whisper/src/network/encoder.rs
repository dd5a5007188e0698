//! The audio encoder. It works on blocks of rows, so that attention scores stay in the CPU's cache.

use rayon::prelude::*;
use rten_gemm::{GemmInputB, PackedBMatrix};

use super::layers::{Batch, FeedForward, LayerNorm, Linear, Loader, attend, gelu, pack, strided};
use crate::files::{Config, Tensors};
use crate::mel::FRAMES;
use crate::{Cancelled, Error};

const POSITIONS: usize = FRAMES / 2;
/// A multiple of the matrix kernels' tile heights, whose scores (360 kB) fit a core's own cache.
const BLOCK_ROWS: usize = 60;
const TAPS: usize = 3;

pub struct Encoder {
    convolutions: [Convolution; 2],
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: LayerNorm,
}

impl Encoder {
    pub fn load(tensors: &Tensors, config: &Config) -> Result<Self, Error> {
        let width = config.d_model;
        let loader = Loader { tensors, prefix: "encoder".into(), width };
        let layers = (0..config.encoder_layers).into_par_iter();
        Ok(Self {
            convolutions: [
                Convolution::load(&loader, "conv1", config.num_mel_bins, 1)?,
                Convolution::load(&loader, "conv2", width, 2)?,
            ],
            positions: loader.read("embed_positions", "weight", &[POSITIONS, width])?,
            layers: layers
                .map(|index| Layer::load(&loader.layer(index), config))
                .collect::<Result<_, _>>()?,
            norm: loader.norm("layer_norm")?,
        })
    }

    pub fn encode(&self, mel: &[f32], cancelled: Cancelled) -> Result<Vec<f32>, Error> {
        let [first, second] = &self.convolutions;
        let mut rows = second.apply(&first.apply(mel));
        rows.iter_mut().zip(&self.positions).for_each(|(value, position)| *value += position);
        let mut projected = vec![0.0; 3 * rows.len()];
        for layer in &self.layers {
            if cancelled() {
                return Err(Error::Cancelled);
            }
            layer.update(&mut rows, &mut projected);
        }
        Ok(self.norm.apply(&rows))
    }
}

/// A convolution over time and its GELU, as a product with overlapping rows of the input.
struct Convolution {
    linear: Linear,
    channels: usize,
    width: usize,
    stride: usize,
}

impl Convolution {
    fn load(loader: &Loader, name: &str, channels: usize, stride: usize) -> Result<Self, Error> {
        let width = loader.width;
        let stored = loader.read(name, "weight", &[width, channels, TAPS])?;
        let by_tap = stored
            .chunks(channels * TAPS)
            .flat_map(|row| (0..TAPS).flat_map(|tap| row[tap..].iter().step_by(TAPS).copied()));
        let bias = loader.read(name, "bias", &[width])?;
        let linear = Linear::new(by_tap.collect(), bias, channels * TAPS, Batch::ManyRows);
        Ok(Self { linear, channels, width, stride })
    }

    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let margin = vec![0.0; self.channels];
        let padded = [&margin, rows, &margin].concat();
        let step = self.stride * self.channels;
        let mut out = vec![0.0; rows.len() / step * self.width];
        out.par_chunks_mut(BLOCK_ROWS * self.width).enumerate().for_each(|(block, out)| {
            let (input, count) = (&padded[block * BLOCK_ROWS * step..], out.len() / self.width);
            self.linear.write(out, strided(input, count, TAPS * self.channels, step));
            gelu(out);
        });
        out
    }
}

struct Layer {
    norm: LayerNorm,
    query_key_value: Linear,
    output: Linear,
    feed_forward: FeedForward,
    width: usize,
    head_width: usize,
}

/// One head's keys and values, laid out once for all the blocks of queries.
struct Head {
    keys: PackedBMatrix<f32>,
    values: PackedBMatrix<f32>,
}

impl Layer {
    fn load(loader: &Loader, config: &Config) -> Result<Self, Error> {
        Ok(Self {
            norm: loader.norm("self_attn_layer_norm")?,
            query_key_value: loader.projections("self_attn", &["q", "k", "v"], Batch::ManyRows)?,
            output: loader.projections("self_attn", &["out"], Batch::ManyRows)?,
            feed_forward: loader.feed_forward(config.encoder_ffn_dim, Batch::ManyRows)?,
            width: config.d_model,
            head_width: config.d_model / config.encoder_attention_heads,
        })
    }

    /// `projected` is room for each row's query, key and value.
    fn update(&self, rows: &mut [f32], projected: &mut [f32]) {
        let block = BLOCK_ROWS * self.width;
        rows.par_chunks(block).zip(projected.par_chunks_mut(3 * block)).for_each(|(rows, out)| {
            let normal = self.norm.apply(rows);
            self.query_key_value.write(out, self.query_key_value.as_matrix(&normal));
        });
        let heads = self.heads(projected);
        rows.par_chunks_mut(block).zip(projected.par_chunks(3 * block)).for_each_init(
            Vec::new,
            |scores, (rows, projected)| {
                self.output.add(rows, &self.attend(projected, &heads, scores));
                self.feed_forward.update(rows);
            },
        );
    }

    fn heads(&self, projected: &[f32]) -> Vec<Head> {
        let columns =
            |first: usize| strided(&projected[first..], POSITIONS, self.head_width, 3 * self.width);
        let head = |first| Head {
            keys: pack(columns(self.width + first).transposed()),
            values: pack(columns(2 * self.width + first)),
        };
        (0..self.width).into_par_iter().step_by(self.head_width).map(head).collect()
    }

    fn attend(&self, projected: &[f32], heads: &[Head], scores: &mut Vec<f32>) -> Vec<f32> {
        let count = projected.len() / (3 * self.width);
        let mut joined = vec![0.0; count * self.width];
        let mut out = vec![0.0; count * self.head_width];
        for (head, first) in heads.iter().zip((0..).step_by(self.head_width)) {
            let queries = strided(&projected[first..], count, self.head_width, 3 * self.width);
            let (keys, values) = (GemmInputB::Packed(&head.keys), GemmInputB::Packed(&head.values));
            attend(&mut out, queries, keys, values, scores);
            for (row, part) in joined.chunks_mut(self.width).zip(out.chunks(self.head_width)) {
                row[first..][..self.head_width].copy_from_slice(part);
            }
        }
        joined
    }
}
