//! Finding a limit on the distance that is enough, without first knowing the distance.

/// How many errors, beyond the lower bound, are first allowed for.
const FIRST_GUESS: usize = 128;

/// The limit was too low, as became clear after this many steps.
pub struct Exceeded(pub usize);

/// Runs `attempt`, a search of `steps` steps, under rising limits above `floor` until one is
/// enough.
pub fn search<T>(floor: usize, steps: usize, attempt: impl Fn(usize) -> Result<T, Exceeded>) -> T {
    let mut allowed = FIRST_GUESS;
    loop {
        match attempt(floor + allowed) {
            Ok(result) => return result,
            Err(Exceeded(done)) => allowed = (allowed as f64 * growth(done, steps)) as usize,
        }
    }
}

/// Errors are expected to go on at the rate seen. That may overshoot, so a large rise is made in
/// fourfold steps, the smaller one first, and the last failed attempt costs little.
fn growth(done: usize, steps: usize) -> f64 {
    const MARGIN: f64 = 1.15;
    let mut growth = MARGIN * steps as f64 / done.max(1) as f64;
    while growth > 6.0 {
        growth /= 4.0;
    }
    growth.max(1.5)
}
