//! Quick passes over normalised text, whose words are parted by single spaces.

use crate::rules::HALF_SPACE;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ').filter(|word| !word.is_empty())
}

/// Where each half-space starts.
pub fn half_spaces(text: &str) -> impl Iterator<Item = usize> {
    // Searching by the first byte is far quicker than by the last, which also ends the letter yeh.
    memchr::memchr_iter(0xE2, text.as_bytes()).filter(|&at| text[at..].starts_with(HALF_SPACE))
}

/// What lies between a word's half-spaces.
pub fn pieces(word: &str) -> impl Iterator<Item = &str> {
    word.split(HALF_SPACE)
}

/// Where `slice`, which was cut from `text`, starts in it.
pub fn offset_in(text: &str, slice: &str) -> usize {
    slice.as_ptr().addr() - text.as_ptr().addr()
}

pub fn count_words(text: &str) -> usize {
    count_bytes(text, |byte| byte == b' ') + usize::from(!text.is_empty())
}

/// Sums in bytes, which the compiler turns into vector instructions.
#[inline(always)]
pub fn count_bytes(text: &str, is_counted: impl Fn(u8) -> bool) -> usize {
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(is_counted(byte))).sum::<u8>();
    text.as_bytes().chunks(240).map(|chunk| usize::from(count(chunk))).sum()
}

/// How many bytes the texts share at the start.
pub fn common_start(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let whole = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let done = 8 * whole.take_while(|(a, b)| a == b).count();
    done + a[done..].iter().zip(&b[done..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes the texts share at the end.
pub fn common_end(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let whole = a.as_rchunks::<8>().1.iter().rev().zip(b.as_rchunks::<8>().1.iter().rev());
    let done = 8 * whole.take_while(|(a, b)| a == b).count();
    let rest = a.iter().rev().skip(done).zip(b.iter().rev().skip(done));
    done + rest.take_while(|(a, b)| a == b).count()
}
