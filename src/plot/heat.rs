//! A value over a grid of two settings.

use super::{Rgb, extent};

#[derive(Clone)]
pub(crate) struct HeatMap {
    /// Of x, y and the value.
    pub labels: [String; 3],
    /// The cells' centres along x and y, rising.
    pub axes: [Vec<f64>; 2],
    /// Column by column.
    pub values: Vec<Option<f64>>,
    /// The values at the ends of the colour scale.
    pub scale: [f64; 2],
    /// A line to draw over the cells, in pieces, and its name.
    pub line: Vec<[[f64; 2]; 2]>,
    pub line_name: String,
}

impl HeatMap {
    pub fn new(labels: [String; 3], axes: [Vec<f64>; 2], values: Vec<Option<f64>>) -> Self {
        let scale = extent(values.iter().flatten().copied());
        Self {
            labels,
            axes,
            values,
            scale,
            line: Vec::new(),
            line_name: String::new(),
        }
    }

    pub fn value(&self, column: usize, row: usize) -> Option<f64> {
        self.values[column * self.axes[1].len() + row]
    }

    pub fn colour(&self, value: f64) -> Rgb {
        perceptual(((value - self.scale[0]) / (self.scale[1] - self.scale[0]).max(1e-300)) as f32)
    }

    /// The cells' borders along an axis: halfway between their centres.
    pub fn edges(&self, axis: usize) -> Vec<f64> {
        let at = &self.axes[axis];
        let last = self.axes[axis].len() - 1;
        let halves = if last == 0 {
            [0.5; 2]
        } else {
            [(at[1] - at[0]) / 2.0, (at[last] - at[last - 1]) / 2.0]
        };
        let between = at.array_windows().map(|[a, b]| (a + b) / 2.0);
        [at[0] - halves[0]]
            .into_iter()
            .chain(between)
            .chain([at[last] + halves[1]])
            .collect()
    }

    /// Where the values cross `level`, by marching squares between the cells' centres.
    pub fn contour(&self, level: f64) -> Vec<[[f64; 2]; 2]> {
        let [xs, ys] = &self.axes;
        let mut pieces = Vec::new();
        for (i, j) in (1..xs.len()).flat_map(|i| (1..ys.len()).map(move |j| (i, j))) {
            let corners = [(i - 1, j - 1), (i, j - 1), (i, j), (i - 1, j)];
            let [Some(a), Some(b), Some(c), Some(d)] =
                corners.map(|(i, j)| Some([xs[i], ys[j], self.value(i, j)?]))
            else {
                continue;
            };
            let crossed = [[a, b], [b, c], [c, d], [d, a]]
                .into_iter()
                .filter(|[p, q]| (p[2] >= level) != (q[2] >= level));
            let crossing = |[p, q]: [[f64; 3]; 2]| {
                [0, 1].map(|k| p[k] + (q[k] - p[k]) * (level - p[2]) / (q[2] - p[2]))
            };
            pieces.extend(crossed.map(crossing).collect::<Vec<_>>().as_chunks().0);
        }
        pieces
    }
}

/// A colour for 0 to 1, from deep blue through teal to yellow. It is a path through the Oklab
/// colour space on which lightness rises evenly, so equal steps look equal, in grey print too.
pub(crate) fn perceptual(t: f32) -> Rgb {
    let t = t.clamp(0.0, 1.0);
    let lightness = 0.30 + 0.62 * t;
    let hue = (290.0 - 190.0 * t).to_radians();
    let chroma = 0.095 + 0.26 * (t - 0.4) * (t - 0.4);
    let lab = glam::Vec3::new(lightness, chroma * hue.cos(), chroma * hue.sin());
    let times =
        |rows: [[f32; 3]; 3], v: glam::Vec3| glam::Vec3::from(rows.map(|row| v.dot(row.into())));
    let cones = times(
        [
            [1.0, 0.396_34, 0.215_80],
            [1.0, -0.105_56, -0.063_85],
            [1.0, -0.089_48, -1.291_49],
        ],
        lab,
    );
    let to_rgb = [
        [4.076_74, -3.307_71, 0.230_97],
        [-1.268_44, 2.609_76, -0.341_32],
        [-0.004_20, -0.703_42, 1.707_61],
    ];
    times(to_rgb, cones * cones * cones)
        .to_array()
        .map(|linear| (255.0 * linear.clamp(0.0, 1.0).powf(1.0 / 2.2)) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contour_of_a_plane_is_its_straight_line() {
        let axes = [vec![0.0, 1.0, 3.0, 4.0], vec![0.0, 2.0, 5.0]];
        let values = axes[0]
            .iter()
            .flat_map(|x| axes[1].iter().map(move |y| Some(x + y)))
            .collect();
        let line = HeatMap::new(Default::default(), axes, values).contour(4.5);
        assert!(line.len() >= 3);
        assert!(
            line.iter()
                .flatten()
                .all(|[x, y]| (x + y - 4.5).abs() < 1e-12)
        );
    }

    #[test]
    fn the_colour_scale_grows_lighter_all_the_way() {
        let luma = |k: u8| {
            perceptual(f32::from(k) / 20.0)
                .iter()
                .zip([21, 72, 7])
                .map(|(&c, w)| u32::from(c) * w)
                .sum::<u32>()
        };
        assert!((0..20).all(|k| luma(k) < luma(k + 1)));
    }
}
