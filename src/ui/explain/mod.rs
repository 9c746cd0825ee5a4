//! Explain a log: text from any machine, its diagnosis, and what was understood of it.

mod collect;
mod source;
#[cfg(test)]
mod tests;
mod understood;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;
use source::Source;

use super::export::{Export, Picker, Want};
use super::{Icon, Page, ReportView, Screen, Shared, Task, Tone, theme, widgets};
use crate::assess::Goal;
use crate::parts::Knowledge;
use crate::paste::{self, Corrections, Explanation, PasteError, Reading};
use crate::report::{self, Report};

pub fn screen() -> Box<dyn Screen> {
    Box::<Explain>::default()
}

#[derive(Default)]
struct Explain {
    source: Source,
    opening: Task<Result<Source, String>>,
    reading: Task<Result<Reading, String>>,
    /// The text changed while it was being read.
    is_stale: bool,
    read: Option<Result<Arc<Reading>, String>>,
    judging: Task<Result<Explained, PasteError>>,
    answer: Option<Explained>,
    corrections: Corrections,
    /// Why the last correction was not taken.
    refusal: Option<String>,
    goal: Option<Goal>,
    /// Until then the goal follows the runtime that the text names.
    is_goal_picked: bool,
    understood: understood::Understood,
    collect: collect::Collect,
    view: ReportView,
    export: Export,
    picker: Picker,
}

struct Explained {
    explanation: Explanation,
    goal: Option<Goal>,
    report: Report,
    /// The report without the user's and the host's names, which the text's prompts give away.
    exported: Option<Report>,
}

/// Which runtime the screen answers for.
enum Choice {
    /// The one that the text is about, as on the command line.
    FromText,
    /// The user's own; none stands for every runtime.
    Picked(Option<Goal>),
}

impl Explained {
    fn new(
        reading: &Reading,
        corrections: &Corrections,
        choice: Choice,
        db: &Knowledge,
    ) -> Result<Self, PasteError> {
        let explanation = reading.explain(corrections, db)?;
        let judged = |goal: Option<Goal>| (Report::of_paste(&explanation, db, goal.as_slice()), goal);
        let (report, goal) = match choice {
            Choice::Picked(goal) => judged(goal),
            Choice::FromText => {
                let overview = Report::of_paste(&explanation, db, &[]);
                match &overview.assessment.about.runtime {
                    Some(id) => judged(Some(Goal::runtime(id))),
                    None => (overview, None),
                }
            }
        };
        Ok(Self { explanation, goal, exported: None, report })
    }

    fn without_names_from(self, text: &str) -> Self {
        Self { exported: self.report.without_names_from(text).ok(), ..self }
    }
}

impl Explain {
    fn open(&mut self, path: PathBuf, shared: &Shared) {
        self.opening = Task::once(&shared.ctx, move || {
            let text = report::read_text(&path, paste::LIMIT_MIB).map_err(|error| error.to_string())?;
            Ok(Source::new(text, path.file_name().map(|name| name.to_string_lossy().into_owned())))
        });
    }

    /// Corrections are dropped, as they point into the old text. One reading runs at a time.
    fn text_changed(&mut self, shared: &Shared) {
        (self.corrections, self.refusal, self.judging) = Default::default();
        self.is_stale = self.reading.is_running();
        if self.source.is_empty() {
            (self.reading, self.read, self.answer, self.is_stale, self.is_goal_picked) = Default::default();
        } else if !self.is_stale {
            let (text, db) = (self.source.text(), shared.db.clone());
            self.reading =
                Task::once(&shared.ctx, move || paste::read(&text, &db).map_err(|error| error.to_string()));
        }
    }

    fn judge(&mut self, shared: &Shared) {
        let Some(Ok(reading)) = self.read.clone() else {
            self.answer = None;
            return;
        };
        let (db, corrections) = (shared.db.clone(), self.corrections.clone());
        let choice = if self.is_goal_picked { Choice::Picked(self.goal.clone()) } else { Choice::FromText };
        let text = self.source.text();
        self.judging = Task::once(&shared.ctx, move || {
            Explained::new(&reading, &corrections, choice, &db).map(|answer| answer.without_names_from(&text))
        });
    }

