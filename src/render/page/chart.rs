//! Works out where the marks of a graph go; the HTML template draws them as SVG.

/// The drawing's width, and the part of it that the longest bar fills.
pub const WIDTH: f64 = 420.0;
const BAR_SPAN: f64 = 300.0;
const ROW_HEIGHT: f64 = 36.0;
/// The plotting area of a line graph.
pub const LEFT: f64 = 48.0;
pub const RIGHT: f64 = 396.0;
const TOP: f64 = 10.0;
pub const BOTTOM: f64 = 170.0;
const LEGEND_ROW_HEIGHT: f64 = 16.0;
/// As many as the style sheet has colours.
const COLOURS: usize = 6;

pub struct Bar {
    pub label: String,
    /// Bars and curves of one series share a colour.
    pub series: usize,
    pub value: f64,
    /// The value in words.
    pub figure: String,
    pub range: Option<(f64, f64)>,
    pub peak: Option<f64>,
}

pub struct Curve {
    pub label: String,
    pub series: usize,
    /// Bytes, and the value at that size.
    pub points: Vec<(u64, f64)>,
}

#[derive(Debug, Default)]
pub struct Chart {
    pub(super) title: String,
    pub(super) height: f64,
    pub(super) bars: Vec<PlacedBar>,
    pub(super) curves: Vec<PlacedCurve>,
    pub(super) x_ticks: Vec<(f64, String)>,
    pub(super) y_ticks: Vec<(f64, String)>,
}

#[derive(Debug)]
pub(super) struct PlacedBar {
    pub label: String,
    pub figure: String,
    pub colour: usize,
    pub y: f64,
    pub length: f64,
    pub range: Option<(f64, f64)>,
    pub peak: Option<f64>,
}

#[derive(Debug)]
pub(super) struct PlacedCurve {
    pub label: String,
    pub colour: usize,
    pub points: String,
    pub legend_y: f64,
}

impl Chart {
    /// Horizontal bars from zero.
    pub fn bars(title: String, bars: Vec<Bar>) -> Self {
        let ends = bars.iter().flat_map(|bar| [Some(bar.value), bar.range.map(|(_, max)| max), bar.peak]);
        let largest = ends.flatten().fold(f64::MIN_POSITIVE, f64::max);
        let x = |value: f64| tenths(value.max(0.0) / largest * BAR_SPAN);
        let place = |(row, bar): (usize, Bar)| PlacedBar {
            colour: bar.series % COLOURS,
            y: row as f64 * ROW_HEIGHT,
            length: x(bar.value).max(1.0),
            range: bar.range.map(|(min, max)| (x(min), x(max))),
            peak: bar.peak.map(x),
            label: bar.label,
            figure: bar.figure,
        };
        let height = bars.len() as f64 * ROW_HEIGHT;
        Self { title, height, bars: bars.into_iter().enumerate().map(place).collect(), ..Self::default() }
    }

    /// Values by size, with sizes on a logarithmic axis.
    pub fn curves(title: String, curves: &[Curve], size_label: impl Fn(u64) -> String) -> Self {
        let points = || curves.iter().flat_map(|curve| &curve.points);
        let powers = || points().map(|&(bytes, _)| bytes.max(1).ilog2());
        let (first, last) = (powers().min().unwrap_or(0), powers().max().unwrap_or(0));
        let largest = points().map(|&(bytes, _)| bytes as f64).fold(2.0, f64::max).log2();
        let x = |bytes: u64| {
            let along = (bytes.max(1) as f64).log2() - f64::from(first);
            tenths(LEFT + along / (largest - f64::from(first)).max(1.0) * (RIGHT - LEFT))
        };
        let step = round_step(points().map(|&(_, value)| value).fold(1.0, f64::max) / 4.0);
        let y = |value: f64| tenths(BOTTOM - value.max(0.0) / (4.0 * step) * (BOTTOM - TOP));
        let legend_y = |row: usize| BOTTOM + 36.0 + row as f64 * LEGEND_ROW_HEIGHT;
        let place = |(row, curve): (usize, &Curve)| PlacedCurve {
            label: curve.label.clone(),
            colour: curve.series % COLOURS,
            points: curve
                .points
                .iter()
                .map(|&(bytes, value)| format!("{},{} ", x(bytes), y(value)))
                .collect(),
            legend_y: legend_y(row),
        };
        let sizes = (first..=last).step_by((last - first) as usize / 6 + 1).map(|power| 1 << power);
        let values = (0..=4).map(|tick| f64::from(tick) * step);
        Self {
            title,
            height: legend_y(curves.len()) - 8.0,
            bars: Vec::new(),
            curves: curves.iter().enumerate().map(place).collect(),
            x_ticks: sizes.map(|bytes| (x(bytes), size_label(bytes))).collect(),
            y_ticks: values.map(|value| (y(value), tenths(value).to_string())).collect(),
        }
    }
}

/// The next round number at or above `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 8.0].map(|factor| factor * power);
    steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
