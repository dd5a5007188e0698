//! Making a Piper model repeatable, by giving its random operators ONNX's `seed` attribute.
//!
//! An ONNX file is a protocol buffer. Only the few fields on the way to a node are interpreted.

const MODEL_GRAPH: u64 = 7;
const GRAPH_NODE: u64 = 1;
const NODE_OPERATOR: u64 = 4;
const NODE_ATTRIBUTE: u64 = 5;
/// An attribute's `name` "seed", its `type` FLOAT, and the key of the 32-bit value that follows.
const SEED_ATTRIBUTE: &[u8] = b"\x0A\x04seed\xA0\x01\x01\x15";

/// The model with a seed from `next_seed` in each random node; `None` if it is no protocol buffer.
pub fn seeded(model: &[u8], mut next_seed: impl FnMut() -> f32) -> Option<Vec<u8>> {
    rewrite(model, MODEL_GRAPH, |graph| {
        rewrite(graph, GRAPH_NODE, |node| {
            let is_random = |field: &Field| {
                field.number == NODE_OPERATOR && field.payload.starts_with(b"Random")
            };
            let mut seeded = node.to_vec();
            if fields(node)?.iter().any(is_random) {
                let attribute = [SEED_ATTRIBUTE, &next_seed().to_le_bytes()].concat();
                write_field(&mut seeded, NODE_ATTRIBUTE, &attribute);
            }
            Some(seeded)
        })
    })
}

struct Field<'a> {
    number: u64,
    payload: &'a [u8],
    /// With its key and length.
    whole: &'a [u8],
}

/// Copies a message, passing the nested messages of one field through `change`.
fn rewrite(
    message: &[u8],
    number: u64,
    mut change: impl FnMut(&[u8]) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let mut out = Vec::with_capacity(message.len() + 1024);
    for field in fields(message)? {
        if field.number == number {
            write_field(&mut out, number, &change(field.payload)?);
        } else {
            out.extend_from_slice(field.whole);
        }
    }
    Some(out)
}

fn fields(mut rest: &[u8]) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let start = rest;
        let key = read_varint(&mut rest)?;
        let length = match key & 7 {
            0 => read_varint(&mut rest).map(|_| 0)?,
            1 => 8,
            2 => usize::try_from(read_varint(&mut rest)?).ok()?,
            5 => 4,
            _ => return None,
        };
        let payload = rest.split_off(..length)?;
        fields.push(Field { number: key >> 3, payload, whole: &start[..start.len() - rest.len()] });
    }
    Some(fields)
}

fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|&byte| byte < 0x80)?;
    let digits = bytes.split_off(..=last)?.iter().rev();
    Some(digits.fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7F)))
}

fn write_field(out: &mut Vec<u8>, number: u64, payload: &[u8]) {
    for mut value in [number << 3 | 2, payload.len() as u64] {
        while value >= 0x80 {
            out.push(value as u8 | 0x80);
            value >>= 7;
        }
        out.push(value as u8);
    }
    out.extend_from_slice(payload);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn model(operator: &str) -> Vec<u8> {
        [NODE_OPERATOR, GRAPH_NODE, MODEL_GRAPH].iter().fold(operator.into(), |inner, &number| {
            let mut outer = vec![0x10, 0x96, 0x01];
            write_field(&mut outer, number, &inner);
            outer
        })
    }

    #[test]
    fn only_random_nodes_change() {
        let plain = model(&"Conv".repeat(100));
        assert_eq!(seeded(&plain, || 7.0), Some(plain));
        let random = seeded(&model("RandomNormalLike"), || 7.0).unwrap();
        assert!(random.ends_with(&[SEED_ATTRIBUTE, &7_f32.to_le_bytes()].concat()));
    }

    #[test]
    fn a_damaged_file_is_refused() {
        let whole = model("RandomNormalLike");
        assert!((4..whole.len()).all(|length| seeded(&whole[..length], || 7.0).is_none()));
        assert_eq!(seeded(&[0xFF; 32], || 7.0), None);
    }
}
