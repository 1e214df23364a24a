//! One column of a sweep, fresh or from its CSV, as a curve or as heat maps.

use super::settings::{SETTINGS, Setting, Settings};
use super::sweep::RaceSweep;
use super::tally::{Summary, Tally};
use crate::error::{Result, bad, find_name, plain_name};
use crate::files::table::{Row, Table};
use crate::job::grid::Grid;
use crate::numbers::{MAX_POINTS, parse_switch};
use crate::plot::{Chart, Figure, GREY, HeatMap, ORANGE, Panel, extent, tick};

pub(crate) const WIN_RATE: &str = "hare_win_rate";
const WIN_LABEL: &str = "hare's wins (% of trials)";
const MAX_PANELS: usize = 9;

/// One point of a sweep, reduced to what a picture of one column needs.
struct Point {
    settings: Settings,
    value: Option<f64>,
    win_rate: Option<f64>,
    wilson95: [Option<f64>; 2],
}

/// One column of a sweep, ready to draw.
pub(crate) struct Column {
    name: String,
    varied: Vec<&'static Setting>,
    points: Vec<Point>,
}

impl Column {
    /// The column that `name` means, if a sweep of this shape can be drawn.
    pub fn check(job: &RaceSweep, name: &str) -> Result<String> {
        let varied: Vec<usize> = job
            .vary
            .iter()
            .map(|axis| axis.values.len())
            .filter(|&count| count > 1)
            .collect();
        check_panels(varied.iter().skip(2).product())?;
        let names: Vec<String> = job
            .row(0, &job.summary(0, &Tally::default()))
            .into_iter()
            .map(|(key, _)| key)
            .collect();
        Ok(names[find_name("column", name, &names)?].clone())
    }

    pub fn of_sweep(
        job: &RaceSweep,
        summaries: impl Iterator<Item = (usize, Summary)>,
        name: &str,
    ) -> Result<Self> {
        let name = Self::check(job, name)?;
        let point = |(number, summary): (usize, Summary)| Point {
            settings: job.point(number),
            value: if name == WIN_RATE {
                summary.hare_win_rate
            } else {
                job.row(number, &summary)[&name].as_f64()
            },
            win_rate: summary.hare_win_rate,
            wilson95: summary.wilson95.map(Some),
        };
        let varied = job
            .vary
            .iter()
            .filter(|axis| axis.values.len() > 1 || job.points() == 1)
            .map(|axis| axis.setting);
        Ok(Self {
            points: summaries.map(point).collect(),
            varied: varied.collect(),
            name,
        })
    }

    /// From a sweep's CSV, which may have been through a spreadsheet.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let table = Table::parse(text)?;
        let names = |cells: &[String]| {
            cells
                .iter()
                .map(|cell| plain_name(cell))
                .collect::<Vec<_>>()
        };
        let settings_in = |cells: &[String]| {
            SETTINGS
                .iter()
                .filter(|s| names(cells).iter().any(|name| name == s.name))
                .count()
        };
        let top: Vec<Row> = table.rows().take(50).collect::<Result<_>>()?;
        let top = top
            .iter()
            .enumerate()
            .rev()
            .max_by_key(|(_, row)| settings_in(&row.cells));
        let (at, header) = top
            .filter(|(_, row)| settings_in(&row.cells) > 0)
            .ok_or_else(|| {
                bad!(
                    "no row names a setting such as hare_error; this should be a table from \
                     `race sweep --out`"
                )
            })?;
        let wanted = find_name("column", name, &header.cells)?;
        let columns = names(&header.cells);
        if let Some(twice) = (0..columns.len())
            .find(|&n| !columns[n].is_empty() && columns[..n].contains(&columns[n]))
        {
            return Err(bad!(
                "line {}: there are two columns named {}",
                header.line,
                header.cells[twice]
            ));
        }
        let place = |name: &str| columns.iter().position(|column| column == name);
        let settings: Vec<_> = SETTINGS
            .iter()
            .filter_map(|setting| Some((setting, place(setting.name)?)))
            .collect();

