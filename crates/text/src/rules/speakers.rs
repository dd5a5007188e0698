//! Speakers' labels, such as `Agent:` or `Anna:`.
//!
//! One `Word:` may be speech, so labels are told by how they run through a text or a set of texts.

use std::borrow::Cow;
use std::ops::Range;

use asrmark_types::{Transcript, Word, append_words, speaker_names};
use foldhash::{HashMap, HashSet};

use crate::compare::scan::offset_in;

const MOST_BYTES: usize = 64;

/// These are labels even once, with or without a number after them.
const ROLES: &str = "speaker spk agent customer client caller operator interviewer interviewee \
    moderator host guest doctor patient channel advisor representative agente cliente kunde 客服 客户 \
    オペレーター お客様 顧客 агент сотрудник \
    спикер диктор говорящий оператор клиент абонент менеджер \
    ведущий گوینده اپراتور مشتری کارشناس مجری";

/// The names that are labels in some texts.
#[derive(Clone, Debug, Default)]
pub struct Speakers(HashSet<String>);

/// How much says that each name is a label: two points are enough.
type Evidence = HashMap<String, usize>;

impl Speakers {
    /// Finds the labels of the references, and those of each engine, which is given as pairs of a
    /// reference and its hypothesis. What the other side has as speech, such as a dictated
    /// `Address:`, is no label.
    pub fn of_sides<'a>(
        references: impl IntoIterator<Item = &'a str>,
        engines: &[impl Iterator<Item = (&'a str, &'a str)> + Clone],
    ) -> (Self, Vec<Self>) {
        let mut in_references = Self::of(references);
        let heard: HashSet<_> =
            engines.iter().flat_map(|pairs| in_references.spoken(pairs.clone())).collect();
        in_references.0.retain(|name| !heard.contains(name));
        let in_engines = engines.iter().map(|pairs| {
            let mut own = Self::of(pairs.clone().map(|(_, hypothesis)| hypothesis));
            let said =
                own.spoken(pairs.clone().map(|(reference, hypothesis)| (hypothesis, reference)));
            own.0.retain(|name| !heard.contains(name) && !said.contains(name));
            own.0.extend(in_references.0.iter().cloned());
            own
        });
        let in_engines = in_engines.collect();
        (in_references, in_engines)
    }

    /// The names that the second text of each pair has as words, for most of their labels in the first.
    fn spoken<'a>(&self, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> HashSet<String> {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|c: char| !c.is_alphanumeric() && !super::is_combining_mark(c))
        }
        let may_be_spoken = |name: &&String| !is_role(name) && name.chars().count() > 1;
        let first_word = |name: &str| words(name).next().unwrap_or_default().to_owned();
        // Each label takes a point, and each use of its first word that only the other side has adds two.
        let mut points: HashMap<String, isize> =
            self.0.iter().filter(may_be_spoken).map(|name| (first_word(name), 0)).collect();
        if points.is_empty() {
            return HashSet::default();
        }
        let mut add =
            |word: &str, more| points.get_mut(word).into_iter().for_each(|sum| *sum += more);
        for (own, other) in pairs.filter(|(own, _)| self.labels(own).next().is_some()) {
            self.labels(own).for_each(|(name, _)| add(&first_word(&name.to_lowercase()), -1));
            for (text, more) in [(own, -2), (other, 2)] {
                words(&self.remove(text).to_lowercase()).for_each(|word| add(word, more));
            }
        }
        let names = self.0.iter().filter(may_be_spoken);
        names.filter(|name| points[&first_word(name)] > 0).cloned().collect()
    }

    /// The labels that run through one side: all references, or all that one engine wrote.
    fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut found, mut overall) = (Self::default(), Evidence::default());
        let (mut count, mut labelled) = (0, 0);
        for text in texts.into_iter().filter(|text| !text.is_empty()) {
            count += 1;
            let Some(first) = opening_name(text) else { continue };
            labelled += 1;
            let (mut evidence, mut turns) = (Evidence::default(), 0);
            for (name, points) in colons(text).filter_map(|colon| candidate(&text[..colon.start])) {
                *overall.entry(name.clone()).or_default() += points;
                *evidence.entry(name).or_default() += points;
                turns += 1;
            }
            if is_role(&first) || evidence.len() > 1 && turns > evidence.len() {
                found.admit(evidence);
            }
        }
        if labelled > 1 && 2 * labelled > count {
            found.admit(overall);
        }
        found
    }

    fn admit(&mut self, evidence: Evidence) {
        self.0
            .extend(evidence.into_iter().filter(|&(_, points)| points >= 2).map(|(name, _)| name));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text without its labels.
    pub fn remove<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.labels(text).next().is_none() {
            return text.into();
        }
        let mut words = String::new();
        self.turns(text).for_each(|(_, turn)| append_words(&mut words, turn));
        words.into()
    }

    /// The texts without their labels. Where there are any labels, `store` holds the new texts.
    pub fn remove_from_all<'a>(
        &self,
        texts: Vec<&'a str>,
        store: &'a mut Vec<String>,
    ) -> Vec<&'a str> {
        if self.is_empty() {
            return texts;
        }
        *store = texts.iter().map(|text| self.remove(text).into_owned()).collect();
        store.iter().map(String::as_str).collect()
    }

    /// Takes the labels out of a transcript, and gives their names to the words that follow them.
    pub fn assign(&self, transcript: &mut Transcript) {
        let Cow::Owned(text) = self.remove(&transcript.text) else { return };
        let whole = Word { text: std::mem::replace(&mut transcript.text, text), ..Word::default() };
        let mut stretches = std::mem::take(&mut transcript.words);
        stretches.extend(stretches.is_empty().then_some(whole));
        let mut speaker = None;
        for stretch in &stretches {
            for (name, turn) in self.turns(&stretch.text) {
                speaker = name.or(speaker);
                let speaker = stretch.speaker.as_deref().or(speaker).map(str::to_owned);
                let word = Word { text: turn.to_owned(), speaker, ..*stretch };
                transcript.words.extend((!turn.is_empty()).then_some(word));
            }
        }
    }

    /// What stands before the first label, and then each name with what follows it.
    fn turns<'a>(&self, text: &'a str) -> impl Iterator<Item = (Option<&'a str>, &'a str)> {
        let (mut speaker, mut done) = (None, 0);
        self.labels(text).chain([("", text.len()..text.len())]).map(move |(name, label)| {
            let turn = (speaker, text[done..label.start.max(done)].trim());
            (speaker, done) = (Some(name), label.end);
            turn
        })
    }

    /// Each label's name, and its bytes with any brackets and the colon.
    fn labels<'a>(&self, text: &'a str) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        colons(if self.is_empty() { "" } else { text }).filter_map(move |colon| {
            let (phrase, _) = last_phrase(&text[..colon.start]);
            let name = endings(phrase).find(|name| self.0.contains(&name.to_lowercase()))?;
            let before = text[..offset_in(text, name)].trim_end_matches(['[', '(', '*']);
            Some((name, before.len()..colon.end))
        })
    }
}

