//! Audio with a transcript beside each file: plain text, subtitles, a TextGrid or an stm.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use asrmark_audio::AudioFile;
use asrmark_formats::file_names::{extension, is_audio, without_gz};
use asrmark_formats::{read_stm, read_transcript, reference_rank};
use asrmark_types::message::short_list;
use asrmark_types::{Language, Segment};

use super::{Listing, stm};
use crate::error::{Error, Result};
use crate::load::ImportOptions;
use crate::load::lists::slashed;
use crate::load::paths::{folded, stem};
use crate::{Corpus, Recording};

/// What may stand beside audio as its reference.
const KINDS: [&str; 6] = ["txt", "lab", "stm", "textgrid", "vtt", "srt"];
/// The names of a folder's own notes start so.
const NOTES: [&str; 6] = ["readme", "license", "licence", "copying", "changelog", "notice"];

pub(super) fn is_transcript(path: &Path) -> bool {
    KINDS.contains(&extension(path).as_str())
}

pub(in crate::load) fn is_timed_transcript(path: &Path) -> bool {
    KINDS[2..].contains(&extension(path).as_str())
}

pub(super) fn may_describe(transcript: &Path, audio: &Path) -> bool {
    let names = names_of_audio(audio).map(|name| folded(&name));
    is_transcript(transcript)
        && names_of_transcript(transcript).any(|name| names.contains(&folded(&name)))
}

/// `a.wav` and `a`.
fn names_of_audio(path: &Path) -> [String; 2] {
    [slashed(path), slashed(&without_gz(path).with_extension(""))]
}

/// `a` for `a.txt`; `talk.en` and then `talk` for `talk.en.vtt`. LibriTTS has `a.normalized.txt`.
fn names_of_transcript(path: &Path) -> impl Iterator<Item = String> {
    let name = without_gz(path).with_extension("");
    let mark = extension(&name);
    let is_added = mark == "normalized" || (!mark.is_empty() && mark.parse::<Language>().is_ok());
    [slashed(&name)].into_iter().chain(is_added.then(|| slashed(&name.with_extension(""))))
}

/// The transcripts by their names, each list in the order of [`reference_rank`].
#[derive(Default)]
struct Transcripts<'a> {
    spelt: HashMap<String, Vec<&'a PathBuf>>,
    folded: HashMap<String, Vec<&'a PathBuf>>,
}

impl<'a> Transcripts<'a> {
    fn of(files: &[&'a PathBuf]) -> Self {
        let mut all = Self::default();
        for &path in files {
            for (place, name) in names_of_transcript(path).enumerate() {
                all.folded.entry(folded(&name)).or_default().push(path);
                if place == 0 {
                    all.spelt.entry(name).or_default().push(path);
                }
            }
        }
        all
    }

    /// Subtitles in two languages cannot both be what was said.
    fn of_audio(&self, folder: &Path, audio: &Path) -> Result<Option<&'a PathBuf>> {
        let names = names_of_audio(audio);
        if let Some(spelt) = names.iter().find_map(|name| self.spelt.get(name)) {
            return Ok(Some(spelt[0]));
        }
        let Some(found) = names.iter().find_map(|name| self.folded.get(&folded(name))) else {
            return Ok(None);
        };
        let name = |path| names_of_transcript(path).next();
        match found.iter().find(|other| name(other) != name(found[0])) {
            None => Ok(Some(found[0])),
            Some(other) => {
                let (first, other) = (found[0].display(), other.display());
                Err(Error::in_file(
                    folder,
                    format!("{first} and {other} are beside one audio file; move one away"),
                ))
            }
        }
    }
}

