use super::*;

#[test]
fn a_dry_run_tells_hours_cost_place_and_size_and_touches_nothing() {
    let (scratch, worker) = (scratch_with(&[1000, 8000]), Worker::right());
    let flags = format!(
        "--dry-run --warmup 0 --repeats 2 {},price_per_hour=100,max_mb=0.1",
        worker.flag("a")
    );
    let plan = run(&scratch, &flags).exits(0).json();
    let engine = &plan["engines"][0];
    assert_eq!([&plan["audio_s"], &engine["audio_hours"], &plan["cost"]], [9.0, 0.005, 0.5]);
    assert_eq!(
        (&engine["destination"], &engine["over_size_limit"]),
        (&json!(worker.address), &json!(["r1"]))
    );
    assert!(worker.calls() == 0 && !scratch.path("out").exists());
}

#[test]
fn max_cost_stops_paid_engines_at_the_same_recording_and_counts_across_resumes() {
    let scratch = scratch_with(&[1000; 5]);
    let [a, b, free] = [(); 3].map(|()| Worker::right());
    let price = ",price_per_hour=3600";
    let flags = format!(
        "--warmup 0 {}{price}{}{price}{},price_per_hour=0",
        a.flag("a"),
        b.flag("b"),
        free.flag("c")
    );
    let capped = |most| run(&scratch, &format!("{flags} --max-cost {most}"));
    let calls = || [a.calls(), b.calls(), free.calls()];
    capped(5).exits(0);
    assert_eq!(calls(), [2, 2, 5]);
    capped(5).refused(&["costs 4.0000", "leaves 1.0000", "Raise --max-cost"]);
    assert_eq!(calls(), [2, 2, 5]);
    // The checks take 4 of the 9 that are left, and two more recordings take 4.
    capped(13).exits(0);
    assert_eq!(calls(), [2 + 2 + 2, 2 + 2 + 2, 5 + 5]);
}

#[test]
fn only_and_limit_bound_a_run_that_can_grow_later() {
    let (scratch, a, b) = (scratch_with(&[100; 5]), Worker::right(), Worker::right());
    let flags = format!("--warmup 0 {}{}", a.flag("a"), b.flag("b"));
    let summary = run(&scratch, &format!("{flags} --only b --limit 2")).exits(0).json();
    assert_eq!((a.calls(), b.calls(), &summary["corpus"]["recordings"]), (0, 2, &json!(2)));
    run(&scratch, &flags).exits(0);
    assert_eq!((a.calls(), b.calls()), (5, 5 + 2));
}

#[test]
fn shards_share_the_hours_and_merge_into_one_run() {
    let scratch = scratch_with(&[100, 600, 200, 100, 200]);
    let shard = |index: &str, worker: &Worker| {
        let flags = format!(
            "run --corpus c --warmup 0 --out {index} --shard {index}/2 {}",
            worker.flag("a")
        );
        scratch.run(flags.split_whitespace())
    };
    let worker = Worker::start(|call, _| if call == 2 { (400, json!({})) } else { right() });
    shard("0", &worker).exits(0);
    assert_eq!(worker.calls(), 1);
    shard("1", &worker).exits(1);
    shard("1", &worker).exits(0);
    let summary = scratch.run(["report", "0", "1", "--json"]).exits(0).json();
    assert_eq!([&summary["engines"][0]["covered"], &summary["engines"][0]["attempts"]], [5, 6]);
}

#[test]
fn an_open_loop_does_not_wait_for_answers() {
    let scratch = scratch_with(&[100; 6]);
    // No call is answered before all six have come.
    let all = std::sync::Barrier::new(6);
    let worker = Worker::start(move |_, _| {
        all.wait();
        right()
    });
    run(&scratch, &format!("--warmup 0 --retries 0 --rate 100 {}", worker.flag("a"))).exits(0);
}

#[test]
fn the_cap_and_the_report_both_count_failed_tries_and_warm_ups_at_the_latest_price() {
    let scratch = scratch_with(&[1000; 2]);
    let worker = Worker::start(|call, _| if call == 1 { (400, json!({})) } else { right() });
    run(&scratch, &format!("{},price_per_hour=1", worker.flag("a"))).exits(1);
    let flags = format!("{},price_per_hour=3600", worker.flag("a"));
    let plan = run(&scratch, &format!("{flags} --max-cost 100 --dry-run")).exits(0).json();
    let summary = run(&scratch, &flags).exits(0).json();

    let warm_up_s = lines(&scratch, "warmup")[0]["sent"]["audio_s"].as_f64().unwrap();
    let spent = 100.0 - plan["funds"].as_f64().unwrap();
    assert!((spent - (warm_up_s + 2.0)).abs() < 1e-9, "{spent}");
    // The check asks for the warm-up clip and one recording, and the run warms up for the other.
    let resume_s = 2.0 * (warm_up_s + 1.0);
    assert!((plan["cost"].as_f64().unwrap() - resume_s).abs() < 1e-9, "{plan}");
    let reported = summary["engines"][0]["cost"]["run"].as_f64().unwrap();
    assert!((reported - (spent + resume_s)).abs() < 1e-9, "{reported}");
}
