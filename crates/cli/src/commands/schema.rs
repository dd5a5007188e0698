use asrmark_core::Result;
use asrmark_core::jobs::schema::{Document, schema};

use super::Verdict;
use crate::console::Console;

/// Print the JSON Schema of one of asrmark's files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  asrmark schema corpus > corpus.schema.json")]
pub struct Args {
    document: Document,
}

pub fn run(args: Args, console: &Console) -> Result<Verdict> {
    let schema = schema(args.document);
    console.result(&schema, || format!("{schema:#}"))?;
    Ok(Verdict::Good)
}
