//! A quantity over the grid of a sweep. Its values come point by point, with the last axis changing
//! fastest, and may stop early.

use super::{Chart, HeatMap, Rgb, Shape, extent, tick};
use crate::error::{Result, bad};

pub(crate) const MAX_PANELS: usize = 12;

pub(crate) struct GridAxis<'a> {
    pub name: &'a str,
    /// With its unit.
    pub label: String,
    pub values: &'a [f64],
}

/// A value and its 95% interval, where they exist.
pub(crate) type Estimate = (Option<f64>, Option<[f64; 2]>);

/// `lengths` are those of the axes.
pub(crate) fn check_maps(lengths: impl Iterator<Item = usize>) -> Result<()> {
    match lengths.skip(2).product() {
        ..=MAX_PANELS => Ok(()),
        maps => Err(bad!(
            "the plot would need {maps} maps, one for each value of the third and later settings, \
             but can have at most {MAX_PANELS}"
        )),
    }
}

pub(crate) fn curve(
    axis: &GridAxis,
    label: &str,
    colour: Rgb,
    estimates: impl Iterator<Item = Estimate>,
) -> Chart {
    let mut points = Vec::from_iter(axis.values.iter().copied().zip(estimates));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let band = points.iter().filter_map(|&(x, (_, interval))| {
        let [low, high] = interval?;
        Some([x, low, high])
    });
    let band = Vec::from_iter(band);
    let line = points.iter().filter_map(|&(x, (y, _))| Some([x, y?]));
    let name = if band.is_empty() { "" } else { "95% interval" };
    // A few points must not pass for a smooth curve.
    let dots = line.clone().filter(|_| points.len() <= 12).collect();
    Chart::new(&axis.label, label)
        .band(name, colour, band)
        .line("", colour, line)
        .mark("", colour, Shape::Dots(dots))
}

/// Over the first two of at least two axes: one for each choice of the others, all on one scale.
pub(crate) fn maps(axes: &[GridAxis], label: &str, values: &[Option<f64>]) -> Vec<HeatMap> {
    let ([x, y], others) = axes.split_first_chunk().expect("a map has two axes");
    let sorted = [x, y].map(|axis| {
        let mut values = axis.values.to_vec();
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    });
    let count: usize = others.iter().map(|axis| axis.values.len()).product();
    let map = |number: usize| {
        let mut cells = vec![None; sorted[0].len() * sorted[1].len()];
        for (place, &value) in values[number..].iter().step_by(count).enumerate() {
            let column = sorted[0].partition_point(|&at| at < x.values[place / y.values.len()]);
            let row = sorted[1].partition_point(|&at| at < y.values[place % y.values.len()]);
            cells[column * sorted[1].len() + row] = value;
        }
        let mut labels = [x.label.clone(), y.label.clone(), label.into()];
        let mut stride = count;
        for axis in others {
            stride /= axis.values.len();
            let value = axis.values[number / stride % axis.values.len()];
            labels[0] += &format!(", at {} {}", axis.name, tick(value));
        }
        HeatMap {
            scale: extent(values.iter().flatten().copied()),
            ..HeatMap::new(labels, sorted.clone(), cells)
        }
    };
    (0..count.min(values.len())).map(map).collect()
}
