//! Copying any source into a corpus of its own.

use std::path::Path;

use crate::error::Result;
use crate::{Corpus, CorpusWriter, Progress};

impl Corpus {
    /// Writes every recording to `out` as prepared audio, with its hash.
    pub fn import(&self, out: &Path, progress: Progress) -> Result<Self> {
        let writer = CorpusWriter::create(out)?;
        let (recordings, found): (Vec<_>, Vec<_>) = self
            .each(progress, |reader| writer.copy(reader), |reader| reader.check().map(drop))?
            .into_iter()
            .unzip();
        let mut corpus = self.with_recordings(recordings);
        corpus.warnings = self.audio_warnings(found);
        writer.finish(corpus)
    }
}
