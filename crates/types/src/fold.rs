//! Says once what several messages say of one engine or corpus after another.
//!
//! Messages are of one kind if they are the same but for the name, so none has to declare its kind.

/// What a folded message may leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// Only messages that differ in nothing but the name are joined.
    Lossless,
    /// Figures that differ become a range, and only the first message keeps its examples.
    Short,
}

/// A message that stands for those at the indices `of`.
#[derive(Debug, PartialEq, Eq)]
pub struct Folded {
    pub text: String,
    pub of: Vec<usize>,
}

/// What comes before a message's examples must be this long to show its kind.
const FEWEST_WORDS_IN_STATEMENT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Name,
    Figure,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
struct Token<'a> {
    kind: Kind,
    text: &'a str,
}

struct Message<'a> {
    index: usize,
    statement: Vec<Token<'a>>,
    examples: &'a str,
}

/// The messages in order, with each kind once. `names` are what they may speak of, and `noun` what
/// each of those is.
///
/// ```
/// use asrmark_types::fold::{Fold, fold};
///
/// let folded = fold(&["x lost 1 word.", "y lost 7 words."], &["x", "y"], "engine", Fold::Short);
/// assert_eq!(folded[0].text, "Each of x and y lost 1–7 words.");
/// ```
pub fn fold(
    messages: &[impl AsRef<str>],
    names: &[impl AsRef<str>],
    noun: &str,
    how: Fold,
) -> Vec<Folded> {
    let names = Vec::from_iter(names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty()));
    let mut kinds: Vec<Vec<Message>> = Vec::new();
    for (index, text) in messages.iter().map(AsRef::as_ref).enumerate() {
        if messages[..index].iter().any(|earlier| earlier.as_ref() == text) {
            continue;
        }
        let (statement, examples) = if how == Fold::Short { split(text) } else { (text, "") };
        let message = Message { index, statement: tokens(statement, &names), examples };
        match kinds.iter_mut().find(|kind| belongs(kind, &message, how)) {
            Some(kind) => kind.push(message),
            None => kinds.push(vec![message]),
        }
    }
    let folded = |kind: Vec<Message>| Folded {
        text: match &kind[..] {
            [only] => messages[only.index].as_ref().to_owned(),
            _ => join(&kind, names.len(), noun),
        },
        of: kind.iter().map(|message| message.index).collect(),
    };
    kinds.into_iter().map(folded).collect()
}

/// Examples start at a bracket, or else after the last colon.
fn split(text: &str) -> (&str, &str) {
    let is_late = |&at: &usize| text[..at].split(' ').count() >= FEWEST_WORDS_IN_STATEMENT;
    let at = text.find(" (").filter(is_late).or(text.rfind(": ").filter(is_late));
    text.split_at(at.unwrap_or(text.len()))
}

fn tokens<'a>(mut text: &'a str, names: &[&str]) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |goes_on: fn(char) -> bool| text.find(|c| !goes_on(c)).unwrap_or(text.len());
        let is_whole = |name: &&&str| {
            text.strip_prefix(**name).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let (kind, length) = match names.iter().filter(is_whole).map(|name| name.len()).max() {
            Some(length) => (Kind::Name, length),
            None if first.is_ascii_digit() => {
                let digits = &text[..run(|c| c.is_ascii_digit() || c == '.')];
                (Kind::Figure, digits.trim_end_matches('.').len())
            }
            None => (Kind::Other, run(char::is_alphanumeric).max(first.len_utf8())),
        };
        tokens.push(Token { kind, text: &text[..length] });
        text = &text[length..];
    }
    tokens
}

fn belongs(kind: &[Message], message: &Message, how: Fold) -> bool {
    let Some(places) = subject_places(&kind[0], message, how) else { return false };
    kind[1..].iter().all(|other| subject_places(other, message, how).as_ref() == Some(&places))
}

