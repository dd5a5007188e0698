//! whisper-tiny itself, on the speech that ships with the program.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use asrmark_audio::{Part, Pcm, SAMPLE_RATE, decode_file};
use asrmark_testing::{has_model, has_whisper};
use asrmark_whisper::{Error, ModelFiles, Transcript, Whisper};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::json;

const TINY: &str = "openai/whisper-tiny";
/// What `transformers` writes for the clip, greedily.
const BOAT: &str = "A small boat drifted past the quiet harbor.";

static MODEL: LazyLock<Whisper> = LazyLock::new(|| load(TINY).unwrap());

fn load(target: &str) -> Result<Whisper, Error> {
    Whisper::load(&ModelFiles::locate(target, &|_, _| true)?, NonZeroUsize::new(2))
}

fn sample(name: &str) -> Pcm {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/samples").join(name);
    decode_file(&path, &Part::default()).unwrap()
}

fn hear(model: &Whisper, audio: &Pcm, language: Option<&str>) -> Transcript {
    model.transcribe(audio, language.map(|given| given.parse().unwrap()), &|| false).unwrap()
}

fn hub_file(name: &str) -> Vec<u8> {
    fs::read(asrmark_hub::fetch(TINY, name, &|_, _| true).unwrap().path).unwrap()
}

fn folder_with(files: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|name| fs::write(folder.path().join(name), hub_file(name)).unwrap());
    folder
}

#[test]
fn it_transcribes_with_the_language_given_or_detected() {
    if !has_whisper(TINY) {
        return;
    }
    let audio = sample("warm-up.wav");
    for language in [Some("EN-us"), None] {
        let transcript = hear(&MODEL, &audio, language);
        assert_eq!((transcript.text.as_str(), transcript.language.as_deref()), (BOAT, Some("en")));
        assert_eq!(transcript.input_sha256, audio.sha256());
    }
    let unknown = MODEL.transcribe(&audio, Some("tlh".parse().unwrap()), &|| false);
    assert!(matches!(unknown, Err(Error::UnknownLanguage(_))));
}

#[test]
fn a_long_recording_loses_no_word_and_gains_none_in_its_silence() {
    if !has_whisper(TINY) {
        return;
    }
    let (boat, editor) = (sample("warm-up.wav"), sample("demo/audio/r01.wav"));
    let speech = [boat.samples(), editor.samples()].concat().repeat(6);
    let audio = Pcm::from_samples([speech, vec![0; 40 * SAMPLE_RATE as usize]].concat());
    let transcript = hear(&MODEL, &audio, Some("en"));
    let text = transcript.text.to_lowercase();
    assert!(transcript.windows > 1);
    assert_eq!((text.matches("drifted past").count(), text.matches("the editor").count()), (6, 6));
    assert_eq!(text.split_whitespace().count(), 6 * (8 + 7), "{text}");

    let texts: Vec<_> = transcript.segments.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(texts.join(" "), transcript.text);
    let times: Vec<_> = transcript.segments.iter().flat_map(|it| [it.start_s, it.end_s]).collect();
    let speech_s = audio.duration_s() - 40.0;
    assert!(
        times.is_sorted() && (times[times.len() - 1].unwrap() - speech_s).abs() < 2.0,
        "{times:?}"
    );
}

#[test]
fn a_recording_with_no_samples_is_no_crash() {
    if !has_whisper(TINY) {
        return;
    }
    assert_eq!(hear(&MODEL, &Pcm::from_samples(Vec::new()), Some("en")).windows, 1);
}

#[test]
fn it_stops_when_it_is_told_to() {
    if !has_whisper(TINY) {
        return;
    }
    let asked = AtomicUsize::new(0);
    let cancelled = || asked.fetch_add(1, Ordering::Relaxed) >= 6;
    let result = MODEL.transcribe(&sample("warm-up.wav"), None, &cancelled);
    assert!(matches!(result, Err(Error::Cancelled)));
    assert_eq!(asked.into_inner(), 7);
}

