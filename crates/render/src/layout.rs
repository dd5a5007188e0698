//! Paragraphs, tables and aligned diffs in a fixed-width font.

use asrmark_text::compare::{Edit, EditKind};
use unicode_width::UnicodeWidthStr;

use crate::clean::{clean_line, shorten};
use crate::document::{Cell, Column, Table};

pub const WIDTH: usize = 100;
const GAP: &str = "  ";
/// A column of text is never squeezed below this to make a table fit.
const NARROWEST: usize = 24;

/// Wrapped text. The marker starts its first line, and the others are indented to match.
pub fn paragraph(marker: &str, text: &str) -> String {
    let indent = format!("\n{}", " ".repeat(marker.len()));
    format!("{marker}{}\n", wrap(&clean_line(text), WIDTH - marker.len()).join(&indent))
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let words: Vec<&str> = text.split(' ').collect();
    break_lines(&words, width, |word| word.width()).iter().map(|line| line.join(" ")).collect()
}

/// Fills each line with as many items as fit, a space apart.
fn break_lines<T>(items: &[T], width: usize, width_of: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut lines = Vec::new();
    let (mut start, mut used) = (0, 0);
    for (index, item) in items.iter().enumerate() {
        if index > start && used + width_of(item) > width {
            lines.push(&items[start..index]);
            (start, used) = (index, 0);
        }
        used += width_of(item) + 1;
    }
    lines.push(&items[start..]);
    lines
}

fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

/// The table, with its widest column of text wrapped if that brings it within `width`.
pub fn table(table: &Table, width: usize) -> String {
    let mut columns: Vec<_> = table.columns.iter().map(|c| lines_of_cells(c, usize::MAX)).collect();
    let excess =
        columns.iter().map(|cells| widest(cells) + GAP.len()).sum::<usize>().saturating_sub(width);
    let prose = table.columns.iter().zip(&mut columns).skip(table.naming_column() + 1);
    let prose = prose.filter(|(column, _)| !column.holds_figures && excess > 0);
    if let Some((column, cells)) = prose.max_by_key(|(_, cells)| widest(cells)) {
        *cells = lines_of_cells(column, widest(cells).saturating_sub(excess).max(NARROWEST));
    }
    let widths: Vec<usize> = columns.iter().map(|cells| widest(cells)).collect();
    for (cells, width) in columns.iter_mut().zip(&widths) {
        cells.insert(1, vec!["─".repeat(*width)]);
    }

    let mut out = String::new();
    for row in 0..columns.first().map_or(0, Vec::len) {
        for line in 0..columns.iter().map(|cells| cells[row].len()).max().unwrap_or(0) {
            let cell = |((column, cells), width): ((&Column, &Vec<Vec<String>>), &usize)| {
                let text = cells[row].get(line).map_or("", String::as_str);
                let padding = padding(text, *width);
                if column.holds_figures { padding + text } else { format!("{text}{padding}") }
            };
            let cells: Vec<String> =
                table.columns.iter().zip(&columns).zip(&widths).map(cell).collect();
            out += cells.join(GAP).trim_end();
            out.push('\n');
        }
    }
    out
}

fn widest(cells: &[Vec<String>]) -> usize {
    cells.iter().flatten().map(|line| line.width()).max().unwrap_or(0)
}

/// The header's lines, then each cell's. A list breaks between its items, and prose between words.
fn lines_of_cells(column: &Column, width: usize) -> Vec<Vec<String>> {
    let header = [&column.title, &column.qualifier].into_iter().filter(|line| !line.is_empty());
    let header = header.map(|line| clean_line(line).into_owned()).collect();
    let lines = |cell: &Cell| {
        if cell.0.len() < 2 {
            return wrap(&clean_line(&cell.plain()), width);
        }
        let items: Vec<String> =
            cell.0.iter().map(|item| clean_line(&item.plain()).into_owned()).collect();
        break_lines(&items, width, |item| item.width() + 1)
            .iter()
            .map(|line| line.join(", "))
            .collect()
    };
    std::iter::once(header).chain(column.cells.iter().map(lines)).collect()
}

/// The reference over the hypothesis, word under word, with each error in brackets.
///
/// Brackets travel with their words when a terminal reorders Persian; a third line of marks would not.
pub fn aligned(edits: &[Edit]) -> String {
    const LONGEST_WORD: usize = 40;
    let word = |edit: &Edit, text: &str| {
        let text = clean_line(&shorten(text, LONGEST_WORD)).into_owned();
        if edit.kind == EditKind::Equal { text } else { format!("[{text}]") }
    };
    let pairs: Vec<[String; 2]> = edits
        .iter()
        .map(|edit| [word(edit, &edit.reference), word(edit, &edit.hypothesis)])
        .collect();
    let width_of = |pair: &[String; 2]| pair[0].width().max(pair[1].width());

    let mut out = String::new();
    for line in break_lines(&pairs, WIDTH - "  ref ".len(), width_of) {
        for (side, label) in ["ref", "hyp"].into_iter().enumerate() {
            let padded = |pair: &[String; 2]| {
                format!(" {}{}", pair[side], padding(&pair[side], width_of(pair)))
            };
            let words: String = line.iter().map(padded).collect();
            out += &format!("  {label}{}\n", words.trim_end());
        }
    }
    out
}