/// The colons that may end a label: not those of `10:30` or `http://`.
fn colons(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr2_iter(b':', 0xEF, text.as_bytes()).filter_map(move |at| {
        let after = text[at..].strip_prefix([':', '：'])?;
        let is_inside = after.starts_with(|c: char| c.is_numeric() || c == '/');
        (!is_inside).then_some(at..text.len() - after.len())
    })
}

/// The words at the end of `before` that no punctuation parts, and the text before those.
fn last_phrase(before: &str) -> (&str, &str) {
    let before = without_time_stamp(before.trim_end_matches([' ', ']', ')', '*']));
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MOST_BYTES))..];
    let is_in_name = |c: char| {
        c.is_alphanumeric() || " _-'’#\u{200C}".contains(c) || super::is_combining_mark(c)
    };
    let mut rest = near.trim_end_matches(is_in_name);
    let titles = ["Dr.", "Mr.", "Mrs.", "Ms.", "Prof."];
    rest = titles.iter().find_map(|title| rest.strip_suffix(title)).unwrap_or(rest);
    let phrase = near[rest.len()..].trim_start_matches(|c: char| !c.is_alphabetic());
    (phrase, &before[..before.len() - phrase.len()])
}

/// Transcription services write `Anna (00:12):`. The closing bracket is gone already.
fn without_time_stamp(before: &str) -> &str {
    let rest = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':' || c == '.');
    let name = rest.strip_suffix(['(', '[']).filter(|_| before[rest.len()..].contains(':'));
    name.map_or(before, |name| name.trim_end_matches([' ', ']', '*']))
}

