//! The parts that the encoder and the decoder share. Activations are rows, one for each position.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::Error;
use crate::files::Tensors;

const LAYER_NORM_EPSILON: f32 = 1e-5;

/// `count` rows of `width` values that start `stride` apart, and may overlap.
pub fn strided(data: &[f32], count: usize, width: usize, stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([count, width], data, [stride, 1])
        .expect("the buffer holds these rows")
}

pub fn pack(matrix: Matrix) -> PackedBMatrix<f32> {
    GemmExecutor::<f32>::new().prepack_b(matrix)
}

fn multiply(out: &mut [f32], a: Matrix, b: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>) {
    GemmExecutor::new()
        .gemm(out, GemmInputA::Unpacked(a), b, options)
        .expect("shapes were checked when the model was loaded");
}

/// One head of attention: `softmax(queries · keys / √width) · values`.
pub fn attend(
    out: &mut [f32],
    queries: Matrix,
    keys: GemmInputB<f32>,
    values: GemmInputB<f32>,
    scores: &mut Vec<f32>,
) {
    let ([count, width], positions) = (queries.shape(), keys.cols());
    scores.resize(count * positions, 0.0);
    let alpha = (width as f32).sqrt().recip();
    multiply(scores, queries, keys, GemmOptions { alpha, ..Default::default() });
    for row in scores.chunks_mut(positions) {
        Softmax::new_mut(row).dispatch();
    }
    multiply(out, strided(scores, count, positions, positions), values, GemmOptions::default());
}

/// The dot product of `vector` with each row of `table`.
pub fn project(table: &[f32], vector: &[f32]) -> Vec<f32> {
    let width = vector.len();
    let mut out = vec![0.0; table.len() / width];
    let table = strided(table, out.len(), width, width);
    let table = GemmInputB::Unpacked(table.transposed());
    multiply(&mut out, strided(vector, 1, width, width), table, GemmOptions::default());
    out
}

pub fn gelu(values: &mut [f32]) {
    Gelu {}.map_mut(values);
}

/// How many rows a layer is given at a time, which decides how its weights are best laid out.
#[derive(Clone, Copy)]
pub enum Batch {
    OneRow,
    ManyRows,
}

enum Weights {
    Plain(Vec<f32>),
    Packed(PackedBMatrix<f32>),
}

pub struct Linear {
    weights: Weights,
    bias: Vec<f32>,
    inputs: usize,
    outputs: usize,
}

impl Linear {
    /// `weights` has a row of `inputs` values for each output.
    pub fn new(weights: Vec<f32>, bias: Vec<f32>, inputs: usize, batch: Batch) -> Self {
        let outputs = weights.len() / inputs;
        let weights = match batch {
            Batch::OneRow => Weights::Plain(weights),
            Batch::ManyRows => {
                Weights::Packed(pack(strided(&weights, outputs, inputs, inputs).transposed()))
            }
        };
        Self { weights, bias, inputs, outputs }
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; rows.len() / self.inputs * self.outputs];
        self.write(&mut out, self.as_matrix(rows));
        out
    }

    pub fn write(&self, out: &mut [f32], rows: Matrix) {
        self.accumulate(out, rows, 0.0);
    }

    /// Adds the result to `out`: a residual connection.
    pub fn add(&self, out: &mut [f32], rows: &[f32]) {
        self.accumulate(out, self.as_matrix(rows), 1.0);
    }

    pub fn as_matrix<'a>(&self, rows: &'a [f32]) -> Matrix<'a> {
        strided(rows, rows.len() / self.inputs, self.inputs, self.inputs)
    }

    fn accumulate(&self, out: &mut [f32], rows: Matrix, beta: f32) {
        let weights = match &self.weights {
            Weights::Plain(weights) => GemmInputB::Unpacked(self.as_matrix(weights).transposed()),
            Weights::Packed(weights) => GemmInputB::Packed(weights),
        };
        let bias = Some(BiasVector::Row(&self.bias));
        multiply(out, rows, weights, GemmOptions { beta, bias, ..Default::default() });
    }
}

pub struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl LayerNorm {
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = rows.to_vec();
        let width = self.scale.len();
        for row in out.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + LAYER_NORM_EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                element_bias: Some(&self.bias),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
        out
    }
}

pub struct FeedForward {
    norm: LayerNorm,
    expand: Linear,
    contract: Linear,
}

impl FeedForward {
    pub fn update(&self, rows: &mut [f32]) {
        let mut hidden = self.expand.apply(&self.norm.apply(rows));
        gelu(&mut hidden);
        self.contract.add(rows, &hidden);
    }
}

/// Reads the layers whose tensors' names start with one prefix.
pub struct Loader<'a> {
    pub tensors: &'a Tensors<'a>,
    pub prefix: String,
    pub width: usize,
}

impl Loader<'_> {
    pub fn layer(&self, index: usize) -> Self {
        Self { prefix: format!("{}.layers.{index}", self.prefix), ..*self }
    }

    pub fn read(&self, name: &str, part: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        self.tensors.read(&format!("{}.{name}.{part}", self.prefix), shape)
    }

    pub fn norm(&self, name: &str) -> Result<LayerNorm, Error> {
        let read = |part| self.read(name, part, &[self.width]);
        Ok(LayerNorm { scale: read("weight")?, bias: read("bias")? })
    }

    /// Some of an attention's projections, joined so that one product gives them side by side.
    pub fn projections(&self, name: &str, parts: &[&str], batch: Batch) -> Result<Linear, Error> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for &part in parts {
            let name = format!("{name}.{part}_proj");
            weights.extend(self.read(&name, "weight", &[self.width; 2])?);
            bias.extend(match part {
                // Keys have no bias: it would cancel in the softmax.
                "k" => vec![0.0; self.width],
                _ => self.read(&name, "bias", &[self.width])?,
            });
        }
        Ok(Linear::new(weights, bias, self.width, batch))
    }

    pub fn feed_forward(&self, hidden: usize, batch: Batch) -> Result<FeedForward, Error> {
        let linear = |name, inputs, outputs| {
            let weights = self.read(name, "weight", &[outputs, inputs])?;
            let bias = self.read(name, "bias", &[outputs])?;
            Ok::<_, Error>(Linear::new(weights, bias, inputs, batch))
        };
        Ok(FeedForward {
            norm: self.norm("final_layer_norm")?,
            expand: linear("fc1", self.width, hidden)?,
            contract: linear("fc2", hidden, self.width)?,
        })
    }
}
