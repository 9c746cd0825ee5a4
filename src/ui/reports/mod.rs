//! The Reports screen: opens a saved report, compares two, or summarises a folder of them.

mod blocks;
mod compare;
mod fleet;
mod machines;
mod sorting;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use compare::Compare;
use eframe::egui::Ui;
use fleet::{FleetView, Source};

use super::export::{Export, Picker, Want};
use super::{Icon, Page, Screen, Shared, widgets};
use crate::render::Format;

pub fn screen() -> Box<dyn Screen> {
    Box::<Reports>::default()
}

#[derive(Default)]
struct Reports {
    content: Content,
    report_picker: Picker,
    folder_picker: Picker,
    export: Export,
}

#[derive(Default)]
enum Content {
    #[default]
    Nothing,
    Compare(Box<Compare>),
    Fleet(Box<FleetView>),
}

impl Reports {
    fn header(&mut self, ui: &mut Ui) {
        let about = match &self.content {
            Content::Nothing => String::new(),
            Content::Compare(_) => "Comparison".to_owned(),
            Content::Fleet(view) => view.about(),
        };
        widgets::header(ui, Page::Reports.title(), &about, |ui| {
            match &mut self.content {
                Content::Nothing => return,
                Content::Compare(compare) => {
                    if let Some(diff) = compare.diff() {
                        self.export.button_for(ui, "comparison", || diff.clone());
                    }
                }
                Content::Fleet(view) => {
                    if let Some(fleet) = view.fleet() {
                        self.export.button_for(ui, "fleet", || fleet.clone());
                    }
                }
            }
            if widgets::button(ui, Icon::Close, "Close").clicked() {
                self.content = Content::Nothing;
            }
        });
    }

    fn invitation(&mut self, ui: &mut Ui) {
        let hint = "Open a saved report, see what changed between two, or find the faults in a folder of them. \
                    You can also drop the files on this window.";
        widgets::empty_state(ui, Icon::Folder, "Reports from this machine or others", hint, |ui| {
            if widgets::primary_button(ui, Icon::Document, "Open a report…").clicked() {
                self.report_picker.ask(ui.ctx(), Want::Report);
            }
            if widgets::button(ui, Icon::Copy, "Compare two").clicked() {
                self.content = Content::Compare(Box::default());
            }
            if widgets::button(ui, Icon::Folder, "Open a folder…").clicked() {
                self.folder_picker.ask(ui.ctx(), Want::Folder);
            }
        });
        widgets::section(ui, "Collect reports");
        ui.label("Export saves a report from any screen. On a machine without a display, run:");
        widgets::command(ui, "infercheck check -o \"$(hostname).json\"");
    }

    fn open_fleet(&mut self, source: Source, shared: &Shared) {
        self.content = Content::Fleet(Box::new(FleetView::new(source, shared)));
    }
}

impl Screen for Reports {
    fn update(&mut self, shared: &mut Shared) {
        match &mut self.content {
            Content::Nothing => {}
            Content::Compare(compare) => compare.update(shared),
            Content::Fleet(view) => view.update(),
        }
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        self.header(ui);
        let height = ui.available_height();
        widgets::page(ui, |ui| {
            let bottom = ui.cursor().top() + height;
            match &mut self.content {
                Content::Nothing => self.invitation(ui),
                Content::Compare(compare) => compare.show(ui, shared),
                Content::Fleet(view) => view.show(ui, shared, bottom),
            }
        });
        if let Some(path) = self.report_picker.show(ui) {
            shared.open_report(path);
        }
        if let Some(folder) = self.folder_picker.show(ui) {
            self.open_fleet(Source::Folder(folder), shared);
        }
    }

    fn take_dropped(&mut self, paths: &[PathBuf], shared: &mut Shared) -> bool {
        let is_report = |path: &Path| Format::of(path) == Some(Format::Json);
        match (paths, &mut self.content) {
            ([folder], _) if folder.is_dir() => self.open_fleet(Source::Folder(folder.clone()), shared),
            _ if !paths.iter().all(|path| is_report(path)) => return false,
            ([path], Content::Compare(compare)) => compare.add(path.clone(), shared),
            ([] | [_], _) => return false,
            ([first, second], _) => {
                self.content = Content::Compare(Box::new(Compare::of(first, second, shared)))
            }
            _ => self.open_fleet(Source::Files(paths.to_vec()), shared),
        }
        true
    }
}
