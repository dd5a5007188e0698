//! Plain text for a terminal: no colour and no escape sequence, so a pipe or a log reads the same.

use std::path::{Path, PathBuf};

use asrmark_summary::{Comparison, Report};
use unicode_width::UnicodeWidthStr;

use crate::content::{self, Sections};
use crate::document::{Block, Cell, Column, Entry, Section, Table};
use crate::layout::{self, WIDTH};
use crate::{clean_line, overview};

const WORST_WHEN_VERBOSE: usize = 3;

/// How much of a result to show, and what else the reader has.
#[derive(Debug, Default)]
pub struct View {
    /// Every table, and not the overview.
    pub verbose: bool,
    /// How many of the worst recordings to show as diffs.
    pub worst: Option<usize>,
    /// The lines that the command has already put on the screen, by [`height`].
    pub lines_above: usize,
    pub run: Option<PathBuf>,
    pub page: Option<PathBuf>,
    /// The hints name Python's methods and keywords, and not the command's flags.
    pub is_for_python: bool,
}

/// The flags that a next step names, and their keywords in Python.
const KEYWORDS: [(&str, &str); 4] = [
    ("`report --exclude FILE`", "asrmark.load(..., exclude=FILE)"),
    ("--exclude FILE", "exclude=FILE"),
    ("--phase final", "phase=\"final\""),
    ("--out", "out="),
];

impl View {
    fn way_to_all(&self) -> &'static str {
        if self.is_for_python { ".text(verbose=True)" } else { "--verbose" }
    }

    /// The run's folder, unless it would give something away in a result that is passed on.
    pub fn named_run(&self, report: &Report) -> Option<&Path> {
        self.run.as_deref().filter(|run| run.is_relative() && !report.details.is_anonymous)
    }
}

/// The lines that text takes on a narrow screen.
pub fn height(text: &str) -> usize {
    text.lines().map(|line| line.width().div_ceil(overview::WIDTH).max(1)).sum()
}

/// The verdict, one table, the cautions and the next step; or everything.
pub fn report(report: &Report, view: &View) -> String {
    if view.verbose {
        let sections = Sections::of(report, view.worst.unwrap_or(WORST_WHEN_VERBOSE)).in_order();
        return format!("{}\n{}", draw(&sections), next(report, view));
    }
    let overview = content::overview(report);

    let text = overview::draw(overview, &next(report, view), view.lines_above, view.way_to_all());
    match content::worst_recordings(report, view.worst.unwrap_or(0)) {
        diffs if diffs.is_empty() => text,
        diffs => format!("{text}\n{}", draw_blocks(&diffs, WIDTH)),
    }
}

pub fn comparison(comparison: &Comparison, view: &View) -> String {
    if view.verbose {
        return draw(&content::comparison(comparison));
    }
    let overview = content::comparison_overview(comparison);

    let all = view.way_to_all();
    let next = match comparison.passed {
        true => format!("Nothing to mend. {all} gives every figure."),
        false => format!("Add {all} for every figure, and for the recordings that changed most."),
    };
    let next = layout::paragraph("Next: ", &next, overview::WIDTH);
    overview::draw(overview, &next, view.lines_above, all)
}

/// The step that the verdict calls for, and then where the rest is.
fn next(report @ Report { summary, details }: &Report, view: &View) -> String {
    let run = view.named_run(report);
    let mut rest = match &view.page {
        Some(_) if details.is_anonymous => "Open the page for the charts.".into(),
        Some(page) => {
            let shown = page.file_name().filter(|_| page.is_absolute()).unwrap_or(page.as_os_str());
            format!("Open {} for the charts and each recording.", shown.to_string_lossy())
        }
        None if view.is_for_python => {
            "Call .save(html=FILE) for a page of charts and each recording.".into()
        }
        None => "Add --html FILE for a page of charts and each recording.".into(),
    };
    if !view.verbose {
        let verb = if view.is_for_python { "gives" } else { "prints" };
        rest += &format!(" {} {verb} every table.", view.way_to_all());
    }
    let mut step = content::next_step(summary, run).unwrap_or_default();
    if view.is_for_python {
        step = KEYWORDS.iter().fold(step, |step, (flag, keyword)| step.replace(flag, keyword));
    }
    let markers = std::iter::once("Next: ").chain(std::iter::repeat("      "));
    let lines = markers.zip(step.lines().chain([&*rest]));
    lines.map(|(marker, step)| layout::paragraph(marker, step, overview::WIDTH)).collect()
}

/// A plain table with a rule under its header. Columns that hold only figures align right.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> String {
    let column = |(index, title): (usize, &&str)| {
        let texts = || rows.iter().map(|row| row.get(index).map_or("", String::as_str));
        let is_figure = |text: &str| !text.starts_with(char::is_alphabetic);
        Column {
            title: title.to_string(),
            qualifier: String::new(),
            meaning: String::new(),
            is_in_legend: false,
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
    let shown = sections.iter().filter(|section| !section.blocks.is_empty()).enumerate();
    let section = |(index, Section { title, blocks }): (usize, &Section)| {
        let title = (index > 0).then(|| format!("\n{title}\n{}\n", "═".repeat(title.width())));
        title.unwrap_or_default() + &draw_blocks(blocks, WIDTH)
    };
    shown.map(section).collect()
}

pub(crate) fn draw_blocks(blocks: &[Block], width: usize) -> String {
    let mut out = String::new();
    let mut previous: Option<&Block> = None;
    // A terminal's next step stands last, where it stays on the screen.
    for block in blocks.iter().filter(|block| !matches!(block, Block::Next(_))) {
        let follows_on = matches!(
            (previous, block),
            (None | Some(Block::Heading(_)), _)
                | (Some(Block::Table(_) | Block::Note(_)), Block::Note(_))
        );
        if !follows_on {
            out.push('\n');
        }
        out += &draw_block(block, width);
        previous = Some(block);
    }
    out
}

fn draw_block(block: &Block, width: usize) -> String {
    let paragraph = |marker: &str, text: &str| layout::paragraph(marker, text, width);
    let each = |marker: &str, items: &[Entry]| -> String {
        items.iter().map(|item| paragraph(marker, &item.plain())).collect()
    };
    match block {
        Block::Lead(text) | Block::Next(text) | Block::Heading(text) | Block::Note(text) => {
            paragraph("", text)
        }
        Block::Answers(answers) => {
            let facts = answers.iter().map(|(question, it)| (question.to_string(), it.sentences()));
            layout::facts(&Vec::from_iter(facts), width)
        }
        Block::Cautions(items) => each("! ", items),
        Block::List(items) => each("- ", items),
        Block::Highlights(items) => items
            .iter()
            .map(|(name, item)| paragraph("", &format!("{name}: {}", item.plain())))
            .collect(),
        Block::Facts(facts) => layout::facts(facts, width),
        Block::Table(table) => layout::table(table, width),
        Block::Command(command) => format!("  {}\n", clean_line(command)),
        Block::Diff(diff) => paragraph("", &diff.title) + &layout::aligned(&diff.edits),
    }
}
