//! The words of dates, as `lenient` leaves them.

pub const NUMBERS: [&str; 12] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12"];

/// What may stand between the parts of a date.
pub const LINKS: [&str; 4] = ["of", "the", "de", "del"];

const RUSSIAN_ENDINGS: [&str; 9] = ["", "ь", "я", "е", "ю", "й", "а", "у", "ем"];

/// A language's months. In Russian these are stems, and Persian has two calendars.
fn months(language: &str) -> &'static str {
    match language {
        "ru" => "январ феврал март апрел ма июн июл август сентябр октябр ноябр декабр",
        "fa" => {
            "ژانویه فوریه مارس آوریل مه ژوین ژوییه اوت سپتامبر اکتبر نوامبر دسامبر \
             فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند"
        }
        "de" => {
            "januar februar märz april mai juni juli august september oktober november dezember"
        }
        "fr" => {
            "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
        }
        "es" => {
            "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
        }
        "pt" => {
            "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
        }
        "it" => {
            "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre \
             dicembre"
        }
        "nl" => {
            "januari februari maart april mei juni juli augustus september oktober november december"
        }
        _ => {
            "january february march april may june july august september october november december"
        }
    }
}

/// The month's number. One of the Persian calendar keeps its name, or two months would be equal.
pub fn month(language: &str, word: &str) -> Option<&'static str> {
    let endings = if language == "ru" { &RUSSIAN_ENDINGS[..] } else { &[""] };
    let is_it = |name: &str| word.strip_prefix(name).is_some_and(|rest| endings.contains(&rest));
    let (index, name) = months(language).split(' ').enumerate().find(|(_, name)| is_it(name))?;
    Some(NUMBERS.get(index).copied().unwrap_or(name))
}

/// The number of a month of the Persian calendar, as a date in digits has it.
pub fn persian_month(name: &str) -> Option<&'static str> {
    months("fa").split(' ').skip(NUMBERS.len()).position(|own| own == name).map(|at| NUMBERS[at])
}

/// The day of a month that `5`, `05` or `5th` is.
pub fn day(word: &str) -> Option<u8> {
    let digits = word.trim_end_matches(char::is_alphabetic);
    let is_ordinal = ["", "st", "nd", "rd", "th", "er", "o", "º"].contains(&&word[digits.len()..]);
    digits.parse().ok().filter(|day| is_ordinal && digits.len() <= 2 && (1..=31).contains(day))
}

pub fn is_year(word: &str) -> bool {
    matches!(word.as_bytes(), [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
}
