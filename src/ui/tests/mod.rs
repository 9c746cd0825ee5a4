//! Clicks through the whole window, as a user would.

mod database;
#[cfg(target_os = "linux")]
mod first_screenful;
mod keyboard;
mod saved;
mod scanning;
mod shell;
mod verdicts;

use eframe::egui::{Context, OutputCommand, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::testing::{self, choose, click, harness_of, pick, shows, wait_for};
use super::{App, Shared};
use crate::machine::Machine;

/// A Debian desktop with `count` of one GPU, and no OpenCL driver.
fn desktop(pci_id: &str, module: &str, count: usize) -> Machine {
    let gpu = |slot| {
        json!({
            "pci_id": pci_id, "pci_class": 0x03_0000, "address": format!("0000:0{slot}:02.0"),
            "kernel_driver": {"known": module},
        })
    };
    let features = ["sse4.1", "sse4.2", "avx", "avx2", "fma", "f16c"];
    let machine = json!({
        "system": {"os": "linux", "name": "Debian 12", "distro_ids": ["debian"], "distro_version": "12"},
        "cpu": {"known": {
            "vendor": "intel", "name": "Core i7-4790", "architecture": "x86_64", "features": {"known": features},
        }},
        "hardware": (0..count).map(gpu).collect::<Vec<_>>(),
        "pci_functions": {"known": 20},
        "software": {"libraries_searched": true},
        "opencl": {"loader": {"known": {}}, "drivers": {"known": []}, "program_view": {"known": {}}},
    });
    testing::machine(machine)
}

fn haswell() -> Machine {
    desktop("8086:0412", "i915", 1)
}

fn uhd_630() -> Machine {
    desktop("8086:3e92", "i915", 1)
}

fn window_around(make_shared: impl FnOnce(&Context) -> Shared + 'static) -> Harness<'static> {
    let mut harness = harness_of(|ctx| App::around(make_shared(ctx)), |ui, app| app.show(ui));
    harness.run_steps(2);
    harness
}

fn window(machine: Machine) -> Harness<'static> {
    window_around(|ctx| testing::shared(ctx, machine))
}

fn type_in(harness: &mut Harness<'_>, text: &str) {
    harness.get_by_role(Role::TextInput).focus();
    harness.step();
    harness.get_by_role(Role::TextInput).type_text(text);
    harness.run_steps(3);
}

/// What the last frame put on the clipboard.
fn copied(harness: &Harness<'_>) -> Option<String> {
    harness.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    })
}
