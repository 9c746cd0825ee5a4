//! For each candidate, a model's memory against what the candidate has, and its speed.

use eframe::egui::Ui;

use crate::compare::candidates::Comparison;
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Look};
use crate::wording::models::{range, rate};

const SHARES: [f32; 4] = [2.8, 3.6, 1.9, 0.5];

pub fn show(ui: &mut Ui, comparison: &Comparison, assumptions: &[String]) {
    let estimates =
        comparison.candidates.iter().filter_map(|it| Some((it, it.report.assessment.estimates.first()?)));
    let rows: Vec<_> =
        estimates.map(|(column, estimate)| (column.name(), estimate, estimate.whole_memory())).collect();
    // A machine with far more memory than the model needs must not shrink the others' bars to nothing.
    let needed = rows.iter().map(|(.., memory)| memory.total_mib()).max().unwrap_or(0);
    let full_mib = rows
        .iter()
        .map(|(.., memory)| memory.available_mib)
        .max()
        .unwrap_or(0)
        .clamp(needed, needed.saturating_mul(3));
    let fastest = rows.iter().filter_map(|(_, it, _)| it.generate).map(|it| it.high).fold(0.1, f64::max);
    widgets::card(ui, |ui| {
        let titles = ["Candidate", "Memory", "Tokens a second", ""];
        widgets::table_row(ui, &SHARES, 2.0, |ui, column| drop(ui.label(widgets::caption(titles[column]))));
        for (name, estimate, memory) in &rows {
            widgets::rule(ui);
            widgets::table_row(ui, &SHARES, 5.0, |ui, column| match (column, estimate.generate) {
                (0, _) => {
                    let look = Look::of_estimate(estimate);
                    widgets::beside_icon(ui, look.icon, palette(ui).ink(look.tone), |ui| {
                        ui.label(widgets::capitalised(name))
                    });
                }
                (1, _) => {
                    widgets::memory_bar(ui, memory, full_mib);
                    ui.label(widgets::caption(format!(
                        "{}: {}",
                        estimate.label(),
                        widgets::memory_words(memory)
                    )));
                }
                (2, Some(speed)) => {
                    widgets::speed_bar(ui, speed, fastest, palette(ui).series(1));
                    ui.label(widgets::caption(range(speed)));
                }
                (2, None) if estimate.fit.runs() => drop(ui.label(widgets::caption("Not known"))),
                (_, speed) => {
                    drop(ui.label(widgets::strong(speed.map(|it| rate(it.typical)).unwrap_or_default())))
                }
            });
        }
        widgets::memory_legend(ui, None);
        if !assumptions.is_empty() {
            widgets::quiet_disclosure(ui, "What these estimates assume", |ui| {
                assumptions.iter().for_each(|line| widgets::bullet(ui, widgets::caption(line)));
            });
        }
    });
}
