//! The settings of `corpus import`, `degrade` and `verify`.

use std::path::PathBuf;

use asrmark_corpus::ImportOptions;

#[derive(Debug, Clone, clap::Args)]
pub struct ImportSettings {
    /// The folder to write; it must not hold a corpus yet
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    pub out: PathBuf,
    /// Cut untranscribed recordings at pauses, into pieces of at most this length; --sample
    /// then draws pieces
    #[arg(long, value_name = "SECONDS")]
    pub cut: Option<f64>,
    #[command(flatten)]
    pub seed: SampleSeed,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct DegradeSettings {
    /// The folder to write; it must not hold a corpus yet
    #[arg(long, value_name = "DIR", default_value = "degraded")]
    pub out: PathBuf,
    #[command(flatten)]
    pub conditions: asrmark_corpus::DegradeSettings,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Debug, Clone, clap::Args)]
pub struct VerifySettings {
    #[command(flatten)]
    pub seed: SampleSeed,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Debug, Clone, clap::Args)]
pub struct SampleSeed {
    /// The seed of --sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Debug, Clone, clap::Args)]
pub struct Source {
    /// corpus.json, a manifest, a table, Parquet, hf:OWNER/NAME[/CONFIG][:SPLIT][@REVISION], or a
    /// folder: of one of those, of a public data set, or of audio with transcripts beside it
    pub source: PathBuf,
    /// The corpus's name [default: the source's]
    #[arg(long)]
    pub name: Option<String>,
    /// The language spoken, such as ru or fa
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    #[command(flatten)]
    pub options: ImportOptions,
}
