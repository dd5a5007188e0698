//! Plain text for a terminal: no colour and no escape sequence, so a pipe or a log reads the same.

use asrmark_summary::{Comparison, Report};

use crate::clean_line;
use crate::content::{self, Depth, Sections};
use crate::document::{Block, Cell, Column, Section, Table};
use crate::layout::{self, WIDTH};

const SCREEN_LINES: usize = 50;

/// The verdict, the ranking and what qualifies them. The page and the Markdown hold the rest.
///
/// `worst` recordings are shown as diffs, with the commonest confusions.
pub fn report(report: &Report, worst: usize) -> String {
    let sections = Sections::of(report, Depth::Brief, worst).in_order();
    let mut text = draw(&sections);
    // The end is what stays on the screen, so the answer is said again where it has scrolled away.
    if let Some(lead) = sections[0].blocks.first().filter(|_| text.lines().count() > SCREEN_LINES) {
        text += &format!("\n{}", draw_block(lead));
    }
    text
}

pub fn comparison(comparison: &Comparison) -> String {
    draw(&content::comparison(comparison))
}

/// A plain table with a rule under its header. Columns that hold only figures align right.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let column = |(index, title): (usize, &&str)| {
        let texts = || rows.iter().map(|row| row.get(index).map_or("", String::as_str));
        let is_figure = |text: &str| !text.starts_with(char::is_alphabetic);
        Column {
            title: title.to_string(),
            qualifier: String::new(),
            holds_figures: index > 0 && texts().all(is_figure),
            cells: texts().map(Cell::from).collect(),
        }
    };
    layout::table(
        &Table { columns: header.iter().enumerate().map(column).collect(), best: None },
        usize::MAX,
    )
}

fn draw(sections: &[Section]) -> String {
    let mut out = String::new();
    let mut previous: Option<&Block> = None;
    for block in sections.iter().flat_map(|section| &section.blocks) {
        let follows_on = matches!(
            (previous, block),
            (None | Some(Block::Heading(_)), _)
                | (Some(Block::Lead(_)), Block::Paragraph(_))
                | (Some(Block::Table(_) | Block::Note(_)), Block::Note(_))
        );
        if !follows_on {
            out.push('\n');
        }
        out += &draw_block(block);
        previous = Some(block);
    }
    out
}

fn draw_block(block: &Block) -> String {
    let each = |marker: &str, items: &[crate::document::Entry]| -> String {
        items.iter().map(|item| layout::paragraph(marker, &item.plain())).collect()
    };
    match block {
        Block::Lead(text) | Block::Paragraph(text) | Block::Heading(text) | Block::Note(text) => {
            layout::paragraph("", text)
        }
        Block::Cautions(items) => each("! ", items),
        Block::List(items) => each("- ", items),
        Block::Highlights(items) => items
            .iter()
            .map(|(name, item)| layout::paragraph("", &format!("{name}: {}", item.plain())))
            .collect(),
        Block::Facts(facts) => layout::facts(facts),
        Block::Table(table) => layout::table(table, WIDTH),
        Block::Command(command) => format!("  {}\n", clean_line(command)),
        Block::Diff(diff) => layout::paragraph("", &diff.title) + &layout::aligned(&diff.edits),
    }
}