/// The phrase, and then its ever shorter endings.
fn endings(phrase: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(phrase), |phrase| Some(phrase.split_once(' ')?.1))
}

fn opening_name(text: &str) -> Option<String> {
    let colon = colons(&text[..text.floor_char_boundary(2 * MOST_BYTES)]).next()?;
    let (phrase, before) = last_phrase(&text[..colon.start]);
    (begins_line(before) && is_name(phrase)).then(|| phrase.to_lowercase())
}

/// Whether nothing but a time stamp or a dash stands on the last line of `before`.
fn begins_line(before: &str) -> bool {
    let rest = before.trim_end_matches(|c: char| !c.is_alphabetic() && !matches!(c, '\n' | '：'));
    rest.is_empty() && !before.contains(": ") || rest.ends_with('\n')
}

/// The name at the end of `before`, if it can be one, with its points.
fn candidate(before: &str) -> Option<(String, usize)> {
    let (phrase, before) = last_phrase(before);
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MOST_BYTES))..];
    let (name, points) = match endings(phrase).find(|name| is_role(&name.to_lowercase())) {
        _ if is_name(phrase) && begins_line(near) => (phrase, 2),
        Some(role) => (role, 2),
        // Straight after a label, all but the last word is that speaker's turn.
        None if is_name(phrase)
            && !before.trim_end().ends_with([':', '：'])
            && !phrase.starts_with(char::is_lowercase) =>
        {
            (phrase, 1)
        }
        None => (
            endings(phrase).last().filter(|last| {
                !last.starts_with(char::is_lowercase)
                    && last.starts_with(char::is_alphabetic)
                    && is_name(last)
            })?,
            1,
        ),
    };
    Some((name.to_lowercase(), points))
}

/// Running text does not show where a name begins, so here a name of several words may have none
/// that begins with a small letter.
fn is_name(phrase: &str) -> bool {
    let has_small_word = || phrase.split(' ').any(|word| word.starts_with(char::is_lowercase));
    let may_be_speech = phrase.is_empty() || phrase.contains(' ') && has_small_word();
    is_role(&phrase.to_lowercase())
        || !may_be_speech && speaker_names::is_name(phrase) && !speaker_names::is_heading(phrase)
}

/// Whether a speaker's name, such as `Agent`, `Speaker 2` or `B`, is another person's in each call.
pub fn is_label_within_call(name: &str) -> bool {
    name.chars().count() == 1 || is_role(&name.to_lowercase())
}

/// Whether this is a role with a number, such as `Speaker 2`.
pub(super) fn is_numbered_role(text: &str) -> bool {
    text.ends_with(char::is_numeric) && is_role(&text.to_lowercase())
}

