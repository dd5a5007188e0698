//! Reading and adjusting the nodes of an ONNX graph.

use rten_onnx::onnx::{AttributeProto, AttributeType, DataType, GraphProto, NodeProto};
use rten_tensor::Tensor;

pub fn operator(node: &NodeProto) -> &str {
    node.op_type.as_deref().unwrap_or_default()
}

pub fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|attribute| attribute.name.as_deref() == Some(name))
}

/// The first value of a list such as `strides`.
pub fn first_size(node: &NodeProto, name: &str) -> Option<usize> {
    usize::try_from(*attribute(node, name)?.ints.first()?).ok()
}

/// The weights or the constant of that name, if they are `f32`.
pub fn constant(graph: &GraphProto, name: &str) -> Option<Tensor<f32>> {
    let stored = graph.initializer.iter().find(|tensor| tensor.name.as_deref() == Some(name));
    let tensor = stored.or_else(|| {
        let node =
            graph.node.iter().find(|node| operator(node) == "Constant" && node.output == [name])?;
        attribute(node, "value")?.t.as_ref()
    })?;
    let bytes =
        tensor.raw_data.as_ref().filter(|_| tensor.data_type == Some(DataType::FLOAT))?.borrow();
    let values: Vec<_> =
        bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
    let shape: Vec<_> = tensor.dims.iter().map(|&size| size as usize).collect();
    Tensor::try_from_data(&shape[..], values).ok()
}

/// Makes the graph repeatable, with the `seed` attribute that ONNX's random operators take.
pub fn seed_random_nodes(graph: &mut GraphProto, seed_for_node: impl Fn(usize) -> f32) {
    let random = graph.node.iter_mut().filter(|node| operator(node).starts_with("Random"));
    for (number, node) in (1..).zip(random) {
        node.attribute.push(AttributeProto {
            name: Some("seed".into()),
            r#type: Some(AttributeType::FLOAT),
            f: Some(seed_for_node(number)),
            ..AttributeProto::default()
        });
    }
}
