//! An axis: where values fall on it, and which round values are labelled.

pub struct Scale {
    /// The values at the axis's two ends.
    ends: [f64; 2],
    pub logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// From zero to a round value at or above the largest.
    pub fn from_zero(values: impl IntoIterator<Item = f64>, label: impl Fn(f64) -> String) -> Self {
        let largest = largest(values);
        let step =
            round_values(largest / 5.0).find(|&step| step * 5.0 >= largest).unwrap_or(largest);
        let steps = (largest / step - 1e-9).ceil();
        let ticks =
            (0..=steps as u32).map(|n| f64::from(n) * step).map(|v| (v, label(v))).collect();
        Scale { ends: [0.0, steps * step], logarithmic: false, ticks }
    }

    /// As [`Scale::from_zero`], but in powers of ten where the values would crowd at one end.
    pub fn fitted(values: &[f64], label: impl Fn(f64) -> String) -> Self {
        let smallest = values.iter().copied().fold(f64::INFINITY, f64::min);
        let largest = largest(values.iter().copied());
        if smallest <= 0.0 || largest / smallest < 20.0 {
            return Scale::from_zero([largest], label);
        }
        let (low, high) = (smallest.log10().floor() as i32, largest.log10().ceil() as i32);
        let powers =
            (low..=high).step_by((high - low) as usize / 6 + 1).map(|power| 10f64.powi(power));
        let ticks = powers.map(|value| (value, label(value))).collect();
        Scale { ends: [10f64.powi(low), 10f64.powi(high)], logarithmic: true, ticks }
    }

    /// Named places, evenly spaced at the values 0, 1, 2...
    pub fn of_names(names: Vec<String>) -> Self {
        let (ends, every) = ([-0.3, names.len() as f64 - 0.7], names.len() / 13 + 1);
        let ticks = names.into_iter().enumerate().step_by(every).map(|(n, name)| (n as f64, name));
        Scale { ends, logarithmic: false, ticks: ticks.collect() }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
        let along = |value: f64| if self.logarithmic { value.ln() } else { value };
        let [start, end] = self.ends.map(along);
        ((along(value) - start) / (end - start)).clamp(0.0, 1.0)
    }
}

/// The largest value, or 1 where none is above zero, so that an axis always has a length.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .filter(|value| *value > 0.0 && value.is_finite())
        .reduce(f64::max)
        .unwrap_or(1.0)
}

/// 1, 2, 5 and 10 times the power of ten at or below `value`.
fn round_values(value: f64) -> impl Iterator<Item = f64> {
    let power = 10f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0, 10.0].into_iter().map(move |factor| factor * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: &Scale) -> Vec<&str> {
        scale.ticks.iter().map(|(_, label)| label.as_str()).collect()
    }

    #[test]
    fn an_axis_ends_on_a_round_value_past_the_data() {
        let scale = Scale::from_zero([12.0, 73.0], |v| v.to_string());
        assert_eq!(labels(&scale), ["0", "20", "40", "60", "80"]);
        assert_eq!(scale.fraction(20.0), 0.25);
    }

    #[test]
    fn zeros_alone_still_give_an_axis() {
        assert_eq!(Scale::from_zero([0.0], |v| v.to_string()).fraction(0.0), 0.0);
    }

    #[test]
    fn widely_spread_values_get_powers_of_ten() {
        let scale = Scale::fitted(&[2.0, 900.0], |v| v.to_string());
        assert_eq!(labels(&scale), ["1", "10", "100", "1000"]);
        assert!((scale.fraction(10.0) - 1.0 / 3.0).abs() < 1e-9);
    }
}
