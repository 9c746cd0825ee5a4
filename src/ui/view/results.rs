//! What was run on the devices: tiny models, and benchmarks.

use eframe::egui::Ui;

use crate::bench::Measurement;
use crate::machine::{Run, RunOutcome};
use crate::report::Report;
use crate::ui::theme::palette;
use crate::ui::{Icon, Tone, widgets};

pub fn show(ui: &mut Ui, report: &Report) {
    if !report.machine.runs.is_empty() {
        widgets::section(ui, "What the runtimes reported");
        let names = report.assessment.verdicts.iter();
        let name = |id: &str| names.clone().find(|it| *it.runtime == *id).map(|it| it.runtime_name.clone());
        runs(ui, &report.machine.runs, name);
    }
    let measured: Vec<_> = report.benchmarks.iter().filter(|row| row.median.is_some()).collect();
    if !measured.is_empty() {
        widgets::section(ui, "Benchmark results");
        benchmarks(ui, report, &measured);
    }
}

/// `name` gives a runtime's name for its id.
pub fn runs(ui: &mut Ui, runs: &[Run], name: impl Fn(&str) -> Option<String>) {
    widgets::table(ui, &[("Runtime", 1.0), ("Device", 1.3), ("Result", 1.5)], runs, |ui, run, column| {
        match (column, &run.device) {
            (0, _) => {
                ui.label(name(&run.runtime).unwrap_or_else(|| run.runtime.to_string()));
                run.version.as_ref().map(|version| ui.label(widgets::caption(version)));
            }
            (1, Some(device)) => {
                ui.label(device.name.as_deref().unwrap_or(device.kind.noun()));
                ui.label(widgets::caption(&device.handle));
            }
            (1, None) => drop(ui.label(widgets::muted("None was reached"))),
            _ => outcome(ui, &run.outcome),
        };
    });
}

fn outcome(ui: &mut Ui, outcome: &RunOutcome) {
    let (icon, tone, text) = match outcome {
        RunOutcome::Passed { inference_ms } => {
            (Icon::Proven, Tone::Good, format!("Correct, in {inference_ms:.2} ms"))
        }
        RunOutcome::Failed(cause) => (Icon::Cross, Tone::Bad, format!("Failed: {cause}")),
        RunOutcome::Listed => (Icon::Dash, Tone::Neutral, "Listed, not run".to_owned()),
    };
    widgets::beside_icon(ui, icon, palette(ui).ink(tone), |ui| ui.label(text));
}

fn benchmarks(ui: &mut Ui, report: &Report, rows: &[&Measurement]) {
    let columns = [("Device", 2.0), ("Through", 0.9), ("Test", 1.3), ("Median", 1.3)];
    widgets::table(ui, &columns, rows, |ui, row, column| {
        ui.label(match column {
            0 => report.assessment.device(&row.device).map_or(&row.device, |device| &device.name).clone(),
            1 => row.way().to_owned(),
            2 => row.test.title().to_owned(),
            _ => format!("{}{}", row.figure().unwrap_or_default(), if row.noisy { " (noisy)" } else { "" }),
        });
    });
}
