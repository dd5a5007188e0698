//! The `espeak-ng` program: phonemes for Piper, and a voice of its own.

use std::io::Write;
use std::process::{Command, Stdio};

use asrmark_audio::decode_bytes;

use crate::{Error, Result};

/// Slower than its default of 175, which recognisers follow much worse.
const WORDS_PER_MINUTE: &str = "140";

pub fn version() -> Result<String> {
    let banner = run_for_text(&["--version"], "")?;
    let number =
        banner.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    Ok(number.unwrap_or(banner.trim()).to_owned())
}

/// The language of `NAME` or `NAME+VARIANT`, if espeak-ng lists both. Asked for a region or a
/// variant that it lacks, the program would silently use another.
pub fn language_of(voice: &str) -> Result<Option<String>> {
    let (name, variant) = voice.split_once('+').map_or((voice, None), |(a, b)| (a, Some(b)));
    if let Some(variant) = variant {
        let file = format!("!v/{variant}");
        if !run_for_text(&["--voices=variant"], "")?.split_whitespace().any(|word| word == file) {
            return Ok(None);
        }
    }
    Ok(run_for_text(&["--voices"], "")?.lines().skip(1).find_map(|row| {
        let columns: Vec<_> = row.split_whitespace().collect();
        let [_, language, _, _, file, others @ ..] = &columns[..] else { return None };
        let others = others.iter().filter_map(|other| Some(other.split_once('(')?.1));
        let mut names = [*language].into_iter().chain(file.rsplit('/').next()).chain(others);
        names.any(|known| known.eq_ignore_ascii_case(name)).then(|| language.to_string())
    }))
}

/// IPA for one clause, with a space between words.
pub fn phonemes(voice: &str, clause: &str) -> Result<String> {
    let ipa = run_for_text(&["-q", "--ipa", "-v", voice, "-b", "1", "--stdin"], clause)?;
    // A foreign word stands between marks such as (en) and (ru).
    let unmarked: String = ipa.split(['(', ')']).step_by(2).collect();
    Ok(unmarked.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// 16 kHz samples.
pub fn speak(voice: &str, text: &str) -> Result<Vec<f32>> {
    let wav = run(&["--stdout", "-s", WORDS_PER_MINUTE, "-v", voice, "-b", "1", "--stdin"], text)?;
    let pcm = decode_bytes(wav.into()).map_err(|error| Error::Espeak(error.to_string()))?;
    Ok(pcm.to_f32())
}

fn run_for_text(arguments: &[&str], text: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(arguments, text)?).into_owned())
}

/// Text goes through standard input, where it cannot pass for an option.
fn run(arguments: &[&str], text: &str) -> Result<Vec<u8>> {
    let mut child = Command::new("espeak-ng")
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(Error::NoEspeak)?;
    let mut input = child.stdin.take().expect("standard input is piped");
    // A phrase fits the pipe's buffer, and a program that has died says why on its own.
    let _ = writeln!(input, "{}", as_plain_text(text));
    drop(input);
    let output = child.wait_with_output().map_err(Error::NoEspeak)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Espeak(format!("{} ({})", said.trim(), output.status)));
    }
    Ok(output.stdout)
}

/// `[[` would begin phoneme codes, and a control character a command.
fn as_plain_text(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '[' | ']'), " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_never_a_code_an_option_or_a_command() {
        if !asrmark_testing::has_program("espeak-ng") {
            return;
        }
        let said = |text| phonemes("en", text).unwrap();
        assert_eq!(said("[[hello]]"), said("hello"));
        assert_eq!(said("--version"), said("version"));
        assert_eq!(said("go \u{1}50S on"), said("go 50S on"));
    }

    #[test]
    fn language_switches_are_no_phonemes() {
        if !asrmark_testing::has_program("espeak-ng") {
            return;
        }
        let ipa = phonemes("ru", "файл hello").unwrap();
        assert!(ipa.contains("həl") && !ipa.contains("en"), "{ipa}");
    }

    #[test]
    fn only_listed_voices_are_taken() {
        if !asrmark_testing::has_program("espeak-ng") {
            return;
        }
        for (voice, language) in [("ru", "ru"), ("fa+f3", "fa"), ("en-US", "en-us")] {
            assert_eq!(language_of(voice).unwrap().as_deref(), Some(language));
        }
        for voice in ["zz", "ru-zz", "ru+zz", "", "../ru"] {
            assert_eq!(language_of(voice).unwrap(), None, "{voice}");
        }
    }
}
