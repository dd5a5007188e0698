use asrmark_text::compare::MAX_TEXT_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Review(#[from] asrmark_journal::review::Error),

    #[error("the run {0} holds no result to review. Run its engines first")]
    NothingToReview(String),

    #[error("{0} is the review of other audio than the run's. Move it away to start again")]
    ReviewOfOtherAudio(std::path::PathBuf),

    #[error("the review has no item {0:?}. Use the ids that it gave for this run")]
    UnknownItem(String),

    #[error(
        "the text of {id:?} in {side} is over the limit of {} MiB. Split the recording into parts",
        MAX_TEXT_BYTES >> 20
    )]
    TextTooLong { side: String, id: String },

    #[error("no recording has the tag {tag:?}. {}; `report --corpus TABLE` takes one from a column", match known.as_slice() {
        [] => "These recordings have no tags".to_owned(),
        tags => format!("Give --group-by one of: {}", tags.join(", ")),
    })]
    UnknownTag { tag: String, known: Vec<String> },

    #[error(
        "nothing can be ranked by {}: the references have no {}. Name another metric, or leave \
         --metrics out",
        .0.key(),
        .0.needs()
    )]
    Unsupported(crate::Metric),

    #[error(
        "{} needs words, and there are only speakers' turns in {side}; use --metrics der",
        .metric.key()
    )]
    OnlyTurns { side: String, metric: crate::Metric },

    #[error(
        "the recording {id:?} has {} speakers in its reference and {} in {system}, too many to \
         pair; check that the labels name speakers, or use --metrics wer",
        .counts[0],
        .counts[1]
    )]
    TooManySpeakers { system: String, id: String, counts: [usize; 2] },

    #[error("--anonymise names no engine {name:?}; choose from {}", known.join(", "))]
    UnknownEngine { name: String, known: Vec<String> },

    #[error(
        "the runs cannot be compared: in the new one, {0}. Measure both on the same corpus and \
         under the same conditions"
    )]
    NotComparable(String),

    #[error("the base run {0} holds no result to compare with. Finish it, or name another")]
    NoBaseResults(String),

    #[error(
        "nothing is transcribed, so no rise in errors could fail the gate. Add references, check some \
         items with `review`, or give --max-slowdown to gate on speed and coverage alone"
    )]
    NothingToGate,

    #[error(
        "--max-slowdown cannot be checked: {0} has no times at the declared boundary in the base \
         run. Leave the flag out, or measure at the request boundary"
    )]
    NoBaseTimes(String),

    #[error(
        "{what} cannot be checked: other work on the machine disturbed {engine}'s times in the \
         {run} run. Measure that run on an idle machine"
    )]
    Disturbed { what: &'static str, engine: String, run: &'static str },

    #[error("--word-times names {0:?}, which is no engine of this run")]
    UnknownWordTimes(String),
}
