//! Absolute paths, cut down to their last name.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::fingerprint;

/// Stands for the folders that are left out.
pub(super) const FOLDERS: &str = "...";
const SEPARATORS: [char; 2] = ['/', '\\'];
/// What starts like this is a URL's route or a device, and says nothing of the user.
const ROUTES: [&str; 9] = ["v1", "v2", "v3", "api", "openai", "audio", "ws", "asr", "dev"];
const LONGEST_NAME_BYTES: usize = 255;

/// What may stand before a path, and then the path's first separator, plain or escaped for JSON.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"^|[\s"'`=:,;(\[{<>|@]|\\[nrt]|file://|[\s'"]-[A-Za-z]"#;
    Regex::new(&format!(
        r"(?:{before})(\\*/[^/\\\s]|(?:[A-Z]:/|[A-Za-z]:\\)[\\/]*[^/\\\s]|\\\\\w+\\)"
    ))
    .expect("the pattern is valid")
});

/// On this system or another: a journal or a manifest may come from anywhere.
pub fn is_absolute(path: &str) -> bool {
    match path.as_bytes() {
        [b'/', _, ..] | [b'\\', b'\\', ..] => true,
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    }
}

fn names(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(SEPARATORS).filter(|name| !name.is_empty())
}

/// A relative path as it was typed, and of an absolute one the last name.
pub fn last_name(path: &Path) -> String {
    short_names(&[&path.to_string_lossy()]).map_or(path.display().to_string(), |one| one.concat())
}

/// Cuts the absolute paths among `all` to the fewest last names that keep all of them apart.
/// `None` if there is no such path.
pub fn short_names(all: &[&str]) -> Option<Vec<String>> {
    let absolute = all.iter().filter(|each| is_absolute(each));
    let deepest = absolute.map(|path| names(path).count()).max()?;
    let cut = |kept: usize| {
        let short = move |each: &&str| match is_absolute(each) {
            true => {
                let names = Vec::from_iter(names(each));
                names[names.len().saturating_sub(kept)..].join("/")
            }
            false => (*each).to_owned(),
        };
        all.iter().map(short).collect::<Vec<_>>()
    };
    let distinct = all.iter().collect::<HashSet<_>>().len();
    (1..=deepest).map(cut).find(|short| short.iter().collect::<HashSet<_>>().len() == distinct)
}

/// `/home/ann/run.py` becomes `.../run.py`, and a folder of this machine just `...`.
pub fn hide_paths(text: &str) -> Cow<'_, str> {
    replace_paths(text, |_, path| Some(hidden(path)))
}

/// As [`hide_paths`], for a transcript. A speaker may dictate a path, so only those go that exist
/// under the home, working or temporary folder.
pub fn hide_own_paths(text: &str) -> Cow<'_, str> {
    replace_paths(text, |_, path| {
        let own = [std::env::home_dir(), std::env::current_dir().ok(), Some(std::env::temp_dir())];
        let mut own = own.into_iter().flatten().filter(|folder| folder.parent().is_some());
        let file = on_disk(path);
        (own.any(|folder| file.starts_with(folder)) && file.exists()).then(|| hidden(path))
    })
}

/// `/models/tiny` becomes `...1a2b3c4d/tiny`, whose digits tell it from a `tiny` elsewhere.
pub fn mark_paths(text: &str) -> Cow<'_, str> {
    replace_paths(text, |before, path| {
        let mark = format!("{FOLDERS}{}", fingerprint(path.trim_end_matches('/').as_bytes()));
        // A working folder's name says nothing of the engine, and may be the user's own.
        Some(match before.ends_with("cwd=") {
            true => mark,
            false => format!("{mark}/{}", names(path).next_back()?),
        })
    })
}

fn hidden(path: &str) -> String {
    match names(path).next_back().filter(|_| !on_disk(path).is_dir()) {
        Some(name) => format!("{FOLDERS}/{name}"),
        None => FOLDERS.to_owned(),
    }
}

fn on_disk(path: &str) -> PathBuf {
    path.replace("\\/", "/").into()
}

/// `replacement` gets the text before a path, and the path.
fn replace_paths(text: &str, replacement: impl Fn(&str, &str) -> Option<String>) -> Cow<'_, str> {
    if !text.contains(SEPARATORS) {
        return text.into();
    }
    let (mut out, mut copied, mut from) = (String::new(), 0, 0);
    while let Some(start) = START.captures_at(text, from).and_then(|found| found.get(1)) {
        let (before, rest) = text.split_at(start.start());
        let path = &rest[..length(before, rest)];
        from = (before.len() + path.len()).max(start.end());
        let mut names = names(path);
        let is_path = names.next().is_some_and(|first| !ROUTES.contains(&first))
            && names.next().is_some()
            || (path.len() > 1 && !path.starts_with("/dev/") && on_disk(path).exists());
        if let Some(replacement) = is_path.then(|| replacement(before, path)).flatten() {
            out.extend([&before[copied..], &replacement]);
            copied = before.len() + path.len();
        }
    }
    if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
}

