//! Quick passes over normalised text, whose words are separated by single spaces.

use crate::rules::HALF_SPACE;

const WINDOW: usize = 64;

#[inline]
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    // Finding the spaces of a whole window at once avoids a mispredicted branch for each word.
    let (mut start, mut window_start, mut spaces) = (0, 0, space_bits(window(text, 0)));
    std::iter::from_fn(move || {
        while start < text.len() {
            if spaces == 0 {
                window_start += WINDOW;
                spaces = space_bits(window(text, window_start));
                continue;
            }
            let word = &text[start..window_start + spaces.trailing_zeros() as usize];
            spaces &= spaces - 1;
            start += word.len() + 1;
            if !word.is_empty() {
                return Some(word);
            }
        }
        None
    })
}

/// The text in windows of one size, each with its start. Spaces fill the last.
#[inline]
pub fn windows(text: &str) -> impl Iterator<Item = (usize, [u8; WINDOW])> {
    (0..text.len()).step_by(WINDOW).map(|start| (start, window(text, start)))
}

#[inline]
fn window(text: &str, start: usize) -> [u8; WINDOW] {
    let rest = &text.as_bytes()[start..];
    rest.first_chunk().copied().unwrap_or_else(|| {
        let mut window = [b' '; WINDOW];
        window[..rest.len()].copy_from_slice(rest);
        window
    })
}

/// A bit for each space.
#[inline]
fn space_bits(window: [u8; WINDOW]) -> u64 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    window.as_chunks().0.iter().rfold(0, |bits, &eight| {
        let differences = u64::from_le_bytes(eight) ^ (EACH * u64::from(b' '));
        let is_zero = !(((differences & (EACH * 0x7F)) + EACH * 0x7F) | differences) >> 7 & EACH;
        // The product gathers the low bit of each byte in the top byte.
        bits << 8 | is_zero.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// Unlike `matches!`, it has no branch, so a loop over it compiles to vector instructions.
#[inline]
pub fn is_among<const N: usize>(byte: u8, wanted: &[u8; N]) -> bool {
    wanted.iter().fold(false, |any, &each| any | (each == byte))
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
    memchr::memchr_iter(b' ', text.as_bytes()).count() + usize::from(!text.is_empty())
}

/// How many bytes the texts share at the start.
pub fn common_start(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let whole = a.as_chunks().0.iter().zip(b.as_chunks().0);
    equal_bytes(whole.map(|(&a, &b)| u64::from_le_bytes(a) ^ u64::from_le_bytes(b)), |done| {
        a[done..].iter().zip(&b[done..]).take_while(|(a, b)| a == b).count()
    })
}

/// How many bytes the texts share at the end.
pub fn common_end(a: &str, b: &str) -> usize {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let whole = a.as_rchunks().1.iter().rev().zip(b.as_rchunks().1.iter().rev());
    equal_bytes(whole.map(|(&a, &b)| u64::from_be_bytes(a) ^ u64::from_be_bytes(b)), |done| {
        let rest = a.iter().rev().skip(done).zip(b.iter().rev().skip(done));
        rest.take_while(|(a, b)| a == b).count()
    })
}

/// Counts the zero bytes that `differences` begin with, lowest first. If all are zero, `rest`
/// counts on from there.
#[inline]
fn equal_bytes(differences: impl Iterator<Item = u64>, rest: impl FnOnce(usize) -> usize) -> usize {
    let mut done = 0;
    for difference in differences {
        if difference != 0 {
            return done + difference.trailing_zeros() as usize / 8;
        }
        done += 8;
    }
    done + rest(done)
}
