use asrmark_testing::has_whisper;

use crate::support::Scratch;

#[test]
fn the_demo_ranks_two_real_models_and_can_be_run_again() {
    if !has_whisper("openai/whisper-tiny") || !has_whisper("openai/whisper-base") {
        return;
    }
    let scratch = Scratch::new();
    let summary = scratch.run(["demo", "--json"]).exits(0).json();

    assert_eq!(summary["corpus"]["recordings"], 10);
    let engines = summary["engines"].as_array().unwrap();
    assert_eq!(engines.len(), 2);
    for engine in engines {
        assert!(engine["rank"].is_u64() && engine["input_check"] == "verified", "{engine}");
        assert!(engine["wer"]["rate"].as_f64().unwrap() < 0.5, "{engine}");
        assert!(engine["cold"]["load_ms"].as_f64().unwrap() > 0.0);
        assert!(engine["timing"]["decode"]["median_ms"].as_f64().unwrap() > 0.0);
    }
    scratch.run(["corpus", "verify", "asrmark-demo/corpus"]).exits(0);

    let again = scratch.run(["demo", "--json", "--out", "asrmark-demo"]).exits(0).json();
    assert_eq!(again["engines"], summary["engines"]);
}

#[test]
fn the_demo_leaves_another_corpus_alone() {
    let scratch = Scratch::new();
    scratch.write("mine/corpus/corpus.json", "{}");
    scratch.run(["demo", "--out", "mine"]).refused(&["corpus.json", "--out"]);
    assert_eq!(scratch.read("mine/corpus/corpus.json"), "{}");
    assert!(!scratch.path("mine/corpus/audio").exists());
}

#[test]
fn a_model_that_cannot_be_had_stops_the_run_before_it_starts() {
    let scratch = Scratch::new();
    scratch.write("asrmark-demo/raw.jsonl", "an earlier run");
    let mut command = scratch.command();
    command.arg("demo").env("HF_HUB_CACHE", scratch.path("empty")).env("HF_HUB_OFFLINE", "1");
    crate::support::Finished::of(&mut command).refused(&["openai/whisper-tiny", "HF_HUB_OFFLINE"]);
    assert!(scratch.path("asrmark-demo-2").exists());
    assert!(!scratch.path("asrmark-demo-2/raw.jsonl").exists());
}
