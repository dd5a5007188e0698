//! A quick form of the simulation that `examples/review_simulation.rs` runs in full.

mod study;

use asrmark_testing::shared_data;
use study::Study;

#[test]
fn reviews_of_real_sets_are_honest_and_save_listening() {
    let mut savings = Vec::new();
    for name in ["en-voxpopuli", "fa-fleurs", "ru-fleurs", "ru-golos-crowd", "zh-fleurs"] {
        let Some(folder) = shared_data(&format!("transcripts/{name}")) else { return };
        let study = Study::of(&study::read(&folder));
        let review = study.at_budget(2000_f64.min(0.3 * study.words()), 60);
        assert!(review.items >= 20.0 && study.saving_over_calls(&review).is_none());
        assert!(review.rates_covered >= 0.93, "{name}: {}", review.rates_covered);
        assert!(review.gaps_covered >= 0.93, "{name}: {}", review.gaps_covered);
        let [in_large, in_set] = study.savings(&review);
        assert!(in_set >= 1.0, "{name}: {in_set}");
        savings.push(in_large);

        let stopped = study.until_decided(100, 40);
        assert!(stopped.wrong <= 0.05 && study.of_equals().until_decided(100, 40).wrong <= 0.05);
        if name == "ru-golos-crowd" {
            assert!(stopped.decided > 0.5 && stopped.median_items < Some(100));
        }
    }
    savings.sort_by(f64::total_cmp);
    assert!(savings[savings.len() / 2] >= 2.0, "{savings:?}");
}

#[test]
fn checking_short_items_saves_tenfold_over_transcribing_calls() {
    let Some(folder) = shared_data("transcripts/en-earnings21-eval10") else { return };
    let study = Study::of(&study::read(&folder));
    assert!(study.saving_over_calls(&study.at_budget(2000.0, 10)) >= Some(10.0));
}

#[test]
fn planted_wrong_words_lead_the_suspects() {
    // LibriSpeech's three engines are one model, whose own errors compete for the first ten.
    for (name, fewest) in [("ru-fleurs", 27), ("en-librispeech-test-clean", 20)] {
        let Some(folder) = shared_data(&format!("transcripts/{name}")) else { return };
        let set = study::read(&folder);
        let found: usize = (0..3).map(|seed| study::planted_in_first_ten(&set, seed)).sum();
        assert!(found >= fewest, "{name}: {found} of 30");
    }
}