/// Audio with no transcript is not transcribed.
pub(super) fn read(texts: Listing, sounds: Listing, options: &ImportOptions) -> Result<Corpus> {
    let mut files = Vec::from_iter(texts.files.iter().filter(|path| is_transcript(path)));
    files.sort_by_cached_key(|path| reference_rank(path));
    let transcripts = Transcripts::of(&files);
    let named = HashSet::<_>::from_iter(
        sounds.files.iter().filter(|path| is_audio(path)).map(|path| path.with_extension("")),
    );
    // A file of any name is audio if it can be decoded, and has a transcript that no other has.
    let is_unusual_audio = |path: &PathBuf| {
        !is_transcript(path)
            && !named.contains(&path.with_extension(""))
            && transcripts.of_audio(texts.folder, path).is_ok_and(|found| found.is_some())
            && AudioFile::open(&sounds.folder.join(path)).is_ok()
    };
    let audio =
        Vec::from_iter(sounds.files.iter().filter(|path| is_audio(path) || is_unusual_audio(path)));
    let mut uses = HashMap::new();
    audio.iter().for_each(|path| *uses.entry(names_of_audio(path)[1].clone()).or_insert(0) += 1);
    let paired = HashSet::<_>::from_iter(
        audio.iter().flat_map(|path| names_of_audio(path)).map(|name| folded(&name)),
    );
    let is_paired =
        |path: &Path| names_of_transcript(path).any(|name| paired.contains(&folded(&name)));

    let (mut in_stm, mut unpaired) = (stm::ByName::default(), Vec::new());
    for &path in &files {
        let name = stem(path).to_lowercase();
        if extension(path) == "stm" {
            let whole = texts.folder.join(path);
            let own_name = is_paired(path).then_some(name.as_str());
            in_stm.add(&whole, own_name, read_stm(&whole, options.encoding.as_deref())?)?;
        } else if !is_paired(path)
            && !name.ends_with(".original")
            && !NOTES.iter().any(|it| name.starts_with(it))
        {
            unpaired.push(slashed(path));
        }
    }
    let (mut recordings, mut with_alternatives) = (Vec::new(), Vec::new());
    for path in audio {
        let [whole, bare] = names_of_audio(path);
        let id = if uses[&bare] == 1 { bare } else { whole }.replace('\\', "/");
        let recording = Recording { id, audio: path.clone(), ..Recording::default() };
        let own = transcripts.of_audio(texts.folder, path)?.filter(|path| extension(path) != "stm");
        match (own, in_stm.take(texts.folder, path)?) {
            (Some(own), _) => {
                recordings.push(transcribed(recording, &texts.folder.join(own), options)?)
            }
            (None, Some(reference)) => {
                with_alternatives.extend(reference.has_alternatives.then(|| recording.id.clone()));
                recordings.extend(stm::scored_parts(recording, reference));
            }
            (None, None) => recordings.push(recording),
        }
    }
    unpaired.extend(in_stm.untaken());
    unpaired.sort();
    let mut corpus = Corpus::new("", recordings);
    corpus.warnings.extend((!unpaired.is_empty()).then(|| {
        format!("not read, since no audio beside them has their names: {}", short_list(&unpaired))
    }));
    corpus.warnings.extend((!with_alternatives.is_empty()).then(|| {
        format!(
            "the stm has alternatives or optional words, and only its first reading counts as \
             right, in: {}. `asrmark score` accepts every reading",
            short_list(&with_alternatives)
        )
    }));
    Ok(corpus)
}

fn transcribed(
    mut recording: Recording,
    path: &Path,
    options: &ImportOptions,
) -> Result<Recording> {
    let transcript = read_transcript(path, options.encoding.as_deref())?;
    recording.text = Some(Vec::from_iter(transcript.text.split_whitespace()).join(" "));
    let segments = Option::from_iter(transcript.words.into_iter().map(Segment::of));
    recording.segments = segments.unwrap_or_default();
    // LibriTTS, where the first number in a name is the reader's.
    if stem(path).ends_with(".normalized") {
        let speaker = stem(&recording.audio).split('_').next().unwrap_or_default().to_owned();
        recording.tags.insert("speaker".into(), speaker.into());
    }
    Ok(recording)
}
