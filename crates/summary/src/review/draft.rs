//! A draft of an item, with the places at which the engines differ.

use std::cmp::Reverse;

use super::model::Part;
use super::words::{Slots, Words};

/// The draft is `reference` if there is one, and else the commonest reading of each place.
/// `are_same` tells whether two readings differ only in what the text rules forgive.
pub fn parts(
    reference: Option<&str>,
    heard: &[&str],
    mut are_same: impl FnMut(&str, &str) -> bool,
) -> Vec<Part> {
    let spaced = |text: &str| String::from_iter(text.split_whitespace().flat_map(|it| [it, " "]));
    let texts = Vec::from_iter(reference.iter().chain(heard).map(|text| spaced(text)));
    let mut texts = Vec::from_iter(texts.iter().map(|text| Words::of(text)));
    if reference.is_none() {
        texts = nearest_first(texts);
    }
    let Some(base) = texts.first() else { return Vec::new() };
    let mut lined =
        Vec::from_iter(texts.iter().map(|text| (text, Slots::of(&base.keys, &text.keys))));
    // A text that is unlike the rest would make one dispute of the whole item.
    let is_near = |slots: &Slots| 2 * slots.differences() <= base.keys.len().max(8);
    if lined.iter().filter(|(_, slots)| is_near(slots)).count() >= 3 {
        lined.retain(|(_, slots)| is_near(slots));
    }

    let count = 2 * base.keys.len() + 1;
    let differs =
        |slot: usize| lined.iter().any(|(_, slots)| slots.agrees.get(slot) == Some(&false));
    // The gap between two disputed words belongs to their dispute.
    let is_disputed = |slot: usize| {
        differs(slot)
            || (slot.is_multiple_of(2) && slot > 0 && differs(slot - 1) && differs(slot + 1))
    };
    let mut parts: Vec<Part> = Vec::new();
    for stretch in Vec::from_iter(0..count).chunk_by(|&a, &b| is_disputed(a) == is_disputed(b)) {
        let mut votes: Vec<(&str, usize)> = Vec::new();
        for (text, slots) in &lined[..if is_disputed(stretch[0]) { lined.len() } else { 1 }] {
            let reading =
                text.written(slots.starts[stretch[0]]..slots.starts[stretch[0] + stretch.len()]);
            match votes.iter_mut().find(|(known, _)| are_same(known, reading)) {
                Some((_, count)) => *count += 1,
                None => votes.push((reading, 1)),
            }
        }
        match reference {
            None => votes.sort_by_key(|&(_, count)| Reverse(count)),
            Some(_) if 2 * votes[0].1 > lined.len() => votes.truncate(1),
            Some(_) => {}
        }
        match (parts.last_mut().map(|part| &mut part.readings[..]), &votes[..]) {
            (_, [("", _)]) => {}
            (Some([before]), [(agreed, _)]) => before.push_str(agreed),
            _ => parts.push(Part { readings: votes.iter().map(|it| it.0.into()).collect() }),
        }
    }
    parts
}

/// By their distance from all the others.
fn nearest_first(texts: Vec<Words>) -> Vec<Words> {
    let distance = |text: &Words| {
        texts.iter().map(|other| Slots::of(&text.keys, &other.keys).differences()).sum::<usize>()
    };
    let mut ranked =
        Vec::from_iter(Vec::from_iter(texts.iter().map(distance)).into_iter().zip(texts));
    ranked.sort_by_key(|(distance, _)| *distance);
    ranked.into_iter().map(|(_, text)| text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(reference: Option<&str>, heard: &[&str]) -> String {
        let parts = parts(reference, heard, |a, b| a.eq_ignore_ascii_case(b));
        parts.iter().map(|part| format!("[{}]", part.readings.join("|"))).collect()
    }

    #[test]
    fn each_place_takes_its_commonest_reading() {
        let heard =
            ["Open the big gate now", "open a gate now", "open the gate no", "Open the gate now"];
        assert_eq!(shown(None, &heard), "[Open ][the |the big |a ][gate ][now |no ]");
        assert_eq!(shown(None, &["今天下雨。", "今天下雪。"]), "[今天下][雨。 |雪。 ]");
        assert_eq!(shown(None, &["", "", "thanks"]), "[|thanks ]");
        assert_eq!(shown(None, &[]), "");
    }

    #[test]
    fn a_reference_stays_the_draft_and_only_a_majority_disputes_it() {
        let heard = ["shut the old door", "shot the old door", "shut the old door"];
        assert_eq!(shown(Some("Shut the old floor"), &heard), "[Shut the old ][floor |door ]");
    }
}
