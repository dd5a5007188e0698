//! Fits an overview to a terminal's screen.

use std::collections::HashSet;

use unicode_width::UnicodeWidthStr;

use crate::document::{Block, Column, Overview, Table};
use crate::figures::count;
use crate::layout;
use crate::terminal::{draw_blocks, height};

/// The narrowest usual terminal. A pipe gets the same, so that a log reads as the screen did.
pub const WIDTH: usize = 80;
const MOST_LINES: usize = 60;
/// Each engine past this many adds its row to the limit.
const ROWS_WITHIN_LIMIT: usize = 7;
/// However much else there is, each list has this much room.
const FEWEST_LINES_IN_LIST: usize = 4;

/// What is explained. Explanations give way before any caution does.
#[derive(Clone, Copy, PartialEq)]
enum Explained {
    Pick,
    Answers,
    Columns,
}

/// `used` lines are already on the screen, and `next` is drawn. `rest` is the way to see everything.
pub fn draw(overview: Overview, next: &str, used: usize, rest: &str) -> String {
    let Overview { mut verdict, reasons, scope, mut table, extras, lines, cautions } = overview;
    let limit = MOST_LINES + table.rows().count().saturating_sub(ROWS_WITHIN_LIMIT);
    let moved = fit_table(&mut table, extras);
    let mut figures = layout::paragraph("", &scope, WIDTH) + &layout::table(&table, usize::MAX);
    figures.extend(moved.iter().map(|column| as_line(&table, column)));
    let lines: String = lines.iter().map(|line| layout::paragraph("", line, WIDTH)).collect();
    let legend = legend(table.columns.iter().chain(&moved));
    let statements = |items: &[String]| -> usize {
        items.iter().map(|item| height(&layout::paragraph("! ", first_sentence(item), WIDTH))).sum()
    };
    let needed = statements(&reasons) + statements(&cautions);

    let (mut top, mut middle, mut room) = (String::new(), String::new(), 0);
    for explained in [Explained::Columns, Explained::Answers, Explained::Pick] {
        if explained == Explained::Pick {
            drop_reasons(&mut verdict);
        }
        // The headline spells out the rate that ranks.
        let legend = if explained == Explained::Columns { &legend } else { "" };
        (top, middle) = (draw_blocks(&verdict, WIDTH), format!("{figures}{legend}{lines}"));
        let blank_lines = 2 + usize::from(!cautions.is_empty());
        let fixed = used + blank_lines + height(&top) + height(&middle) + height(next);
        room = limit.saturating_sub(fixed);
        if fixed + needed <= limit {
            break;
        }
    }
    let for_cautions =
        statements(&cautions).min(room.saturating_sub(statements(&reasons)).max(room / 2));
    let reasons = fit_list("- ", "reason", reasons, room - for_cautions, rest);
    top += &reasons;
    let cautions = fit_list("! ", "caution", cautions, room.saturating_sub(height(&reasons)), rest);
    let parts = [&top, &middle, &cautions, next];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

/// Leaves the short answers, and the reason for the first.
fn drop_reasons(verdict: &mut [Block]) {
    for block in verdict {
        if let Block::Answers(answers) = block {
            answers.iter_mut().skip(1).for_each(|(_, answer)| answer.aside.clear());
        }
    }
}

/// Adds the extras that fit. Returns the table's own columns that do not.
fn fit_table(table: &mut Table, extras: Vec<Table>) -> Vec<Column> {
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
    moved.reverse();
    moved
}

fn legend<'a>(columns: impl Iterator<Item = &'a Column>) -> String {
    let mut meanings = HashSet::new();
    let explained = columns.filter(|it| it.is_in_legend && meanings.insert(&it.meaning));
    let lines = explained.map(|it| format!("{} = {}", it.name(), first_sentence(&it.meaning)));
    lines.map(|line| layout::paragraph("  ", &line, WIDTH)).collect()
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
fn fit_list(marker: &str, noun: &str, mut items: Vec<String>, room: usize, rest: &str) -> String {
    let fits = |text: &str| height(text) <= room.max(FEWEST_LINES_IN_LIST);
    for at in (0..items.len()).rev() {
        if !fits(&list(marker, &items)) {
            items[at] = first_sentence(&items[at]).to_owned();
        }
    }
    let showing = |shown: usize| {
        let more = count(items.len() - shown, &format!("more {noun}"));
        let rest = (shown < items.len()).then(|| format!("{marker}{more}: see {rest}.\n"));
        list(marker, &items[..shown]) + &rest.unwrap_or_default()
    };
    (0..=items.len()).rev().map(showing).find(|text| fits(text)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Entry;

    /// Seven engines with long names, nine wide columns and `cautions` of three lines each.
    fn crowded(cautions: usize) -> String {
        let mut table =
            Table::of(0..7).text("Engine", "", |n| format!("{}{n}", "vendor/".repeat(4)));
        for metric in 0..9 {
            let meaning = format!("Meaning {metric}.");
            table = table.figures(&format!("M{metric}"), "", &meaning, |_| "100.0%").in_legend();
        }
        let answer = |question| (question, Entry::new("Yes", "Because. ".repeat(20)));
        let caution = |n| format!("Caution {n} is grave. {}", "Advice. ".repeat(20));
        let overview = Overview {
            verdict: vec![Block::Answers(["Pick", "How sure", "Time", "Money"].map(answer).into())],
            reasons: Vec::new(),
            scope: "7 recordings".into(),
            table: table.build(),
            extras: Vec::new(),
            lines: Vec::new(),
            cautions: (0..cautions).map(caution).collect(),
        };
        let text = draw(overview, "Next: go.\n", 5, "--verbose");
        assert!(height(&text) + 5 <= MOST_LINES && text.lines().all(|it| it.width() <= WIDTH));
        assert_eq!(text.matches("100.0%").count(), 63, "{text}");
        text
    }

    #[test]
    fn explanations_give_way_before_cautions_and_none_goes_unsaid() {
        assert!(crowded(2).contains("Meaning 8."));
        let tight = crowded(28);
        assert!(tight.matches("is grave").count() == 28 && !tight.contains("Meaning"), "{tight}");
        let full = crowded(50);
        let unlisted = 50 - full.matches("is grave").count();
        assert!(full.contains(&format!("! {unlisted} more cautions")), "{full}");
    }
}
