//! What people and spreadsheets put where a transcript is lacking.

/// A short reference that really is one of these loses one row, whereas a placeholder that is
/// scored makes the engine that writes least the winner.
const NOT_TRANSCRIBED: [&str; 27] = [
    "todo",
    "to do",
    "tbd",
    "tba",
    "nan",
    "pending",
    "in progress",
    "not done",
    "not transcribed",
    "not transcribed yet",
    "not yet transcribed",
    "untranscribed",
    "to be transcribed",
    "to transcribe",
    "no transcript",
    "no transcription",
    "needs transcription",
    "не расшифровано",
    "не расшифрован",
    "не расшифрована",
    "нет расшифровки",
    "не размечено",
    "расшифровать",
    "پیاده نشده",
    "پیاده\u{200C}سازی نشده",
    "رونویسی نشده",
    "nicht transkribiert",
];
const MOST_BYTES: usize = 48;

/// Such as `#NAME?`, in any language, which a text that starts with a sign turns into.
pub fn is_formula_error(cell: &str) -> bool {
    let Some(name) = cell.strip_prefix('#') else { return cell.starts_with("Err:5") };
    ["N/A", "Н/Д", "NV"].contains(&name)
        || (name.ends_with(['?', '!']) && !name.contains(char::is_lowercase))
}

/// Whether this is how a program writes that it has no value.
pub fn is_no_value(text: &str) -> bool {
    ["N/A", "n/a", "Н/Д", "н/д", "NULL", "NaN", "<NA>"].contains(&text) || is_formula_error(text)
}

/// Whether a reference only says that nobody has transcribed the recording.
pub fn is_not_transcribed(reference: &str) -> bool {
    let note = reference.trim();
    note.len() <= MOST_BYTES
        && (is_no_value(note)
            || NOT_TRANSCRIBED.contains(&&*note.trim_matches(['[', ']', '(', ')']).to_lowercase()))
}
