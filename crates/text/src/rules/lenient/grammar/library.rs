//! Reading a number by `text2num`.

use text2num::digit_string::DigitString;
use text2num::error::Error;

use super::{Meaning, Number, Reader};
use crate::rules::lenient::european::Library;

impl Reader<'_> {
    /// The longest whole number at this word. A fraction's digits have no `scales` among them.
    pub(super) fn by_library(&self, library: &Library, at: usize, scales: bool) -> Option<Number> {
        let (mut digits, mut scratch) = (DigitString::new(), DigitString::new());
        let (mut earlier, mut number) = (None::<Number>, None::<Number>);
        for (index, word) in self.words.iter().enumerate().skip(at) {
            if !scales && self.scale(index).is_some() {
                break;
            }
            let has_and = number.is_some_and(|number| number.end < index);
            let value = match library.apply(word.text, &mut digits) {
                Err(Error::Incomplete)
                    if number.is_some()
                        && !has_and
                        && self.meaning(index) == Some(Meaning::And) =>
                {
                    continue;
                }
                Ok(value) => value,
                // In "two hundred three hundred", the three belongs to the second number.
                Err(_)
                    if !has_and
                        && earlier.is_some()
                        && self.is_multiplied(library, earlier?, number?) =>
                {
                    return earlier;
                }
                Err(_) => break,
            };
            if let Some(before) = number.filter(|before| !before.is_ordinal) {
                let added = value.saturating_sub(before.digits);
                let is_sum = library.value(word.text, &mut scratch).is_none_or(|own| own == added);
                if has_and && !is_sum || is_sum && !library.may_add(before.digits, added, has_and) {
                    break;
                }
            }
            earlier = number;
            number =
                Some(Number { is_ordinal: digits.is_ordinal(), ..Number::whole(value, index + 1) });
            // The library would take a zero for the first digit of the next number.
            if value == 0 {
                break;
            }
        }
        number
    }

    /// Whether what took `earlier` to `number` was a unit, and a hundred or a scale follows it.
    fn is_multiplied(&self, library: &Library, earlier: Number, number: Number) -> bool {
        let next = library.value(self.words[number.end].text, &mut DigitString::new());
        earlier.digits >= 100
            && (2..10).contains(&number.digits.saturating_sub(earlier.digits))
            && (next == Some(100) || self.scale(number.end).is_some())
    }
}
