//! Text rules, error counts, terms and statistics.
