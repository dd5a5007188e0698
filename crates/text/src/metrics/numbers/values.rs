//! Whether two numbers that are written differently have the same value.

use super::dates::{day, is_year};
use super::find::Number;
use crate::rules::CURRENCIES;

/// What stands between the ends of a range.
const RANGE_LINKS: [&str; 6] = ["to", "and", "or", "до", "или", "تا"];

impl Number<'_> {
    pub fn has_value_of(&self, other: &Self) -> bool {
        if self.is_date || other.is_date {
            return self.date_figures() == other.date_figures();
        }
        let values = self.values();
        other.values().iter().any(|value| values.contains(value))
    }

    /// Its figures in the order of its language, with no leading zeros or ordinal endings.
    fn date_figures(&self) -> Vec<String> {
        let plain = |part: &str| day(part).map_or_else(|| part.into(), |day| day.to_string());
        let mut figures = Vec::from_iter(self.parts.iter().flat_map(|it| it.split('.')).map(plain));
        if figures.len() == 3 && is_year(&figures[0]) {
            if self.is_month_first { figures.rotate_left(1) } else { figures.reverse() }
        }
        figures
    }

    /// Each way to write it. Two numbers are the same if they share one.
    fn values(&self) -> Vec<String> {
        let parts = Vec::from_iter(self.parts.iter().map(|part| &**part));
        let run = parts.concat();
        // People group a string of digits as they like.
        let run = (run.len() > 2 && run.bytes().all(|it| it.is_ascii_digit())).then_some(run);
        let (others, time) = (self.of_one_word(&parts), self.time(&parts));
        [Some(parts.join(" ")), run, others, time].into_iter().flatten().collect()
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
            figures => (figures, None),
        };
        let before = self.side.previous(self.steps.start).map(|step| self.side.word(step));
        let is_time = || {
            let (start, end) =
                (self.side.span(self.steps.start), self.side.span(self.steps.end - 1));
            let has_colon =
                self.side.raw.get(start.start..end.end).is_some_and(|it| it.contains(':'));
            later.is_some() || has_colon || before == Some("ساعت")
        };
        let (hour, minutes) = match *figures {
            [hour] => hour.strip_suffix(".5").map_or((hour, "00"), |hour| (hour, "30")),
            [hour, minutes] => (hour, minutes),
            _ => return None,
        };
        let hour: u8 = hour.parse().ok()?;
        let hour = later.map_or(hour, |later| hour % 12 + later);
        is_time().then(|| format!("{hour}:{minutes}"))
    }
}
