//! The report's steps: the next one in full, and the others a click away.

use eframe::egui::Ui;

use super::finding::{self, Shown};
use crate::report::{Assessment, Device, Step};
use crate::ui::{theme, widgets};
use crate::wording::{Said, words};

/// `go_on` draws what else the user can do next. It goes below the steps that are needed, and above optional ones.
pub fn show(ui: &mut Ui, assessment: &Assessment, go_on: impl FnOnce(&mut Ui)) {
    let (in_view, folded) = assessment.next_steps_and_others();
    let said = &mut Said::default();
    if !in_view.is_empty() {
        widgets::card(ui, |ui| {
            for (position, step) in in_view.iter().enumerate() {
                if position > 0 {
                    divide(ui);
                }
                ui.push_id(position, |ui| show_step(ui, assessment, step, said));
            }
        });
    }
    go_on(ui);
    if !folded.is_empty() {
        widgets::disclosure(ui, &assessment.title_of_folded(folded), |ui| {
            for (position, step) in folded.iter().enumerate() {
                ui.push_id(position, |ui| widgets::card(ui, |ui| show_step(ui, assessment, step, said)));
            }
        });
    }
    ui.add_space(2.0);
}

fn divide(ui: &mut Ui) {
    ui.add_space(4.0);
    widgets::rule(ui);
    ui.add_space(theme::GAP + 1.0);
}

fn show_step(ui: &mut Ui, assessment: &Assessment, step: &Step, said: &mut Said) {
    let has_namesake = |device: &&Device| {
        assessment.devices.iter().any(|other| other.name == device.name && other.id != device.id)
    };
    let place = match &step.devices[..] {
        [] => None,
        // Of eight cards of one model, the address tells which one to pull out of the case.
        [id] => (assessment.device(id).filter(has_namesake))
            .and_then(|device| Some(format!("on {id} at {}", device.address.as_ref()?))),
        several => Some(format!("on {} devices", several.len())),
    };
    let runtimes =
        (!step.runtimes.is_empty()).then(|| format!("for {}", words::list(assessment.runtime_names(step))));
    let shown = Shown {
        topic: step.topic(),
        title: &step.title,
        scope: words::list(place.into_iter().chain(runtimes)),
        findings: assessment.findings_at(&step.findings).collect(),
        fix: &step.fix(),
    };
    finding::show(ui, &shown, said);
}
