//! Installs a newer database, or goes back to the built-in one.

use std::sync::Arc;

use eframe::egui::Ui;

use crate::parts::{Knowledge, Shelf};
use crate::ui::export::{Picker, Want};
use crate::ui::{Icon, Shared, Task, Tone, widgets};

#[derive(Default)]
pub struct Updating {
    picker: Picker,
    task: Task<Result<Knowledge, String>>,
    /// None until the disk has been asked.
    is_installed: Option<bool>,
    outcome: Option<Result<(), String>>,
}

impl Updating {
    /// Returns whether `shared` has another database now.
    pub fn update(&mut self, shared: &mut Shared) -> bool {
        let Some(result) = self.task.poll().pop() else { return false };
        self.is_installed = None;
        let outcome = self.outcome.insert(result.map(|db| {
            shared.db = Arc::new(db);
            shared.wanted.goal = shared.wanted.goal.take().filter(|goal| goal.check(&shared.db).is_ok());
            // The new database may name things that the last scan did not look for.
            shared.scan.restart(&shared.ctx, &shared.db);
        }));
        outcome.is_ok()
    }

    pub fn buttons(&mut self, ui: &mut Ui) {
        let is_installed = *self.is_installed.get_or_insert_with(|| Shelf::of_user().is_filled());
        if is_installed && widgets::button(ui, Icon::Refresh, "Use the built-in one").clicked() {
            self.task = Task::once(ui.ctx(), || {
                Shelf::of_user().reset().map_err(|error| error.to_string())?;
                Knowledge::load(None).map_err(|error| error.to_string())
            });
        }
        if widgets::button(ui, Icon::Plus, "Install a newer one…").clicked() {
            self.picker.ask(ui.ctx(), Want::Database);
        }
    }

    pub fn show_progress(&mut self, ui: &mut Ui, db: &Knowledge) {
        if let Some(path) = self.picker.show(ui) {
            self.task =
                Task::once(ui.ctx(), move || Shelf::of_user().install(&path).map_err(|it| it.to_string()));
        }
        match &self.outcome {
            _ if self.task.is_running() => widgets::busy(ui, "Checking the database"),
            Some(Ok(())) => {
                widgets::banner(ui, Tone::Info, &format!("The database of {} is now in use.", db.date))
            }
            Some(Err(cause)) => widgets::banner(ui, Tone::Bad, &widgets::capitalised(cause)),
            None => {}
        }
    }
}
