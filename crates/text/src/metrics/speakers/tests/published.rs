//! meeteval's count for each of eleven calls. The totals are held by the tests of `score`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::*;

#[test]
fn each_earnings_call_has_the_errors_that_meeteval_counts() {
    let Some(folder) = asrmark_testing::shared_data("speakers") else { return };
    let read = |name: &str| -> Value {
        serde_json::from_slice(&std::fs::read(folder.join(name)).unwrap()).unwrap()
    };
    let [said, heard] = ["ref", "hyp"].map(|side| {
        let mut calls = BTreeMap::<String, Vec<Word>>::new();
        for row in read(&format!("earnings21/{side}.seglst.json")).as_array().unwrap() {
            let [call, speaker, text] =
                ["session_id", "speaker", "words"].map(|key| row[key].as_str().unwrap());
            let [start_s, end_s] = ["start_time", "end_time"].map(|key| row[key].as_f64().unwrap());
            calls.entry(call.into()).or_default().push(segment(speaker, start_s, end_s, text));
        }
        calls
    });
    let expected = &read("expected.json")["earnings21"];
    assert_eq!(said.len(), 11);
    for (call, words) in &said {
        let found = both(&rules(RuleSet::None, "en"), Unit::Word, words, &heard[call], 5.0);
        let published = serde_json::json!([expected["cpwer"][call], expected["tcpwer"][call]]);
        assert_eq!(serde_json::json!(found), published, "{call}");
    }
}
