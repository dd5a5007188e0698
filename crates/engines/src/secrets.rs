//! Finding keys in settings, and hiding keys, logins and paths in whatever an engine says.

mod echoes;

use std::ffi::OsString;
use std::ops::Range;

use asrmark_types::private::{self, hide_logins, hide_own_paths, passwords_in, rewrite};
pub(crate) use asrmark_types::private::{HIDDEN, names_a_secret};
use asrmark_types::{Model, Transcript};

use self::echoes::{Echoes, letters_of, switches};
use crate::{Answer, Event, Failure, Message, Raw};

/// Anything shorter is a placeholder, and hiding it would garble every answer.
const SHORTEST_SECRET: usize = 4;

/// Whether a value is a key whatever it is called: it starts like one, or is too random for a name.
pub(crate) fn looks_like_a_secret(value: &str) -> bool {
    const PREFIXES: [&str; 7] = ["Bearer ", "Basic ", "Token ", "sk-", "sk_", "gsk_", "hf_"];
    // A prompt may start with "Basic ", and hiding its words in transcripts would change the score.
    if value.split_whitespace().count() > 2 {
        return false;
    }
    let count = |text: &str, class: fn(&u8) -> bool| text.bytes().filter(class).count();
    let is_mixed = |text: &str, digits: usize| {
        text.len() >= 16
            && count(text, u8::is_ascii_digit) >= digits
            && count(text, u8::is_ascii_alphabetic) > 0
    };
    let is_one_token =
        value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let has_capitals = count(value, u8::is_ascii_uppercase) > 3;
    PREFIXES.iter().any(|prefix| value.len() > prefix.len() + 5 && value.starts_with(prefix))
        || value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| is_mixed(run, 1))
        || (is_one_token && is_mixed(value, if has_capitals { 1 } else { 11 }))
}

/// The keys that a program inherits with its environment, and may print when it fails.
pub(crate) fn keys_in(environment: impl Iterator<Item = (OsString, OsString)>) -> Vec<String> {
    let keys = |(name, value): (OsString, OsString)| {
        let value = value.into_string().unwrap_or_default();
        let mut keys = passwords_in(&value);
        // Not a switch, a path such as `PWD`, or words that a speaker may say.
        let may_be_one = value.len() >= 8 && !value.starts_with('/') && !value.contains(' ');
        keys.extend((may_be_one && names_a_secret(&name.to_string_lossy())).then_some(value));
        keys
    };
    environment.flat_map(keys).collect()
}

#[derive(Default)]
pub(crate) struct Secrets {
    /// Longest first.
    whole: Vec<String>,
    echoes: Echoes,
}

