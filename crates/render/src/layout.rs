//! Paragraphs, tables and aligned diffs in a fixed-width font.

use asrmark_text::compare::{Edit, EditKind};
use unicode_width::UnicodeWidthStr;

use crate::clean::{clean_line, shorten};
use crate::document::{Cell, Column, Table};

pub const WIDTH: usize = 100;
/// A table may be this much wider, since splitting it for a column or two would read worse.
const OVERHANG: usize = 20;
const GAP: &str = "  ";
/// A column of text is never squeezed below this to make a table fit.
const NARROWEST: usize = 24;

/// Wrapped text. The marker starts its first line, and the others are indented to match.
pub fn paragraph(marker: &str, text: &str, width: usize) -> String {
    let indent = format!("\n{}", " ".repeat(marker.width()));
    let width = width.saturating_sub(marker.width()).max(NARROWEST);
    format!("{marker}{}\n", wrap(&clean_line(text), width).join(&indent))
}

/// Named texts that all start in one column, so that the eye can compare them.
pub fn facts(facts: &[(String, String)], width: usize) -> String {
    let names: Vec<String> =
        facts.iter().map(|(name, _)| format!("{}: ", clean_line(name))).collect();
    let longest = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let line = |(name, (_, text)): (&String, &(_, String))| {
        paragraph(&(name.clone() + &padding(name, longest)), text, width)
    };
    names.iter().zip(facts).map(line).collect()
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

/// A column's lines of text: the header's, then each cell's.
struct Lines<'a> {
    column: &'a Column,
    rows: Vec<Vec<String>>,
    width: usize,
}

/// The table, with its widest column of text wrapped if that brings it within `width`. One that is
/// still far too wide goes on below, with the rows' names again.
pub fn table(table: &Table, width: usize) -> String {
    let mut columns: Vec<Lines> = table.columns.iter().map(|c| Lines::of(c, usize::MAX)).collect();
    let span =
        |columns: &[Lines]| columns.iter().map(|lines| lines.width + GAP.len()).sum::<usize>();
    let excess = span(&columns).saturating_sub(width.saturating_add(GAP.len()));
    let Some((names, others)) = columns.split_at_mut_checked(table.naming_column() + 1) else {
        return String::new();
    };
    let prose = others.iter_mut().filter(|lines| !lines.column.holds_figures && excess > 0);
    if let Some(lines) = prose.max_by_key(|lines| lines.width) {
        *lines = Lines::of(lines.column, lines.width.saturating_sub(excess).max(NARROWEST));
    }
    let room = width.saturating_add(OVERHANG).saturating_sub(span(names)).max(NARROWEST);
    let parts = break_lines(others, room, |lines| lines.width + GAP.len() - 1);
    let parts = parts.iter().map(|part| side_by_side(&Vec::from_iter(names.iter().chain(*part))));
    parts.collect::<Vec<_>>().join("\n")
}

fn side_by_side(columns: &[&Lines]) -> String {
    let line = |cell: &dyn Fn(&Lines) -> String| {
        let cells: Vec<String> = columns.iter().map(|lines| cell(lines)).collect();
        format!("{}\n", cells.join(GAP).trim_end())
    };
    let mut out = String::new();
    for row in 0..columns[0].rows.len() {
        let height = columns.iter().map(|lines| lines.rows[row].len()).max().unwrap_or(0);
        out.extend((0..height).map(|number| line(&|lines| lines.padded(row, number))));
        if row == 0 {
            out += &line(&|lines| "─".repeat(lines.width));
        }
    }
    out
}

impl<'a> Lines<'a> {
    fn of(column: &'a Column, width: usize) -> Self {
        let header = [&column.title, &column.qualifier].into_iter().filter(|line| !line.is_empty());
        let header = header.map(|line| clean_line(line).into_owned()).collect();
        let cells = column.cells.iter().map(|cell| wrap_cell(cell, width));
        let rows: Vec<Vec<String>> = std::iter::once(header).chain(cells).collect();
        let width = rows.iter().flatten().map(|line| line.width()).max().unwrap_or(0);
        Lines { column, rows, width }
    }

    fn padded(&self, row: usize, line: usize) -> String {
        let text = self.rows[row].get(line).map_or("", String::as_str);
        let padding = padding(text, self.width);
        if self.column.holds_figures { padding + text } else { format!("{text}{padding}") }
    }
}

/// A list breaks between its items, and prose between its words.
fn wrap_cell(cell: &Cell, width: usize) -> Vec<String> {
    if cell.0.len() < 2 {
        return wrap(&clean_line(&cell.plain()), width);
    }
    let items: Vec<String> =
        cell.0.iter().map(|item| clean_line(&item.plain()).into_owned()).collect();
    break_lines(&items, width, |item| item.width() + 1).iter().map(|line| line.join(", ")).collect()
}

/// The reference over the hypothesis, word under word, with each error in brackets.
///
/// A terminal that reorders Persian keeps brackets with their words, but not marks on a third line.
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

#[cfg(test)]
mod tests {
    use crate::document::{Block, Table};

    fn drawn(blocks: Vec<Block>, width: usize) -> String {
        let [Block::Table(table)] = &blocks[..] else { panic!("one table was expected") };
        super::table(table, width)
    }

    #[test]
    fn figures_align_right_and_empty_columns_are_left_out() {
        let table = Table::of([("ёж", Some("5%")), ("日本語", None)])
            .text("Name", "", |row| row.0)
            .figures("p95", "", "", |_| None::<String>)
            .figures("WER", "all", "", |row| row.1);
        let expected = "Name    WER\n        all\n──────  ───\nёж       5%\n日本語    –\n";
        assert_eq!(drawn(table.titled("", ""), 100), expected);
    }

    #[test]
    fn a_table_of_many_engines_goes_on_below_with_its_names() {
        let mut table = Table::of(["pink"]).text("noise", "", |name| *name);
        for engine in 0..20 {
            table = table.figures(&format!("engine-{engine:02}"), "", "", |_| "1%");
        }
        let text = drawn(table.titled("", ""), 100);
        assert_eq!((text.matches("pink").count(), text.matches("1%").count()), (2, 20));
        assert!(text.lines().all(|line| line.chars().count() <= 120));
    }
}
