//! Quick passes over normalised text, whose words are parted by single spaces.

use crate::rules::HALF_SPACE;

const WINDOW: usize = 64;

#[inline]
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    // Finding the spaces of a whole window at once spares a mispredicted branch for each word.
    let (mut start, mut window, mut spaces) = (0, 0, space_bits(text.as_bytes()));
    std::iter::from_fn(move || {
        while start < text.len() {
            if spaces == 0 {
                window += WINDOW;
                spaces = space_bits(&text.as_bytes()[window..]);
                continue;
            }
            let word = &text[start..window + spaces.trailing_zeros() as usize];
            spaces &= spaces - 1;
            start += word.len() + 1;
            if !word.is_empty() {
                return Some(word);
            }
        }
        None
    })
}

/// A bit for each of the first `WINDOW` bytes that is a space or lies past the end.
#[inline]
fn space_bits(bytes: &[u8]) -> u64 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let (mut window, length) = ([b' '; WINDOW], bytes.len().min(WINDOW));
    window[..length].copy_from_slice(&bytes[..length]);
    window.as_chunks().0.iter().rfold(0, |bits, &eight| {
        let differences = u64::from_le_bytes(eight) ^ (EACH * u64::from(b' '));
        let is_zero = !(((differences & (EACH * 0x7F)) + EACH * 0x7F) | differences) >> 7 & EACH;
        // The product gathers the low bit of each byte in the top byte.
        bits << 8 | is_zero.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// Where each half-space starts.
pub fn half_spaces(text: &str) -> impl Iterator<Item = usize> {
    // Searching by the first byte is far quicker than by the last, which also ends the letter yeh.
    memchr::memchr_iter(0xE2, text.as_bytes()).filter(|&at| text[at..].starts_with(HALF_SPACE))
}

/// Each word, and how many half-spaces it has if they are `counted`.
pub fn words_with_half_spaces(text: &str, counted: bool) -> impl Iterator<Item = (&str, usize)> {
    let mut places = half_spaces(if counted { text } else { "" }).peekable();
    words(text).map(move |word| {
        let end = offset_in(text, word) + word.len();
        (word, std::iter::from_fn(|| places.next_if(|&at| at < end)).count())
    })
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
