//! The one picker that asks "What do you want to run?". Each function adds its lists to the row that `ui` is.

mod list;

use eframe::egui::Ui;
use list::{List, Picked};
use strum::VariantArray;

use super::Shared;
use super::wanted::Wanted;
use super::widgets::{self, select};
use crate::assess::Goal;
use crate::db::{Database, Runtime};
use crate::estimate::{RUNNERS, runs_models};
use crate::machine::Kind;

const QUESTION: &str = "What do you want to run?";

/// `nothing` names the choice of nothing. Gives what is wanted now, if the user has changed it.
pub fn show(ui: &mut Ui, shared: &Shared, before: &Wanted, nothing: &str) -> Option<Wanted> {
    let mut wanted = before.clone();
    let shown = match (&wanted.model.model, &wanted.goal) {
        (Some(model), _) if wanted.is_a_model() => &model.name,
        (_, Some(goal)) => name_of(&shared.db, &goal.runtime),
        _ => QUESTION,
    };
    match (List { name: QUESTION, shown, nothing, has_only_models: false }).show(ui, shared) {
        Some(Picked::Model(model)) => {
            wanted.goal.take_if(|goal| !runs_models(goal));
            wanted.model.pick(Some(model));
        }
        Some(Picked::Goal(goal)) => (wanted.goal, wanted.model.model) = (Some(goal), None),
        Some(Picked::Nothing) => (wanted.goal, wanted.model.model) = (None, None),
        None => {}
    }
    if wanted.is_a_model() {
        runner(ui, &shared.db, &mut wanted.goal);
        widgets::model_formats(ui, &mut wanted.model);
        widgets::context_list(ui, &mut wanted.model);
    } else if let Some(goal) = &mut wanted.goal {
        if let Some(runtime) = shared.db.runtime(&goal.runtime) {
            release(ui, runtime, goal);
        }
        let kinds = Kind::VARIANTS.iter().map(|&kind| (Some(kind), format!("on the {}", kind.noun())));
        select(ui, "Device", &mut goal.kind, [(None, "on any device".to_owned())].into_iter().chain(kinds));
    }
    (wanted != *before).then(|| {
        ui.ctx().request_repaint();
        wanted
    })
}

/// For a machine that is to run a second thing beside an application or a runtime.
pub fn second(ui: &mut Ui, shared: &mut Shared, goal: &mut Option<Goal>) {
    let name = match (&shared.wanted.model.model, &goal) {
        (Some(model), _) => &model.name,
        (None, Some(goal)) => name_of(&shared.db, &goal.runtime),
        (None, None) => "nothing else",
    };
    let shown = &format!("and {name}");
    let list = List {
        name: "What else do you want to run?",
        shown,
        nothing: "Nothing else",
        has_only_models: false,
    };
    let model;
    (*goal, model) = match list.show(ui, shared) {
        None => return,
        Some(Picked::Nothing) => (None, None),
        Some(Picked::Goal(goal)) => (Some(goal), None),
        Some(Picked::Model(model)) => (None, Some(model)),
    };
    shared.wanted.model.pick(model);
}

/// For the screen that is about nothing but models.
pub fn only_models(ui: &mut Ui, shared: &mut Shared) {
    let nothing = "All models";
    let shown = shared.wanted.model.model.as_ref().map_or(nothing, |model| &model.name);
    match (List { name: QUESTION, shown, nothing, has_only_models: true }).show(ui, shared) {
        Some(Picked::Model(model)) => shared.wanted.model.pick(Some(model)),
        Some(_) => shared.wanted.model.pick(None),
        None => {}
    }
}

/// A saved report may name something that this database does not have.
fn name_of<'a>(db: &'a Database, id: &'a str) -> &'a str {
    let application = db.applications.iter().find(|it| it.id == id).map(|it| &it.name);
    application.or(db.runtime(id).map(|it| &it.name)).map_or(id, String::as_str)
}

fn runner(ui: &mut Ui, db: &Database, goal: &mut Option<Goal>) {
    let mut id = goal.as_ref().map(|goal| goal.runtime.to_string());
    let named = RUNNERS.map(|id| (Some(id.to_owned()), format!("in {}", name_of(db, id))));
    if select(ui, "Program", &mut id, [(None, "in llama.cpp or Ollama".to_owned())].into_iter().chain(named))
    {
        *goal = id.as_deref().map(Goal::runtime);
    }
}

fn release(ui: &mut Ui, runtime: &Runtime, goal: &mut Goal) {
    if runtime.releases.is_empty() {
        return;
    }
    let mut choices = vec![(None, "Installed or newest".to_owned())];
    choices.extend(runtime.releases.iter().rev().map(|release| {
        (Some(release.version.clone()), release.label.clone().unwrap_or_else(|| release.version.to_string()))
    }));
    // A saved report's goal may name a release that the database does not declare.
    if let Some(version) = &goal.version
        && choices.iter().all(|(choice, _)| *choice != goal.version)
    {
        choices.insert(1, (Some(version.clone()), version.to_string()));
    }
    if select(ui, "Version", &mut goal.version, choices) {
        goal.build = None;
    }
}
