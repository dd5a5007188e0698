//! The three kinds of chart, as shapes for the templates to draw. They know nothing of speech.

mod bars;
mod plot;
mod scale;
mod timeline;

use askama::Template;

pub use bars::{Bar, BarGroup, Bars};
pub use plot::{Plot, Point};
pub use scale::Scale;
pub use timeline::{Moment, Timeline, Track};

#[derive(Template)]
#[template(path = "figure.html")]
pub struct Figure {
    pub title: String,
    pub caption: String,
    pub legend: Vec<(Series, String)>,
    pub drawing: Drawing,
}

pub enum Drawing {
    Plot(Plot),
    Bars(Bars),
    Timeline(Timeline),
}

/// An engine's colour and shape, the same in every chart. The shape tells it apart without colour.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Series(pub usize);

impl Series {
    const COLOURS: usize = 6;
    /// Seven shapes against six colours, so that no pair repeats before the 43rd engine.
    const SHAPES: [&str; 7] = [
        "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0z",
        "M-4.5-4.5h9v9h-9z",
        "M0-6l6 10.5h-12z",
        "M0-6.5l6.5 6.5-6.5 6.5-6.5-6.5z",
        "M0 6l6-10.5h-12z",
        "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
        "M-5.5-5.5h11l-3.5 5.5 3.5 5.5h-11l3.5-5.5z",
    ];

    fn class(&self) -> String {
        format!("s{}", self.0 % Self::COLOURS)
    }

    fn shape(&self) -> &'static str {
        Self::SHAPES[self.0 % Self::SHAPES.len()]
    }
}

/// A fraction of a chart's width or height, as SVG takes it.
fn position(fraction: f64) -> String {
    format!("{:.2}%", 100.0 * fraction)
}