/// The length of the path with which `rest` starts. A space is part of it between quotes, and
/// where the folder of that name exists.
fn length(before: &str, rest: &str) -> usize {
    let is_windows = !rest.trim_start_matches('\\').starts_with('/');
    let word_end = |from: usize| {
        let ends = |&(at, letter): &(usize, char)| match letter {
            '\\' => !is_windows && !rest[from + at..].trim_start_matches('\\').starts_with('/'),
            ':' => from + at > 1,
            _ => letter.is_whitespace() || "\"'`,;()[]{}<>|".contains(letter),
        };
        rest[from..].char_indices().find(ends).map_or(rest.len(), |(at, _)| from + at)
    };
    let near = |from: usize| &rest[from..rest.floor_char_boundary(from + LONGEST_NAME_BYTES)];
    let mut end = word_end(0);
    let quote = before.chars().next_back().filter(|letter| "\"'".contains(*letter));
    if let Some((more, _)) = quote.and_then(|quote| near(end).split_once(quote))
        && more.contains(SEPARATORS)
        && ![" /", " -", ":", "\n", "\\n"].iter().any(|sign| more.contains(sign))
    {
        end += more.len();
    }
    while on_disk(&rest[..end]).parent().is_some_and(Path::is_dir) {
        let name = near(end).split(SEPARATORS).next().unwrap_or_default();
        let word_ends = name.match_indices(|letter: char| !letter.is_alphanumeric());
        let mut ends = word_ends.map(|(at, _)| at).chain([name.len()]);
        match ends.rfind(|&at| at > 0 && on_disk(&rest[..end + at]).is_dir()) {
            Some(more) => end = word_end(end + more),
            None => break,
        }
    }
    rest[..end].trim_end_matches(['\\', '.']).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_only_its_last_name() {
        for (text, hidden) in [
            ("File \"/no/ann b/x.py\", line 3", "File \".../x.py\", line 3"),
            ("open /no/ann/a.wav: input/output error", "open .../a.wav: input/output error"),
            (r#"{"m":"\/no\/ann\/m.bin\n/no/b"}"#, r#"{"m":".../m.bin\n.../b"}"#),
            (r"at C:\Users\ann\x.py and file:///no/a/b.", "at .../x.py and file://.../b."),
            (r"at d:\ann\x.py", "at .../x.py"),
            ("PATH=/no/a/x:/no/b/y -I/no/c/z", "PATH=.../x:.../y -I.../z"),
            ("sh -c '/no/a/x.sh /no/b/y'", "sh -c '.../x.sh .../y'"),
        ] {
            assert_eq!(hide_paths(text), hidden);
            assert_eq!(hide_paths(hidden), hidden);
        }
    }

    #[test]
    fn what_is_no_path_stays() {
        let text = "POST /v1/audio/x to http://h/a/b?c=1, /inference, 1/2/3, a / b, </p> /dev/null";
        assert_eq!(hide_paths(text), text);
        assert_eq!(hide_own_paths("go to /usr/bin"), "go to /usr/bin");
    }

    #[test]
    fn a_folder_with_a_space_is_hidden_whole() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("Ann (B), Ltd");
        std::fs::create_dir(&folder).unwrap();
        let text = format!("no {0}/a.wav in {1}", folder.display(), scratch.path().display());
        assert_eq!(hide_paths(&text), "no .../a.wav in ...");
        assert_eq!(hide_paths(&format!("HOME='{}', x", folder.display())), "HOME='...', x");
    }

    #[test]
    fn marked_paths_differ_where_the_paths_do() {
        let [one, other] = ["/no/a/tiny", "/no/b/tiny"].map(mark_paths);
        assert!(one != other && one.ends_with("/tiny") && !one.contains("/no"), "{one}");
        assert_eq!(mark_paths(&one), one);
        assert!(!mark_paths("x,cwd=/no/ann").contains("ann"));
    }

    #[test]
    fn short_names_stay_distinct() {
        assert_eq!(short_names(&["a", "b/c"]), None);
        assert_eq!(short_names(&["/x/a/1", r"C:\x\b\2", "u/3"]).unwrap(), ["1", "2", "u/3"]);
        assert_eq!(short_names(&["/x/a/1", "/x/b/1"]).unwrap(), ["a/1", "b/1"]);
    }
}
