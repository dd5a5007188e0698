//! What the figures mean, for a newcomer. The first sentence of each can stand alone.

use asrmark_journal::Boundary;
use asrmark_summary::Metric;

pub const ENGINE: &str = "The speech recogniser, under the name that it was given.";
pub const RANK: &str = "The place in the ranking. An engine with a dash is not ranked, and the \
    cautions say why.";
pub const INTERVAL: &str = "The range in which the figure would probably lie, were far more audio \
    of this kind measured. Such ranges hold the true figure 95 times in 100.";
pub const AS_WRITTEN: &str = "The same rate when style counts too, such as “ten” for “10”.";
pub const COVERED: &str = "Recordings with a result, of all recordings. One with no result counts \
    as if every word were missing.";
pub const DISAGREEMENT: &str = "How much of its text differs from the other engines', which is no \
    error rate. The best engine may differ most.";
pub const ERRORS_ON_SILENCE: &str = "Words written where nothing was said. With no reference \
    words there is no rate.";
pub const RTF_TOTAL: &str = "Real-time factor: processing time over audio time. Lower is faster: at \
    0.25, an hour of audio takes 15 minutes. All files are added up first.";
pub const WAIT: &str = "From the end of the speech to the final text that holds the last words.";
pub const CAPACITY: &str = "The most simultaneous calls that it handled in time and without \
    failures or extra errors.";
pub const WITHIN_BUDGET: &str = "The share of turns answered within the time that was allowed. A \
    turn is one stretch of a caller's speech.";
pub const FIRST_TEXT: &str = "From the start of a turn's audio to the first text of any kind.";
pub const TURN_END: &str = "From the end of the speech until the engine ends the turn.";
pub const CUT_OFF: &str = "Turns that the engine ended while the caller had more to say.";
pub const REQUESTS: &str = "How many recordings it finished each second.";
pub const TEXT_CHANGED: &str = "Repeats that gave another text than the first call did.";
pub const PRICE: &str = "The price of 1,000 hours of audio, in the currency of price_per_hour.";
pub const EXACT_TERMS: &str = "How often a listed term was written exactly as listed.";
pub const P: &str = "The chance of a gap this large if there were no real difference. Under 0.05 \
    counts as real. It is raised to allow for the number of comparisons made.";
pub const AHEAD: &str = "The engine of the pair with fewer errors.";
pub const BEHIND: &str = "The engine of the pair with more errors.";
pub const GAP: &str = "The higher rate less the lower, in percentage points: between 10% and 12% \
    it is +2.0.";
pub const REAL: &str = "“Yes” if luck is an unlikely cause of the gap. “Unproven” means that more \
    audio is needed to tell, not that the engines are equal.";
pub const FIRST: &str = "The engine with the fewest errors on these recordings, and whether a test \
    shows its lead over every other engine to be real.";
pub const RECORDINGS: &str = "How many recordings the row rests on.";
pub const METRIC: &str = "The kind of error that the row counts.";
pub const CALLS: &str = "How many calls were going on at once.";
pub const TURNS: &str = "How many turns were played. A turn is one stretch of a caller's speech.";
pub const FAILED_TURNS: &str = "Turns that ended in an error, or got no final text in time.";
pub const MISSED_TURNS: &str = "Turns that the engine never ended, though the caller had stopped.";
pub const FINAL: &str = "From the end of the audio to the message that finishes the turn.";
pub const CHANGE: &str = "The new rate less the base rate, in percentage points: from 10% to 12% \
    is +2.0.";

/// A rate's name in words, with its abbreviation where it has one.
pub fn spelt_out(metric: Metric) -> &'static str {
    match metric {
        Metric::Wer => "word error rate (WER)",
        Metric::Cer => "character error rate (CER)",
        Metric::Cpwer => "word error rate with speakers (cpWER)",
        Metric::Tcpwer => "word error rate with speakers and times (tcpWER)",
        Metric::Der => "diarisation error rate (DER)",
        _ => metric.name(),
    }
}

pub fn of_metric(metric: Metric) -> &'static str {
    match metric {
        Metric::Wer => {
            "Word error rate: wrong, missing and extra words, over the words said. Lower is \
             better: 10% is one word in ten."
        }
        Metric::Cer => {
            "Character error rate: errors counted by the character, not by the word. Lower is \
             better, and a near miss costs less than a wholly wrong word."
        }
        Metric::Numbers => {
            "Wrong, missing and invented numbers, over the numbers said. Each is judged by its \
             value, in words or in digits. Lower is better."
        }
        Metric::Punctuation => {
            "Punctuation error rate: wrong, missing and extra marks, over those and the right \
             ones. Lower is better."
        }
        Metric::Case => {
            "Words with a wrong capital or small letter, over the words heard right. Lower is \
             better."
        }
        Metric::Times => {
            "How far off its word times are, as a share of one second: 5% is 50 ms. Lower is \
             better."
        }
        Metric::Cpwer => {
            "Word error rate in which a word must also have the right speaker. The letters stand \
             for concatenated minimum-permutation: each speaker's words are joined, and speakers \
             are matched in the way that gives the fewest errors."
        }
        Metric::Tcpwer => {
            "Word error rate in which a word must have the right speaker and time. The t stands \
             for time-constrained, and the collar is how far off a time may be."
        }
        Metric::Der => {
            "Diarisation error rate: speech time missed, added or given to the wrong speaker. It \
             is a share of all speech time. The collar is the slack at each change of speaker."
        }
    }
}

/// What is timed at a boundary.
pub fn of_boundary(boundary: Boundary) -> &'static str {
    match boundary {
        Boundary::Decode => "the model call alone, by the engine's own figure",
        Boundary::Request => "first byte sent to last byte received",
        Boundary::EndToEnd => "reading the file to the text saved",
    }
}

/// `meaning`, and what its times cover.
pub fn timed(meaning: &str, boundary: Boundary) -> String {
    format!("{meaning} Timed at the {boundary} boundary: {}.", of_boundary(boundary))
}

pub fn median(meaning: &str) -> String {
    format!("{meaning} This is the median: half took less time, and half took more.")
}

pub fn percentile(share: u8, meaning: &str) -> String {
    format!("{meaning} This is the {share}th percentile: {share} in 100 took no longer.")
}

pub fn longest(meaning: &str) -> String {
    format!("{meaning} This is the longest that was seen.")
}

/// For a column that is named after an engine.
pub fn rate_of_engine(metric: Metric) -> String {
    let name = spelt_out(metric);
    format!("This engine's {name} on the row; lower is better. A range is its 95% interval.")
}
