use asrmark_core::Result;
use asrmark_core::jobs::schema;

use super::Verdict;
use crate::console::Console;

/// Print the JSON Schema of one of asrmark's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark schema corpus > corpus.schema.json")]
pub struct Args {
    document: Document,
}

#[derive(Clone, clap::ValueEnum)]
enum Document {
    /// corpus.json
    Corpus,
    /// One line of raw.jsonl
    Journal,
    /// summary.json
    Summary,
    /// What `compare --json` prints
    Comparison,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let schema = match args.document {
        Document::Corpus => schema::corpus(),
        Document::Journal => schema::journal(),
        Document::Summary => schema::summary(),
        Document::Comparison => schema::comparison(),
    };
    console.result(&schema, || format!("{schema:#}"))?;
    Ok(Verdict::Good)
}
