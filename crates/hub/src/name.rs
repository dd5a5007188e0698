//! Names that become paths in the cache, and so must not lead out of it.

use std::fmt;

const DEFAULT_REVISION: &str = "main";

pub struct RepoName {
    pub id: String,
    /// A branch, a tag or a commit.
    pub revision: String,
}

impl RepoName {
    pub fn parse(text: &str) -> Option<Self> {
        let (id, revision) = text.split_once('@').unwrap_or((text, DEFAULT_REVISION));
        let valid = is_inner_path(id) && id.matches('/').count() == 1 && is_inner_path(revision);
        valid.then(|| Self { id: id.to_owned(), revision: revision.to_owned() })
    }
}

impl fmt::Display for RepoName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.revision.as_str() {
            DEFAULT_REVISION => write!(out, "{}", self.id),
            revision => write!(out, "{}@{revision}", self.id),
        }
    }
}

/// Whether `path` is relative and goes only downwards.
pub fn is_inner_path(path: &str) -> bool {
    path.split('/').all(is_plain_name)
}

/// As [`is_inner_path`], for a repository's files, whose names may hold nearly anything.
pub fn is_inner_file(path: &str) -> bool {
    let forbidden: &[char] = if cfg!(windows) { &['\0', '\\', ':'] } else { &['\0'] };
    !path.contains(forbidden) && path.split('/').all(|name| !matches!(name, "" | "." | ".."))
}

pub fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c))
}

pub fn is_commit(text: &str) -> bool {
    is_hex(text, 40)
}

pub fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
