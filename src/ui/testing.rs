//! Builds every test's window in one way: the real theme, the embedded database, 900×600.

use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Role, Ui, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::Value;

use super::this_machine::Scan;
use super::{Screen, Shared, theme};
use crate::machine::Machine;
use crate::parts::Knowledge;
use crate::report::StoredMachine;

const PATIENCE: Duration = Duration::from_secs(60);

pub fn database() -> Arc<Knowledge> {
    static DATABASE: LazyLock<Arc<Knowledge>> = LazyLock::new(|| Arc::new(Knowledge::load(None).unwrap()));
    DATABASE.clone()
}

/// A machine from its facts, written as a report has them.
pub fn machine(facts: Value) -> Machine {
    Machine::clone(&serde_json::from_value::<StoredMachine>(facts).unwrap())
}

/// Shared state in which `machine` is the result of the scan.
pub fn shared(ctx: &Context, machine: Machine) -> Shared {
    let db = database();
    let scan = Scan::finished(machine, &db);
    Shared::new(ctx, db, scan)
}

/// `show` is called on every frame, with what `make_state` made before the first.
pub fn harness_of<State: 'static>(
    make_state: impl FnOnce(&Context) -> State + 'static,
    mut show: impl FnMut(&mut Ui, &mut State) + 'static,
) -> Harness<'static> {
    let mut make_state = Some(make_state);
    let mut state = None;
    let builder = Harness::builder().with_size(vec2(900.0, 600.0)).with_context_setup(theme::install);
    builder.with_max_steps(16).build_ui(move |ui| {
        show(ui, state.get_or_insert_with(|| make_state.take().unwrap()(ui.ctx())));
    })
}

/// One screen, on a machine that has been scanned.
pub fn harness(mut screen: Box<dyn Screen>, machine: Machine) -> Harness<'static> {
    harness_of(
        |ctx| shared(ctx, machine),
        move |ui, shared| {
            shared.scan.update(&shared.ctx, &shared.db, shared.wanted.goal.as_ref());
            screen.update(shared);
            screen.show(ui, shared);
        },
    )
}

pub fn shows(harness: &Harness<'_>, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_some()
}

/// Runs frames until a background task has put `text` on the screen.
pub fn wait_for(harness: &mut Harness<'_>, text: &str) {
    let give_up = Instant::now() + PATIENCE;
    while !shows(harness, text) {
        assert!(Instant::now() < give_up, "{text:?} never appeared in {:#?}", harness.root());
        thread::sleep(Duration::from_millis(5));
        harness.step();
    }
    harness.run_steps(2);
}

/// Runs frames until the window asks for no more.
pub fn settle(harness: &mut Harness<'_>) {
    let give_up = Instant::now() + PATIENCE;
    while harness.try_run().is_err() || harness.ctx.has_requested_repaint() {
        assert!(Instant::now() < give_up, "it never came to rest: {:?}", harness.ctx.repaint_causes());
        thread::sleep(Duration::from_millis(5));
    }
}

/// Clicks the one widget with this label, even if it is scrolled out of sight.
pub fn click(harness: &mut Harness<'_>, label: &str) {
    harness.get_by_label(label).click_accesskit();
    harness.run_steps(3);
}

/// Picks from a drop-down list.
pub fn choose(harness: &mut Harness<'_>, list: &str, choice: &str) {
    harness.get_by_role_and_label(Role::ComboBox, list).click_accesskit();
    harness.run_steps(3);
    harness.get_by_role_and_label(Role::Button, choice).click_accesskit();
    harness.run_steps(3);
}

/// Types into the list of what to run, and takes the first entry that is left.
pub fn pick(harness: &mut Harness<'_>, typed: &str) {
    pick_from(harness, "What do you want to run?", typed);
}

pub fn pick_from(harness: &mut Harness<'_>, list: &str, typed: &str) {
    harness.get_by_role_and_label(Role::Button, list).click_accesskit();
    harness.run_steps(3);
    harness.get_by_label("Search what to run").type_text(typed);
    harness.run_steps(2);
    harness.key_press(eframe::egui::Key::Enter);
    harness.run_steps(3);
}
