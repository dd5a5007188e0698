use super::*;
use crate::compare::{Reference, diff};
use crate::rules::RuleSet;

fn term(written: &str, spoken: &[&str]) -> Term {
    Term { written: written.into(), spoken: spoken.iter().map(|&form| form.into()).collect() }
}

/// Total, exact, spoken and false alarms, over all terms.
fn judge_under(rules: &Rules, terms: &[Term], reference: &str, hypothesis: &str) -> [u64; 4] {
    let set = TermSet::new(rules, terms);
    let outcomes = set.judge(&rules.normalize(reference), &rules.normalize(hypothesis));
    let sum = |field: fn(&TermOutcome) -> u64| outcomes.iter().map(field).sum();
    [sum(|o| o.total), sum(|o| o.exact), sum(|o| o.spoken), sum(|o| o.false_alarms)]
}

fn judge(terms: &[Term], reference: &str, hypothesis: &str) -> [u64; 4] {
    judge_under(&Rules::new(RuleSet::Standard, None), terms, reference, hypothesis)
}

#[test]
fn a_term_is_exact_spoken_or_missed() {
    let json = [term("JSON", &["джейсон"])];
    assert_eq!(judge(&json, "Открой JSON", "открой json."), [1, 1, 0, 0]);
    assert_eq!(judge(&json, "Открой JSON", "открой Джейсон"), [1, 0, 1, 0]);
    assert_eq!(judge(&json, "Открой JSON", "открой жетон"), [1, 0, 0, 0]);
}

#[test]
fn a_spoken_form_counts_only_in_the_terms_place() {
    let json = [term("JSON", &["jason"])];
    assert_eq!(judge(&json, "Jason opened the JSON", "jason opened the"), [1, 0, 0, 0]);
    assert_eq!(judge(&json, "he opened the JSON", "jason opened the gate"), [1, 0, 0, 0]);
    assert_eq!(judge(&json, "JSON Jason", "jason"), [1, 0, 0, 0]);
    let sql = [term("SQL", &["эс кью эль"])];
    assert_eq!(judge(&sql, "запрос SQL готов", "запрос эс кью эль готов"), [1, 0, 1, 0]);
}

#[test]
fn each_occurrence_counts_once() {
    let json = [term("JSON", &["jason"]), term("json", &["jay son"])];
    assert_eq!(judge(&json, "JSON to JSON", "json to"), [2, 1, 0, 0]);
    assert_eq!(judge(&json, "JSON to JSON", "jay son to json"), [2, 1, 1, 0]);
    assert_eq!(judge(&json, "JSON JSON", "jason"), [2, 0, 1, 0]);
    assert_eq!(judge(&json, "JSON", "json jason json"), [1, 1, 0, 1]);
    assert_eq!(judge(&json, "hello", "json"), [0, 0, 0, 1]);
}

#[test]
fn a_part_of_a_longer_word_is_no_match() {
    let terms = [term("C", &[]), term("Java", &[]), term("Visual Studio", &[])];
    assert_eq!(judge(&terms, "C and Java", "C++ and JavaScript"), [2, 0, 0, 0]);
    assert_eq!(judge(&terms, "Visual Studio", "VisualStudio"), [1, 0, 0, 0]);
    assert_eq!(judge(&[term("...", &[])], "a", "a"), [0, 0, 0, 0]);
}

#[test]
fn a_half_space_in_a_term_matches_a_space_or_nothing() {
    let software = [term("نرم\u{200C}افزار", &[])];
    for heard in ["نرم افزار", "نرمافزار", "نرم\u{200C}افزار"] {
        assert_eq!(judge(&software, "نرم\u{200C}افزار", heard), [1, 1, 0, 0], "{heard}");
    }
}

#[test]
fn a_half_space_after_a_term_is_read_as_the_reference_writes_it() {
    let book = [term("کتاب", &[])];
    assert_eq!(judge(&book, "کتاب ها", "کتاب\u{200C}ها"), [1, 1, 0, 0]);
    assert_eq!(judge(&book, "کتاب\u{200C}ها", "کتاب ها"), [0, 0, 0, 0]);
    assert_eq!(judge(&book, "کتاب", "کتاب\u{200C}ها"), [1, 0, 0, 0]);
}

#[test]
fn lenient_rules_join_compounds_but_not_numbers() {
    let lenient = Rules::new(RuleSet::Lenient, "en".parse().ok());
    assert_eq!(judge_under(&lenient, &[term("GitHub", &[])], "GitHub", "git hub"), [1, 1, 0, 0]);
    assert_eq!(judge_under(&lenient, &[term("A320", &[])], "A320", "a3 20"), [1, 0, 0, 0]);
}

#[test]
fn what_was_written_in_a_terms_place_is_shown() {
    let rules = Rules::new(RuleSet::Standard, None);
    let set = TermSet::new(&rules, &[term("SQL", &[])]);
    let edits = diff(&rules, Reference::Plain("SQL or SQL and SQL"), "sql or ess cue ell and");
    assert_eq!(set.written_as(&edits)[&0], ["sql", "ess cue ell", ""]);
}

#[test]
fn a_term_may_be_a_bare_string() {
    let terms: Vec<Term> =
        serde_json::from_str(r#"["a", {"written": "b", "spoken": ["c"]}]"#).unwrap();
    assert_eq!(terms, [term("a", &[]), term("b", &["c"])]);
}