    /// A correction that cannot be applied is taken back, so that the screen always has an answer.
    fn refuse(&mut self, error: &PasteError, shared: &Shared) {
        match error {
            PasteError::UnknownPart(name) => {
                self.corrections.parts.retain(|part| part != name);
                self.refusal = Some(format!("\"{name}\" is not a part that the catalog knows"));
            }
            PasteError::NoSuchMachine { .. } => self.corrections.machine = 0,
            other => self.read = Some(Err(other.to_string())),
        }
        self.judge(shared);
    }

    fn header(&mut self, ui: &mut Ui, shared: &Shared) {
        let about = self.source.name().to_owned();
        widgets::header(ui, Page::Explain.title(), &about, |ui| {
            if !self.source.is_empty() && widgets::button(ui, Icon::Close, "Clear").clicked() {
                self.source = Source::default();
                self.text_changed(shared);
            }
            if widgets::button(ui, Icon::Folder, "Open a file…").clicked() {
                self.picker.ask(ui.ctx(), Want::Text);
            }
            self.export.button(ui, self.answer.as_ref().and_then(|answer| answer.exported.as_ref()));
        });
    }

    /// Returns whether the user changed what is judged.
    fn diagnosis(&mut self, ui: &mut Ui, shared: &Shared) -> bool {
        let (Some(Ok(reading)), Some(answer)) = (&self.read, &self.answer) else { return false };
        widgets::answer(ui, &answer.report.assessment.headline);
        let mut changed =
            understood::machines(ui, &answer.explanation.machines, &mut self.corrections.machine);
        let shown = understood::Shown {
            reading,
            explanation: &answer.explanation,
            source: &self.source,
            db: &shared.db,
        };
        changed |= self.understood.show(ui, shown, &mut self.corrections, self.refusal.as_deref());
        ui.add_space(theme::GAP);
        self.view.show_body(ui, &answer.report, |ui| {
            let picked = widgets::goal_picker(ui, &shared.db, &mut self.goal);
            self.is_goal_picked |= picked;
            changed |= picked;
        });
        changed
    }
}

impl Screen for Explain {
    fn update(&mut self, shared: &mut Shared) {
        match self.opening.poll().pop() {
            Some(Ok(source)) => {
                (self.source, self.is_goal_picked) = (source, false);
                self.text_changed(shared);
            }
            Some(Err(cause)) => (self.read, self.answer) = (Some(Err(cause)), None),
            None => {}
        }
        if let Some(read) = self.reading.poll().pop().filter(|_| !self.is_stale) {
            self.read = Some(read.map(Arc::new));
            self.judge(shared);
        }
        if self.is_stale && !self.reading.is_running() {
            self.text_changed(shared);
        }
        match self.judging.poll().pop() {
            Some(Ok(answer)) => (self.goal, self.answer) = (answer.goal.clone(), Some(answer)),
            Some(Err(error)) => self.refuse(&error, shared),
            None => {}
        }
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut Shared) {
        if let Some(path) = self.picker.show(ui) {
            self.open(path, shared);
        }
        widgets::page(ui, |ui| {
            self.header(ui, shared);
            if self.answer.is_none() {
                widgets::answer(ui, "Paste an error or a log to see what it means.");
            }
            if self.source.show(ui, self.answer.is_some()) {
                self.text_changed(shared);
            }
            if self.opening.is_running() || self.reading.is_running() && self.answer.is_none() {
                widgets::busy(ui, "Reading the text");
            } else if let Some(Err(cause)) = &self.read {
                widgets::banner(ui, Tone::Warning, &widgets::capitalised(cause));
            }
            if self.diagnosis(ui, shared) {
                self.refusal = None;
                self.judge(shared);
            }
            self.collect.show(ui, &shared.db, self.answer.is_some());
        });
    }

    fn take_dropped(&mut self, paths: &[PathBuf], shared: &mut Shared) -> bool {
        let [path] = paths else { return false };
        let is_file = !path.is_dir();
        if is_file {
            self.open(path.clone(), shared);
        }
        is_file
    }
}
