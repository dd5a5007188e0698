//! Seeded mutations of a sample of each format: a file is read or refused, and never panics.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::Folder;

const NLP: &str = "token|speaker|punctuation|tags\nin|0||[]\n2020|0|.|['0:YEAR']\n";
const STM: &str = ";; c\nu1 a ann 0 1.5 <o> { a / b c / @ } (d) e;t\nu1 a bob 2 3 IGNORE_TIME_SEGMENT_IN_SCORING\n";
const CTM: &str = "u1 a 0 1 да 0.5\nu1 a * * <ALT_BEGIN>\nu1 a 1 1 b\nu1 a * * <ALT>\nu1 a 1 1 @\nu1 a * * <ALT_END>\n";
const SAMPLES: [(&str, &str); 17] = [
    (
        "f.rttm",
        "SPEAKER u1 1 0.5 1 <NA> <NA> я <NA> <NA>\nSPEAKER u1 1 1 2 <NA> <NA> b <NA> <NA>\n",
    ),
    (
        "f.seglst",
        "[{\"session_id\": \"u1\", \"speaker\": 1,\n\"start_time\": \"0\", \"end_time\": 2, \"words\": \"да\"}]",
    ),
    (
        "f.json",
        "{\"text\": \"да\",\n\"segments\": [{\"start\": 0, \"end\": 1, \"text\": \" да\", \"speaker\": \"A\"}]}",
    ),
    (
        "f.TextGrid",
        "\"ooTextFile\"\n\"TextGrid\"\n0 2 <exists> 1\n\"IntervalTier\" \"Аня\" 0 2 1\n0 2 \"да\"\n",
    ),
    ("f.log", "[00:00.000 --> 00:02.000]  Ann: да\n[00:02.000 --> 00:03.000]  Bob: b\n"),
    (
        "f.webvtt",
        "WEBVTT\n\n00:01.000 --> 00:02.000\nАня: <u>да</u> b\n\n00:02.000 --> 00:03.000\nАня: да <u>b</u>\n",
    ),
    ("f.txt", "u1 да нет\nu2\n"),
    ("f.lines", "да нет\n\nb\n"),
    ("f.trn", "{ a / { b / c } } (d) e\\;f (u1)\n (u-2)\n"),
    ("f.stm", STM),
    ("f.ctm", CTM),
    ("f.csv", "Title\nid,text,hyp\nu1,\"да, \"\"b\"\"\nc\",d\n"),
    ("f.tsv", "audio_filepath\ttext\toffset\nu1\t\"да\t۱٬۲۰۰٫۵\nu1\tb\t1,5\n"),
    (
        "f.jsonl",
        "{\"id\": \"u1\", \"text\": \"д\\u0430\", \"t\": [1, {}]}\n{\"id\": 2, \"text\": \"\"}\n",
    ),
    ("f.nlp", NLP),
    ("f.srt", "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>да</i> &#x41;&amp;\n"),
    ("f.vtt", "WEBVTT\n\nNOTE x\n\nid\n00:01.000 --> 00:02.000\n<v A>да<00:01.5><rt>b</rt>\n"),
];
const SPLICES: [&str; 30] = [
    "",
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "|",
    "\"",
    "\\",
    "{",
    "}",
    "/",
    "(",
    ")",
    "<",
    ">",
    "[",
    "]",
    "&",
    ":",
    "-->",
    "я",
    "۵",
    "\u{feff}",
    "\u{a0}",
    "1e999",
    "-",
    "null",
    "<ALT_END>",
];

/// Replaces a few characters at each place with a splice.
fn mutate(sample: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut chars: Vec<char> = sample.chars().collect();
    for (place, length, splice) in edits {
        let start = place.index(chars.len() + 1);
        chars.splice(start..chars.len().min(start + length), splice.chars());
    }
    chars.into_iter().collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: Config::default().cases * 8, ..Config::default() })]

    #[test]
    fn a_mutated_file_is_read_or_refused_at_one_of_its_lines(
        (name, sample) in select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![4 => 0..3usize, 1 => 0..60usize], select(&SPLICES[..])), 1..5),
    ) {
        let mutated = mutate(sample, &edits);
        let norm = r#"{"0": {"candidates": [{"verbalization": ["twenty"]}]}}"#;
        let copy = name.replace("f.", "copy.");
        let folder = Folder::with(&[(name, &mutated), (&copy, &mutated), ("g.stm", STM), ("g.ctm", CTM), ("f.norm.json", norm)]);
        for (reference, hypothesis) in [(name, copy.as_str()), (name, "g.ctm"), ("g.stm", name)] {
            match folder.join(reference, hypothesis) {
                Ok(joined) => {
                    prop_assert!(!joined.references.is_empty());
                    prop_assert_eq!(joined.systems[0].hypotheses.len(), joined.references.len());
                }
                Err(error) => {
                    let lines = std::fs::read_to_string(&error.path).unwrap().split(['\n', '\r']).count();
                    prop_assert!(error.line.is_some_and(|line| (1..=lines).contains(&(line as usize))), "{}", error);
                }
            }
        }
    }
}
