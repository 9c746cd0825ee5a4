//! The first screen: which devices work here, why not, and the fix.

mod pythons;
mod scan;
mod verify;

use std::sync::Arc;

use eframe::egui::Ui;
#[cfg(test)]
pub use scan::Progress;
pub use scan::Scan;
use scan::Stage;

use super::export::Export;
use super::{Icon, Page, ReportView, Screen, Shared, Task, Tone, Wanted, picker, widgets};
use crate::report::Report;

#[derive(Default)]
struct ThisMachine {
    view: ReportView,
    verify: verify::Verify,
    export: Export,
    /// The report and the model that `estimating` works on, or else that `with_model` is for.
    asked: Option<(Arc<Report>, Wanted)>,
    estimating: Task<Report>,
    with_model: Option<Arc<Report>>,
}

pub fn screen() -> Box<dyn Screen> {
    Box::<ThisMachine>::default()
}

impl Screen for ThisMachine {
    fn update(&mut self, shared: &mut Shared) {
        self.verify.update(shared);
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        match shared.this_machine().cloned() {
            Some(report) => {
                let report = self.with_picked_model(report, shared);
                self.header(ui, shared, &report);
                widgets::page(ui, |ui| self.body(ui, shared, &report));
            }
            None if shared.scan.stage() == Stage::Stopped => {
                widgets::header(ui, Page::ThisMachine.title(), "", |_| {});
                widgets::page(ui, |ui| stopped(ui, shared));
            }
            None => {
                if widgets::header(ui, Page::ThisMachine.title(), "", |ui| ui.button("Cancel")).clicked() {
                    shared.scan.cancel();
                }
                widgets::page(ui, |ui| scanning(ui, &shared.scan));
            }
        }
    }
}

impl ThisMachine {
    /// The other screens share the scan's report, so the estimate goes into a copy of it.
    fn with_picked_model(&mut self, report: Arc<Report>, shared: &Shared) -> Arc<Report> {
        if !shared.wanted.is_a_model() {
            (self.asked, self.estimating, self.with_model) = Default::default();
            return report;
        }
        self.with_model = self.estimating.poll().pop().map(Arc::new).or(self.with_model.take());
        let is_asked = |(asked, wanted): &(_, _)| Arc::ptr_eq(asked, &report) && *wanted == shared.wanted;
        // For a moment after a new pick, the scan's report is still for the goal before.
        if report.goals == shared.wanted.goal.as_slice() && !self.asked.as_ref().is_some_and(is_asked) {
            let (report, wanted, db) = (report.clone(), shared.wanted.clone(), shared.db.clone());
            self.asked = Some((report.clone(), wanted.clone()));
            self.estimating =
                Task::once(&shared.ctx, move || wanted.estimated_in(Report::clone(&report), &db));
        }
        self.with_model.clone().unwrap_or(report)
    }

    fn header(&mut self, ui: &mut Ui, shared: &mut Shared, report: &Report) {
        let system = report.machine.system.name.as_deref().unwrap_or_default();
        widgets::header(ui, Page::ThisMachine.title(), system, |ui| {
            if widgets::button(ui, Icon::Refresh, "Scan again").clicked() {
                shared.scan.restart(ui.ctx(), &shared.db);
                self.verify.forget_runs();
            }
            let hint = "Prove the answers by running a tiny model on each device";
            if widgets::button(ui, Icon::Play, "Verify…").on_hover_text(hint).clicked() {
                self.verify.open();
            }
            self.export.button(ui, Some(report));
        });
    }

    fn body(&mut self, ui: &mut Ui, shared: &mut Shared, report: &Report) {
        self.verify.show(ui, shared, &report.machine);
        self.view.is_of_this_machine = true;
        self.view.show_with(ui, report, |ui| {
            if let Some(wanted) = picker::show(ui, shared, &shared.wanted, "All runtimes") {
                shared.wanted = wanted;
            }
            if pythons::picker(ui, &shared.db, &report.machine.software, &mut shared.scan.python) {
                shared.scan.restart(ui.ctx(), &shared.db);
                self.verify.forget_runs();
            }
        });
        if self.view.follow_request(shared) {
            self.verify.open();
        }
    }
}

fn scanning(ui: &mut Ui, scan: &Scan) {
    widgets::answer(ui, "Looking at this machine…");
    widgets::busy(ui, "Asking each driver what it can do. Nothing is changed, and nothing is sent anywhere.");
    if let Some(report) = scan.report() {
        ReportView::show_unfinished(ui, report);
    }
}

fn stopped(ui: &mut Ui, shared: &mut Shared) {
    if let Some(failure) = shared.scan.failure() {
        widgets::banner(ui, Tone::Bad, &widgets::capitalised(failure));
    }
    let hint = "A scan lists this machine's devices and asks their drivers what they can do.";
    widgets::empty_state(ui, Icon::Computer, "The scan did not finish", hint, |ui| {
        if widgets::primary_button(ui, Icon::Refresh, "Scan again").clicked() {
            shared.scan.restart(ui.ctx(), &shared.db);
        }
    });
}
