//! Text in brackets and fillers are dropped; contractions and titles are written out.

use super::characters::{after_word, is_word};
use crate::rules::draft::Draft;
use crate::rules::spacing::is_space;

const PERFECT_TENSES: [(&str, &str); 6] = [
    ("'d been", " had been"),
    ("'d done", " had done"),
    ("'d gone", " had gone"),
    ("'s been", " has been"),
    ("'s gone", " has gone"),
    ("'s got", " has got"),
];

const ENDINGS: [(&str, &str); 7] = [
    ("'d", " would"),
    ("'ll", " will"),
    ("'m", " am"),
    ("'re", " are"),
    ("'s", " is"),
    ("'t", " not"),
    ("'ve", " have"),
];

/// Takes text in lower case. Each step sees what the one before it left, so their order matters.
pub(super) fn write_out(draft: &mut Draft) {
    drop_enclosed(draft, [b'<', b'['], ['>', ']'], 0);
    drop_enclosed(draft, [b'('; 2], [')'; 2], 1);
    replace_words(draft, |word, _| {
        matches!(word, "hmm" | "mhm" | "mm" | "mmm" | "uh" | "um").then_some((0, ""))
    });
    replace_at_apostrophes(draft, |before, _| {
        let spaces = before.len() - before.trim_end_matches(is_space).len();
        (spaces > 0).then_some((spaces, 0, ""))
    });
    replace_words(draft, |word, rest| {
        contraction(word, rest).or_else(|| short_form(word).map(|long| (0, long)))
    });
    replace_endings(draft, &PERFECT_TENSES);
    replace_at_apostrophes(draft, |before, rest| {
        (before.ends_with('n') && after_word(rest, "'t").is_some()).then_some((1, 2, " not"))
    });
    replace_endings(draft, &ENDINGS);
}

fn drop_enclosed(draft: &mut Draft, open: [u8; 2], close: [char; 2], shortest: usize) {
    let mut none_closes = false;
    draft.rewrite(
        |byte| (byte == open[0]) | (byte == open[1]),
        |_, rest| {
            if none_closes {
                return None;
            }
            let inside = rest[1..].find(close);
            none_closes = inside.is_none();
            inside.filter(|&length| length >= shortest).map(|length| (length + 2, ""))
        },
    );
}

/// `rule` gets each word and the text after it, and answers with how much of that text it takes
/// as well, and the replacement.
fn replace_words(draft: &mut Draft, rule: impl Fn(&str, &str) -> Option<(usize, &'static str)>) {
    draft.edit(|text, pass| {
        let mut at = 0;
        while let Some(gap) = text[at..].find(is_word) {
            let start = at + gap;
            at = text[start..].find(|c| !is_word(c)).map_or(text.len(), |length| start + length);
            if let Some((taken, replacement)) = rule(&text[start..at], &text[at..]) {
                at += taken;
                pass.replace(start..at, replacement);
            }
        }
    });
}

/// `rule` gets the text before each apostrophe and the text from there on, and answers with how
/// many bytes of each to replace, and the replacement.
fn replace_at_apostrophes(
    draft: &mut Draft,
    rule: impl Fn(&str, &str) -> Option<(usize, usize, &'static str)>,
) {
    draft.edit(|text, pass| {
        for at in memchr::memchr_iter(b'\'', text.as_bytes()) {
            if let Some((before, after, replacement)) = rule(&text[..at], &text[at..]) {
                pass.replace(at - before..at + after, replacement);
            }
        }
    });
}

fn replace_endings(draft: &mut Draft, endings: &[(&str, &'static str)]) {
    replace_at_apostrophes(draft, |_, rest| {
        let ending = endings.iter().find(|(short, _)| after_word(rest, short).is_some());
        ending.map(|&(short, long)| (0, short.len(), long))
    });
}

fn contraction(word: &str, rest: &str) -> Option<(usize, &'static str)> {
    if !rest.starts_with('\'') {
        return None;
    }
    let (ending, long) = match word {
        "ain" => ("'t", "aint"),
        "can" => ("'t", "can not"),
        "i" => ("'ma", "i am going to"),
        "let" => ("'s", "let us"),
        "ma" => ("'am", "madam"),
        "won" => ("'t", "will not"),
        "y" => ("'all", "you all"),
        _ => return None,
    };
    after_word(rest, ending).map(|_| (ending.len(), long))
}

fn short_form(word: &str) -> Option<&'static str> {
    Some(match word {
        "cause" => "because",
        "coulda" => "could have",
        "dunno" => "do not know",
        "gonna" => "going to",
        "gotta" => "got to",
        "imma" => "i am going to",
        "kinda" => "kind of",
        "shoulda" => "should have",
        "sorta" => "sort of",
        "wanna" => "want to",
        "woulda" => "would have",
        // A title is separated from whatever follows it.
        "ald" => "alderman ",
        "assoc" => "associate ",
        "asst" => "assistant ",
        "capt" => "captain ",
        "col" => "colonel ",
        "dr" => "doctor ",
        "esq" => "esquire ",
        "gen" => "general ",
        "gov" => "governor ",
        "hon" => "honorable ",
        "jr" => "junior ",
        "lt" => "lieutenant ",
        "mr" => "mister ",
        "mrs" => "missus ",
        "pres" => "president ",
        "prof" => "professor ",
        "rep" => "representative ",
        "rev" => "reverend ",
        "sen" => "senator ",
        "sr" => "senior ",
        "st" => "saint ",
        _ => return None,
    })
}
