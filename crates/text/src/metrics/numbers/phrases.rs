//! Times and amounts that are said in several words, as the figures that others write for them.

use std::iter::successors;
use std::ops::RangeInclusive;

use crate::metrics::aligned::Side;
use crate::rules::CURRENCIES;

/// What follows the hour of a time, and what follows its minutes.
pub const HOURS: [&str; 8] = ["oclock", "час", "часа", "часов", "uhr", "uur", "h", "horas"];
const MINUTES: [&str; 5] = ["минут", "минуты", "минута", "минуту", "دقیقه"];
const MILLION: u64 = 1_000_000;

/// The steps and the figures of the phrase whose first figure is at `first`. The steps before
/// `free` belong to other numbers, and `digits` writes a small number's word in digits.
pub(super) fn at<'a>(
    side: &'a Side,
    [free, first]: [usize; 2],
    digits: impl Fn(&'a str) -> &'a str,
) -> Option<(RangeInclusive<usize>, Vec<String>)> {
    let four = |go: &dyn Fn(usize) -> Option<usize>| {
        let mut steps = successors(Some(first), |&step| go(step).filter(|&step| step >= free));
        [(); 4].map(|()| steps.next())
    };
    let (after, before) = (four(&|step| side.next(step)), four(&|step| side.previous(step)));
    let word = |step: Option<usize>| step.map_or("", |step| digits(side.word(step)));
    let (start, end, figures) = match (before.map(word), after.map(word)) {
        ([hour, "past", "half", _], _) => (2, 0, clock(hour, "30")?),
        ([hour, "past", "quarter", _], _) => (2, 0, clock(hour, "15")?),
        ([hour, "to", "quarter", "a" | "at"], _) => (2, 0, clock(&hour_before(hour)?, "45")?),
        ([hour, "halb" | "пол" | "половина" | "половине", ..], _) => {
            (1, 0, clock(&hour_before(hour)?, "30")?)
        }
        ([_, "las" | "alle" | "às", ..], [hour, "y" | "e", minutes, _]) => {
            let is_half = ["media", "mezza", "meia"].contains(&minutes);
            (0, 2, clock(hour, if is_half { "30" } else { minutes })?)
        }
        (_, [hour, "uhr" | "uur" | "h", minutes, _]) => (0, 2, clock(hour, minutes)?),
        (_, [minutes, "past", hour, _]) => (0, 2, clock(hour, minutes)?),
        (_, [hour, link, minutes, unit])
            if (HOURS.contains(&link) || link == "و") && MINUTES.contains(&unit) =>
        {
            (0, 3, clock(hour, minutes)?)
        }
        (_, [roubles, kopecks, unit, _]) if unit.starts_with("копе") || unit == "коп" => {
            (0, 2, vec![with_hundredths(roubles, kopecks)?])
        }
        (_, [large, small, ..]) => (0, 1, vec![sum(large, small)?]),
    };
    let steps = before[start]?..=after[end]?;
    let mut inner = (*steps.start()..*steps.end()).filter(|&step| side.has(step));
    inner.all(|step| side.after(step).mark.is_none()).then_some((steps, figures))
}

/// As the rules leave `10:05`.
fn clock(hour: &str, minutes: &str) -> Option<Vec<String>> {
    let (hour, minutes) = (hour.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    (hour <= 24 && minutes < 60).then(|| vec![hour.to_string(), format!("{minutes:02}")])
}

fn hour_before(hour: &str) -> Option<String> {
    let hour = hour.parse::<u8>().ok().filter(|hour| (1..=12).contains(hour))?;
    Some(((hour + 10) % 12 + 1).to_string())
}

fn with_hundredths(whole: &str, hundredths: &str) -> Option<String> {
    let hundredths = hundredths.parse::<u8>().ok().filter(|it| (1..100).contains(it))?;
    whole.strip_prefix('₽')?.parse::<u64>().ok()?;
    Some(format!("{whole}.{hundredths:02}").trim_end_matches('0').into())
}

/// Transcribers write "$1 billion $275 million".
fn sum(large: &str, small: &str) -> Option<String> {
    let value = |word: &str| word.trim_start_matches(CURRENCIES).parse::<u64>().ok();
    let (high, low) = (value(large).filter(|&it| it >= MILLION)?, value(small)?);
    let scale =
        [MILLION * MILLION, 1000 * MILLION, MILLION].into_iter().find(|&it| high % it == 0)?;
    let currency = [large, small].into_iter().find_map(|word| word.matches(CURRENCIES).next());
    let total = high.checked_add(low).filter(|_| (scale / 1000..scale).contains(&low))?;
    Some(format!("{}{total}", currency.unwrap_or_default()))
}
