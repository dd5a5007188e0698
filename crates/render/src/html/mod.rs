//! report.html: one file that needs no network, and whose policy lets it reach none.

mod chart;
mod charts;
mod data;
mod live_charts;

use askama::Template;
use asrmark_summary::Report;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::clean::clean;
use crate::content::{self, Depth, Sections, worst_first};
use crate::document::Block;
use crate::markdown;

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/charts.css"),
    include_str!("../../assets/recordings.css"),
);
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("../../assets/diff.js"),
    include_str!("../../assets/store.js"),
    include_str!("../../assets/recordings.js"),
);
/// How many recordings a reader sees where scripts are off, as in a mail program's preview.
const WORST_WITHOUT_SCRIPT: usize = 3;

/// One recording's audio, for the page's player.
pub struct EmbeddedAudio {
    /// Its index in the report's transcripts.
    pub recording: usize,
    pub ogg_opus: Vec<u8>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    title: String,
    policy: String,
    sections: Sections,
    confusions: Vec<Block>,
    figures: Vec<chart::Figure>,
    /// What the times beside the diffs are.
    times: Option<String>,
    markdown_base64: String,
    index: String,
    batches: Vec<data::Packed>,
    /// Each clip's place in the list, and its audio in Base64.
    clips: Vec<(usize, String)>,
}

#[derive(Template)]
#[template(path = "block.html")]
struct DrawnBlock<'a> {
    block: &'a Block,
}

pub fn report(report: &Report, clips: &[EmbeddedAudio]) -> std::io::Result<String> {
    let summary = &report.summary;
    let order = worst_first(&report.details);
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &recording)| places[recording] = place);
    let page = Page {
        title: content::title(summary),
        policy: policy(),
        sections: Sections::of(report, Depth::Full, WORST_WITHOUT_SCRIPT),
        confusions: content::confusions(summary),
        figures: charts::all(report),
        times: summary.boundary.map(|boundary| match content::is_live(summary) {
            true => "the wait for the final text".into(),
            false => format!("at the {boundary} boundary"),
        }),
        markdown_base64: BASE64_STANDARD.encode(markdown::report(report)),
        index: data::index(report, &order)?,
        batches: data::batches(&report.details, &order)?,
        clips: clips
            .iter()
            .map(|clip| (places[clip.recording], BASE64_STANDARD.encode(&clip.ogg_opus)))
            .collect(),
    };
    page.render().map_err(askama::Error::into_io_error)
}

/// Only our own script and style may run, and nothing may be fetched.
fn policy() -> String {
    let [script, style] = [SCRIPT, STYLE]
        .map(|text| BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n"))));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
         media-src data:; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

/// Blocks as HTML. The template escapes their text, and this takes the control characters out.
fn draw(blocks: &[Block]) -> askama::Result<String> {
    blocks.iter().map(|block| cleaned(&DrawnBlock { block })).collect()
}

fn cleaned(template: &impl Template) -> askama::Result<String> {
    Ok(clean(&template.render()?).into_owned())
}
