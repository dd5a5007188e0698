//! Putting each term's spoken form in the place of its written one.

use asrmark_types::Term;

/// The terms of a recipe, longest first, so that "Docker Compose" wins over "Docker".
pub struct Glossary(Vec<(Vec<char>, Term)>);

impl Glossary {
    pub fn new(terms: impl Iterator<Item = Term>) -> Self {
        let mut entries: Vec<_> = terms.map(|term| (folded(&term.written), term)).collect();
        entries.sort_by_key(|(letters, _)| std::cmp::Reverse(letters.len()));
        Self(entries)
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.0.iter().map(|(_, term)| term)
    }

    /// What a voice should say for `text`, and the terms that are in it.
    pub fn pronounce(&self, text: &str) -> (String, Vec<Term>) {
        let (letters, lower): (Vec<_>, _) = (text.chars().collect(), folded(text));
        let (mut said, mut found, mut at) = (String::new(), Vec::new(), 0);
        while at < letters.len() {
            let entry = self.0.iter().find(|(written, _)| stands_at(written, &lower, at));
            let length = entry.map_or(1, |(written, _)| written.len());
            match entry.and_then(|(_, term)| term.spoken.first()) {
                Some(spoken) => said += spoken,
                None => said.extend(&letters[at..at + length]),
            }
            found
                .extend(entry.map(|(_, term)| term).filter(|term| !found.contains(*term)).cloned());
            at += length;
        }
        (said, found)
    }
}

/// Lower case with one character for each, so that positions stay the same.
fn folded(text: &str) -> Vec<char> {
    text.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect()
}

/// A part of a longer word is no match: neither SQL in PostgreSQL, nor C in C++.
fn stands_at(written: &[char], text: &[char], at: usize) -> bool {
    let joins = |neighbour: Option<&char>, edge: Option<&char>| {
        neighbour.zip(edge).is_some_and(|(&a, &b)| is_in_word(a) && is_in_word(b))
    };
    text[at..].starts_with(written)
        && !joins(text[..at].last(), written.first())
        && !joins(text.get(at + written.len()), written.last())
}

/// Han and kana are written without spaces, so a word may begin at any of them.
fn is_in_word(letter: char) -> bool {
    (letter.is_alphanumeric() || matches!(letter, '+' | '#'))
        && !matches!(letter, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pronounce(text: &str) -> (String, Vec<String>) {
        let terms = [("SQL", "sequel"), ("SQL Server", "MS"), ("C", "си"), ("C++", "си плюс плюс")];
        let terms = terms
            .map(|(written, spoken)| Term { written: written.into(), spoken: vec![spoken.into()] });
        let (said, found) = Glossary::new(terms.into_iter()).pronounce(text);
        (said, found.into_iter().map(|term| term.written).collect())
    }

    #[test]
    fn whole_terms_are_replaced_in_any_case() {
        assert_eq!(
            pronounce("sql-запрос, SQL."),
            ("sequel-запрос, sequel.".into(), vec!["SQL".into()])
        );
        assert_eq!(pronounce("打开SQL文件").0, "打开sequel文件");
    }

    #[test]
    fn the_longest_term_wins_and_parts_of_words_stay() {
        assert_eq!(pronounce("SQL Server на C++ и C").0, "MS на си плюс плюс и си");
        assert_eq!(pronounce("PostgreSQL, SQLite, C#"), ("PostgreSQL, SQLite, C#".into(), vec![]));
    }
}