impl Secrets {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let mut whole: Vec<String> =
            secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_SECRET).collect();
        whole.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Secrets { echoes: Echoes::of(&whole), whole }
    }

    /// For text that is not scored.
    pub fn hide(&self, text: &mut String) {
        self.hide_keys(text);
        private::hide(text);
    }

    fn hide_keys(&self, text: &mut String) {
        // A password of signs has too few letters to be found by them.
        let is_of_signs = |secret: &&String| letters_of(secret).len() < SHORTEST_SECRET + 2;
        for secret in self.whole.iter().filter(is_of_signs) {
            *text = text.replace(secret, HIDDEN);
        }
        // A few digits of a key are met by chance in an answer's figures.
        let is_chance = |part: &str| {
            let letters = letters_of(part);
            letters.len() < 8 && letters.chars().all(char::is_numeric)
        };
        let mut parts = self.echoes.find(text);
        parts.retain(|part| {
            let is_beside_mask = text[..part.start].ends_with(['*', '…'])
                || text[..part.start].ends_with("..")
                || text[part.end..].starts_with(['*', '…']);
            let part = &text[part.clone()];
            is_beside_mask || !is_chance(part) || self.echoes.is_whole_key(part)
        });
        replace(text, &parts);
    }

    /// For a transcript. What a speaker could have said stays, since hiding it would change the score.
    fn hide_unspeakable(&self, text: &mut String) {
        let mut parts = Vec::new();
        for part in self.echoes.find(text) {
            if self.is_unspeakable(&text[part.clone()]) {
                parts.push(part);
                continue;
            }
            let mut start = part.start;
            for word in text[part].split_inclusive(char::is_whitespace) {
                let length = word.trim_end().len();
                parts.extend(self.is_unspeakable(&word[..length]).then_some(start..start + length));
                start += word.len();
            }
        }
        replace(text, &parts);
        rewrite(text, hide_logins);
    }

    fn is_unspeakable(&self, part: &str) -> bool {
        let letters = letters_of(part);
        let (length, switches) = (letters.chars().count(), switches(&letters));
        if part.contains(char::is_whitespace) {
            return length >= 8 && switches >= 3;
        }
        let is_one_word = switches == 0 && part.chars().all(char::is_alphanumeric);
        length >= 16
            || (length >= 8 && switches > 0)
            || (!is_one_word && self.whole.iter().any(|secret| secret == part))
    }

    fn hide_in_speech(&self, text: &mut String) {
        self.hide_unspeakable(text);
        rewrite(text, hide_own_paths);
    }

    /// `None` if there is nothing to hide.
    fn hidden_in(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut hidden = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            let mut text = chunk.valid().to_owned();
            self.hide(&mut text);
            hidden.extend_from_slice(text.as_bytes());
            hidden.extend_from_slice(chunk.invalid());
        }
        (hidden != bytes).then_some(hidden)
    }

    pub fn hide_in_raw(&self, mut raw: Raw) -> Raw {
        if let Some(hidden) = self.hidden_in(&raw.bytes()) {
            raw.set_bytes(hidden);
        }
        raw.stderr.iter_mut().for_each(|stderr| self.hide(stderr));
        for (mut name, mut value) in std::mem::take(&mut raw.headers) {
            self.hide(&mut name);
            self.hide(&mut value);
            raw.headers.insert(name, value);
        }
        raw
    }

    pub fn hide_in_failure(&self, mut failure: Failure) -> Failure {
        self.hide(&mut failure.message);
        failure.raw = failure.raw.map(|raw| Box::new(self.hide_in_raw(*raw)));
        failure
    }

    pub fn hide_in_model(&self, mut model: Model) -> Model {
        let Model { name, version, dtype, device, .. } = &mut model;
        for text in [name, version, dtype, device].into_iter().flatten() {
            self.hide_unspeakable(text);
            private::mark(text);
        }
        model
    }

    pub fn hide_in_transcript(&self, mut transcript: Transcript) -> Transcript {
        let words = transcript.words.iter_mut();
        let said = words.flat_map(|word| word.speaker.iter_mut().chain([&mut word.text]));
        said.chain([&mut transcript.text]).for_each(|text| self.hide_in_speech(text));
        transcript
    }

    pub fn hide_in_answer(&self, mut answer: Answer) -> Answer {
        // A hash may share a few digits with a key by chance, and must not become a mismatch.
        let is_no_hash = |text: &&mut String| text.len() != 64 || self.echoes.is_whole_key(text);
        answer.input_sha256.iter_mut().filter(is_no_hash).for_each(|text| self.hide(text));
        Answer {
            transcript: self.hide_in_transcript(answer.transcript),
            model: answer.model.map(|model| self.hide_in_model(model)),
            raw: answer.raw.map(|raw| self.hide_in_raw(raw)),
            ..answer
        }
    }

    pub fn hide_in_message(&self, mut message: Message) -> Message {
        message.raw = self.hidden_in(&message.raw).map_or(message.raw, Into::into);
        for event in &mut message.events {
            if let Event::Text(update) = event {
                self.hide_in_speech(&mut update.text);
            }
        }
        message
    }
}

