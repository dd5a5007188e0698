//! Everything that sets one kind of engine apart. Each file in `protocols` holds one of these.

use std::fmt;
use std::sync::Arc;

use asrmark_types::Language;

use crate::host::Runtime;
use crate::hosted::Vendor;
use crate::whole_file::WholeFile;
use crate::{EngineSpec, FileEngine, Format, SpecError, StreamEngine};

pub struct Protocol {
    /// The `KIND` in `NAME=KIND:TARGET`.
    pub name: &'static str,
    pub what: &'static str,
    pub example: &'static str,
    /// Whether it can take audio as it is spoken.
    pub live: bool,
    pub runs: Runs,
    pub(crate) target: Target,
    /// Options that the adapter reads itself, besides the common ones.
    pub(crate) own_options: &'static [&'static str],
    /// Options that pass through to the engine, listed so that a misspelling is caught.
    pub(crate) known_options: &'static [&'static str],
    /// The option and value with which the engine labels speakers, if it takes one.
    pub(crate) speakers_option: Option<(&'static str, &'static str)>,
    /// The form in which the engine gets a whole file.
    pub(crate) audio: fn(&EngineSpec) -> Format,
    /// The header that carries the key, and what stands before the key in it.
    pub(crate) key_header: (&'static str, &'static str),
    /// How the engine is told a language, or that none is known.
    pub(crate) language: fn(&EngineSpec, Option<Language>) -> Option<String>,
    /// Whether a region in the engine's own `language=` is sent too.
    pub(crate) takes_regions: bool,
    /// Whether `language=auto` is sent, rather than no language.
    pub(crate) takes_detect: bool,
    /// The upload limits of hosted services, in megabytes, by how the host ends.
    pub(crate) max_mb: &'static [(&'static str, f64)],
    /// How a hosted service is called, if it takes more than a plain upload.
    pub(crate) vendor: Option<&'static Vendor>,
    /// What the Python host needs, for a kind that runs in it.
    pub(crate) runtime: Option<Runtime>,
    /// Checks the options and reads the key, but calls nothing.
    pub(crate) build: fn(&EngineSpec) -> Result<Adapters, SpecError>,
}

/// Where the model runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    OnServer,
    InProcess,
    /// In a Python process that we start, and that keeps the model loaded.
    InHost,
    /// In a program that starts afresh for each call, so that times include loading.
    PerCall,
}

/// What the `TARGET` in `NAME=KIND:TARGET` is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    /// A URL with one of these schemes.
    Url(&'static [&'static str]),
    CommandLine,
    /// A model's name or folder.
    Model,
    /// `FILE.py:FUNCTION`.
    Function,
    /// The name of a LiveKit plugin.
    Plugin,
}

impl Protocol {
    /// The defaults for a service that takes uploads.
    pub(crate) const UPLOAD: Self = Self {
        name: "",
        what: "",
        example: "",
        live: false,
        runs: Runs::OnServer,
        target: Target::Url(&["http", "https"]),
        own_options: &[],
        known_options: &[],
        speakers_option: None,
        audio: |_| Format::Opus,
        key_header: ("authorization", "Bearer "),
        language: |_, language| language.map(bare_code),
        takes_regions: false,
        takes_detect: false,
        max_mb: &[],
        runtime: None,
        vendor: None,
        build: |spec| Err(spec.error("this kind runs inside the program and has no address")),
    };

    /// The defaults for a service that takes a stream.
    pub(crate) const STREAM: Self = Self {
        live: true,
        target: Target::Url(&["ws", "wss", "http", "https"]),
        audio: |_| Format::Pcm,
        ..Self::UPLOAD
    };
}

/// The code without a region, since most engines know `pt` and refuse `pt-BR`. They also know
/// Filipino by its two-letter code alone.
pub(crate) fn bare_code(language: Language) -> String {
    if language.code() == "fil" { "tl" } else { language.code() }.to_owned()
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

pub(crate) struct Adapters {
    pub files: Arc<dyn FileEngine>,
    pub stream: Option<Arc<dyn StreamEngine>>,
}

impl Adapters {
    pub fn files(engine: impl FileEngine + 'static) -> Self {
        Adapters { files: Arc::new(engine), stream: None }
    }

    pub fn stream(engine: impl StreamEngine + 'static) -> Self {
        let stream: Arc<dyn StreamEngine> = Arc::new(engine);
        Adapters { files: Arc::new(WholeFile(stream.clone())), stream: Some(stream) }
    }
}
