//! A workbook's cell as text. Excel stores a typed `50%` as 0.5, and `10:30` as part of a day.

use calamine::{Data, Style};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// Excel shows these two as the reader's own system writes dates.
const SYSTEM_DATES: [u32; 2] = [14, 22];

/// The number format of each of a workbook's styles, unless it is the general one.
pub(super) struct CellFormats {
    formats: Vec<Option<NumberFormat>>,
    options: FormatOptions,
}

impl CellFormats {
    pub(super) fn new(styles: &[Style], is_1904: bool) -> Self {
        let format = |style: &Style| {
            let format = style.number_format.as_ref()?;
            let is_plain =
                ["General", "@"].iter().any(|it| it.eq_ignore_ascii_case(&format.format_code))
                    || format.format_id.is_some_and(|id| SYSTEM_DATES.contains(&id));
            NumberFormat::parse(&format.format_code).ok().filter(|_| !is_plain)
        };
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        Self { formats: styles.iter().map(format).collect(), options }
    }

    pub(super) fn show(&self, cell: &Data, style: usize) -> Option<String> {
        let value = match cell {
            Data::Float(value) => *value,
            Data::DateTime(time) => time.as_f64(),
            _ => return None,
        };
        let shown = self.formats.get(style)?.as_ref()?.try_format(value, &self.options).ok()?;
        Some(shown.trim().to_owned())
    }
}

/// The cell's value with nothing rounded, and what the sheet shows if that differs.
pub(super) fn exact_and_shown(cell: &Data, shown: Option<String>) -> (String, Option<Box<str>>) {
    let exact = exact(cell);
    // Other workbooks' formats are not known, but nobody types a time's empty seconds.
    let typed = || {
        let whole = exact.strip_suffix(".000").filter(|_| matches!(cell, Data::DateTime(_)))?;
        Some(whole.strip_suffix(":00").unwrap_or(whole).to_owned())
    };
    match shown.or_else(typed) {
        // An id such as 0012 names its file so.
        Some(shown) if shown.trim_start_matches('0') == exact => (shown, None),
        shown => (exact, shown.map(Into::into)),
    }
}

fn exact(cell: &Data) -> String {
    match cell {
        // A time's stored value counts days, and would pass for a number of seconds.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let ms = (time.as_f64() * 86_400_000.0).round() as u64;
            format!(
                "{}:{:02}:{:06.3}",
                ms / 3_600_000,
                ms / 60_000 % 60,
                (ms % 60_000) as f64 / 1000.0
            )
        }
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
