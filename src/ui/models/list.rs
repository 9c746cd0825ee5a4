//! Every model on this machine and in the database, with how it fits.

use std::cmp::Reverse;
use std::sync::Arc;

use eframe::egui::Ui;
use itertools::Itertools;

use super::answer::Answer;
use crate::estimate::Fit;
use crate::model::Model;
use crate::render::report::estimates::{notes, total_size};
use crate::report::Estimate;
use crate::ui::theme::palette;
use crate::ui::widgets::{self, Look};
use crate::ui::{Icon, Shared, view};
use crate::wording::models::{SPEED_CAVEAT, range};

type Row<'a> = (&'a Arc<Model>, &'a Estimate);

pub fn show(ui: &mut Ui, answer: &Answer, shared: &mut Shared) {
    let assessment = &answer.report.assessment;
    if assessment.steps.first().is_some_and(|step| !step.is_optional()) {
        view::steps(ui, assessment, |_| {});
    }
    let rows = answer.listed.iter().zip(&assessment.estimates);
    let largest_first = rows.sorted_by_key(|(_, it)| (*it.fit, Reverse((it.billions * 100.0) as u64)));
    let (here, built_in): (Vec<_>, Vec<_>) = largest_first.partition(|(model, _)| model.is_from_disk);
    let mut picked = None;
    if !shared.downloads.found.is_empty() {
        widgets::section(ui, "On this machine");
        picked = table(ui, &here);
        for (download, problem) in
            shared.downloads.found.iter().filter_map(|(it, model)| Some((it, model.as_ref().err()?)))
        {
            let text = format!("{}'s {} was not read, because {problem}", download.keeper, download.name);
            widgets::beside_icon(ui, Icon::Info, palette(ui).muted, |ui| ui.label(widgets::caption(text)));
        }
        widgets::section(ui, "Well-known models");
    }
    let (running, others): (Vec<_>, Vec<_>) = built_in.into_iter().partition(|(_, it)| it.fit.runs());
    picked = picked.or(table(ui, &running));
    if !others.is_empty() {
        let are_too_large = others.iter().all(|(_, it)| it.fit == Fit::No);
        let why = if are_too_large { "too large for this machine" } else { "not known to fit" };
        let title = format!("{} {why}", widgets::count(others.len(), "more model"));
        widgets::disclosure(ui, &title, |ui| picked = picked.take().or(table(ui, &others)));
    }
    for note in notes(assessment).map(String::as_str).chain([SPEED_CAVEAT]) {
        ui.label(widgets::caption(note));
    }
    if picked.is_some() {
        shared.wanted.model.pick(picked);
        ui.ctx().request_repaint();
    }
}

/// Gives the model whose name was clicked.
fn table(ui: &mut Ui, rows: &[Row<'_>]) -> Option<Arc<Model>> {
    let mut picked = None;
    if rows.is_empty() {
        return None;
    }
    let columns = [("Model", 3.4), ("Fit", 2.6), ("Memory", 1.8), ("", 1.1), ("Tokens/s", 1.4)];
    widgets::table(ui, &columns, rows, |ui, &(model, estimate), column| match column {
        0 => {
            let tag = estimate.ollama_tag.iter().filter(|tag| **tag != estimate.model);
            if ui.link(&estimate.model).on_hover_text(tag.chain([&estimate.quant]).join(", ")).clicked() {
                picked = Some(model.clone());
            }
        }
        1 => {
            let look = Look::of_estimate(estimate);
            widgets::beside_icon(ui, look.icon, palette(ui).ink(look.tone), |ui| ui.label(estimate.label()));
        }
        2 => {
            let whole = estimate.whole_memory();
            widgets::memory_bar(ui, &whole, whole.total_mib().max(whole.available_mib));
        }
        3 => drop(ui.label(total_size(estimate))),
        _ => drop(ui.label(estimate.generate.map(range).unwrap_or_default())),
    });
    picked
}
