//! The range of each setting, and its default.

use std::ops::RangeInclusive;
use std::time::Duration;

use asrmark_journal::Shard;

use super::Settings;
use crate::{Error, Result};

const WEEK_S: f64 = 7.0 * 24.0 * 3600.0;

const RANGES: [(&str, RangeInclusive<f64>); 14] = [
    ("limit", 1.0..=1e9),
    ("warmup", 0.0..=1e3),
    ("retries", 0.0..=100.0),
    ("timeout", 0.001..=WEEK_S),
    ("max_cost", 0.0..=1e12),
    ("repeats", 1.0..=1e6),
    ("concurrency", 1.0..=1e5),
    ("rate", 0.001..=1e9),
    ("calls", 1.0..=1e5),
    ("chunk_ms", 1.0..=1e4),
    ("duration", 0.001..=WEEK_S),
    ("budget_ms", 0.001..=1e9),
    ("first_text_budget_ms", 0.001..=1e9),
    ("max_calls", 1.0..=1e5),
];

pub(super) const RUN_ONLY: &[&str] = &["boundary", "repeats", "concurrency", "rate", "shard"];
pub(super) const LIVE_ONLY: &[&str] = &[
    "calls",
    "chunk_ms",
    "duration",
    "find_capacity",
    "budget_ms",
    "first_text_budget_ms",
    "max_calls",
];

/// TOML gives a key to the table above it, so a setting added at a file's end would be sent to the
/// last engine as an option. These names are too general to be told from one.
pub(super) fn never_an_option(key: &str) -> bool {
    let general = ["language", "seed", "normalize", "rate", "duration", "rules"];
    super::NAMES.contains(&key) && !general.contains(&key)
}

impl Settings {
    pub(crate) fn check(&self) -> Result<()> {
        // JSON has no NaN or infinity, so these would pass for unset.
        let fractional = [
            ("timeout", self.timeout),
            ("max_cost", self.max_cost),
            ("rate", self.rate),
            ("duration", self.duration),
            ("budget_ms", self.budget_ms),
            ("first_text_budget_ms", self.first_text_budget_ms),
        ];
        let numbers = self.given().map(|(name, value)| (name, value.as_f64())).chain(fractional);
        for (name, number) in numbers {
            if let (Some(number), Some((_, range))) = (number, RANGES.iter().find(|r| r.0 == name))
                && !range.contains(&number)
            {
                let (flag, from, to) = (name.replace('_', "-"), range.start(), range.end());
                return Err(Error::usage(format!("--{flag} is {number}; give {from} to {to}")));
            }
        }
        self.shard().map(drop)
    }

    pub(crate) fn shard(&self) -> Result<Option<Shard>> {
        let Some(text) = &self.shard else { return Ok(None) };
        let number = |part: &str| part.trim().parse::<u32>().ok();
        let numbers = text.split_once('/').and_then(|(i, n)| number(i).zip(number(n)));
        match numbers.filter(|(index, count)| index < count) {
            Some((index, count)) => Ok(Some(Shard { index, count })),
            None => Err(Error::usage(format!(
                "--shard is {text}; give I/N with I from 0 to N-1, as in 0/4 to 3/4"
            ))),
        }
    }

    pub(crate) fn warmup(&self) -> u32 {
        self.warmup.unwrap_or(1)
    }

    pub(crate) fn retries(&self) -> u32 {
        self.retries.unwrap_or(2)
    }

    pub(crate) fn repeats(&self) -> u32 {
        self.repeats.unwrap_or(1)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.timeout.map(Duration::from_secs_f64)
    }
}