/// Puts a mark in the place of each of `parts`, which are in order and apart.
fn replace(text: &mut String, parts: &[Range<usize>]) {
    let Some(last) = parts.last() else { return };
    let ends = [0].into_iter().chain(parts.iter().map(|part| part.end));
    let kept = ends.zip(parts).flat_map(|(end, part)| [&text[end..part.start], HIDDEN]);
    *text = kept.chain([&text[last.end..]]).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(secret: &str, text: &str) -> String {
        let mut text = text.to_owned();
        Secrets::new([secret.to_owned()]).hide(&mut text);
        text
    }

    #[test]
    fn a_key_is_hidden_however_it_is_escaped() {
        for echo in [
            "k3y/a+b=\"é",
            r#"k3y\/a+b=\"\u00e9"#,
            r#"k3y\\/a\u002Bb\u003d\\\"é"#,
            "k3y%2Fa%2bb%3D%22%C3%A9",
            "k3y%252Fa%252Bb%253D%2522%25C3%25A9",
            "k3y&#x2F;a+b&#61;&quot;é",
            "azN5L2ErYj0iw6k",
        ] {
            assert_eq!(hidden("k3y/a+b=\"é", &format!("bad {echo}!")), "bad [hidden]!", "{echo}");
        }
    }

    const KEY: &str = "sk-Qz7mVw2xKp9LtR4bYn8c";

    #[test]
    fn no_part_of_a_key_is_left_however_it_is_cut() {
        for (echo, left) in [
            ("sk-Qz7mVw2xKp9LtR4bYn", "[hidden]"),
            ("mVw2xKp9LtR4bYn8c", "[hidden]"),
            ("sk-Qz7m Vw2x\nKp9L\\ntR4b-Yn8c", "[hidden]"),
            ("sk-Qz7m********Yn8c", "[hidden]"),
            ("it ends in Yn8c", "it ends in [hidden]"),
            ("%73%6b%2d%51%7a%37%6d%56%77", "[hidden]"),
            ("QmVhcmVyIHNrLVF6N21WdzJ4S3A5THRSNGJZbjhj", "QmVhcmVyI[hidden]"),
            ("736b2d517a376d5677", "[hidden]"),
        ] {
            let hidden = hidden(KEY, &format!("bad {echo}!")).replace("********[hidden]", "");
            assert_eq!(hidden, format!("bad {left}!"), "{echo}");
        }
        assert_eq!(hidden("p@$$!", "wrong p@$$!"), "wrong [hidden]");
    }

    #[test]
    fn a_transcript_loses_parts_of_keys_and_none_of_its_words() {
        let keys = [KEY, "my-secret-password-1234567890", "winter2024"];
        let secrets = Secrets::new(keys.map(str::to_owned));
        let heard = |text: &str| secrets.hide_in_answer(Answer::text(text)).transcript.text;
        let said = "my secret password is 1234567890 since winter 2024, in /usr/bin";
        assert_eq!(heard(said), said);
        assert_eq!(heard("a 7mVw2xKp9L b Qz7m Vw2x Kp9L"), "a [hidden] b [hidden]");
    }

    #[test]
    fn a_placeholder_key_does_not_change_a_transcript() {
        let said = "this is a test in 2024";
        let secrets = Secrets::new(["test", "2024", "a"].map(str::to_owned));
        assert_eq!(secrets.hide_in_answer(Answer::text(said)).transcript.text, said);
        let secrets = Secrets::new(["sk-12345".to_owned()]);
        assert_eq!(
            secrets.hide_in_answer(Answer::text("got sk-12345")).transcript.text,
            "got [hidden]"
        );
    }

    #[test]
    fn keys_are_told_from_the_rest_of_an_environment() {
        let environment = [
            ("OPENAI_API_KEY", "sk-12345"),
            ("PWD", "/home/calls"),
            ("USE_TOKEN", "true"),
            ("LANG", "ru_RU.UTF-8"),
        ];
        let environment = environment.into_iter().map(|(name, value)| (name.into(), value.into()));
        assert_eq!(keys_in(environment), ["sk-12345"]);
    }

    #[test]
    fn settings_that_only_sound_like_keys_stay_on_record() {
        for name in ["keywords", "keyterm", "max_tokens", "language_code", "model"] {
            assert!(!names_a_secret(name), "{name}");
        }
        for name in ["X-Api-Key", "access_token", "Authorization", "apikey", "sig"] {
            assert!(names_a_secret(name), "{name}");
        }
        for name in [
            "gpt-4o-mini-transcribe-2025-12-15",
            "Qwen3-ASR",
            "sk-SK",
            "Say 25 Words Or So",
            "Basic terms: JSON-RPC",
        ] {
            assert!(!looks_like_a_secret(name), "{name}");
        }
        for key in ["4f9a0c2b7d1e8f3a", "3e41-9420-bd6d-58a7", "my-TOP-SECRET-v1", "sk-abcdefg"] {
            assert!(looks_like_a_secret(key), "{key}");
        }
    }
}
