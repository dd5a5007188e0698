use std::collections::BTreeMap;

use asrmark_summary::{Groups, Item};
use serde_json::{Value, from_value, json};

/// What twelve recordings are grouped by, and into how many groups.
fn grouping(id_text_and_tags: impl Fn(usize) -> (String, String, Value)) -> (String, usize) {
    let item = |number| {
        let (id, text, tags) = id_text_and_tags(number);
        Item {
            id,
            text,
            tags: from_value::<BTreeMap<_, _>>(tags).unwrap().into(),
            ..Item::default()
        }
    };
    let statistics = Groups::of(&Vec::from_iter((0..12).map(item))).statistics();
    (statistics.grouped_by, statistics.groups)
}

#[test]
fn a_users_own_source_column_makes_no_groups() {
    for texts in [1, 5, 12] {
        let found = grouping(|n| {
            let source = ["phone", "web"][n % 2];
            (format!("{source}_{n}"), format!("text {}", n % texts), json!({"source": source}))
        });
        assert_eq!(found, ("recording".into(), 12));
    }
}

#[test]
fn made_copies_group_even_where_their_references_were_corrected() {
    let degraded = grouping(|n| {
        let tags = json!({"source": format!("r{}", n / 2), "noise": null, "snr_db": null});
        (format!("r{}_{n}db", n / 2), format!("text {n}"), tags)
    });
    assert_eq!(degraded, ("source".into(), 6));
    let spoken = grouping(|n| {
        let tags = json!({"phrase": n / 3, "voice": "ann", "noise": "pink", "snr_db": n});
        (format!("r{n}"), format!("text {n}"), tags)
    });
    assert_eq!(spoken, ("phrase".into(), 4));
}

#[test]
fn a_users_own_copies_group_by_their_source() {
    let found = grouping(|n| (n.to_string(), format!("text {}", n / 2), json!({"source": n / 2})));
    assert_eq!(found, ("source".into(), 6));
}
