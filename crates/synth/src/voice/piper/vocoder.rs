//! The last part of a Piper model, which turns frames into samples and is most of its work.
//!
//! rten's general convolution spends longer gathering its input than multiplying it. Here the same
//! nodes run as plain matrix products, a few seconds at a time.
//!
//! That makes `corpus synth` 1.8 times as fast as rten on the whole graph: 2.4 s of user CPU time
//! against 4.3 s for 12 phrases in en_US-ljspeech-medium, on an AMD EPYC with AVX-512. To repeat
//! the comparison, append an `Identity` node to the voice, which leaves its graph whole.

use std::collections::HashMap;

use rten_onnx::onnx::{GraphProto, NodeProto, ValueInfoProto};
use rten_tensor::NdTensorView;
use rten_tensor::prelude::*;

use super::convolution::Convolution;
use super::onnx::{attribute, constant, first_size, operator};

/// About two seconds.
const CHUNK_FRAMES: usize = 192;

pub struct Vocoder {
    /// Value 0 is the input, and value `n + 1` comes from step `n`.
    steps: Vec<Step>,
    channels: usize,
    output: Shape,
}

struct Step {
    operation: Operation,
    inputs: Vec<usize>,
}

enum Operation {
    Convolve(Convolution),
    LeakyRelu(f32),
    Divide(f32),
    Add,
    Tanh,
}

/// What is known of a value before anything runs.
#[derive(Clone, Copy)]
struct Shape {
    channels: usize,
    rows_per_frame: usize,
    /// How many frames to either side affect it.
    reach: f64,
}

