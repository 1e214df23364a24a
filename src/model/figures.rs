//! Pictures of a run and of a sweep, for files and for the window.

use super::fields::{Field, Scalar};
use super::grid::ModelSweep;
use super::summary::{Spread, Summary, left_out};
use super::tally::{Bin, Tally, Total, Values};
use crate::error::{Result, bad, find_name};
use crate::numbers::counted;
use crate::plot::grid::{self, Estimate, GridAxis, MAX_PANELS};
use crate::plot::{BLUE, Chart, Figure, GREEN, ORANGE, PURPLE, Panel, Rgb};

pub(crate) fn colour(outcome: usize) -> Rgb {
    [ORANGE, BLUE, GREEN, PURPLE][outcome % 4]
}

/// The unit in which to draw values up to `largest`, and what it adds to their label. Plotters finds
/// no ticks on a tiny axis, and a huge one's would be long.
fn unit_for(largest: f64) -> (f64, String) {
    let power = largest.log10().floor() as i32;
    match largest == 0.0 || (-4..7).contains(&power) {
        true => (1.0, String::new()),
        false => (10f64.powi(power), format!(" (× 1e{power})")),
    }
}

/// For a title.
fn unless_all_finished(unfinished: u64) -> String {
    match unfinished {
        0 => String::new(),
        _ => format!(", leaving out {}", counted(unfinished, "unfinished trial")),
    }
}

/// For a label.
fn unless_all_finite(not_finite: u64) -> &'static str {
    if not_finite > 0 { ", where finite" } else { "" }
}

/// Bars of equal width.
struct Bars {
    start: f64,
    width: f64,
    counts: Vec<f64>,
}

fn greatest_common_divisor(a: f64, b: f64) -> f64 {
    match b {
        0.0 => a,
        _ => greatest_common_divisor(b, a % b),
    }
}

/// All but the outer thousandths.
fn central_bins(values: &Values) -> Vec<Bin> {
    let finite = values.finite();
    let mut below = 0;
    let mut bins = values.bins();
    bins.retain(|bin| {
        below += bin.count;
        below > finite / 2000 && below - bin.count < finite - finite / 2000
    });
    let [least, greatest] = values.range().unwrap_or_default();
    for bin in &mut bins {
        bin.edges = bin.edges.map(|edge| edge.clamp(least, greatest));
    }
    bins
}

impl Bars {
    fn of(values: &Values) -> Option<Self> {
        let bins = central_bins(values);
        let [low, high] = [bins.first()?.edges[0], bins.last()?.edges[1]];
        let wanted = (2.0 * (values.finite() as f64).cbrt())
            .clamp(5.0, 80.0)
            .floor();
        // Whole numbers may come at a spacing, as even ones do. Bars that did not each take the same
        // number of them would look like a comb.
        let exact = bins.iter().filter(|bin| bin.edges[0] == bin.edges[1]);
        let exact = Vec::from_iter(exact.map(|bin| bin.edges[0]));
        let is_whole = bins.iter().all(|bin| bin.edges[0].fract() == 0.0);
        let gaps = exact.array_windows().map(|[a, b]| b - a);
        let spacing = match gaps.reduce(greatest_common_divisor) {
            Some(spacing) if is_whole => spacing.min(((high - low) / 8.0).floor().max(1.0)),
            _ if low == high => (low.abs() / 10.0).max(f64::from(is_whole)),
            _ => 0.0,
        };
        let span = high - low + spacing;
        // Bars that were narrower than the bins would show steps that are not there.
        let widths = bins.iter().map(|bin| bin.edges[1] - bin.edges[0]);
        let wanted = wanted.min((span / widths.fold(0.0, f64::max)).floor().max(1.0));
        let width = match spacing {
            0.0 => span / wanted,
            _ => spacing * (span / wanted / spacing).ceil(),
        };
        let mut bars = Self {
            start: low - spacing / 2.0,
            width,
            counts: vec![0.0; (span / width - 1e-9).ceil() as usize],
        };
        bins.iter().for_each(|bin| bars.add(bin));
        Some(bars)
    }

    /// A bin is shared among the bars that it overlaps.
    fn add(&mut self, bin: &Bin) {
        let [from, to] = bin.edges.map(|edge| (edge - self.start) / self.width);
        let last = self.counts.len() - 1;
        for bar in (from as usize).min(last)..=(to as usize).min(last) {
            let overlap = to.min(bar as f64 + 1.0) - from.max(bar as f64);
            let share = if to > from {
                overlap / (to - from)
            } else {
                1.0
            };
            self.counts[bar] += share * bin.count as f64;
        }
    }
}

/// Of the outcome with this number. A bool has a bar for each value.
pub(crate) fn histogram(fields: &[Field], tally: &Tally, outcome: usize) -> Chart {
    let mut chart = Chart::new(&fields[outcome].name, "% of trials").including(&[0.0]);
    let finished = tally.finished();
    let bars = match &tally.outcomes[outcome] {
        &Total::Count(count) => {
            chart.categories = ["false", "true"].map(String::from).into();
            Some(Bars {
                start: -0.25,
                width: 0.5,
                counts: vec![(finished - count) as f64, 0.0, count as f64],
            })
        }
        Total::Values(values) => {
            let [least, greatest] = values.range().unwrap_or_default();
            let (unit, ending) = unit_for(least.abs().max(greatest.abs()));
            chart.x_label += &(ending + unless_all_finite(values.not_finite));
            if Spread::of(values).is_blurred() {
                chart.x_label += " (too far from 0 for finer bars)";
            }
            Bars::of(values).map(|bars| Bars {
                start: bars.start / unit,
                width: bars.width / unit,
                ..bars
            })
        }
    };
    let Some(bars) = bars.filter(|_| finished > 0) else {
        return chart;
    };
    let tops = (0..2 * bars.counts.len()).map(|corner| {
        let x = bars.start + corner.div_ceil(2) as f64 * bars.width;
        [x, 100.0 * bars.counts[corner / 2] / finished as f64]
    });
    chart
        .band("", colour(outcome), tops.clone().map(|[x, y]| [x, 0.0, y]))
        .line("", colour(outcome), tops)
}

