//! How numbers are written, so that every output writes them alike.

pub use asrmark_types::message::{count, short_list};
use serde_json::Value;

/// A rate above zero never reads as zero.
pub fn percent(rate: f64) -> String {
    if rate > 0.0 && rate < 0.0005 { "<0.1%".into() } else { format!("{:.1}%", 100.0 * rate) }
}

/// Two rates, with as many decimals as it takes to tell them apart.
pub fn distinct_percents(rates: [f64; 2]) -> [String; 2] {
    (1..=5)
        .map(|decimals| rates.map(|rate| format!("{:.decimals$}%", 100.0 * rate)))
        .find(|[first, second]| first != second)
        .unwrap_or_else(|| rates.map(percent))
}

pub fn interval([low, high]: [f64; 2]) -> String {
    format!("{:.1}–{:.1}%", 100.0 * low, 100.0 * high)
}

/// A difference of two rates, in percentage points and with its sign.
pub fn points(difference: f64) -> String {
    let points = 100.0 * difference;
    match points.abs() {
        0.0 => "0.0".into(),
        ..0.005 => format!("{points:+.4}"),
        ..0.1 => format!("{points:+.2}"),
        _ => format!("{points:+.1}"),
    }
}

pub fn points_interval([low, high]: [f64; 2]) -> String {
    format!("{} to {}", points(low), points(high))
}

pub fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}

/// Three significant digits, and every digit before the point.
pub fn number(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

/// A round value, such as an axis's, without the noise of binary fractions.
pub fn round(value: f64) -> String {
    format!("{value:.9}").trim_end_matches('0').trim_end_matches('.').into()
}

pub fn time(ms: f64) -> String {
    match ms.abs() {
        ..1.0 => format!("{ms:.2} ms"),
        ..999.5 => format!("{} ms", number(ms)),
        _ => format!("{} s", number(ms / 1000.0)),
    }
}

/// A time of any length, in the unit that reads best.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..90.0 => time(1000.0 * seconds),
        ..5400.0 => format!("{} min", number(seconds / 60.0)),
        _ => format!("{} hours", number(seconds / 3600.0)),
    }
}

pub fn money(amount: f64) -> String {
    if amount < 1.0 { number(amount) } else { format!("{amount:.2}") }
}

pub fn minutes(seconds: f64) -> String {
    format!("{:.*} min", if seconds < 60.0 { 2 } else { 1 }, seconds / 60.0)
}

pub fn bytes(bytes: u64) -> String {
    match bytes as f64 / f64::from(1 << 20) {
        mebibytes @ ..1024.0 => format!("{} MiB", number(mebibytes)),
        mebibytes => format!("{} GiB", number(mebibytes / 1024.0)),
    }
}

/// A tag's or a setting's value, without JSON's quotes.
pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "none".into(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        other => other.to_string(),
    }
}

pub const SNR_TAG: &str = "snr_db";

pub fn tag_value(tag: &str, tag_value: &Value) -> String {
    if tag == SNR_TAG && tag_value.is_null() { "clean".into() } else { value(tag_value) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_figure_never_reads_as_zero() {
        assert_eq!([0.0, 0.0001, 0.125, 2.5].map(percent), ["0.0%", "<0.1%", "12.5%", "250.0%"]);
        assert_eq!([0.0, -0.0003, 0.062].map(points), ["0.0", "-0.03", "+6.2"]);
        assert_eq!(
            [0.000_412, 0.25, 4.0, 1196.4].map(number),
            ["0.000412", "0.250", "4.00", "1196"]
        );
    }

    #[test]
    fn a_winner_never_seems_to_tie() {
        assert_eq!(distinct_percents([0.01621, 0.01644]), ["1.62%", "1.64%"]);
        assert_eq!(distinct_percents([0.5, 0.5]), ["50.0%", "50.0%"]);
    }

    #[test]
    fn times_carry_their_unit() {
        assert_eq!(
            [0.123, 50.31, 412.5, 1830.0].map(time),
            ["0.12 ms", "50.3 ms", "412 ms", "1.83 s"]
        );
    }
}
