//! What the user can go on to from a report, when no fix is asked for or none can help.

use std::sync::Arc;

use eframe::egui::Ui;

use crate::assess::{Basis, Goal, Status};
use crate::estimate::Fit;
use crate::machine::Machine;
use crate::report::{Report, Step};
use crate::ui::{Host, Icon, Tone, widgets};
use crate::verify::is_run_in_python;

pub enum Request {
    /// Without a goal, the card is to hold the picked model.
    FindCard(Option<Goal>, Host),
    Verify,
}

pub fn for_another_machine(ui: &mut Ui, report: &Report) -> Option<Request> {
    let goal = report.goal_for_other_hardware()?;
    widgets::button(ui, Icon::Cart, "Find a card that runs it in that machine")
        .clicked()
        .then(|| Request::FindCard(Some(goal), Host::Other(Arc::new(Machine::clone(&report.machine)))))
}

pub fn for_this_machine(ui: &mut Ui, report: &Report) -> Option<Request> {
    let assessment = &report.assessment;
    let card_button = |ui: &mut Ui, title| widgets::button(ui, Icon::Cart, title).clicked();
    if let Some(estimate) = assessment.estimates.first() {
        let is_clicked = estimate.fit != Fit::Gpu && card_button(ui, "Find a card that holds it");
        return is_clicked.then_some(Request::FindCard(None, Host::ThisMachine));
    }
    if let Some(goal) = report.goal_for_a_new_card() {
        let is_clicked = card_button(ui, "Find a card that runs it in this machine");
        return is_clicked.then_some(Request::FindCard(Some(goal), Host::ThisMachine));
    }
    if !report.goals.is_empty() || !assessment.steps.iter().all(Step::is_optional) {
        return None;
    }
    let can_be_proven = assessment.verdicts.iter().any(|it| {
        let is_unproven = it.status == Status::Works && it.basis != Basis::Ran;
        is_unproven && it.installed == Some(true) && is_run_in_python(&it.runtime)
    });
    if can_be_proven && report.machine.runs.is_empty() {
        let text = "The scan found nothing that has to be fixed. Next, prove it by running a tiny model.";
        let button = |ui: &mut Ui| widgets::button(ui, Icon::Play, "Verify now").clicked();
        return widgets::banner_with(ui, Tone::Info, text, button).then_some(Request::Verify);
    }
    let text = "The scan found nothing that has to be fixed. Next, pick what you want to run from the list above, \
                to see how to install it or how fast it would be.";
    widgets::banner(ui, Tone::Info, text);
    None
}
