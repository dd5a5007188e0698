//! The fast path: runs of characters that one table look-up settles, whatever their neighbours.

use std::sync::OnceLock;

use super::classes::{Class, classify, needs_composing};
use crate::rules::conventions::Spelling;

/// Characters below this take at most two bytes: Latin, Greek, Cyrillic, Hebrew and Arabic.
const TWO_BYTE_END: usize = 0x800;
const BLOCK: usize = 16;

/// For each character, the UTF-8 that it becomes, or zero where that takes more than a look-up.
pub(super) struct PlainTable {
    one_byte: [u8; 128],
    two_bytes: [[u8; 2]; TWO_BYTE_END],
    lowers_ascii: bool,
}

impl PlainTable {
    pub fn of(spelling: Spelling) -> &'static Self {
        static TABLES: [OnceLock<PlainTable>; 6] = [const { OnceLock::new() }; 6];
        TABLES[spelling as usize].get_or_init(|| Self::new(spelling))
    }

    fn new(spelling: Spelling) -> Self {
        let lowers_ascii = spelling != Spelling::Turkish;
        let mut table =
            Self { one_byte: [0; 128], two_bytes: [[0; 2]; TWO_BYTE_END], lowers_ascii };
        for c in (0..TWO_BYTE_END as u32).filter_map(char::from_u32) {
            let class = classify(c, spelling);
            let folded = match class {
                _ if matches!(c, '.' | '-') || needs_composing(c, class) => continue,
                Class::Letter(folded) | Class::Sign(folded) => folded,
                Class::Separator => ' ',
                _ => continue,
            };
            match (c.len_utf8(), folded.len_utf8()) {
                (1, 1) => table.one_byte[c as usize] = folded as u8,
                (2, 2) => drop(folded.encode_utf8(&mut table.two_bytes[c as usize])),
                _ => {}
            }
        }
        table
    }

    /// Copies the plain characters at the start of `text` to `out`, folded and with no space
    /// doubled or leading, and gives the count of bytes read.
    pub fn copy_run(&self, text: &str, out: &mut String) -> usize {
        let input = text.as_bytes();
        let mut after_space = out.is_empty() || out.ends_with(' ');
        // SAFETY: only whole characters are appended: ASCII, or a pair that `encode_utf8` wrote.
        let bytes = unsafe { out.as_mut_vec() };
        bytes.reserve(input.len());
        let start = bytes.len();
        // No character here grows, so `written <= read` and the room is enough.
        let room = &mut bytes.spare_capacity_mut()[..input.len()];
        let (mut read, mut written) = (0, 0);
        while let Some(block) = input[read..].first_chunk()
            && self.lowers_ascii
            && let Some(lowered) = lower_block(block, after_space)
        {
            room[written..written + BLOCK].write_copy_of_slice(&lowered);
            after_space = lowered[BLOCK - 1] == b' ';
            read += BLOCK;
            written += BLOCK;
        }
        while let Some(&lead) = input.get(read) {
            if let Some(&folded) = self.one_byte.get(usize::from(lead)) {
                if folded == 0 {
                    break;
                }
                let is_space = folded == b' ';
                room[written].write(folded);
                written += usize::from(!(is_space & after_space));
                after_space = is_space;
                read += 1;
            } else {
                let code = usize::from(lead & 0x1F) << 6 | usize::from(input[read + 1] & 0x3F);
                let folded = self.two_bytes[code];
                if lead >= 0xE0 || folded[0] == 0 {
                    break;
                }
                room[written..written + 2].write_copy_of_slice(&folded);
                after_space = false;
                written += 2;
                read += 2;
            }
        }
        // SAFETY: the first `written` bytes of the spare room were written above.
        unsafe { bytes.set_len(start + written) };
        read
    }
}

/// The block in lower case, if it holds only ASCII letters and single spaces. It has no branch
/// inside its loops, so that they compile to vector instructions.
fn lower_block(block: &[u8; BLOCK], after_space: bool) -> Option<[u8; BLOCK]> {
    let lowered = block.map(|byte| byte | 0x20);
    let spaces = u128::from_le_bytes(block.map(|byte| u8::from(byte == b' ')));
    let letters = u128::from_le_bytes(lowered.map(|byte| u8::from(byte.wrapping_sub(b'a') < 26)));
    let doubled = spaces & (spaces << 8 | u128::from(after_space));
    (spaces | letters == u128::from_le_bytes([1; BLOCK]) && doubled == 0).then_some(lowered)
}