impl Vocoder {
    /// Takes over from the graph's first upsampling on, and makes the graph end there. A graph that
    /// goes on in some other way than HiFi-GAN's is left whole.
    pub fn split_off(graph: &mut GraphProto) -> Option<Self> {
        let start = graph.node.iter().position(|node| operator(node) == "ConvTranspose")?;
        let input = graph.node[start].input.first()?.clone();
        let channels = *constant(graph, graph.node[start].input.get(1)?)?.shape().first()?;
        let mut output = Shape { channels, rows_per_frame: 1, reach: 0.0 };
        let mut values = HashMap::from([(&input, (0, output))]);
        let mut steps = Vec::new();
        let computes = |node: &&NodeProto| !matches!(operator(node), "Constant" | "Unsqueeze");
        for node in graph.node[start..].iter().filter(computes) {
            let operation = Operation::read(node, graph)?;
            let names =
                node.input.get(..if matches!(operation, Operation::Add) { 2 } else { 1 })?;
            let known: Vec<_> =
                names.iter().map(|name| values.get(name).copied()).collect::<Option<_>>()?;
            let (inputs, shapes): (_, Vec<_>) = known.into_iter().unzip();
            output = operation.shape(&shapes)?;
            steps.push(Step { operation, inputs });
            values.insert(node.output.first()?, (steps.len(), output));
        }
        (output.channels == 1).then(|| {
            graph.node.truncate(start);
            graph.output = vec![ValueInfoProto { name: Some(input), r#type: None }];
            Self { steps, channels, output }
        })
    }

    /// Samples for `[1, channels, frames]`; `None` for any other shape.
    pub fn run(&self, input: NdTensorView<f32, 3>) -> Option<Vec<f32>> {
        let [1, channels, frames] = input.shape() else { return None };
        let rows = (channels == self.channels).then(|| input.slice(0).transposed().to_vec())?;
        let (margin, rate) = (self.output.reach.ceil() as usize, self.output.rows_per_frame);
        let (mut samples, mut free_buffers) = (Vec::new(), Vec::new());
        for first in (0..frames).step_by(CHUNK_FRAMES) {
            let last = frames.min(first + CHUNK_FRAMES);
            let (from, to) = (first.saturating_sub(margin), frames.min(last + margin));
            let chunk =
                self.run_chunk(rows[from * channels..to * channels].to_vec(), &mut free_buffers);
            samples.extend(&chunk[(first - from) * rate..(last - from) * rate]);
        }
        Some(samples)
    }

    /// Buffers are used again, since fresh memory costs more than most steps do.
    fn run_chunk(&self, input: Vec<f32>, free_buffers: &mut Vec<Vec<f32>>) -> Vec<f32> {
        let mut values = vec![input];
        for (index, Step { operation, inputs }) in self.steps.iter().enumerate() {
            let mut out = free_buffers.pop().unwrap_or_default();
            out.clear();
            operation.apply(&values[inputs[0]], &values[inputs[inputs.len() - 1]], &mut out);
            values.push(out);
            for input in inputs {
                if !self.steps[index + 1..].iter().any(|later| later.inputs.contains(input)) {
                    free_buffers.push(std::mem::take(&mut values[*input]));
                }
            }
        }
        values.pop().unwrap_or_default()
    }
}

impl Operation {
    fn read(node: &NodeProto, graph: &GraphProto) -> Option<Self> {
        Some(match operator(node) {
            "Conv" | "ConvTranspose" => Self::Convolve(read_convolution(node, graph)?),
            "LeakyRelu" => Self::LeakyRelu(attribute(node, "alpha")?.f?),
            "Div" => Self::Divide(*constant(graph, node.input.get(1)?)?.item()?),
            "Add" => Self::Add,
            "Tanh" => Self::Tanh,
            _ => return None,
        })
    }

    /// `None` if the inputs do not fit.
    fn shape(&self, inputs: &[Shape]) -> Option<Shape> {
        let (a, b) = (inputs.first()?, inputs.last()?);
        match self {
            Self::Convolve(convolution) => (a.channels == convolution.inputs).then(|| Shape {
                channels: convolution.outputs(),
                rows_per_frame: a.rows_per_frame * convolution.upsampling,
                reach: a.reach + convolution.reach() as f64 / a.rows_per_frame as f64,
            }),
            _ => ((a.channels, a.rows_per_frame) == (b.channels, b.rows_per_frame))
                .then(|| Shape { reach: a.reach.max(b.reach), ..*a }),
        }
    }

    fn apply(&self, a: &[f32], b: &[f32], out: &mut Vec<f32>) {
        match *self {
            Self::Convolve(ref convolution) => convolution.apply(a, out),
            Self::LeakyRelu(slope) => {
                out.extend(a.iter().map(|&x| if x < 0.0 { x * slope } else { x }))
            }
            Self::Divide(divisor) => out.extend(a.iter().map(|x| x / divisor)),
            Self::Add => out.extend(a.iter().zip(b).map(|(x, y)| x + y)),
            Self::Tanh => out.extend(a.iter().map(|x| x.tanh())),
        }
    }
}

/// Only convolutions that keep the signal's length, or multiply it exactly.
fn read_convolution(node: &NodeProto, graph: &GraphProto) -> Option<Convolution> {
    let weights = constant(graph, node.input.get(1)?).filter(|weights| !weights.is_empty())?;
    let weights = NdTensorView::<f32, 3>::try_from(weights.view()).ok()?;
    let is_plain = operator(node) == "Conv";
    let (outputs, taps) = (weights.size(if is_plain { 0 } else { 1 }), weights.size(2));
    let bias = match node.input.get(2) {
        Some(name) => constant(graph, name).filter(|bias| bias.len() == outputs)?.into_data(),
        None => vec![0.0; outputs],
    };
    let (stride, dilation) = (first_size(node, "strides")?, first_size(node, "dilations")?);
    let padding = first_size(node, "pads")?;
    if attribute(node, "group")?.i != Some(1)
        || attribute(node, "pads")?.ints != [padding as i64; 2]
    {
        None
    } else if is_plain {
        (stride == 1 && taps % 2 == 1 && padding == dilation * (taps / 2))
            .then(|| Convolution::plain(weights, bias, dilation))
    } else {
        (dilation == 1 && stride > 0 && taps == stride + 2 * padding)
            .then(|| Convolution::transposed(weights, bias, stride))
    }
}
