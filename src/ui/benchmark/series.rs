//! Groups this machine's rows and a saved report's into what the graphs draw in one colour.

use std::path::Path;

use eframe::egui::{Color32, Ui};

use crate::bench::{Measurement, Test};
use crate::machine::Kind;
use crate::report::Report;
use crate::ui::theme::palette;

/// A saved report can hold any number of series, but a graph has room for only this many.
const MAX_SAVED_SERIES: usize = 16;
/// A saved figure may be absurdly large or small, and would then ruin the axis for all the others.
const CREDIBLE: std::ops::Range<f64> = 1e-6..1e12;

pub struct Saved {
    /// `laptop.json, saved on 2026-03-01`.
    pub title: String,
    report: Report,
}

impl Saved {
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut report = Report::open(path).map_err(|error| error.to_string())?;
        let mut rows = report.benchmarks.to_vec();
        rows.retain(|row| row.median.is_some_and(|median| CREDIBLE.contains(&median)));
        for row in &mut rows {
            row.peak = row.peak.filter(|peak| CREDIBLE.contains(peak));
            row.points.retain(|point| point.bytes > 0 && CREDIBLE.contains(&point.value));
        }
        report.benchmarks = rows.into();
        let mut title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if report.benchmarks.is_empty() {
            return Err(format!(
                "{title} has no benchmark results. Export a report after a run, or save one with \
                                \"infercheck bench -o FILE.json\"."
            ));
        }
        if let Some((date, _)) = report.created.split_once('T') {
            title += &format!(", saved on {date}");
        }
        Ok(Self { title, report })
    }
}

/// One device through one back end.
pub struct Series<'a> {
    pub device: &'a str,
    pub name: &'a str,
    label: String,
    /// The back end, or the runtime.
    way: &'a str,
    pub is_saved: bool,
    /// A saved series shares the colour of the same device on this machine.
    pub colour: usize,
    pub rows: Vec<&'a Measurement>,
}

impl<'a> Series<'a> {
    pub fn row(&self, test: Test) -> Option<&'a Measurement> {
        self.rows.iter().copied().find(|row| row.test == test)
    }

    pub fn median(&self, test: Test) -> Option<f64> {
        self.row(test)?.median
    }

    /// Short enough to stand beside each bar: `GPU, OpenCL`.
    pub fn tag(&self) -> String {
        format!("{}{}, {}", if self.is_saved { "saved " } else { "" }, self.label, self.way)
    }

    pub fn title(&self) -> String {
        format!("{} ({})", self.name, self.tag())
    }

    pub fn ink(&self, ui: &Ui) -> Color32 {
        palette(ui).series(self.colour)
    }
}

pub fn device_name<'a>(report: &'a Report, id: &'a str) -> &'a str {
    report.assessment.device(id).map_or(id, |device| &device.name)
}

/// `GPU`, or `GPU1` where there are several.
pub fn device_label(report: &Report, id: &str) -> String {
    let is_alone =
        |kind: Kind| report.assessment.devices.iter().filter(|device| device.kind == kind).count() == 1;
    match report.assessment.device(id) {
        Some(device) if is_alone(*device.kind) => device.kind.noun().to_owned(),
        _ => id.to_uppercase(),
    }
}

/// In the order of the report's devices, each followed by the saved series of the same device.
pub fn collect<'a>(
    report: &'a Report,
    pending: &'a [Measurement],
    saved: Option<&'a Saved>,
) -> Vec<Series<'a>> {
    let mut all = group(report, report.benchmarks.iter().chain(pending), false);
    all.sort_by_key(|series| report.assessment.devices.iter().position(|device| device.id == series.device));
    all.iter_mut().enumerate().for_each(|(colour, series)| series.colour = colour);
    let mut colours = all.len();
    for mut series in
        saved.into_iter().flat_map(|saved| group(&saved.report, saved.report.benchmarks.iter(), true))
    {
        let is_twin = |live: &&Series<'_>| {
            !live.is_saved && (live.device, live.name, live.way) == (series.device, series.name, series.way)
        };
        series.colour = all.iter().find(is_twin).map_or(colours, |twin| twin.colour);
        colours = colours.max(series.colour + 1);
        all.push(series);
    }
    all.sort_by_key(|series| series.colour);
    all
}

fn group<'a>(
    report: &'a Report,
    rows: impl IntoIterator<Item = &'a Measurement>,
    is_saved: bool,
) -> Vec<Series<'a>> {
    let mut all: Vec<Series<'_>> = Vec::new();
    for row in rows {
        match all.iter().position(|series| series.device == row.device && series.way == row.way()) {
            Some(index) => all[index].rows.push(row),
            None if is_saved && all.len() == MAX_SAVED_SERIES => {}
            None => {
                let (device, name) = (&row.device, device_name(report, &row.device));
                let label = device_label(report, device);
                all.push(Series {
                    device,
                    name,
                    label,
                    way: row.way(),
                    is_saved,
                    colour: 0,
                    rows: vec![row],
                });
            }
        }
    }
    all
}