#[test]
fn a_folder_of_half_precision_shards_with_the_older_tokenizer_files_reads_the_same() {
    if !has_whisper(TINY) || !has_model(TINY, &["vocab.json", "added_tokens.json"]) {
        return;
    }
    let folder = folder_with(&["config.json", "vocab.json", "added_tokens.json"]);
    let whole = hub_file("model.safetensors");
    let tensors = SafeTensors::deserialize(&whole).unwrap().tensors();
    let mut weight_map = json!({});
    for (side, dtype) in [("encoder", Dtype::BF16), ("decoder", Dtype::F16)] {
        let narrow = |bytes: &[u8; 4]| match dtype {
            Dtype::F16 => half::f16::from_f32(f32::from_le_bytes(*bytes)).to_le_bytes(),
            _ => half::bf16::from_f32(f32::from_le_bytes(*bytes)).to_le_bytes(),
        };
        let own = tensors.iter().filter(|(name, _)| name.starts_with(&format!("model.{side}")));
        let data: Vec<(_, _, Vec<u8>)> = own
            .map(|(name, view)| {
                (name, view.shape(), view.data().as_chunks().0.iter().flat_map(narrow).collect())
            })
            .collect();
        let views = data.iter().map(|(name, shape, bytes)| {
            weight_map[name.as_str()] = json!(format!("{side}.safetensors"));
            (name, TensorView::new(dtype, shape.to_vec(), bytes).unwrap())
        });
        let shard = folder.path().join(format!("{side}.safetensors"));
        safetensors::serialize_to_file(views, None, &shard).unwrap();
    }
    let index = json!({"weight_map": weight_map}).to_string();
    fs::write(folder.path().join("model.safetensors.index.json"), index).unwrap();

    let files = ModelFiles::locate(folder.path().to_str().unwrap(), &|_, _| true).unwrap();
    assert!(files.revision().starts_with("sha256:"));
    let model = Whisper::load(&files, NonZeroUsize::new(1)).unwrap();
    assert_eq!(hear(&model, &sample("warm-up.wav"), None).text, BOAT);
}

#[test]
fn a_folder_that_is_no_model_says_what_is_wrong() {
    if !has_whisper(TINY) {
        return;
    }
    let folder = folder_with(&["config.json", "tokenizer.json"]);
    let fault = || load(folder.path().to_str().unwrap()).err().unwrap().to_string();
    assert!(fault().contains("has no model.safetensors"));
    fs::write(folder.path().join("model.safetensors"), &hub_file("model.safetensors")[..1 << 20])
        .unwrap();
    assert!(fault().contains("not a whole safetensors file"));
    fs::write(folder.path().join("config.json"), r#"{"model_type": "wav2vec2"}"#).unwrap();
    assert!(fault().contains("\"wav2vec2\""));
    assert!(matches!(load("tiny"), Err(Error::NoSuchModel(_))));
}

#[test]
fn every_language_of_the_model_can_be_asked_for() {
    if !has_whisper(TINY) {
        return;
    }
    let files = ModelFiles::locate(TINY, &|_, _| true).unwrap();
    let generation: serde_json::Value =
        serde_json::from_slice(&hub_file("generation_config.json")).unwrap();
    let tokens = generation["lang_to_id"].as_object().unwrap().keys();
    let codes: Vec<_> = tokens.map(|token| token.trim_matches(['<', '|', '>'])).collect();
    assert_eq!(codes.len(), 99);
    for given in codes.into_iter().chain(["nb", "jv", "fil", "iw", "cmn", "Persian", "es-MX"]) {
        files.check_language(given.parse().unwrap()).unwrap();
    }
}

#[test]
fn a_model_without_tokenizer_files_borrows_them() {
    if !has_whisper(TINY) {
        return;
    }
    let folder = folder_with(&["config.json", "model.safetensors"]);
    let target = folder.path().to_str().unwrap();
    let error = load(target).err().unwrap().to_string();
    assert!(error.contains("tokenizer=openai/whisper-tiny"), "{error}");
    let borrow = || ModelFiles::locate_with_tokenizer(target, Some(TINY), &|_, _| true);
    let model = Whisper::load(&borrow().unwrap(), NonZeroUsize::new(2)).unwrap();
    assert_eq!(hear(&model, &sample("warm-up.wav"), Some("en")).text, BOAT);

    let as_large_v3 = String::from_utf8(hub_file("config.json")).unwrap().replace("51865", "51866");
    fs::write(folder.path().join("config.json"), as_large_v3).unwrap();
    assert!(matches!(borrow(), Err(Error::OtherTokenizer { .. })));
}