fn is_role(lower: &str) -> bool {
    let (role, number) =
        lower.split_at(lower.find(|c: char| !c.is_alphabetic()).unwrap_or(lower.len()));
    let number = number.trim_start_matches([' ', '_', '-', '#']);
    (number.chars().all(char::is_numeric) || number.len() == 1)
        && ROLES.split(' ').any(|listed| listed == role)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_labels(texts: &[&str]) -> Vec<String> {
        let speakers = Speakers::of(texts.iter().copied());
        texts.iter().map(|text| speakers.remove(text).into_owned()).collect()
    }

    #[test]
    fn labels_that_run_through_a_sheet_or_a_text_go() {
        let cases: [(&[&str], &[&str]); 13] = [
            (&["Ana Maria Lopez Diaz: hola", "Bob: hi"], &["hola", "hi"]),
            (&["Channel 0: hello Channel 1: hi"], &["hello hi"]),
            (&["علی: سلام رضا: بله", "علی: سلام رضا: نه"], &["سلام بله", "سلام نه"]),
            (&["ANN: HELLO BOB: HI", "ANN: HELLO BOB: NO"], &["HELLO HI", "HELLO NO"]),
            (&["Speaker 1 (00:12): go\nAnna [00:01:15]: no"], &["go no"]),
            (&["Agent: hello Customer: hi"], &["hello hi"]),
            (&["Anna: hi Bob: yes", "Bob: at 10:30", "so"], &["hi yes", "at 10:30", "so"]),
            (&["Mary Lee: Hi. Dr. Ho: No. Mary Lee: Oh. Dr. Ho: Yes"], &["Hi. No. Oh. Yes"]),
            (&["[00:01] Speaker 1: go\n[SPEAKER_02]: no"], &["[00:01] go no"]),
            (&["Иван: да", "Мария: нет", "Пётр: он сказал: нет"], &["да", "нет", "он сказал: нет"]),
            (&["علی: سلام مشتری: بله", "علی: نه"], &["سلام بله", "نه"]),
            (&["客服：你好。客户：好", "客户：是"], &["你好。 好", "是"]),
            (&["A: one. Note: two", "B: three", "A: x"], &["one. Note: two", "three", "x"]),
        ];
        for (texts, expected) in cases {
            assert_eq!(without_labels(texts), expected);
        }
    }

    #[test]
    fn a_word_before_a_colon_is_no_label_by_itself() {
        let sheets: [&[&str]; 6] = [
            &["او گفت: برو", "من گفتم: نه"],
            &["Note: call back"],
            &["Note: call back", "Note: pay", "Note: go"],
            &["Paris: a city", "we left", "they came", "Rome: another", "so"],
            &["He said: go. He said: stay. She said: no"],
            &["I told the customer: wait"],
        ];
        for texts in sheets {
            assert_eq!(without_labels(texts), texts);
        }
    }

    #[test]
    fn what_the_other_side_has_as_speech_is_no_label() {
        let (form, speech) = (["Name: Lee", "Name: Kim"], ["name Lee", "name Kim"]);
        let first_texts = |references: [&'static str; 2], engines: &[[&'static str; 2]]| {
            let pairs =
                Vec::from_iter(engines.iter().map(|&texts| references.into_iter().zip(texts)));
            let (in_references, in_engines) = Speakers::of_sides(references, &pairs);
            let heard =
                in_engines.iter().zip(engines).map(|(labels, texts)| labels.remove(texts[0]));
            Vec::from_iter([in_references.remove(references[0])].into_iter().chain(heard))
        };
        assert_eq!(
            first_texts(form, &[["Lee", "Kim"], speech, form]),
            ["Name: Lee", "Lee", "name Lee", "Name: Lee"]
        );
        assert_eq!(first_texts(speech, &[form]), ["name Lee", "Name: Lee"]);
        let named = ["Anna: I am Anna", "Anna: Anna here"];
        assert_eq!(first_texts(named, &[["I am Anna", "Anna here"], named]), ["I am Anna"; 3]);
    }

    #[test]
    fn labels_become_the_speakers_of_a_transcript() {
        let mut transcript = Transcript::from("Agent: hello there Customer: hi");
        Speakers::of([&*transcript.text]).assign(&mut transcript);
        let turns = transcript.words.iter().map(|word| (word.speaker.as_deref(), &*word.text));
        assert_eq!(
            Vec::from_iter(turns),
            [(Some("Agent"), "hello there"), (Some("Customer"), "hi")]
        );
        assert_eq!(transcript.text, "hello there hi");
    }
}
