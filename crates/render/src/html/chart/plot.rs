//! Points on two axes, with lines between them.

use std::ops::Range;

use askama::Template;

use super::{Scale, Series, position};

#[derive(Template)]
#[template(path = "plot.html")]
pub struct Plot {
    pub x: Scale,
    pub y: Scale,
    pub x_title: String,
    pub y_title: String,
    pub points: Vec<Point>,
    /// Whether a line runs through each series' points, in their order.
    pub joined: bool,
    /// A dashed line runs through these points, as for a budget.
    pub guide: Vec<[f64; 2]>,
}

#[derive(Default)]
pub struct Point {
    pub series: Series,
    pub at: [f64; 2],
    /// An interval on the y axis.
    pub whisker: Option<[f64; 2]>,
    pub hollow: bool,
    /// Drawn beside the point where there is room.
    pub name: Option<String>,
    /// The point in words, for a tooltip and a screen reader.
    pub description: String,
}

struct Label<'a> {
    text: &'a str,
    at: [f64; 2],
    leftwards: bool,
    /// In pixels above the point.
    rise: f64,
}

impl Plot {
    const HEIGHT: f64 = 220.0;
    /// The width on a phone: labels that do not collide there collide nowhere.
    const NARROWEST: f64 = 250.0;

    fn left(&self, x: &f64) -> String {
        position(self.x.fraction(*x))
    }

    fn top(&self, y: &f64) -> String {
        position(1.0 - self.y.fraction(*y))
    }

    fn trends(&self) -> impl Iterator<Item = &[Point]> {
        self.points.windows(2).filter(|pair| self.joined && pair[0].series == pair[1].series)
    }

    /// The names that fit without covering each other or a point. The legend has them all.
    fn labels(&self) -> Vec<Label<'_>> {
        const LETTER: f64 = 7.0;
        const LINE: f64 = 12.0;
        let pixel = |point: &Point| {
            (
                self.x.fraction(point.at[0]) * Self::NARROWEST,
                self.y.fraction(point.at[1]) * Self::HEIGHT,
            )
        };
        let mut taken: Vec<_> =
            self.points.iter().map(pixel).map(|(x, y)| (x - 5.0..x + 5.0, y)).collect();
        let mut labels = Vec::new();
        for point in &self.points {
            let Some(text) = point.name.as_deref() else { continue };
            let ((x, y), width) = (pixel(point), text.chars().count() as f64 * LETTER);
            let (right, left) = (x + 9.0..x + 9.0 + width, x - 9.0 - width..x - 9.0);
            let places = [0.0, LINE, -LINE]
                .map(|rise| [(false, right.clone(), rise), (true, left.clone(), rise)]);
            let free = places.into_iter().flatten().find(|(_, span, rise)| {
                let covers = |(other, level): &(Range<f64>, f64)| {
                    (level - y - rise).abs() < LINE
                        && other.start < span.end
                        && span.start < other.end
                };
                span.start >= 0.0 && span.end <= Self::NARROWEST + LINE && !taken.iter().any(covers)
            });
            if let Some((leftwards, span, rise)) = free {
                taken.push((span, y + rise));
                labels.push(Label { text, at: point.at, leftwards, rise });
            }
        }
        labels
    }
}
