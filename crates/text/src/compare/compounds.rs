//! A quick look for compounds, since most pairs have none and need only a plain alignment.

use std::ops::Range;

use super::scan::{offset_in, words};

/// With more words than this, looking takes as long as aligning flexibly.
const MOST_WORDS: usize = 256;
const SIGNATURES: usize = 1 << 12;

/// Holds its buffers from one pair to the next.
#[derive(Default)]
pub struct Compounds {
    said: Vec<Range<usize>>,
    heard: Vec<Range<usize>>,
}

impl Compounds {
    /// False only if no word of either text is spelt by several of the other's in a row.
    pub fn may_be_in(&mut self, reference: &str, hypothesis: &str) -> bool {
        for (text, places) in [(reference, &mut self.said), (hypothesis, &mut self.heard)] {
            places.clear();
            let place = |word| offset_in(text, word)..offset_in(text, word) + str::len(word);
            places.extend(words(text).map(place));
        }
        let (said, heard) = ((reference, &self.said[..]), (hypothesis, &self.heard[..]));
        self.said.len().max(self.heard.len()) > MOST_WORDS
            || joins_some(said, heard)
            || joins_some(heard, said)
    }
}

type Words<'a> = (&'a str, &'a [Range<usize>]);

/// Whether some word of `whole` is spelt by several of `parted`.
fn joins_some((whole, wholes): Words, (parted, parts): Words) -> bool {
    let signature = |text: &str, place: Range<usize>, length: usize| {
        let bytes = text.as_bytes();
        // The second byte tells letters apart where each takes two.
        let first = bytes[place.start + usize::from(bytes[place.start] > 0x7F)];
        (usize::from(first) * 1021 + usize::from(bytes[place.end - 1]) * 37 + length) % SIGNATURES
    };
    let (mut seen, mut longest) = ([0_u64; SIGNATURES / 64], 0);
    for word in wholes {
        let bit = signature(whole, word.clone(), word.len());
        seen[bit / 64] |= 1 << (bit % 64);
        longest = longest.max(word.len());
    }
    for (at, first) in parts.iter().enumerate() {
        let mut length = first.len();
        for last in &parts[at + 1..] {
            length += last.len();
            if length > longest {
                break;
            }
            let bit = signature(parted, first.start..last.end, length);
            let letters = || parted[first.start..last.end].bytes().filter(|&byte| byte != b' ');
            let is_spelt = |word: &Range<usize>| {
                word.len() == length && letters().eq(whole[word.clone()].bytes())
            };
            if seen[bit / 64] >> (bit % 64) & 1 == 1 && wholes.iter().any(is_spelt) {
                return true;
            }
        }
    }
    false
}
