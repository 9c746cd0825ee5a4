//! What a scanned machine has, what is installed and what it can run, in one row.

use eframe::egui::{Margin, RichText, Ui};

use crate::render::report::glance::facts;
use crate::report::Report;
use crate::ui::{theme, widgets};

pub fn show(ui: &mut Ui, report: &Report) {
    let Some(facts) = facts(report) else { return };
    widgets::framed(ui, widgets::card_frame(ui).inner_margin(Margin::symmetric(14, 2)), |ui| {
        widgets::table_row(ui, &facts.each_ref().map(|_| 1.0), 8.0, |ui, column| {
            let (title, lines) = &facts[column];
            ui.label(RichText::new(*title).font(theme::semibold(theme::SMALL)).weak());
            ui.label(lines.join("\n"));
        });
    });
}
