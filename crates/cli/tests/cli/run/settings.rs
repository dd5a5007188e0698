use super::*;

#[test]
fn paths_start_at_the_file_flags_win_and_the_command_on_record_repeats_the_run() {
    let scratch = scratch_with(&[100, 100]);
    scratch.write("bench/heard.txt", TEXT);
    let bench = "\u{feff}corpus = '../c'\r\nout = '../out'\r\nRepeats = '2'\r\n\
                 boundary = 'decode'\r\nchunk-ms = 20\r\n[engines.cat]\r\nkind = 'command'\r\n\
                 target = ['sh', '-c', 'cat heard.txt', '{audio}']\r\n";
    scratch.write("bench/BENCH.toml", bench);
    let summary = scratch
        .run(["run", "bench/BENCH.toml", "--boundary", "end-to-end", "--json"])
        .exits(0)
        .json();
    let engine = &summary["engines"][0];
    assert_eq!(summary["boundary"], "end-to-end");
    assert_eq!([&engine["attempts"], &engine["wer"]["errors"]], [4, 0]);

    let command = lines(&scratch, "start")[0]["command"].as_array().unwrap().clone();
    let again = scratch.run(command[1..].iter().map(|word| word.as_str().unwrap())).exits(0);
    assert!(again.stderr.contains("calls left: 0"), "{}", again.stderr);
}

#[test]
fn a_metric_ranks_a_run_or_is_refused_before_any_call() {
    let scratch = scratch_with(&[20, 20]);
    let engine = Worker::right().flag("a");
    run(&scratch, &format!("--metrics punctuation {engine}")).refused(&["have no punctuation"]);
    assert!(lines(&scratch, "attempt").is_empty());

    scratch.write("c/corpus.json", scratch.read("c/corpus.json").replace(TEXT, "open 2 gates"));
    scratch.write("BENCH.toml", "metrics = ['numbers']");
    let summary = run(&scratch, &format!("BENCH.toml {engine}")).exits(0).json();
    let numbers = &summary["engines"][0]["numbers"];
    assert_eq!(
        json!([summary["ranked_by"], numbers["right"], numbers["total"]]),
        json!(["numbers", 0, 2])
    );
}

#[test]
fn engines_are_told_the_language_of_the_references_where_it_is_sure() {
    let told = |references: usize, flags: &str| {
        let scratch = scratch_with(&[20, 20, 20]);
        let russian = scratch.read("c/corpus.json").replacen(TEXT, "открой эти ворота", references);
        scratch.write("c/corpus.json", russian);
        run(&scratch, &format!("{flags} {}", Worker::right().flag("a"))).exits(0);
        lines(&scratch, "start")[0]["engines"][0]["options"]["language"].clone()
    };
    assert_eq!([told(3, ""), told(2, "")], ["ru"; 2]);
    assert!([told(0, ""), told(3, "--language auto")].iter().all(Value::is_null));
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line_and_the_way_out() {
    let scratch = scratch_with(&[100]);
    let engine = "[engines.a]\nkind = 'command'\ntarget = 'true {audio}'";
    for (mistake, words) in [
        ("repets = 2", ["line 2", "did you mean repeats?"]),
        ("repeats = 'two'", ["line 2", "whole number"]),
        ("repeats = 0", ["line 2", "1 to"]),
        ("timeout = nan", ["line 2", "finite"]),
        ("codec = 'mp3'", ["line 2", "opus"]),
        ("out = false", ["line 2", "takes a value"]),
        ("dry_run = 1", ["line 2", "true or false"]),
        ("Corpus = 'd'", ["BENCH.toml, line", "twice"]),
        ("out = C:\\runs", ["line 2", "TOML"]),
        ("[engine.a]\nkind = 'command'", ["line 2", "did you mean engines?"]),
        (&format!("{engine}\nwarmup = 3"), ["warmup", "move it above"]),
    ] {
        scratch.write("BENCH.toml", format!("corpus = 'c'\n{mistake}\n"));
        scratch.run(["run", "BENCH.toml"]).refused(&words);
    }
}
