//! Each job with the keyboard alone.

use eframe::egui::{Event, Key, Modifiers};

use super::*;

fn press(harness: &mut Harness<'_>, keys: &[Key]) {
    for &key in keys {
        harness.key_press(key);
        testing::settle(harness);
    }
}

fn go_to(harness: &mut Harness<'_>, screen: Key) {
    harness.key_press_modifiers(Modifiers::COMMAND, screen);
    testing::settle(harness);
}

/// Types into whatever has the keyboard.
fn type_text(harness: &mut Harness<'_>, text: &str) {
    harness.event(Event::Text(text.to_owned()));
    testing::settle(harness);
}

#[test]
fn the_keyboard_alone_reaches_a_verdict_and_brings_it_into_sight() {
    let mut harness = window(uhd_630());
    let cell = "Ollama on UHD Graphics 630";
    for _ in 0..80 {
        if harness.get_by_label_contains(cell).is_focused() {
            break;
        }
        harness.key_press(Key::Tab);
        harness.step();
    }
    testing::settle(&mut harness);
    assert!(harness.get_by_label_contains(cell).rect().bottom() <= 600.0);
    harness.key_press(Key::Enter);
    wait_for(&mut harness, "How this is known");
}

#[test]
fn page_down_scrolls_and_the_header_stays() {
    let mut harness = window(uhd_630());
    let top = |harness: &Harness<'_>| harness.get_by_label("What runs where").rect().top();
    let (before, export) = (top(&harness), harness.get_by_label("Export").rect());
    harness.key_press(Key::PageDown);
    testing::settle(&mut harness);
    assert!(top(&harness) < before - 300.0);
    assert_eq!(harness.get_by_label("Export").rect(), export);
}

#[test]
fn two_mini_pcs_are_compared_by_typing_their_names() {
    let mut harness = window(haswell());
    go_to(&mut harness, Key::Num4);
    for name in ["N100", "Core Ultra 5 125H"] {
        type_text(&mut harness, name);
        press(&mut harness, &[Key::Enter]);
    }
    wait_for(&mut harness, "Which is best depends on what you want to run");
}

#[test]
fn an_error_is_explained_as_soon_as_it_is_typed() {
    let mut harness = window(haswell());
    go_to(&mut harness, Key::Num5);
    type_text(&mut harness, "clGetPlatformIDs(-1001)");
    wait_for(&mut harness, "No OpenCL driver offered a platform");
}

#[test]
fn tab_starts_on_the_screen_and_returns_to_export_after_its_dialog() {
    let mut harness = window(haswell());
    press(&mut harness, &[Key::Tab]);
    assert!(harness.get_by_label("Scan again").is_focused());
    press(&mut harness, &[Key::Tab, Key::Tab, Key::Enter, Key::Tab, Key::Enter]);
    wait_for(&mut harness, "Type the path");
    press(&mut harness, &[Key::Escape]);
    assert!(!shows(&harness, "Type the path") && harness.get_by_label("Export").is_focused());
}

#[test]
fn the_search_box_keeps_the_keyboard_when_the_answer_grows() {
    let mut harness = window(haswell());
    go_to(&mut harness, Key::Num4);
    type_text(&mut harness, "Ryzen 7 7840HS with GT 730");
    press(&mut harness, &[Key::Enter]);
    wait_for(&mut harness, "Candidate A in detail");
    assert!(harness.get_by_role(Role::TextInput).is_focused());
}
