//! Numbers, punctuation, case and word times, and the engines that would fool them.

use serde_json::{Value, json};

use super::{counts, engine, score};
use crate::support::{Finished, Scratch};

const SAID: &str = "Yes, Ann paid $15 for the red car on the way home.";

/// Scores ten recordings with the same reference. Each system is a name and its one text.
fn repeated(reference: &str, systems: &[(&str, &str)], flags: &str) -> Finished {
    let lines = |text: &str| format!("{text}\n").repeat(10);
    let all = systems
        .iter()
        .chain([&("ref", reference)])
        .map(|it| (it.0, lines(it.1)))
        .collect::<Vec<_>>();
    let files = Vec::from_iter(all.iter().map(|(name, text)| (*name, &**text)));
    let hypotheses = String::from_iter(systems.iter().map(|(name, _)| format!("--hyp {name} ")));
    score(&files, &format!("--ref ref {hypotheses} --format lines {flags}"))
}

fn verdict<'a>(summary: &'a Value, metric: &str) -> &'a Value {
    summary["metrics"].as_array().unwrap().iter().find(|it| it["metric"] == metric).unwrap()
}

const SYSTEMS: [(&str, &str); 3] = [
    ("neat", "Yes, Ann paid $50 for the red car on the way home."),
    ("loose", "Yes ann paid fifteen dollars for a bed car on the way home."),
    ("bare", "yes ann paid $15 for 2 red cars on a way home"),
];

#[test]
fn each_metric_stands_apart_from_the_ranking_under_any_rules() {
    for rules in ["lenient", "standard", "none"] {
        let summary =
            repeated(SAID, &SYSTEMS, &format!("--json --normalize {rules}")).exits(0).json();
        assert_eq!(json!([summary["ranked_by"], summary["winner"]]), json!(["wer", "neat"]));
        let numbers = |name| {
            let numbers = &engine(&summary, name)["numbers"];
            json!([numbers["right"], numbers["total"], numbers["invented"]])
        };
        let expected = [json!([0, 10, 0]), json!([10, 10, 0]), json!([10, 10, 10])];
        assert_eq!(["neat", "loose", "bare"].map(numbers), expected, "{rules}");
        let loose = engine(&summary, "loose");
        assert_eq!(counts(&loose["punctuation"]), [0, 10, 0, 20]);
        assert_eq!(loose["punctuation"]["marks"][0]["recall"], 0.0);
        assert_eq!(loose["case"]["errors"], 10);
        assert!(loose["case"]["ci95"].is_array());
        let best = |metric| {
            json!([verdict(&summary, metric)["best"], verdict(&summary, metric)["significant"]])
        };
        assert_eq!(["numbers", "case"].map(best), [json!(["loose", true]), json!(["neat", true])]);
    }
}

#[test]
fn an_engine_that_writes_none_is_said_to_and_gets_no_figure() {
    let systems = [SYSTEMS[1], SYSTEMS[2], ("loud", "YES ANN PAID $15 FOR THE RED CAR <unk>")];
    let summary = repeated(SAID, &systems, "--json").json();
    for name in ["bare", "loud"] {
        let own = engine(&summary, name);
        assert_eq!(json!([own["punctuation"], own["case"]]), json!([null, null]));
        assert_eq!(own["lacks"][0], json!({"metric": "punctuation", "because": "absent"}));
    }
    assert_eq!(repeated(SAID, &systems, "--verbose").stdout.matches("writes none").count(), 4);
    let named = repeated(SAID, &systems, "--metrics wer,case,times").stdout;
    assert!(named.contains("Each of bare and loud writes no letter case"));
    assert!(named.contains("have no word times"));
}

#[test]
fn a_metric_that_is_named_alone_ranks() {
    let summary = repeated(SAID, &SYSTEMS, "--json --metrics numbers").exits(0).json();
    assert_eq!(json!([summary["ranked_by"], summary["winner"]]), json!(["numbers", "loose"]));
    assert_eq!(
        json!([summary["pairs"][0]["difference"], summary["pairs"][0]["significant"]]),
        json!([1.0, true])
    );
    let summary = repeated(SAID, &SYSTEMS, "--json --metrics case").exits(0).json();
    assert_eq!(engine(&summary, "bare")["unranked_because"], "it writes no letter case");
    let two = repeated(SAID, &SYSTEMS, "--json --metrics numbers,case").json();
    assert_eq!(json!([two["ranked_by"], two["engines"][0]["punctuation"]]), json!(["wer", null]));
    assert!(repeated(SAID, &SYSTEMS, "--metrics case --worst 1").stdout.contains("[Ann]"));
    repeated(SAID, &SYSTEMS[2..], "--metrics punctuation").exits(1);
    repeated("no marks", &SYSTEMS, "--metrics punctuation").refused(&["have no punctuation"]);
    repeated(SAID, &SYSTEMS, "--collar -1").refused(&["--collar", "seconds"]);
}

