//! Convolution over time as one matrix product for each tap. A signal has a row for each instant.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::prelude::*;
use rten_tensor::{Matrix, NdTensor, NdTensorView};

/// Few enough rows to stay in the CPU's cache from one tap to the next.
const BLOCK_ROWS: usize = 60;

pub struct Convolution {
    taps: Vec<Tap>,
    bias: Vec<f32>,
    pub inputs: usize,
    /// How many instants come out for each that goes in.
    pub upsampling: usize,
}

struct Tap {
    /// Which input row it reads, counted from the output's row.
    offset: isize,
    weights: PackedBMatrix<f32>,
}

impl Convolution {
    /// `weights` are `[outputs, inputs, taps]`. The signal keeps its length.
    pub fn plain(weights: NdTensorView<f32, 3>, bias: Vec<f32>, dilation: usize) -> Self {
        let [_, inputs, count] = weights.shape();
        let tap = |index: usize| {
            let offset = (index as isize - count as isize / 2) * dilation as isize;
            Tap::new(offset, weights.slice((.., .., index)).transposed())
        };
        Self { taps: (0..count).map(tap).collect(), bias, inputs, upsampling: 1 }
    }

    /// `weights` are `[inputs, outputs, taps]`. The `stride` instants that an input row becomes lie
    /// side by side in memory, so this is a plain convolution with that many times the outputs.
    pub fn transposed(weights: NdTensorView<f32, 3>, bias: Vec<f32>, stride: usize) -> Self {
        let [inputs, outputs, count] = weights.shape();
        let padding = (count - stride) / 2;
        let tap = |offset: isize| {
            let matrix = NdTensor::from_fn([inputs, stride * outputs], |[input, column]| {
                let index =
                    (column / outputs + padding).checked_add_signed(-offset * stride as isize);
                index
                    .and_then(|index| weights.get([input, column % outputs, index]))
                    .map_or(0.0, |&w| w)
            });
            Tap::new(offset, matrix.view())
        };
        let reach = padding.div_ceil(stride) as isize;
        Self {
            taps: (-reach..=reach).map(tap).collect(),
            bias: bias.repeat(stride),
            inputs,
            upsampling: stride,
        }
    }

    pub fn outputs(&self) -> usize {
        self.bias.len() / self.upsampling
    }

    /// How many input rows to either side affect an output.
    pub fn reach(&self) -> usize {
        self.taps[0].offset.unsigned_abs()
    }

    pub fn apply(&self, signal: &[f32], out: &mut Vec<f32>) {
        let (gemm, rows, width) =
            (GemmExecutor::<f32>::new(), signal.len() / self.inputs, self.bias.len());
        for first in (0..rows).step_by(BLOCK_ROWS) {
            let last = rows.min(first + BLOCK_ROWS);
            (first..last).for_each(|_| out.extend_from_slice(&self.bias));
            for Tap { offset, weights } in &self.taps {
                // Rows beyond either end of the signal are zeros, and add nothing.
                let [from, to] =
                    [first, last].map(|row| row.saturating_add_signed(*offset).min(rows));
                if from < to {
                    let input = &signal[from * self.inputs..to * self.inputs];
                    let target = &mut out[from.wrapping_add_signed(-offset) * width..];
                    gemm.gemm(
                        &mut target[..(to - from) * width],
                        GemmInputA::Unpacked(Matrix::from_data([to - from, self.inputs], input)),
                        GemmInputB::Packed(weights),
                        GemmOptions { beta: 1.0, ..GemmOptions::default() },
                    )
                    .expect("shapes were checked when the voice was loaded");
                }
            }
        }
    }
}

impl Tap {
    fn new(offset: isize, weights: Matrix) -> Self {
        Self { offset, weights: GemmExecutor::<f32>::new().prepack_b(weights) }
    }
}