        let mut points = Vec::new();
        let [win_rate, low, high] = ["hare-win-rate", "wilson95-low", "wilson95-high"].map(place);
        for row in table.rows().skip(at + 1) {
            let row = row?;
            if row.cells == header.cells {
                continue;
            }
            if points.len() == MAX_POINTS {
                return Err(bad!(
                    "line {}: a sweep may have at most {MAX_POINTS} points",
                    row.line
                ));
            }
            if row.cells.len() > columns.len() {
                return Err(bad!(
                    "line {}: {} cells, but the header has {}",
                    row.line,
                    row.cells.len(),
                    columns.len()
                ));
            }
            let read = |column: Option<usize>| {
                let Some((column, cell)) = column
                    .and_then(|n| Some((n, row.cells.get(n).filter(|cell| !cell.is_empty())?)))
                else {
                    return Ok(None);
                };
                let switch = || {
                    parse_switch(cell)
                        .ok()
                        .filter(|_| columns[column] == "shorten")
                        .map(f64::from)
                };
                let number = table
                    .number(cell)
                    .or_else(switch)
                    .filter(|number| number.abs() < 1e100);
                number.map(Some).ok_or_else(|| {
                    bad!(
                        "line {}: {} is \"{cell}\", not a number",
                        row.line,
                        header.cells[column]
                    )
                })
            };
            let mut point = Point {
                settings: Settings::default(),
                value: read(Some(wanted))?,
                win_rate: read(win_rate)?,
                wilson95: [read(low)?, read(high)?],
            };
            for &(setting, column) in &settings {
                let value = read(Some(column))?
                    .ok_or_else(|| bad!("line {}: {} is empty", row.line, setting.name))?;
                setting.set(&mut point.settings, value);
            }
            points.push(point);
        }
        // As in the sweep itself, the setting that changes least often comes first.
        let changes = |s: &Setting| {
            points
                .array_windows()
                .filter(|[a, b]| s.get(&a.settings) != s.get(&b.settings))
                .count()
        };
        let mut varied: Vec<_> = SETTINGS
            .iter()
            .filter(|setting| changes(setting) > 0)
            .collect();
        varied.sort_by_key(|setting| changes(setting));
        Ok(Self {
            name: columns[wanted].replace('-', "_"),
            varied,
            points,
        })
    }

    /// Shares are shown in per cent.
    fn label_and_scale(&self) -> (String, f64) {
        match self.name.strip_suffix("_s") {
            _ if self.name == WIN_RATE => (WIN_LABEL.into(), 100.0),
            Some(time) => (format!("{} (s)", time.replace('_', " ")), 1.0),
            None => (self.name.replace('_', " "), 1.0),
        }
    }

    /// A curve over one setting, a heat map over two, or a heat map for each choice of further
    /// ones.
    pub fn figure(&self) -> Result<Figure> {
        let panels = match self.varied[..] {
            [] => {
                return Err(bad!(
                    "no setting varies from row to row, so there is nothing to draw"
                ));
            }
            [x] => vec![Panel::Chart(self.curve(x))],
            [x, y, ref others @ ..] => {
                let caption = |point: &Point| -> String {
                    others
                        .iter()
                        .map(|other| {
                            format!(", at {} {}", other.name, tick(other.get(&point.settings)))
                        })
                        .collect()
                };
                let mut groups: Vec<(String, Vec<&Point>)> = Vec::new();
                for point in &self.points {
                    let caption = caption(point);
                    match groups.iter_mut().find(|group| group.0 == caption) {
                        Some(group) => group.1.push(point),
                        None => groups.push((caption, vec![point])),
                    }
                    check_panels(groups.len())?;
                }
                let panel = |(caption, points): (String, Vec<&Point>)| {
                    let mut map = self.heat_map([x, y], &points)?;
                    map.labels[0] += &caption;
                    Ok(Panel::HeatMap(map))
                };
                groups.into_iter().map(panel).collect::<Result<_>>()?
            }
        };
        let names: Vec<String> = self
            .varied
            .iter()
            .map(|setting| setting.name.replace('-', " "))
            .collect();
        Ok(Figure {
            title: format!("The race by {}", names.join(" and ")),
            panels,
        })
    }

    fn curve(&self, x: &Setting) -> Chart {
        let (label, scale) = self.label_and_scale();
        let mut points: Vec<(f64, &Point)> = self
            .points
            .iter()
            .map(|point| (x.get(&point.settings), point))
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut chart = Chart::new(x.label(), label);
        if self.name == WIN_RATE {
            let interval = |(x, point): &(f64, &Point)| {
                Some([*x, scale * point.wilson95[0]?, scale * point.wilson95[1]?])
            };
            let level = extent(points.iter().map(|point| point.0)).map(|x| [x, 50.0]);
            chart = chart
                .band("95% interval", ORANGE, points.iter().filter_map(interval))
                .dashed("50%", GREY, level);
        }
        chart.line(
            "",
            ORANGE,
            points
                .iter()
                .filter_map(|(x, point)| Some([*x, scale * point.value?])),
        )
    }

    fn heat_map(&self, settings: [&Setting; 2], points: &[&Point]) -> Result<HeatMap> {
        let axes = settings.map(|setting| {
            let mut values: Vec<f64> = points
                .iter()
                .map(|point| setting.get(&point.settings))
                .collect();
            values.sort_by(f64::total_cmp);
            values.dedup();
            values
        });
        if axes[0].len() * axes[1].len() > MAX_POINTS {
            return Err(bad!(
                "the rows do not lie on a grid of {} and {}",
                settings[0].name,
                settings[1].name
            ));
        }
        let (label, scale) = self.label_and_scale();
        let map = |value: &dyn Fn(&Point) -> Option<f64>| {
            let mut cells = vec![None; axes[0].len() * axes[1].len()];
            for point in points {
                let [i, j] = [0, 1]
                    .map(|k| axes[k].partition_point(|&at| at < settings[k].get(&point.settings)));
                cells[i * axes[1].len() + j] = value(point);
            }
            HeatMap::new(
                [settings[0].label(), settings[1].label(), label.clone()],
                axes.clone(),
                cells,
            )
        };
        let all = extent(
            self.points
                .iter()
                .filter_map(|point| Some(scale * point.value?)),
        );
        Ok(HeatMap {
            scale: if self.name == WIN_RATE {
                [0.0, 100.0]
            } else {
                all
            },
            line: map(&|point| point.win_rate).contour(0.5),
            line_name: "hare wins 50%".into(),
            ..map(&|point| Some(scale * point.value?))
        })
    }
}

fn check_panels(count: usize) -> Result<()> {
    if count > MAX_PANELS {
        return Err(bad!(
            "a plot has a heat map for each choice of the settings after the first two, and at \
             most {MAX_PANELS}"
        ));
    }
    Ok(())
}
