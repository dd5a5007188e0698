//! A Piper voice on disk: `NAME.onnx`, and `NAME.onnx.json` beside it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use asrmark_audio::sha256_hex;
use asrmark_hub::{Cause, Progress};
use serde::Deserialize;

use crate::{Error, Result};

const HUB_REPO: &str = "rhasspy/piper-voices";

pub struct PiperFiles {
    pub model: PathBuf,
    pub config: Config,
    pub config_sha256: String,
    /// The hub's commit, for a voice that came from it.
    pub revision: Option<String>,
    /// For a model of several speakers.
    pub speaker: Option<i32>,
}

#[derive(Deserialize)]
pub struct Config {
    pub audio: AudioConfig,
    pub espeak: EspeakConfig,
    pub inference: Inference,
    pub phoneme_id_map: HashMap<String, Vec<i32>>,
    phoneme_type: Option<String>,
    num_speakers: i32,
    #[serde(default)]
    speaker_id_map: HashMap<String, i32>,
}

#[derive(Deserialize)]
pub struct AudioConfig {
    pub sample_rate: u32,
}

#[derive(Deserialize)]
pub struct EspeakConfig {
    pub voice: String,
}

#[derive(Deserialize)]
pub struct Inference {
    pub noise_scale: f32,
    pub length_scale: f32,
    pub noise_w: f32,
}

impl PiperFiles {
    /// Takes `FILE.onnx` or `NAME[@REVISION]`, and after either, `#SPEAKER`.
    pub fn locate(target: &str, folder: &Path, progress: Progress) -> Result<Self> {
        let fault = |cause| Error::voice(format!("piper:{target}"), cause);
        let (name, speaker) = match target.rsplit_once('#') {
            Some((name, speaker)) if !is_file_name(target) => (name, Some(speaker)),
            _ => (target, None),
        };
        let (model, revision) = if is_file_name(name) {
            (folder.join(name), None)
        } else {
            let fetched = download(name, progress)?;
            (fetched.path, Some(fetched.revision))
        };
        if !model.is_file() {
            return Err(fault(format!("there is no file {}; check the path", model.display())));
        }
        let (config, config_sha256) =
            Config::read(&model.with_added_extension("json")).map_err(fault)?;
        let speaker = config.speaker(speaker).map_err(fault)?;
        Ok(Self { model, config, config_sha256, revision, speaker })
    }
}

fn is_file_name(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("onnx"))
}

/// Fetches both files, and returns the model's.
fn download(target: &str, progress: Progress) -> Result<asrmark_hub::Fetched> {
    let fault = |cause| Error::voice(format!("piper:{target}"), cause);
    let (name, revision) = target.split_at(target.find('@').unwrap_or(target.len()));
    let model = hub_path(name).ok_or_else(|| {
        fault(
            "a Piper voice is named like en_US-ljspeech-medium, or is a file ending in .onnx"
                .into(),
        )
    })?;
    let fetch = |file: &str| {
        asrmark_hub::fetch(&format!("{HUB_REPO}{revision}"), file, progress).map_err(|error| {
            match error {
                asrmark_hub::Error::Unavailable { cause: Cause::Cancelled, .. } => {
                    asrmark_corpus::Error::Cancelled.into()
                }
                error => fault(format!(
                    "{error}. No other voice is used in its place; choose one with \
                 --voice piper:FILE.onnx or --voice espeak:LANGUAGE"
                )),
            }
        })
    };
    fetch(&format!("{model}.json"))?;
    fetch(&model)
}

fn hub_path(name: &str) -> Option<String> {
    let (locale, rest) = name.split_once('-')?;
    let (speaker, quality) = rest.rsplit_once('-')?;
    let (language, _) = locale.split_once('_')?;
    Some(format!("{language}/{locale}/{speaker}/{quality}/{name}.onnx"))
}

impl Config {
    fn read(path: &Path) -> std::result::Result<(Self, String), String> {
        let unusable = |cause: &dyn std::fmt::Display| {
            format!("{}: {cause}; a voice needs its own .onnx.json beside it", path.display())
        };
        let bytes = fs::read(path).map_err(|error| unusable(&error))?;
        let config: Self = serde_json::from_slice(&bytes).map_err(|error| unusable(&error))?;
        if !(8_000..=192_000).contains(&config.audio.sample_rate) {
            return Err(unusable(&"its sample_rate is not from 8000 to 192000"));
        }
        match config.phoneme_type.as_deref().filter(|kind| !kind.to_lowercase().ends_with("espeak"))
        {
            Some(kind) => {
                Err(format!("its phoneme_type is {kind:?}; choose a voice that uses espeak"))
            }
            None => Ok((config, sha256_hex(&bytes))),
        }
    }

    fn speaker(&self, wanted: Option<&str>) -> std::result::Result<Option<i32>, String> {
        let id = match wanted {
            None => Some(0),
            Some(name) => self.speaker_id_map.get(name).copied().or_else(|| name.parse().ok()),
        };
        let count = self.num_speakers.max(1);
        match id.filter(|id| (0..count).contains(id)) {
            Some(id) => Ok((count > 1).then_some(id)),
            None => Err(format!(
                "it has no such speaker; give a name from its speaker_id_map, or a number below {count}"
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_place_on_the_hub() {
        let path = hub_path("ru_RU-irina-medium");
        assert_eq!(path.as_deref(), Some("ru/ru_RU/irina/medium/ru_RU-irina-medium.onnx"));
        assert_eq!(hub_path("irina"), None);
    }
}
