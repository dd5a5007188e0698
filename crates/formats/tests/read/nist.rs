//! trn, stm and ctm.

use crate::support::{join, refused, shown};

const STM: (&str, &str) = (
    "ref.stm",
    ";; a comment
call a ann 1 2 <o,f0> one { two / too }
call a ann 3 4 ignore_time_segment_in_scoring
call a bob 5 6 (uh) three
call b cat 0 9 other side
",
);

#[test]
fn trn_ids_ignore_case_and_name_speakers() {
    let joined =
        join(("ref.trn", "a (b) (ANN-1)\n (bob_1)\n"), ("hyp.trn", "x (bob_1)\n(a) (ann-1)\n"));
    let speakers: Vec<_> = joined
        .as_ref()
        .unwrap()
        .references
        .iter()
        .map(|row| row.speaker.clone().unwrap())
        .collect();
    assert_eq!(speakers, ["ann", "bob"]);
    assert_eq!(shown(joined), ["a [b|(b)|] => (a)", " => x"]);
}

#[test]
fn a_start_that_all_ids_share_is_no_speaker() {
    let trn = "a (utt_1)\nb (utt_2)\n";
    assert!(
        join(("ref.trn", trn), ("hyp.trn", trn))
            .unwrap()
            .references
            .iter()
            .all(|row| row.speaker.is_none())
    );
}

#[test]
fn words_go_to_the_first_segment_that_ends_after_their_middle() {
    let ctm = "CALL A 7 1 late 0.9
CALL A 0 0.5 early;tag
CALL A 1.5 0.9 inside
CALL A 1.5 1.0 dropped
CALL A 3.2 0.1 dropped
CALL A * * <ALT_BEGIN>
CALL A 3.9 0.1 we
CALL A * * <ALT>
CALL A 4.1 0.1 yeah
CALL A * * <ALT_END>
lost A 0 1 stray
";
    let joined = join(STM, ("hyp.ctm", ctm));
    assert_eq!(joined.as_ref().unwrap().systems[0].extra, ["lost A"]);
    assert_eq!(
        shown(joined),
        [
            "one [two|too] => early inside",
            "[uh|(uh)|] three => [we|yeah] late",
            "other side => MISSING"
        ]
    );
}

#[test]
fn an_only_channel_may_have_any_name() {
    assert_eq!(
        shown(join(("ref.stm", "f 1 s 0 1 hi\n"), ("hyp.ctm", "f A 0 1 hi\n"))),
        ["hi => hi"]
    );
}

#[test]
fn against_ids_a_ctm_gives_whole_files() {
    let pairs = shown(join(
        ("ref.txt", "u1 a b\nu2 c\n"),
        ("hyp.ctm", "u2 1 0 1 c\nu1 1 1 1 b\nu1 1 0 1 a\n"),
    ));
    assert_eq!(pairs, ["a b => a b", "c => c"]);
}

#[test]
fn faults_are_named_by_line() {
    let ctm = ("hyp.ctm", "call a 0 1 x\n");
    refused(join(("ref.trn", "a (u1)\nb\n"), ctm), 2, "id in parentheses");
    refused(join(("ref.trn", "{ a / b (u1)\n"), ctm), 1, "never closed");
    refused(join(("ref.stm", "call a ann 2 1 x\n"), ctm), 1, "in order");
    refused(join(("ref.stm", "call a ann 1 2 x\ncall a ann 1 2 x\n"), ctm), 2, "repeated");
    refused(join(STM, ("hyp.ctm", "call a 0 1 new york\n")), 1, "start duration word");
    refused(join(STM, ("hyp.ctm", "call a nan 1 x\n")), 1, "start duration word");
    refused(join(STM, ("hyp.ctm", "call a * * <ALT_BEGIN>\n")), 1, "never closed");
    refused(join(STM, ("hyp.ctm", "other a 0 1 x\n")), 1, "no ids in common");
}

#[test]
fn too_many_alternatives_are_refused() {
    let offering = |count: usize| "{ a / b } ".repeat(count) + "(u-1)";
    let join = |said, heard| join(("r.trn", &offering(said)), ("h.trn", &offering(heard)));
    assert!(join(100_000, 200).is_ok());
    assert!(join(100_001, 0).unwrap_err().message.contains("`u-1` is over the limit of 100000"));
    assert!(join(0, 201).unwrap_err().message.contains("limit of 200 "));
}
