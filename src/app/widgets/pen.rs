//! Drawing a creature or a craft in its own coordinates, with y up.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

#[derive(Clone, Copy)]
pub(in crate::app) struct Pen<'a> {
    painter: &'a Painter,
    origin: Pos2,
    /// Where a unit along each axis goes on screen.
    axes: [Vec2; 2],
    pub outline: Stroke,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, origin: Pos2, unit: f32) -> Self {
        Self {
            painter,
            origin,
            axes: [Vec2::new(unit, 0.0), Vec2::new(0.0, -unit)],
            outline: Stroke::NONE,
        }
    }

    pub fn at(self, [x, y]: [f32; 2]) -> Pos2 {
        self.origin + self.axes[0] * x + self.axes[1] * y
    }

    pub fn moved(self, to: [f32; 2]) -> Self {
        Self {
            origin: self.at(to),
            ..self
        }
    }

    /// Anticlockwise.
    pub fn turned(self, radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        let [x, y] = self.axes;
        Self {
            axes: [x * cos + y * sin, y * cos - x * sin],
            ..self
        }
    }

    pub fn mirrored(self, mirror: bool) -> Self {
        Self {
            axes: [
                if mirror { -self.axes[0] } else { self.axes[0] },
                self.axes[1],
            ],
            ..self
        }
    }

    pub fn outlined(self, outline: impl Into<Stroke>) -> Self {
        Self {
            outline: outline.into(),
            ..self
        }
    }

    /// A convex shape.
    pub fn shape(self, corners: impl IntoIterator<Item = [f32; 2]>, fill: Color32) {
        let mut points: Vec<Pos2> = corners.into_iter().map(|corner| self.at(corner)).collect();
        // egui smooths the edge outward only if the corners go clockwise.
        let twice_area: f32 = points
            .array_windows()
            .map(|[a, b]| (*a - points[0]).rot90().dot(*b - points[0]))
            .sum();
        if twice_area > 0.0 {
            points.reverse();
        }
        self.painter
            .add(Shape::convex_polygon(points, fill, self.outline));
    }

    pub fn oval(self, middle: [f32; 2], [across, up]: [f32; 2], radians: f32, fill: Color32) {
        let rim = (0..20u8).map(|k| (f32::from(k) * std::f32::consts::TAU / 20.0).sin_cos());
        self.moved(middle)
            .turned(radians)
            .shape(rim.map(|(sin, cos)| [across * cos, up * sin]), fill);
    }

    pub fn line(self, points: impl IntoIterator<Item = [f32; 2]>, width: f32, colour: Color32) {
        self.painter.line(
            points.into_iter().map(|point| self.at(point)).collect(),
            Stroke::new(width * self.axes[0].length(), colour),
        );
    }

    /// The area between two edges that run side by side, shaded from one to the other.
    pub fn ribbon(self, rungs: impl IntoIterator<Item = [([f32; 2], Color32); 2]>) {
        let mut mesh = egui::Mesh::default();
        for (rung, ends) in (0..).zip(rungs) {
            ends.into_iter()
                .for_each(|(point, colour)| mesh.colored_vertex(self.at(point), colour));
            if rung > 0 {
                mesh.add_triangle(2 * rung - 2, 2 * rung - 1, 2 * rung);
                mesh.add_triangle(2 * rung - 1, 2 * rung, 2 * rung + 1);
            }
        }
        self.painter.add(mesh);
    }
}
