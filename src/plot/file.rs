//! Figures as PNG or SVG files.

use std::path::Path;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::{Bitmap, Chart, Figure, HeatMap, Panel, Rgb, Shape, extent, tick, tick_within};
use crate::error::{Result, bad};
use crate::files;

type Drawn<B, T = ()> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
type Axes<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub(super) const FONT: &str = "sans-serif";
pub(super) const INK: RGBColor = RGBColor(20, 24, 30);
/// Everything is laid out this many times larger than it is shown; shrinking it smooths the lines.
const FINE: u32 = 3;

/// Whether the name asks for SVG, or an error if it asks for neither kind. Standard output gets
/// PNG.
pub(crate) fn check_name(path: &Path) -> Result<bool> {
    if files::output::is_dash(path) {
        return Ok(false);
    }
    match path
        .extension()
        .and_then(|ending| ending.to_str())
        .map(str::to_lowercase)
        .as_deref()
    {
        Some("svg") => Ok(true),
        Some("png") => Ok(false),
        _ => Err(bad!(
            "the plot's name is {}, but must end in .png or .svg",
            path.display()
        )),
    }
}

pub(super) fn register_font() {
    // In a browser, plotters measures text with the browser's own fonts.
    #[cfg(not(target_family = "wasm"))]
    let _ =
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT);
}

pub(crate) fn save(figure: &Figure, path: &Path) -> Result<()> {
    register_font();
    let columns = figure.panels.len().div_ceil(3).max(1);
    let rows = figure.panels.len().div_ceil(columns).max(1);
    let [width, height] =
        [1000.max(700 * columns), 680.max(60 + 400 * rows)].map(|side| side as u32);
    let fine = (FINE * width, FINE * height);
    if check_name(path)? {
        let mut svg = String::new();
        draw(
            figure,
            SVGBackend::with_string(&mut svg, fine),
            (rows, columns),
        )
        .map_err(files::failed(path))?;
        let size = |(width, height)| format!("width=\"{width}\" height=\"{height}\"");
        let svg = svg.replacen(&size(fine), &size((width, height)), 1);
        // XML has no way to write these, escaped or not, and one of them would make the whole
        // picture unreadable.
        let is_forbidden =
            |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
        return files::write(path, svg.replace(is_forbidden, "\u{fffd}"));
    }
    let mut large = vec![0; (3 * fine.0 * fine.1) as usize];
    draw(
        figure,
        Bitmap::with_buffer(&mut large, fine),
        (rows, columns),
    )
    .map_err(files::failed(path))?;
    let shrink = |at: u32| {
        let x = at / 3 % width * FINE;
        let y = at / 3 / width * FINE;
        let channel = at % 3;
        let sample =
            |k| u32::from(large[(3 * ((y + k / FINE) * fine.0 + x + k % FINE) + channel) as usize]);
        ((0..FINE * FINE).map(sample).sum::<u32>() / (FINE * FINE)) as u8
    };
    files::write_png(
        path,
        [width, height],
        &(0..3 * width * height).map(shrink).collect::<Vec<_>>(),
    )
}

fn text(size: u32) -> TextStyle<'static> {
    (FONT, size * FINE).into_font().color(&INK)
}

fn rgb([r, g, b]: Rgb) -> RGBColor {
    RGBColor(r, g, b)
}

fn draw<B: DrawingBackend>(figure: &Figure, backend: B, grid: (usize, usize)) -> Drawn<B> {
    let page = backend.into_drawing_area();
    page.fill(&WHITE)?;
    let body = page
        .margin(12 * FINE, 0, 0, 0)
        .titled(&figure.title, text(24))?;
    for (panel, area) in figure.panels.iter().zip(body.split_evenly(grid)) {
        match panel {
            Panel::Chart(chart) => draw_chart(chart, &area)?,
            Panel::HeatMap(map) => draw_heat(map, &area)?,
        }
    }
    page.present()
}

/// The room that the axes' labels and margins take, across and down.
const AROUND: [u32; 2] = [(84 + 2 * 18) * FINE, (54 + 2 * 18) * FINE];

