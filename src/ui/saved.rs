//! A saved report, shown as it was saved until the user asks for it to be assessed again.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;

use super::export::Export;
use super::{Icon, Page, ReportView, Screen, Shared, Task, Tone, Wanted, picker, theme, widgets};
use crate::report::Report;

#[derive(Default)]
pub struct SavedReport {
    /// The file's name; none while no report is open.
    name: Option<String>,
    opening: Task<Result<Report, String>>,
    as_saved: Option<Result<Arc<Report>, String>>,
    /// What to judge it for. None leaves it the goals that it was saved with.
    wanted: Option<Wanted>,
    assessing: Task<Report>,
    /// Shown in place of the saved one.
    reassessed: Option<Arc<Report>>,
    view: ReportView,
    export: Export,
}

impl SavedReport {
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn reassess(&mut self, shared: &Shared, saved: &Arc<Report>) {
        let (db, saved, wanted) = (shared.db.clone(), saved.clone(), self.wanted.clone());
        self.assessing = Task::once(&shared.ctx, move || {
            let mut report = Report::clone(&saved);
            report.reassess(&db, wanted.as_ref().map_or(&saved.goals, |it| it.goal.as_slice()));
            wanted.unwrap_or_default().estimated_in(report, &db)
        });
    }

    fn report(&mut self, ui: &mut Ui, shared: &Shared, saved: &Arc<Report>) {
        let report = self.reassessed.clone().unwrap_or_else(|| saved.clone());
        let mut is_asked_again = false;
        self.view.show_with(ui, &report, |ui| {
            let shown = self.wanted.clone().unwrap_or_else(|| Wanted::goal(saved.goals.first().cloned()));
            if let Some(wanted) = picker::show(ui, shared, &shown, "All runtimes") {
                (self.wanted, is_asked_again) = (Some(wanted), true);
            }
            if self.reassessed.is_none() {
                let hint = format!(
                    "The report is shown as it was saved. Judge the same facts with the database of {}.",
                    shared.db.date
                );
                is_asked_again |=
                    widgets::button(ui, Icon::Refresh, "Assess again").on_hover_text(hint).clicked();
            }
        });
        if is_asked_again {
            self.reassess(shared, saved);
        }
    }
}

impl Screen for SavedReport {
    fn update(&mut self, shared: &mut Shared) {
        if let Some((path, wanted)) = shared.report_to_open.take() {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
            let opening =
                Task::once(&shared.ctx, move || Report::open(&path).map_err(|error| error.to_string()));
            *self = Self { name: Some(name), opening, wanted, ..Self::default() };
        }
        if let Some(opened) = self.opening.poll().pop() {
            let opened = opened.map(Arc::new);
            if let (Ok(saved), Some(_)) = (&opened, &self.wanted) {
                self.reassess(shared, saved);
            }
            self.as_saved = Some(opened);
        }
        if let Some(report) = self.assessing.poll().pop() {
            self.reassessed = Some(Arc::new(report));
        }
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let saved = self.as_saved.clone();
        let about =
            about(self.name().unwrap_or_default(), saved.as_ref().and_then(|saved| saved.as_ref().ok()));
        let close = widgets::header(ui, Page::Saved.title(), &about, |ui| {
            if self.reassessed.is_some() && ui.button("Show as saved").clicked() {
                (self.wanted, self.assessing, self.reassessed) = Default::default();
            }
            let shown = self.reassessed.as_ref().or(saved.as_ref().and_then(|saved| saved.as_ref().ok()));
            self.export.button(ui, shown.map(Arc::as_ref));
            widgets::button(ui, Icon::Close, "Close").clicked()
        });
        widgets::page(ui, |ui| match saved {
            None => widgets::busy(ui, "Reading the report"),
            Some(Ok(saved)) => self.report(ui, shared, &saved),
            Some(Err(cause)) => {
                widgets::answer(ui, "This file cannot be opened as a report.");
                widgets::banner(ui, Tone::Bad, &widgets::capitalised(&cause));
                ui.add_space(theme::GAP);
                ui.label("A report is the JSON file that Export saves, or that this command writes:");
                widgets::command(ui, "infercheck check -o report.json");
            }
        });
        self.view.follow_request(shared);
        if close {
            *self = Self::default();
            shared.go_to(shared.opened_from);
        }
    }

    fn take_dropped(&mut self, paths: &[PathBuf], shared: &mut Shared) -> bool {
        let [path] = paths else { return false };
        let is_report = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_report {
            shared.open_report(path.clone());
        }
        is_report
    }
}

/// `laptop.json · 2026-03-01 · Ubuntu 24.04`.
fn about(name: &str, report: Option<&Arc<Report>>) -> String {
    let date = report.and_then(|report| report.created.split('T').next());
    let system = report.and_then(|report| report.machine.system.name.as_deref());
    let parts = [Some(name), date, system];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
