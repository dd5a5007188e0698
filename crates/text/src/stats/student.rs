//! Student's t distribution, for any positive degrees of freedom.

use libm::lgamma;

const PRECISION: f64 = 1e-13;
const MOST_STEPS: usize = 1000;

/// The chance of a value at least as far from zero as `t`.
pub fn two_sided_p(t: f64, freedom: f64) -> f64 {
    let (a, b) = (freedom / 2.0, 0.5);
    let (x, rest) = (freedom / (freedom + t * t), t * t / (freedom + t * t));
    if x == 0.0 {
        0.0
    } else if x < (a + 1.0) / (a + b + 2.0) {
        incomplete_beta(a, b, x, rest)
    } else {
        1.0 - incomplete_beta(b, a, rest, x)
    }
}

/// The `t` at which [`two_sided_p`] is 0.05.
pub fn critical_value(freedom: f64) -> f64 {
    let log_scale = lgamma((freedom + 1.0) / 2.0)
        - lgamma(freedom / 2.0)
        - (freedom * std::f64::consts::PI).ln() / 2.0;
    // Newton's method from the normal value. The tail is convex, so the steps never overshoot.
    let mut t = 1.959;
    for _ in 0..MOST_STEPS {
        let density = (log_scale - (freedom + 1.0) / 2.0 * (t * t / freedom).ln_1p()).exp();
        let step = (two_sided_p(t, freedom) - 0.05) / (2.0 * density);
        t += step;
        if step < 1e-10 {
            break;
        }
    }
    t
}

/// The regularised incomplete beta function, by its continued fraction. `rest` is `1 - x`.
fn incomplete_beta(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    let scale = (lgamma(a + b) - lgamma(a) - lgamma(b) + a * x.ln() + b * rest.ln()).exp() / a;
    let (mut value, mut upper, mut lower) = (1.0, f64::INFINITY, 1.0);
    for step in 1..MOST_STEPS {
        let m = (step / 2) as f64;
        let term = if step % 2 == 0 {
            m * (b - m) * x / ((a + 2.0 * m - 1.0) * (a + 2.0 * m))
        } else {
            -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0))
        };
        upper = 1.0 + term / upper;
        lower = 1.0 / (1.0 + term * lower);
        value *= upper * lower;
        if step % 2 == 1 && (upper * lower - 1.0).abs() < PRECISION {
            break;
        }
    }
    scale * value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        let table = [(1.0, 12.706_205), (4.0, 2.776_445), (9.0, 2.262_157), (1e5, 1.959_988)];
        for (freedom, expected) in table {
            assert!((critical_value(freedom) - expected).abs() < 1e-5, "{freedom}");
        }
    }

    #[test]
    fn tails_match_the_closed_forms_for_one_and_two_degrees() {
        for t in [0.0_f64, 0.3, 1.0, 2.5, 40.0] {
            let one = 1.0 - 2.0 * t.atan() / std::f64::consts::PI;
            let two = 1.0 - t / (2.0 + t * t).sqrt();
            assert!((two_sided_p(t, 1.0) - one).abs() < 1e-10, "{t}");
            assert!((two_sided_p(-t, 2.0) - two).abs() < 1e-10, "{t}");
        }
    }
}