/// Where one name stands for another, if that is how the statements differ.
fn subject_places(first: &Message, other: &Message, how: Fold) -> Option<Vec<usize>> {
    let (first, other) = (&first.statement, &other.statement);
    let mut places: Vec<usize> = Vec::new();
    for (at, (own, theirs)) in first.iter().zip(other).enumerate().filter(|(_, (a, b))| a != b) {
        let is_alike = match (own.kind, theirs.kind) {
            (Kind::Name, Kind::Name) => {
                places.push(at);
                (own, theirs) == (&first[places[0]], &other[places[0]])
            }
            _ if how == Fold::Lossless => false,
            (Kind::Figure, Kind::Figure) => true,
            _ => own.text.trim_end_matches('s') == theirs.text.trim_end_matches('s'),
        };
        is_alike.then_some(())?;
    }
    (first.len() == other.len() && !places.is_empty()).then_some(places)
}

/// "Each" is singular, so the rest of the sentence stays right.
fn join(kind: &[Message], all: usize, noun: &str) -> String {
    let first = &kind[0];
    let end = first.statement.last().filter(|_| first.examples.is_empty());
    let is_sentence = end.map_or(first.examples, |token| token.text).ends_with('.');
    let (mut text, mut subject) = (String::new(), None);
    for (at, token) in first.statement.iter().enumerate() {
        let mut each = Vec::from_iter(kind.iter().map(|message| message.statement[at].text));
        match token.kind {
            _ if each.iter().all(|own| *own == token.text) => text += token.text,
            Kind::Name if subject.is_some() => text += "…",
            Kind::Name if text.ends_with('`') => {
                subject = Some(token.text);
                let quoted = Vec::from_iter(each.iter().map(|name| format!("`{name}`")));
                // The statement has the first and the last quote.
                text += crate::message::listed(&quoted, "and").trim_matches('`');
            }
            Kind::Name => {
                subject = Some(token.text);
                let start = text.strip_suffix(&format!("{noun} ")).unwrap_or(&text);
                let e = if start.is_empty() && is_sentence { 'E' } else { 'e' };
                text = match each.len() == all && all > 2 {
                    true => format!("{start}{e}ach {noun}"),
                    false => format!("{start}{e}ach of {}", crate::message::listed(&each, "and")),
                };
            }
            Kind::Figure => {
                let value = |figure: &str| figure.parse().unwrap_or(0.0_f64);
                each.sort_by(|a, b| value(a).total_cmp(&value(b)));
                text += &format!("{}–{}", each[0], each[each.len() - 1]);
            }
            Kind::Other => text += each.iter().max_by_key(|word| word.len()).unwrap_or(&""),
        }
    }
    if kind.iter().any(|message| message.examples != first.examples) {
        text += &format!("; for {}", subject.unwrap_or_default());
    }
    text + first.examples
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(messages: &[&str], how: Fold) -> Vec<String> {
        let names = ["a", "big one", "c", "c-2"];
        fold(messages, &names, "engine", how).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn one_kind_is_said_once_and_others_keep_their_place() {
        let messages = ["a had a cold call.", "It is late.", "c-2 had a cold call.", "It is late."];
        let expected = ["Each of a and c-2 had a cold call.", "It is late."];
        assert_eq!(folded(&messages, Fold::Lossless), expected);
        let all = ["a", "big one", "c", "c-2"].map(|name| format!("engine {name} was stopped"));
        let all = all.each_ref().map(String::as_str);
        assert_eq!(folded(&all, Fold::Lossless), ["each engine was stopped"]);
        assert_eq!(folded(&["from `a`", "from `c`"], Fold::Lossless), ["from `a` and `c`"]);
    }

    #[test]
    fn only_a_short_fold_loses_figures_and_examples() {
        let messages = ["a has 10 extra texts: x, y.", "c has 1 extra text: z."];
        assert_eq!(folded(&messages, Fold::Lossless), messages);
        let expected = ["Each of a and c has 1–10 extra texts; for a: x, y."];
        assert_eq!(folded(&messages, Fold::Short), expected);
    }

    #[test]
    fn other_causes_and_other_pairs_stay_apart() {
        for messages in [
            ["a is not ranked: no result (r1).", "c is not ranked: input mismatch (r1)."],
            ["a and c are twins.", "big one and c-2 are twins."],
            ["a failed at 2 calls.", "a failed at 4 calls."],
            ["a: no rows", "c: no audio"],
        ] {
            assert_eq!(folded(&messages, Fold::Short), messages);
        }
    }
}
