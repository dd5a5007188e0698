//! `demo`: a whole run on a corpus that ships inside the program.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::run::{self, FinishedRun, PlanOrRun};
use crate::outputs::Page;
use crate::settings::Settings;
use crate::{Error, Observer, Result};

const ENGINES: [&str; 2] = ["tiny=whisper:openai/whisper-tiny", "base=whisper:openai/whisper-base"];

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../../samples/demo/", $name)))),*]
    };
}

const CORPUS_FILES: &[(&str, &[u8])] = embed![
    "audio/r01.wav",
    "audio/r02.wav",
    "audio/r03.wav",
    "audio/r04.wav",
    "audio/r05.wav",
    "audio/r06.wav",
    "audio/r07.wav",
    "audio/r08.wav",
    "audio/r09.wav",
    "audio/r10.wav",
    "corpus.json"
];

#[derive(Debug, Clone, clap::Args)]
pub struct DemoSettings {
    /// The run folder [default: asrmark-demo, or asrmark-demo-2 if that holds a run, and so on]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[command(flatten)]
    pub page: Page,
}

/// Measures whisper-tiny against whisper-base. The corpus stays in the run folder, as `corpus/`.
pub fn demo(asked: &DemoSettings, observer: &dyn Observer) -> Result<FinishedRun> {
    let out = asked.out.clone().unwrap_or_else(unused_folder);
    let corpus = out.join("corpus");
    unpack(&corpus)?;
    let engines = ENGINES.iter().map(|spec| spec.parse().map_err(Error::usage));
    let mut settings = Settings::of(corpus, out, engines.collect::<Result<_>>()?)?;
    settings.page = asked.page.clone();
    match run::run(&settings, &[], observer)? {
        PlanOrRun::Run(measured) => Ok(*measured),
        PlanOrRun::Plan(_) => unreachable!("the demo is no dry run"),
    }
}

fn unused_folder() -> PathBuf {
    let numbered = (2_u32..).map(|number| PathBuf::from(format!("asrmark-demo-{number}")));
    let mut folders = [PathBuf::from("asrmark-demo")].into_iter().chain(numbered);
    folders
        .find(|folder| !folder.join(asrmark_journal::FILE_NAME).exists())
        .expect("a name is free")
}

/// Writes the files that are missing, and none if that would mix them with another corpus.
fn unpack(folder: &Path) -> Result<()> {
    let mut missing = Vec::new();
    for &(name, contents) in CORPUS_FILES {
        let path = folder.join(name);
        match fs::read(&path) {
            Ok(found) if found == contents => {}
            Ok(_) => {
                let path = path.display();
                return Err(Error::usage(format!(
                    "{path} is not the demo's file; give --out a new folder"
                )));
            }
            Err(_) => missing.push((path, contents)),
        }
    }
    missing.iter().try_for_each(|(path, contents)| {
        write_new(path, contents).map_err(|error| Error::output(path, error))
    })
}

fn write_new(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // Half a file would later be taken for someone else's.
    fs::File::create_new(path)?.write_all(contents).inspect_err(|_| drop(fs::remove_file(path)))
}
