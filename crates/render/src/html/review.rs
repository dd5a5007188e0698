//! The page of `asrmark review`. It holds no data: its script asks the server for each item.

use askama::Template;

const STYLE: &str =
    concat!(include_str!("../../assets/page.css"), include_str!("../../assets/review/review.css"));
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("../../assets/text.js"),
    include_str!("../../assets/review/draft.js"),
    include_str!("../../assets/review/player.js"),
    include_str!("../../assets/review/estimate.js"),
    include_str!("../../assets/review/keys.js"),
    include_str!("../../assets/review/session.js"),
);

#[derive(Template)]
#[template(path = "review.html")]
struct Page;

pub fn page() -> String {
    Page.render().expect("the page holds only constants")
}

/// Its content security policy: only our own script may run, and only its server may be asked.
pub fn policy() -> String {
    super::policy_for(SCRIPT, STYLE, "media-src 'self'; connect-src 'self'")
}
