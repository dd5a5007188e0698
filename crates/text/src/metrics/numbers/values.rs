//! Whether two numbers that are written differently have the same value.

use super::dates::{day, is_year, persian_month};
use super::find::Number;
use super::phrases::HOURS;
use crate::rules::CURRENCIES;

/// What stands between the ends of a range.
const RANGE_LINKS: [&str; 6] = ["to", "and", "or", "до", "или", "تا"];

impl Number<'_> {
    pub fn has_value_of(&self, other: &Self) -> bool {
        if self.is_date || other.is_date {
            return self.date_figures(other) == other.date_figures(self);
        }
        let values = self.values(other);
        other.values(self).iter().any(|value| values.contains(value))
    }

    fn written(&self) -> &str {
        let (start, end) = (self.side.span(self.steps.start), self.side.span(self.steps.end - 1));
        self.side.raw.get(start.start..end.end).unwrap_or_default()
    }

    /// Whether it is written as a time, a date or a fraction, whose groups of digits have a meaning.
    fn has_fields(&self) -> bool {
        let mut groups = self.parts.iter().flat_map(|part| part.split('/'));
        groups.all(|group| group.len() <= 4) && self.written().contains([':', '/'])
    }

    /// Its figures in the order of its language, with no leading zeros or ordinal endings.
    fn date_figures(&self, other: &Self) -> Vec<String> {
        let plain = |part: &str| {
            let part = persian_month(part).filter(|_| !other.is_date).unwrap_or(part);
            day(part).map_or_else(|| part.into(), |day| day.to_string())
        };
        let mut figures = Vec::from_iter(self.parts.iter().flat_map(|it| it.split('.')).map(plain));
        if figures.len() == 3 && is_year(&figures[0]) {
            if self.is_month_first { figures.rotate_left(1) } else { figures.reverse() }
        }
        figures
    }

    /// Each way to write it. Two numbers are the same if they share one.
    fn values(&self, other: &Self) -> Vec<String> {
        let parts = Vec::from_iter(self.parts.iter().map(|part| &**part));
        let run = parts.concat().replace('/', "");
        // People group a string of digits as they like, but 3:30 is not 330.
        let is_free = || !self.has_fields() || other.parts.len() > 1 && !other.has_fields();
        let is_run = run.len() > 2 && run.bytes().all(|it| it.is_ascii_digit()) && is_free();
        let run = is_run.then_some(run);
        let (others, time) = (self.of_one_word(&parts), self.time(&parts));
        let whole = parts.join(" ");
        let apart = hour_and_minutes(&whole).map(|(hour, minutes)| format!("{hour} {minutes}"));
        let shortest = Vec::from_iter(parts.iter().map(|part| without_last_zeros(part))).join(" ");
        [Some(whole), Some(shortest), apart, run, others, time].into_iter().flatten().collect()
    }

    fn of_one_word(&self, parts: &[&str]) -> Option<String> {
        let [word] = *parts else { return None };
        // The letters of FY21 are words, which one side may write apart.
        let figure = word.trim_start_matches(char::is_alphabetic);
        if figure.len() < word.len() {
            return Some(figure.into());
        }
        if let Some(thousands) = word.strip_suffix('k').filter(|it| !it.contains('.')) {
            return Some(format!("{thousands}000"));
        }
        // The low end of "10 to 15%" has the sign of the high one.
        let link = self.side.next(self.steps.end - 1)?;
        let is_link = RANGE_LINKS.contains(&self.side.word(link));
        let high = self.side.word(if is_link { self.side.next(link)? } else { link });
        let currency = high.matches(CURRENCIES).next().map(|sign| format!("{sign}{word}"));
        currency.or_else(|| high.ends_with('%').then(|| format!("{word}%")))
    }

    /// On a clock of 24 hours, where it is written as a time.
    fn time(&self, parts: &[&str]) -> Option<String> {
        let (figures, later) = match parts {
            [figures @ .., "am"] => (figures, Some(0)),
            [figures @ .., "pm"] => (figures, Some(12)),
            [figures @ .., unit] if HOURS.contains(unit) => (figures, None),
            figures => (figures, None),
        };
        let before = self.side.previous(self.steps.start).map(|step| self.side.word(step));
        let is_time = || {
            let last = self.steps.end - 1;
            let mut ends = self.side.next(last).into_iter().chain([last]);
            later.is_some()
                || before == Some("ساعت")
                || ends.any(|step| HOURS.contains(&self.side.word(step)))
                || self.written().contains(':')
        };
        let (hour, minutes) = match *figures {
            [word] => hour_and_minutes(word)
                .or_else(|| Some((word.strip_suffix(".5")?, "30")))
                .unwrap_or((word, "00")),
            [hour, minutes] | [hour, "0", minutes] => (hour, minutes),
            _ => return None,
        };
        let hour: u8 = hour.parse().ok()?;
        let hour = later.map_or(hour, |later| hour % 12 + later);
        is_time().then(|| format!("{hour}:{minutes:0>2}"))
    }
}

/// 12.50 is 12.5, and 3.0 is 3.
fn without_last_zeros(figure: &str) -> &str {
    match figure.matches('.').count() {
        1 => figure.trim_end_matches('0').trim_end_matches('.'),
        _ => figure,
    }
}

/// Many write 15:30 as 15.30 or 15h30.
fn hour_and_minutes(word: &str) -> Option<(&str, &str)> {
    let (hour, minutes) = word.split_once(['.', 'h'])?;
    let is_below = |figure: &str, end: u8| figure.parse::<u8>().is_ok_and(|it| it < end);
    (is_below(hour, 24) && minutes.len() == 2 && is_below(minutes, 60)).then_some((hour, minutes))
}
