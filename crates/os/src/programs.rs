//! Splitting a command line, and finding the program that it names.

use std::path::{Path, PathBuf};

use crate::system::files::program_at;

/// The folders of `PATH`.
pub fn search_path() -> Vec<PathBuf> {
    std::env::var_os("PATH").map_or(Vec::new(), |path| std::env::split_paths(&path).collect())
}

/// The program `name` in the first of `folders` that has it. On Windows `.exe` may be left out.
pub fn find_program(name: &str, folders: impl IntoIterator<Item: AsRef<Path>>) -> Option<PathBuf> {
    let found = folders.into_iter().find_map(|folder| program_at(folder.as_ref().join(name)))?;
    std::path::absolute(found).ok()
}

/// Whether a backslash in a command line escapes the character `next`. On Windows it separates the
/// names in a path, and escapes only a quote.
pub fn backslash_escapes(next: char) -> bool {
    cfg!(unix) || is_quote(next)
}

/// Splits as a Unix shell does, but for [`backslash_escapes`]. `None` if a quote is left open.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    if cfg!(unix) { shlex::split(line) } else { shlex::split(&with_backslashes_kept(line)) }
}

fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'')
}

/// Doubles each backslash that a Unix shell would drop, unless it escapes a quote.
fn with_backslashes_kept(line: &str) -> String {
    let (mut kept, mut quote) = (String::new(), None);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        kept.push(character);
        match (character, quote) {
            ('\\', None | Some('"')) => {
                let is_escaped = |&next: &char| quote.map_or(is_quote(next), |open| open == next);
                kept.push(characters.next_if(is_escaped).unwrap_or('\\'));
            }
            (_, None) if is_quote(character) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let line = r#"C:\asr\t.exe "C:\My Models\$a" '\\nas\m' \\nas\m "say \"a\"" 'it'\''s' out\"#;
        let words = shlex::split(&with_backslashes_kept(line)).unwrap();
        let paths = [r"C:\asr\t.exe", r"C:\My Models\$a", r"\\nas\m", r"\\nas\m"];
        assert_eq!(words, [&paths[..], &["say \"a\"", "it's", r"out\"]].concat());
    }
}
