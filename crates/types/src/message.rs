//! Pieces of the messages that several crates write.

/// The first few names, and how many are left out.
pub fn short_list(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<&str> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "1 recording", "2 recordings".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The one of `known` that a misspelt `word` was probably meant to be.
pub fn closest_name<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = known.map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    let (likeness, name) = likeness.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.8).then_some(name)
}

/// A difference of rates in percentage points.
pub fn points(fraction: f64) -> String {
    format!("{:.2} points", fraction * 100.0)
}

/// Every item, as "a, b and c" or with another word before the last.
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    match &Vec::from_iter(items.iter().map(AsRef::as_ref))[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        few => few.concat(),
    }
}