#[test]
fn an_engine_that_stops_after_a_word_wins_nothing() {
    let summary = repeated(SAID, &[SYSTEMS[1], ("cut", "Yes,")], "--json --metrics case").json();
    assert_eq!(summary["winner"], "loose");
    assert_eq!(engine(&summary, "cut")["lacks"][0]["because"], "too_few_words");
}

#[test]
fn references_without_marks_make_no_errors_of_an_engines_marks() {
    let plain = "we walked to the old mill by the river and then we went home";
    let neat = "We walked to the old mill by the river, and then we went home.";
    let scored = |references: &[&str]| {
        let (said, heard) = (references.join("\n"), vec![neat; references.len()].join("\n"));
        let summary =
            score(&[("r", &said), ("h", &heard)], "--ref r --hyp h --format lines --json").json();
        json!([
            summary["engines"][0]["punctuation"]["errors"],
            summary["engines"][0]["case"]["errors"]
        ])
    };
    assert_eq!(scored(&[neat, neat, plain]), json!([0, 0]));
    assert_eq!(scored(&[&[plain; 9][..], &["Stray, this."]].concat()), json!([null, null]));
}

#[test]
fn russian_and_persian_are_judged_in_their_own_numbers_and_marks() {
    for (said, heard) in [
        ("Да, это стоит 300 рублей. Почему?", "Да, это стоит триста рублей. Почему."),
        ("بله، این کتاب ۳۰۰ تومان است. چرا؟", "بله, این کتاب سیصد تومان است. چرا."),
    ] {
        let own = &repeated(said, &[("a", heard)], "--json").json()["engines"][0];
        assert_eq!(
            (counts(&own["numbers"]), counts(&own["punctuation"])),
            ([0, 0, 0, 10], [10, 0, 0, 30])
        );
    }
    // With no number rules, a number in words would pass for a missing one.
    let summary =
        repeated("Це коштує 300 гривень, і все", &[("a", "це коштує триста гривень")], "--json");
    assert_eq!(summary.json()["engines"][0]["numbers"], Value::Null);
}

#[test]
fn word_times_rank_by_how_far_off_they_are() {
    let ctm = |late_s: f64| {
        let word = |at: u32| format!("r{} 1 {} 0.5 w{at}x\n", at / 20, f64::from(at) + late_s);
        String::from_iter((0..120).map(word))
    };
    let (said, near, far) = (ctm(0.0), ctm(0.04), ctm(0.12));
    let files = [("ref.ctm", &*said), ("z.ctm", &near), ("a.ctm", &far)];
    let summary = score(&files, "--ref ref.ctm --hyp a.ctm --hyp z.ctm --metrics times --json")
        .exits(0)
        .json();
    let times = &engine(&summary, "z")["word_times"];
    assert_eq!(summary["winner"], "z");
    assert_eq!(
        json!([times["start"]["median_ms"], times["end"]["p95_ms"], times["rate"]]),
        json!([40.0, 40.0, 0.04])
    );
}

#[test]
fn every_output_has_them_and_an_anonymous_one_has_no_number_that_was_said() {
    let scratch = Scratch::new();
    scratch.write("ref", "Call 5551234, Ann.\n");
    scratch.write("hyp", "Call 5551239 Ann.\n");
    let flags =
        "score --ref ref --hyp hyp --format lines --csv a.csv --html a.html --markdown a.md";
    for more in ["", "--anonymise", "--metrics numbers", "--metrics numbers --anonymise"] {
        scratch.run(flags.split(' ').chain(more.split_whitespace())).exits(0);
        assert!(scratch.read("a.csv").contains("numbers_rate,numbers_errors,numbers_reference"));
        for text in ["a.html", "a.md"].map(|name| scratch.read(name)) {
            assert!(text.contains("Invented") && text.contains("100.0%"), "{text}");
            assert_eq!(text.contains("5551234"), !more.contains("anonymise"));
        }
    }
}
