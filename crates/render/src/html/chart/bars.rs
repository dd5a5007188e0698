//! Horizontal bars in named groups, each with its value written beside it.

use askama::Template;

use super::scale::largest;
use super::{Series, position};

#[derive(Template)]
#[template(path = "bars.html")]
pub struct Bars {
    groups: Vec<BarGroup>,
    longest: f64,
}

#[derive(Default)]
pub struct BarGroup {
    pub name: String,
    pub aside: String,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub series: Series,
    pub name: String,
    pub value: f64,
    pub label: String,
    /// Drawn as an outline, to set it apart from the bars around it.
    pub hollow: bool,
}

impl Bars {
    pub fn new(groups: Vec<BarGroup>) -> Self {
        let longest = largest(groups.iter().flat_map(|group| &group.bars).map(|bar| bar.value));
        Bars { groups, longest }
    }

    fn width(&self, bar: &Bar) -> String {
        position((bar.value / self.longest).max(0.0))
    }
}
