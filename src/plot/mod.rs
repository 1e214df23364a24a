//! Figures as plain data. The same figure is drawn into a file here, and on screen by the window.

mod file;
pub(crate) mod grid;
mod heat;
mod legend;
#[cfg(target_family = "wasm")]
mod lettering;

pub(crate) use file::{check_name, save};
pub(crate) use heat::{HeatMap, perceptual};
pub(crate) use legend::{Legend, write_label};
#[cfg(target_family = "wasm")]
use lettering::Bitmap;
#[cfg(not(target_family = "wasm"))]
use plotters::prelude::BitMapBackend as Bitmap;

pub(crate) type Rgb = [u8; 3];

// After Okabe and Ito's palette, whose colours stay apart for colour-blind eyes.
pub(crate) const GREEN: Rgb = [0, 150, 115];
pub(crate) const ORANGE: Rgb = [222, 112, 20];
pub(crate) const BLUE: Rgb = [40, 130, 205];
pub(crate) const PURPLE: Rgb = [196, 105, 165];
pub(crate) const GREY: Rgb = [135, 135, 135];

#[derive(Clone)]
pub(crate) struct Figure {
    pub title: String,
    pub panels: Vec<Panel>,
}

#[derive(Clone)]
pub(crate) enum Panel {
    Chart(Chart),
    HeatMap(HeatMap),
}

impl Figure {
    pub fn of_charts(title: impl Into<String>, charts: impl IntoIterator<Item = Chart>) -> Self {
        Self {
            title: title.into(),
            panels: charts.into_iter().map(Panel::Chart).collect(),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Chart {
    pub x_label: String,
    pub y_label: String,
    pub marks: Vec<Mark>,
    /// Values that the y axis shows whatever the data.
    pub y_includes: Vec<f64>,
    /// Whether a unit is as long on both axes, as on a map.
    pub to_scale: bool,
    /// Whether x holds the powers of ten of what is shown.
    pub log_x: bool,
    /// Likewise for y, in a file.
    pub log_y: bool,
    /// Whether y is a count, whose axis in the window has only whole numbers.
    pub counts: bool,
    /// If there are any, a file's x axis has these at 0, 1, 2…, and no numbers.
    pub categories: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Mark {
    /// For the legend, which leaves out marks without a name.
    pub name: String,
    pub colour: Rgb,
    pub shape: Shape,
}

#[derive(Clone)]
pub(crate) enum Shape {
    Line(Vec<[f64; 2]>),
    Dashed(Vec<[f64; 2]>),
    Dots(Vec<[f64; 2]>),
    Crosses(Vec<[f64; 2]>),
    /// x, low and high.
    Band(Vec<[f64; 3]>),
}

impl Chart {
    pub fn new(x_label: impl Into<String>, y_label: impl Into<String>) -> Self {
        Self {
            x_label: x_label.into(),
            y_label: y_label.into(),
            ..Self::default()
        }
    }

    pub fn mark(mut self, name: &str, colour: Rgb, shape: Shape) -> Self {
        self.marks.push(Mark {
            name: name.into(),
            colour,
            shape,
        });
        self
    }

    pub fn line(self, name: &str, colour: Rgb, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.mark(name, colour, Shape::Line(points.into_iter().collect()))
    }

    pub fn dashed(
        self,
        name: &str,
        colour: Rgb,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        self.mark(name, colour, Shape::Dashed(points.into_iter().collect()))
    }

    pub fn band(self, name: &str, colour: Rgb, points: impl IntoIterator<Item = [f64; 3]>) -> Self {
        self.mark(name, colour, Shape::Band(points.into_iter().collect()))
    }

    pub fn including(self, y: &[f64]) -> Self {
        Self {
            y_includes: y.to_vec(),
            ..self
        }
    }

    pub fn drawn_to_scale(self) -> Self {
        Self {
            to_scale: true,
            ..self
        }
    }

    fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        self.marks.iter().flat_map(|mark| mark.shape.outline())
    }

    /// What the x axis and the y axis must show.
    pub fn spans(&self, x_includes: &[f64]) -> [[f64; 2]; 2] {
        [(0, x_includes), (1, &self.y_includes)].map(|(axis, includes)| {
            let values = self.points().map(|point| point[axis]);
            extent(values.chain(includes.iter().copied()))
        })
    }

    /// Where a legend hides the fewest points: whether on the right, and whether at the top.
    pub fn emptiest_corner(&self, spans: [[f64; 2]; 2]) -> [bool; 2] {
        let is_near = |point: &[f64; 2], corner: [bool; 2]| {
            (0..2).all(|axis| {
                let [low, high] = spans[axis];
                let share = (point[axis] - low) / (high - low);
                (share - f64::from(corner[axis])).abs() < 0.3
            })
        };
        let corners = [[true, true], [false, true], [true, false], [false, false]];
        let crowding = |&corner: &_| self.points().filter(|at| is_near(at, corner)).count();
        corners.into_iter().min_by_key(crowding).unwrap_or_default()
    }
}

impl Shape {
    /// The points themselves, or the way round a band.
    pub fn outline(&self) -> Vec<[f64; 2]> {
        match self {
            Self::Line(points)
            | Self::Dashed(points)
            | Self::Dots(points)
            | Self::Crosses(points) => points.clone(),
            Self::Band(band) => band
                .iter()
                .map(|p| [p[0], p[1]])
                .chain(band.iter().rev().map(|p| [p[0], p[2]]))
                .collect(),
        }
    }
}

/// The least and greatest of `values`; 0 and 1 if there are none.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values
        .into_iter()
        .map(|x| [x, x])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        .unwrap_or([0.0, 1.0])
}

/// A number of an everyday size, without the noise of binary fractions.
pub(crate) fn tick(value: f64) -> String {
    tick_within(value, [value, value + 1e-3f64.max(value.abs())])
}

/// The same on an axis that runs from `low` to `high`, however short that is or far from 0.
pub(crate) fn tick_within(value: f64, [low, high]: [f64; 2]) -> String {
    let lengths = (value / (high - low)).abs();
    let digits = ((3.0 + lengths.log10()) as usize).clamp(7, 15);
    let value = crate::numbers::rounded(value, digits);
    match value.abs() {
        _ if lengths < 1e-9 || value == 0.0 => "0".into(),
        1e-6..1e7 => value.to_string(),
        _ => format!("{value:e}"),
    }
}

#[cfg(test)]
#[test]
fn ticks_tell_values_apart_at_any_scale() {
    assert_eq!([tick(0.1 + 0.2), tick(1e-17)], ["0.3", "0"]);
    assert_eq!(tick_within(2e-20, [0.0, 1e-19]), "2e-20");
    assert_eq!(tick_within(1e6 + 0.002, [1e6, 1e6 + 0.01]), "1000000.002");
}
