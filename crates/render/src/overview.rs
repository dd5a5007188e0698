//! Fits an overview to a terminal's screen.

use unicode_width::UnicodeWidthStr;

use crate::document::{Column, Overview, Table};
use crate::figures::count;
use crate::layout;
use crate::terminal::height;

/// The narrowest usual terminal. A pipe gets the same, so that a log reads as the screen did.
pub const WIDTH: usize = 80;
const MOST_LINES: usize = 60;
/// Each engine past this many adds its row to the limit.
const ROWS_WITHIN_LIMIT: usize = 7;
/// However much else there is, each list has this much room.
const FEWEST_LINES_IN_LIST: usize = 6;

/// `used` lines are already on the screen, and `verdict` and `next` are drawn.
pub fn draw(overview: Overview, verdict: &str, next: &str, used: usize) -> String {
    let Overview { reasons, mut table, extras, lines, cautions, scope, .. } = overview;
    let limit = MOST_LINES + table.rows().count().saturating_sub(ROWS_WITHIN_LIMIT);
    let mut figures = layout::paragraph("", &scope, WIDTH) + &fit_table(&mut table, extras);
    figures.extend(lines.iter().map(|line| layout::paragraph("", line, WIDTH)));

    let blank_lines = 2 + usize::from(!cautions.is_empty());
    let fixed = used + blank_lines + [verdict, &figures, next].map(height).iter().sum::<usize>();
    let room = limit.saturating_sub(fixed);
    let for_cautions = height(&list("! ", &cautions)).min(room / 2);
    let reasons = fit_list("- ", "reason", reasons, room - for_cautions);
    let cautions = fit_list("! ", "caution", cautions, room.saturating_sub(height(&reasons)));
    let parts = [&format!("{verdict}{reasons}"), &figures, &cautions, next];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

/// The table and its legend. A column that does not fit becomes a line below; extras are left out.
fn fit_table(table: &mut Table, extras: Vec<Table>) -> String {
    let fits =
        |table: &Table| layout::table(table, usize::MAX).lines().all(|line| line.width() <= WIDTH);
    let mut moved = Vec::new();
    while !fits(table) && table.columns.len() > table.naming_column() + 2 {
        moved.extend(table.columns.pop());
    }
    for extra in extras.into_iter().filter(|_| moved.is_empty()) {
        let before = table.columns.len();
        table.columns.extend(extra.columns);
        if !fits(table) {
            table.columns.truncate(before);
        }
    }
    let mut text = layout::table(table, usize::MAX);
    text.extend(moved.iter().rev().map(|column| as_line(table, column)));
    let mut explained = Vec::from_iter(table.columns.iter().chain(moved.iter().rev()));
    explained.retain(|column| column.is_in_legend);
    for (at, column) in explained.iter().enumerate() {
        if explained[..at].iter().all(|earlier| earlier.meaning != column.meaning) {
            let line = format!("{} = {}", column.name(), first_sentence(&column.meaning));
            text += &layout::paragraph("  ", &line, WIDTH);
        }
    }
    text
}

/// With the engines' names if they take little room.
fn as_line(table: &Table, column: &Column) -> String {
    let names = &table.columns[table.naming_column()].cells;
    let line = |label: &str, cells: Vec<String>| {
        layout::paragraph("", &format!("{}{label}: {}.", column.name(), cells.join(", ")), WIDTH)
    };
    let cells = column.cells.iter().map(|cell| cell.plain());
    let named = names.iter().zip(cells.clone()).map(|(it, cell)| format!("{} {cell}", it.plain()));
    let (named, bare) = (line("", named.collect()), line(", row by row", cells.collect()));
    if height(&named) <= height(&bare) { named } else { bare }
}

fn first_sentence(text: &str) -> &str {
    text.find(". ").map_or(text, |end| &text[..=end])
}

fn list(marker: &str, items: &[String]) -> String {
    items.iter().map(|item| layout::paragraph(marker, item, WIDTH)).collect()
}

/// Where there is too little room, items lose their advice, from the last one up. Those that still
/// do not fit are counted.
fn fit_list(marker: &str, noun: &str, mut items: Vec<String>, room: usize) -> String {
    let fits = |text: &str| height(text) <= room.max(FEWEST_LINES_IN_LIST);
    for at in (0..items.len()).rev() {
        if !fits(&list(marker, &items)) {
            items[at] = first_sentence(&items[at]).to_owned();
        }
    }
    let showing = |shown: usize| {
        let more = count(items.len() - shown, &format!("more {noun}"));
        let rest = (shown < items.len()).then(|| format!("{marker}{more}: see --verbose.\n"));
        list(marker, &items[..shown]) + &rest.unwrap_or_default()
    };
    (0..=items.len()).rev().map(showing).find(|text| fits(text)).unwrap_or_default()
}
