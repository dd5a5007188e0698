//! Questions about characters that are asked of every word. Unicode's tables are slow outside
//! ASCII, so Russian and the scripts without case are answered first.

/// `None` for a character that has no case.
#[inline]
pub fn is_capital(c: char) -> Option<bool> {
    match c {
        'a'..='z' | 'а'..='я' => Some(false),
        'A'..='Z' | 'А'..='Я' => Some(true),
        ..='\u{7F}' | '\u{590}'..'\u{1E00}' => None,
        _ => (c.is_uppercase() || c.is_lowercase()).then(|| c.is_uppercase()),
    }
}

#[inline]
pub fn has_case(c: char) -> bool {
    is_capital(c).is_some()
}

#[inline]
pub fn is_figure(c: char) -> bool {
    c.is_ascii_digit() || !matches!(c, '\0'..='\u{7F}' | 'Ѐ'..='ӿ' | 'ء'..='ي') && c.is_numeric()
}

/// Whether `is` holds for some byte and the one after it, which is zero at the end. It does not
/// stop early, so that it compiles to vector instructions if `is` has no branch.
#[inline]
pub fn any_pair(text: &str, is: impl Fn(u8, u8) -> bool) -> bool {
    let Some((&last, bytes)) = text.as_bytes().split_last() else { return false };
    let pairs = bytes.iter().zip(&text.as_bytes()[1..]);
    pairs.fold(is(last, 0), |any, (&byte, &next)| any | is(byte, next))
}