/// Of the first dozen outcomes.
pub(crate) fn histograms(job: &ModelSweep, tally: &Tally) -> Figure {
    let fields = &job.model.outcomes;
    let trials = counted(tally.finished(), "trial");
    let left_out = unless_all_finished(tally.unfinished);
    let title = format!("{}: {trials}{left_out}", job.model.title());
    let shown = 0..fields.len().min(MAX_PANELS);
    Figure::of_charts(title, shown.map(|it| histogram(fields, tally, it)))
}

fn scaled((value, interval): Estimate, factor: f64) -> Estimate {
    let times = |value: f64| value * factor;
    (value.map(times), interval.map(|ends| ends.map(times)))
}

/// What a sweep's plot shows.
pub(crate) enum Quantity {
    /// The rate or the mean of the outcome with this number, with its interval.
    Outcome(usize),
    Column(String),
}

impl Quantity {
    /// An outcome's name, or a column's.
    pub fn named(job: &ModelSweep, name: &str) -> Result<Self> {
        let fields = &job.model.outcomes;
        let columns = job.row(0, &Summary::of(&Tally::empty(fields)));
        let outcomes = fields.iter().map(|field| &field.name);
        let names = Vec::from_iter(outcomes.chain(columns.keys()));
        let found = names[find_name("column", name, &names)?];
        let is_its_estimate = |field: &Field| {
            let ending = found.strip_prefix(&field.name);
            ending.is_some_and(|ending| ["", "_rate", "_mean"].contains(&ending))
        };
        let outcome = fields.iter().position(is_its_estimate);
        Ok(outcome.map_or(Self::Column(found.clone()), Self::Outcome))
    }

    fn label(&self, job: &ModelSweep) -> String {
        match self {
            &Self::Outcome(number) => match &job.model.outcomes[number] {
                Field { name, scalar } if *scalar == Scalar::Bool => format!("{name} (%)"),
                Field { name, .. } => format!("mean of {name}"),
            },
            Self::Column(name) => name.clone(),
        }
    }

    fn at(&self, job: &ModelSweep, (point, summary): &(usize, Summary)) -> Estimate {
        match self {
            &Self::Outcome(number) => {
                let is_a_share = job.model.outcomes[number].scalar == Scalar::Bool;
                let factor = if is_a_share { 100.0 } else { 1.0 };
                scaled(summary.outcomes[number].estimate(), factor)
            }
            Self::Column(name) => (job.row(*point, summary)[name].as_f64(), None),
        }
    }
}

/// Those that have more than one value.
fn axes(job: &ModelSweep) -> Vec<GridAxis<'_>> {
    let varied = job.vary.iter().filter(|axis| axis.values.len() > 1);
    let axes = varied.map(|axis| GridAxis {
        name: &axis.setting,
        label: axis.setting.clone(),
        values: &axis.values,
    });
    axes.collect()
}

pub(crate) fn check_sweep_can_be_drawn(job: &ModelSweep) -> Result<()> {
    if job.points() == 1 {
        return Err(bad!("a sweep of one point has no curve to draw"));
    }
    grid::check_maps(axes(job).iter().map(|axis| axis.values.len()))
}

/// Curves over one setting, and maps over more. Unless a quantity is given, it shows as many of the
/// outcomes as fit.
pub(crate) fn sweep(
    job: &ModelSweep,
    points: &[(usize, Summary)],
    quantity: Option<Quantity>,
) -> Figure {
    let axes = axes(job);
    let panels_each: usize = axes.iter().skip(2).map(|it| it.values.len()).product();
    let fitting = job.model.outcomes.len().min(MAX_PANELS / panels_each);
    let quantities = quantity.map_or_else(
        || (0..fitting).map(Quantity::Outcome).collect(),
        |quantity| vec![quantity],
    );
    let (unfinished, not_finite) = left_out(points.iter().map(|(_, it)| it.clone()));
    let mut panels = Vec::new();
    for (number, quantity) in quantities.iter().enumerate() {
        let estimates = Vec::from_iter(points.iter().map(|point| quantity.at(job, point)));
        let sizes = estimates
            .iter()
            .filter_map(|&(value, _)| value.map(f64::abs));
        let (unit, ending) = unit_for(sizes.fold(0.0, f64::max));
        let estimates = estimates.into_iter().map(|it| scaled(it, 1.0 / unit));
        let mut label = quantity.label(job) + &ending;
        if let &Quantity::Outcome(number) = quantity {
            label += unless_all_finite(not_finite[number]);
        }
        if let [axis] = &axes[..] {
            let curve = grid::curve(axis, &label, colour(number), estimates);
            panels.push(Panel::Chart(curve));
        } else {
            let values = Vec::from_iter(estimates.map(|(value, _)| value));
            let maps = grid::maps(&axes, &label, &values);
            panels.extend(maps.into_iter().map(Panel::HeatMap));
        }
    }
    let names = Vec::from_iter(axes.iter().map(|axis| axis.name));
    let title = format!("{} by {}", job.model.title(), names.join(" and "));
    let title = title + &unless_all_finished(unfinished);
    Figure { title, panels }
}