fn axes<'a, B: DrawingBackend>(
    area: &'a DrawingArea<B, Shift>,
    [x, y]: [[f64; 2]; 2],
    labels: [&str; 2],
    [log_x, log_y]: [bool; 2],
    categories: &[String],
) -> Drawn<B, Axes<'a, B>> {
    let across = |&value: &f64| match categories {
        [] if log_x => tick(10f64.powf(value).round()),
        [] => tick_within(value, x),
        _ if value.fract() != 0.0 => String::new(),
        names => names
            .get(value.round() as usize)
            .cloned()
            .unwrap_or_default(),
    };
    let mut builder = ChartBuilder::on(area);
    builder
        .margin(18 * FINE)
        .x_label_area_size(54 * FINE)
        .y_label_area_size(84 * FINE);
    let mut axes = builder.build_cartesian_2d(x[0]..x[1], y[0]..y[1])?;
    axes.configure_mesh()
        .max_light_lines(0)
        .x_labels(if log_x || !categories.is_empty() {
            (x[1] - x[0]) as usize + 2
        } else {
            11
        })
        .y_labels(if log_y {
            (y[1] - y[0]) as usize + 2
        } else {
            11
        })
        .bold_line_style(RGBColor(226, 228, 232).stroke_width(FINE))
        .axis_style(INK.stroke_width(FINE))
        .set_all_tick_mark_size(4 * FINE)
        .label_style(text(17))
        .axis_desc_style(text(20))
        .x_label_formatter(&across)
        .y_label_formatter(&|&value| {
            if log_y {
                format!("1e{}", tick(value))
            } else {
                tick_within(value, y)
            }
        })
        .x_desc(labels[0])
        .y_desc(labels[1])
        .draw()?;
    Ok(axes)
}

fn legend<'a, B: DrawingBackend + 'a>(
    axes: &mut Axes<'a, B>,
    place: SeriesLabelPosition,
) -> Drawn<B> {
    let mut legend = axes.configure_series_labels();
    legend
        .position(place)
        .label_font(text(17))
        .legend_area_size(34 * FINE)
        .margin(8 * FINE);
    legend.background_style(WHITE.mix(0.85)).draw()
}

/// An extent with some air around it, and never empty.
fn padded([low, high]: [f64; 2], share: f64) -> [f64; 2] {
    let air = if high - low > 1e-9 * low.abs() {
        share * (high - low)
    } else {
        0.05 * low.abs().max(1.0)
    };
    [low - air, high + air]
}

fn draw_chart<B: DrawingBackend>(chart: &Chart, area: &DrawingArea<B, Shift>) -> Drawn<B> {
    let outlines: Vec<_> = chart
        .marks
        .iter()
        .map(|mark| mark.shape.outline())
        .collect();
    let [across, up] = chart.spans(&[]);
    let mut spans = [padded(across, 0.01), padded(up, 0.04)];
    if chart.to_scale {
        let (width, height) = area.dim_in_pixel();
        let pixels = [width - AROUND[0], height - AROUND[1]].map(f64::from);
        let unit = (0..2)
            .map(|k| (spans[k][1] - spans[k][0]) / pixels[k])
            .fold(0.0, f64::max);
        spans = [0, 1].map(|k| {
            [-0.5, 0.5].map(|side| (spans[k][0] + spans[k][1]) / 2.0 + side * unit * pixels[k])
        });
    }
    let mut axes = axes(
        area,
        spans,
        [&chart.x_label, &chart.y_label],
        [chart.log_x, chart.log_y],
        &chart.categories,
    )?;
    let dash = 7 * FINE as i32;
    for (mark, outline) in chart.marks.iter().zip(&outlines) {
        let points: Vec<(f64, f64)> = outline.iter().map(|&[x, y]| (x, y)).collect();
        let line = rgb(mark.colour).stroke_width(2 * FINE);
        let fill = rgb(mark.colour).mix(0.3).filled();
        let (drawn, key, gap) = match mark.shape {
            Shape::Band(_) => (
                axes.draw_series([Polygon::new(points, fill)])?,
                fill.stroke_width(10 * FINE),
                0,
            ),
            Shape::Dots(_) => {
                let drawn = axes.draw_series(
                    points
                        .iter()
                        .map(|&at| Circle::new(at, 5 * FINE, line.filled())),
                )?;
                if !mark.name.is_empty() {
                    drawn.label(&mark.name).legend(move |(x, y)| {
                        Circle::new((x + 2 * dash, y), 5 * FINE, line.filled())
                    });
                }
                continue;
            }
            Shape::Crosses(_) => {
                let drawn =
                    axes.draw_series(points.iter().map(|&at| Cross::new(at, 5 * FINE, line)))?;
                if !mark.name.is_empty() {
                    drawn
                        .label(&mark.name)
                        .legend(move |(x, y)| Cross::new((x + 2 * dash, y), 5 * FINE, line));
                }
                continue;
            }
            _ if points.len() == 1 => (
                axes.draw_series([Circle::new(points[0], 4 * FINE, line.filled())])?,
                line,
                0,
            ),
            Shape::Dashed(_) => (
                axes.draw_series(DashedLineSeries::new(points, dash, dash * 2 / 3, line))?,
                line,
                dash / 3,
            ),
            // In pieces, because one thick path grows spikes at sharp corners.
            Shape::Line(_) => (
                axes.draw_series(points.windows(2).map(|ends| PathElement::new(ends, line)))?,
                line,
                0,
            ),
        };
        if !mark.name.is_empty() {
            let stroke = move |from: i32, to: i32| PathElement::new([(from, 0), (to, 0)], key);
            let sample = move |at| {
                EmptyElement::at(at) + stroke(0, 2 * dash - gap) + stroke(2 * dash + gap, 4 * dash)
            };
            drawn.label(&mark.name).legend(sample);
        }
    }
    if chart.marks.iter().all(|mark| mark.name.is_empty()) {
        return Ok(());
    }
    let corner = match chart.emptiest_corner(spans) {
        [true, true] => SeriesLabelPosition::UpperRight,
        [false, true] => SeriesLabelPosition::UpperLeft,
        [true, false] => SeriesLabelPosition::LowerRight,
        [false, false] => SeriesLabelPosition::LowerLeft,
    };
    legend(&mut axes, corner)
}

