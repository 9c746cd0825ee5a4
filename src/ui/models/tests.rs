//! Clicks through the screen as somebody who wants to run a model would.

use eframe::egui::Key;
use eframe::egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::model::Stores;
use crate::parts::lookup;
use crate::ui::testing::{choose, click, database, harness_of, pick, settle, shared, shows, wait_for};

fn screen(stores: Stores) -> Harness<'static> {
    let machine = lookup(&["i5-12400F", "RTX 3060", "32GB"].map(str::to_owned), None, &database()).unwrap();
    let mut screen = super::screen();
    let make_state = |ctx: &_| {
        let mut shared = shared(ctx, machine);
        shared.downloads.stores = Some(stores);
        shared
    };
    harness_of(make_state, move |ui, shared| {
        shared.downloads.look(&shared.ctx, &shared.db);
        screen.update(shared);
        screen.show(ui, shared);
    })
}

#[test]
fn the_list_leads_to_a_model_and_the_slider_and_the_quantisation_change_its_fit() {
    let mut harness = screen(Stores::default());
    wait_for(&mut harness, "will fit on the GeForce RTX 3060");
    click(&mut harness, "Llama 3.1 8B");
    wait_for(&mut harness, "Llama 3.1 8B fits on the GeForce RTX 3060");
    assert!(shows(&harness, "Cache: 512 MiB") && shows(&harness, "Speed by context"));

    harness.get_by_role(Role::Slider).focus();
    harness.run_steps(2);
    for _ in 0..16 {
        harness.key_press(Key::ArrowRight);
        harness.step();
    }
    wait_for(&mut harness, "Q4_K_M, 65,536 tokens of context");
    assert!(shows(&harness, "is too large for") && shows(&harness, "With a context of"));
    choose(&mut harness, "Cache", "Cache in q8_0");
    wait_for(&mut harness, "Llama 3.1 8B fits on");
    settle(&mut harness);
}

#[test]
fn a_model_is_picked_by_typing_a_part_of_its_name() {
    let mut harness = screen(Stores::default());
    pick(&mut harness, "qwen3:30b");
    wait_for(&mut harness, "Qwen3 30B-A3B is too large for");
    assert!(shows(&harness, "Find a card that holds it"));
}

#[test]
fn a_download_that_cannot_be_read_is_named_with_the_reason() {
    let store = tempfile::tempdir().unwrap();
    let folder = store.path().join("somebody/helper");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("helper-Q4_K_M.gguf"), "<html>").unwrap();
    let mut harness = screen(Stores { lm_studio: vec![store.path().to_owned()], ..Stores::default() });
    wait_for(&mut harness, "LM Studio's helper-Q4_K_M was not read, because this is not a GGUF file");
}
