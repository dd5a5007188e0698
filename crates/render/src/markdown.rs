//! GitHub-flavoured Markdown, for a pull request or a job summary.

use std::collections::HashSet;

use asrmark_summary::{Comparison, Report};
use sha2::{Digest, Sha256};

use crate::clean::clean_line;
use crate::content::{self, Sections};
use crate::document::{Block, Column, Section, Table};
use crate::layout;

const WORST_RECORDINGS: usize = 3;
const HASH_COMMENT: &str = "\n<!-- asrmark ";

pub fn report(report: &Report) -> String {
    let sections = Sections::of(report, WORST_RECORDINGS).in_order();
    with_hash(&draw(&content::title(&report.summary), &sections))
}

/// People write into a Markdown report, so it ends with a hash that shows whether they have.
fn with_hash(markdown: &str) -> String {
    format!("{markdown}{HASH_COMMENT}{} -->\n", hex::encode(&Sha256::digest(markdown)[..8]))
}

/// Whether `text` is a report that nobody has changed. One from 0.1.0 has only its headings to show.
pub fn is_as_written(text: &str) -> bool {
    match text.rsplit_once(HASH_COMMENT) {
        Some((report, _)) => with_hash(report) == text,
        None => {
            text.starts_with("# Speech recognition")
                && text.contains("\n### As it was run\n")
                && text.contains("\n### What this does not show\n")
        }
    }
}

pub fn comparison(comparison: &Comparison) -> String {
    draw("Speech recognition: what changed", &content::comparison(comparison))
}

fn draw(title: &str, sections: &[Section]) -> String {
    let mut parts = vec![format!("# {}\n", escape(title))];
    let mut explained = HashSet::new();
    for (index, section) in sections.iter().filter(|s| !s.blocks.is_empty()).enumerate() {
        if index > 0 {
            parts.push(format!("## {}\n", section.title));
        }
        for block in &section.blocks {
            parts.push(draw_block(block));
            parts.extend(key(block, &mut explained));
        }
    }
    parts.join("\n")
}

/// What a table's columns mean, but for those that an earlier table has `explained`.
fn key<'a>(block: &'a Block, explained: &mut HashSet<&'a str>) -> Option<String> {
    let Block::Table(table) = block else { return None };
    let new = table.key().into_iter().filter(|(_, meaning)| explained.insert(meaning));
    let new = new.map(|(name, meaning)| format!("*{}:* {}\n", escape(&name), escape(meaning)));
    Some(new.collect::<String>()).filter(|key| !key.is_empty())
}

fn draw_block(block: &Block) -> String {
    let fact = |name: &str, text: &str| format!("- **{}:** {}\n", escape(name), escape(text));
    match block {
        Block::Lead(text) => format!("**{}**\n", escape(text)),
        Block::Note(text) => format!("{}\n", escape_line(text)),
        Block::Answers(answers) => {
            answers.iter().map(|(question, answer)| fact(question, &answer.sentences())).collect()
        }
        Block::Next(step) => format!("**Next:** {}\n", escape(step)),
        Block::Heading(text) => format!("### {}\n", escape(text)),
        Block::Cautions(items) => {
            items.iter().map(|item| format!("> - {}\n", escape_line(&item.plain()))).collect()
        }
        Block::List(items) => {
            items.iter().map(|item| format!("- {}\n", escape_line(&item.plain()))).collect()
        }
        Block::Highlights(items) => {
            items.iter().map(|(name, item)| fact(name, &item.plain())).collect()
        }
        Block::Facts(facts) => facts.iter().map(|(name, text)| fact(name, text)).collect(),
        Block::Table(table) => draw_table(table),
        Block::Command(command) => fenced("sh", &format!("{}\n", clean_line(command))),
        Block::Diff(diff) => {
            format!(
                "{}\n\n{}",
                escape_line(&diff.title),
                fenced("text", &layout::aligned(&diff.edits))
            )
        }
    }
}

fn draw_table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let title = |column: &Column| match column.qualifier.as_str() {
        "" => escape(&column.title),
        qualifier => escape(&format!("{} ({qualifier})", column.title)),
    };
    let alignment = |column: &Column| if column.holds_figures { "--:" } else { ":--" }.to_owned();
    let mut out = line(table.columns.iter().map(title).collect());
    out += &line(table.columns.iter().map(alignment).collect());
    for (index, row) in table.rows().enumerate() {
        let mut cells: Vec<String> = row.iter().map(|(_, cell)| escape(&cell.plain())).collect();
        if table.best == Some(index) {
            let name = &mut cells[table.naming_column()];
            *name = format!("**{name}**");
        }
        out += &line(cells);
    }
    out
}

/// A fence longer than any run of backticks inside it, which therefore cannot close it.
fn fenced(language: &str, lines: &str) -> String {
    let longest = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{lines}{fence}\n")
}

/// Text that stays text: no markup, table border, link, image, formula or mention.
fn escape(text: &str) -> String {
    let text = clean_line(text);
    let text = text.trim();
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let in_word = before.ends_with(char::is_alphanumeric);
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            // GitHub finds mentions and issue numbers after escapes are resolved; a word joiner hides them.
            '@' | '#' if !in_word && after.starts_with(char::is_alphanumeric) => {
                out.extend(['\\', c, '\u{2060}'])
            }
            '@' if is_domain(after) => out.extend([c, '\u{2060}']),
            '_' if in_word && after.starts_with(char::is_alphanumeric) => out.push(c),
            ':' if after.starts_with("//") => out += "\\:",
            '.' if before.ends_with("www") => out += "\\.",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

/// Whether the text starts as the host of a mail address does, which would become a link.
fn is_domain(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_".contains(c));
    rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// As [`escape`], at the start of a line, where a dash or a number would open a list.
fn escape_line(text: &str) -> String {
    let mut text = escape(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &text[digits..];
    if text.starts_with(['-', '+', '='])
        || (digits > 0 && (rest.starts_with(". ") || rest.starts_with(") ")))
    {
        text.insert(digits, '\\');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("a|b\n<img> *c* `d`"), r"a\|b &lt;img&gt; \*c\* \`d\`");
        assert_eq!(escape(r"a\|b"), r"a\\\|b");
        assert_eq!(escape("![x](https://a.example)"), r"!\[x\](https\://a.example)");
        assert_eq!(escape("@team"), "\\@\u{2060}team");
        assert_eq!(escape("me@a.example"), "me@\u{2060}a.example");
        assert_eq!(escape_line("1. one"), r"1\. one");
        assert_eq!(escape_line("- one"), r"\- one");
    }

    #[test]
    fn ordinary_names_are_left_readable() {
        for text in ["standard/ru@1.", "snr_db", "12.5% of whisper-tiny", "«ещё»"] {
            assert_eq!(escape_line(text), text);
        }
    }

    #[test]
    fn backticks_cannot_close_a_fence() {
        assert_eq!(fenced("text", "a ```` b\n"), "`````text\na ```` b\n`````\n");
    }
}