fn draw_heat<B: DrawingBackend>(map: &HeatMap, area: &DrawingArea<B, Shift>) -> Drawn<B> {
    let (main, side) = area.split_horizontally(area.dim_in_pixel().0 - 130 * FINE);
    let [xs, ys] = [map.edges(0), map.edges(1)];
    let mut grid = axes(
        &main,
        [extent(xs.clone()), extent(ys.clone())],
        [&map.labels[0], &map.labels[1]],
        [false; 2],
        &[],
    )?;
    let cell = |(i, j): (usize, usize)| {
        Some(Rectangle::new(
            [(xs[i], ys[j]), (xs[i + 1], ys[j + 1])],
            rgb(map.colour(map.value(i, j)?)).filled(),
        ))
    };
    grid.draw_series(
        (0..xs.len() - 1)
            .flat_map(|i| (0..ys.len() - 1).map(move |j| (i, j)))
            .filter_map(cell),
    )?;
    let pieces = |style: ShapeStyle| {
        map.line
            .iter()
            .map(move |piece| PathElement::new(piece.map(|[x, y]| (x, y)), style))
    };
    if !map.line.is_empty() {
        let ink = INK.stroke_width(2 * FINE);
        grid.draw_series(pieces(WHITE.stroke_width(5 * FINE)))?;
        let sample = move |(x, y)| PathElement::new([(x, y), (x + 28 * FINE as i32, y)], ink);
        grid.draw_series(pieces(ink))?
            .label(&map.line_name)
            .legend(sample);
        legend(&mut grid, SeriesLabelPosition::UpperLeft)?;
    }

    let [low, high] = padded(map.scale, 0.0);
    let mut builder = ChartBuilder::on(&side);
    builder
        .margin(18 * FINE)
        .margin_left(0)
        .margin_bottom(72 * FINE)
        .right_y_label_area_size(88 * FINE);
    let mut bar = builder.build_cartesian_2d(0.0..1.0, low..high)?;
    let mut mesh = bar.configure_mesh();
    mesh.disable_mesh()
        .label_style(text(17))
        .axis_desc_style(text(20))
        .set_all_tick_mark_size(4 * FINE);
    mesh.y_label_formatter(&|&y| tick_within(y, [low, high]))
        .y_desc(&map.labels[2])
        .draw()?;
    let level = |k: u32| low + (high - low) * f64::from(k) / 100.0;
    let slab = |k| {
        Rectangle::new(
            [(0.0, level(k)), (1.0, level(k + 1))],
            rgb(map.colour(level(k))).filled(),
        )
    };
    bar.draw_series((0..100).map(slab)).map(drop)
}
