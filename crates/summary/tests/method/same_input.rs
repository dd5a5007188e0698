use asrmark_summary::InputCheck::{self, Mismatch, Unverified, Verified};

use crate::journal::*;

/// The verdicts on engines that answer with these hashes; ours is "pcm0".
fn verdicts<const N: usize>(as_opus: bool, hashes: [Option<&str>; N]) -> [InputCheck; N] {
    let mut journal = Journal::of(&["go"]);
    for (name, hash) in hashes.iter().enumerate() {
        let attempt = journal.call(&name.to_string(), 0, Some("go"), 1);
        (attempt.sent.as_opus, attempt.input_sha256) = (as_opus, hash.map(Into::into));
    }
    let summary = journal.summary();
    std::array::from_fn(|name| {
        let engine = engine(&summary, &name.to_string());
        assert_eq!(engine.rank.is_none(), engine.input_check == Some(Mismatch));
        engine.input_check.unwrap()
    })
}

#[test]
fn under_pcm_only_the_hash_of_what_was_sent_is_right() {
    let hashes = [Some("PCM0"), Some("x"), Some("x"), None];
    assert_eq!(verdicts(false, hashes), [Verified, Mismatch, Mismatch, Unverified]);
}

#[test]
fn under_opus_our_own_decoder_is_right_if_an_engine_agrees_with_it() {
    assert_eq!(
        verdicts(true, [Some("pcm0"), Some("x"), Some("x")]),
        [Verified, Mismatch, Mismatch]
    );
}

#[test]
fn under_opus_the_hash_that_most_share_is_right_otherwise() {
    assert_eq!(verdicts(true, [Some("x"), Some("x"), Some("y")]), [Verified, Verified, Mismatch]);
}

#[test]
fn under_opus_nothing_is_known_without_a_witness() {
    assert_eq!(verdicts(true, [Some("x")]), [Unverified]);
    assert_eq!(verdicts(true, [Some("x"), Some("y")]), [Unverified; 2]);
    assert_eq!(verdicts(true, [Some("x"), Some("x"), Some("y"), Some("y")]), [Unverified; 4]);
}

#[test]
fn an_engine_that_was_sent_decoded_samples_is_no_witness_for_opus() {
    let mut journal = Journal::of(&["go"]);
    for (name, as_opus, hash) in [("a", true, "x"), ("b", true, "x"), ("wav", false, "pcm0")] {
        let attempt = journal.call(name, 0, Some("go"), 1);
        (attempt.sent.as_opus, attempt.input_sha256) = (as_opus, Some(hash.into()));
    }
    let checks = journal.summary().engines.into_iter().map(|engine| engine.input_check);
    assert_eq!(Vec::from_iter(checks), [Some(Verified); 3]);
}
