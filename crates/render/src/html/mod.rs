//! report.html: a page that needs no network, and whose policy lets it reach none.

mod chart;
mod charts;
mod data;
mod live_charts;
pub mod review;
mod speakers;
mod texts;
mod turn_end_charts;

use askama::Template;
use asrmark_summary::Report;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::utf8_percent_encode;
use sha2::{Digest, Sha256};

use crate::clean::clean;
use crate::content::{self, Sections, worst_first};
use crate::document::{Block, Entry};
use crate::evidence::ESCAPED;
use crate::markdown;

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/charts.css"),
    include_str!("../../assets/recordings.css"),
    include_str!("../../assets/call.css"),
    include_str!("../../assets/speakers.css"),
);
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("../../assets/text.js"),
    include_str!("../../assets/recordings/store.js"),
    include_str!("../../assets/recordings/forms.js"),
    include_str!("../../assets/recordings/search.js"),
    include_str!("../../assets/recordings/findings.js"),
    include_str!("../../assets/recordings/address.js"),
    include_str!("../../assets/recordings/lines.js"),
    include_str!("../../assets/recordings/difference.js"),
    include_str!("../../assets/recordings/selection.js"),
    include_str!("../../assets/recordings/diff.js"),
    include_str!("../../assets/recordings/speakers.js"),
    include_str!("../../assets/recordings/player.js"),
    include_str!("../../assets/recordings/card.js"),
    include_str!("../../assets/recordings/list.js"),
    include_str!("../../assets/recordings/controls.js"),
    include_str!("../../assets/recordings/map.js"),
    include_str!("../../assets/recordings/call.js"),
    include_str!("../../assets/recordings/open.js"),
    include_str!("../../assets/recordings/main.js"),
);
/// How many recordings a reader sees where scripts are off, as in a mail program's preview.
const WORST_WITHOUT_SCRIPT: usize = 3;

/// One recording's audio, for the page's player.
pub struct Clip<'a> {
    /// Its index in the report's transcripts.
    pub recording: usize,
    pub audio: ClipAudio<'a>,
}

pub enum ClipAudio<'a> {
    /// As Ogg Opus.
    Inside(&'a [u8]),
    Beside {
        folder: &'a str,
        file: String,
    },
}

impl Clip<'_> {
    fn folder(&self) -> Option<String> {
        let ClipAudio::Beside { folder, .. } = self.audio else { return None };
        Some(folder.to_owned())
    }

    fn url(&self) -> String {
        match &self.audio {
            ClipAudio::Inside(ogg) => {
                format!("data:audio/ogg;base64,{}", BASE64_STANDARD.encode(ogg))
            }
            ClipAudio::Beside { folder, file } => {
                format!("{}/{file}", utf8_percent_encode(folder, ESCAPED))
            }
        }
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    title: String,
    policy: String,
    is_anonymous: bool,
    sections: Sections,
    confusions: Vec<Block>,
    figures: Vec<chart::Figure>,
    /// What the times beside the diffs are.
    times: Option<String>,
    markdown_base64: String,
    index: String,
    batches: Vec<data::Packed>,
    /// Each clip's place in the list, and its URL.
    clips: Vec<(usize, String)>,
    /// Where the clips are, unless they are inside the page.
    clip_folder: Option<String>,
}

#[derive(Template)]
#[template(path = "block.html")]
struct DrawnBlock<'a> {
    block: &'a Block,
    has_links: bool,
}

pub fn report(report: &Report, clips: &[Clip]) -> std::io::Result<String> {
    let summary = &report.summary;
    let is_anonymous = report.details.is_anonymous;
    let order = if is_anonymous { Vec::new() } else { worst_first(&report.details) };
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &recording)| places[recording] = place);
    let clip_folder = clips.first().and_then(Clip::folder);
    let page = Page {
        title: content::title(summary),
        policy: policy(clip_folder.is_some()),
        is_anonymous,
        sections: Sections::of(report, WORST_WITHOUT_SCRIPT),
        confusions: content::confusions(summary),
        figures: charts::all(report),
        times: summary.boundary.map(|boundary| match content::is_live(summary) {
            true => "the wait for the last words".into(),
            false => format!("at the {boundary} boundary"),
        }),
        markdown_base64: BASE64_STANDARD.encode(markdown::report(report)),
        index: data::index(report, &order)?,
        batches: data::batches(&report.details, &order)?,
        clips: clips.iter().map(|clip| (places[clip.recording], clip.url())).collect(),
        clip_folder,
    };
    page.render().map_err(askama::Error::into_io_error)
}

/// Only our own script and style may run, and nothing may be fetched but the clips beside the page.
fn policy(clips_beside: bool) -> String {
    let media = if clips_beside { "'self' file:" } else { "data:" };
    policy_for(SCRIPT, STYLE, &format!("media-src {media}"))
}

fn policy_for(script: &str, style: &str, fetches: &str) -> String {
    let [script, style] = [script, style]
        .map(|text| BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n"))));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
         {fetches}; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

impl Page {
    /// Blocks as HTML. The template escapes their text, and this takes the control characters out.
    fn draw(&self, blocks: &[Block]) -> askama::Result<String> {
        let has_links = !self.is_anonymous;
        blocks.iter().map(|block| cleaned(&DrawnBlock { block, has_links })).collect()
    }
}

impl DrawnBlock<'_> {
    fn address<'a>(&self, entry: &'a Entry) -> Option<&'a str> {
        entry.evidence.as_ref().filter(|_| self.has_links).map(|evidence| evidence.address())
    }
}

fn cleaned(template: &impl Template) -> askama::Result<String> {
    Ok(clean(&template.render()?).into_owned())
}
