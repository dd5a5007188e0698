//! Tables, Markdown, CSV and HTML from a summary.
