//! What the screen shows before anything is chosen: how it works, and examples to try.

use eframe::egui::Ui;

use crate::assess::Goal;
use crate::machine::Kind;
use crate::parts::{Knowledge, Part};
use crate::ui::{Icon, widgets};

const RIVALS: [[&str; 2]; 2] = [["N100", "Core Ultra 5 125H"], ["RTX 3060", "Arc B580"]];
const GOALS: [(&str, Kind); 2] = [("pytorch", Kind::Gpu), ("openvino", Kind::Npu)];

/// Gives the parts of each candidate in the example that was clicked.
pub fn comparisons(ui: &mut Ui, db: &Knowledge) -> Vec<Vec<Part>> {
    let hint = "Name one part after another. For a mini PC or a laptop, name its processor: that brings its \
                graphics too.";
    let clicked = widgets::empty_state(ui, Icon::Cart, "Compare before you buy", hint, |ui| {
        RIVALS.into_iter().filter(|names| ui.button(format!("Try {}", names.join(" and "))).clicked()).last()
    });
    clicked.into_iter().flatten().filter_map(|name| db.catalog().ok()?.parts_named(name)).collect()
}

/// Gives the goal that was clicked.
pub fn goals(ui: &mut Ui, db: &Knowledge) -> Option<Goal> {
    let hint = "Pick an application, a runtime or a model above.";
    widgets::empty_state(ui, Icon::Cart, "Start from what you want to run", hint, |ui| {
        let clicked = |(id, kind): (&str, Kind)| {
            let title = format!("Try {} on the {}", db.runtime(id)?.name, kind.noun());
            ui.button(title).clicked().then(|| Goal { kind: Some(kind), ..Goal::runtime(id) })
        };
        GOALS.into_iter().filter_map(clicked).last()
    })
}
