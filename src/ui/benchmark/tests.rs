//! Clicks through the screen, with a stand-in for the devices.

use std::path::Path;
use std::time::Duration;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::bench::{Point, Test};
use crate::machine::{Cpu, Fact, Hardware, Machine, System};
use crate::render::{Document, Format};
use crate::ui::testing::{click, database, harness, harness_of, shared, shows, wait_for};

/// A CPU, and a GPU that no driver lists.
fn machine() -> Machine {
    let cpu = Cpu { name: Some("Core i7-4790".into()), vendor: Some("intel".into()), ..Cpu::default() };
    let gpu = Hardware { pci_id: "8086:0412".parse().ok(), ..Hardware::default() };
    let system = System { memory_mib: Some(16 << 10), ..System::default() };
    Machine { cpu: Fact::Known(cpu), hardware: vec![gpu], system, ..Machine::default() }
}

fn filled(row: Measurement) -> Measurement {
    let points = vec![Point { bytes: 1 << 16, value: 400.0 }, Point { bytes: 1 << 29, value: 20.0 }];
    match row.test {
        Test::Fp32 => Measurement { median: Some(450.0), peak: Some(500.0), ..row },
        Test::Int8 => Measurement { median: Some(900.0), noisy: true, ..row },
        Test::Bandwidth => Measurement { median: Some(20.0), points, ..row },
        Test::Fp64 => Measurement { reason: Some("the output was wrong".into()), failed: true, ..row },
        _ => Measurement { reason: Some("not on this CPU".into()), ..row },
    }
}

const FINISHES: Run =
    |targets, _, on_row| bench::plan(targets).into_iter().for_each(|row| on_row(&filled(row)));

const STALLS: Run = |targets, cancel, on_row| {
    on_row(&filled(bench::plan(targets).remove(0)));
    while !cancel.is_cancelled() {
        std::thread::sleep(Duration::from_millis(2));
    }
};

/// The screen, after `report` has been dropped on it.
fn comparing_with(report: &Path) -> Harness<'static> {
    let path = report.to_owned();
    let make_state = move |ctx: &_| {
        let (mut screen, mut shared) = (Benchmark::new(FINISHES), shared(ctx, machine()));
        assert!(screen.take_dropped(&[path], &mut shared));
        (screen, shared)
    };
    harness_of(make_state, |ui, (screen, shared)| {
        screen.update(shared);
        screen.show(ui, shared);
    })
}

fn saved_report(folder: &Path, fp32: &[f64]) -> PathBuf {
    let mut report = Report::new(machine(), &database(), &[]);
    let row = |&median| Measurement {
        median: Some(median),
        ..Measurement::empty("cpu0", bench::Backend::Native, Test::Fp32)
    };
    report.benchmarks = fp32.iter().map(row).collect::<Vec<_>>().into();
    let path = folder.join("before.json");
    report.save(&path, Format::Json).unwrap();
    path
}

#[test]
fn nothing_runs_until_asked_and_it_says_what_will_be_measured() {
    let mut window = harness(Box::new(Benchmark::new(|_, _, _| panic!("it ran"))), machine());
    window.run();
    for text in
        ["How fast is this machine?", "Native instructions", "no driver or installed runtime lists it"]
    {
        assert!(shows(&window, text), "{text}");
    }
}

#[test]
fn a_run_shows_figures_with_their_share_meaning_and_failures() {
    let mut window = harness(Box::new(Benchmark::new(FINISHES)), machine());
    click(&mut window, "Run the benchmark");
    wait_for(&mut window, "Run again");
    let expected = [
        "An 8B model would write about",
        "measured here: 20.0 GB/s",
        "Theoretical bandwidth: 360 GB/s",
        "90% of peak",
        Test::Bandwidth.meaning(),
        "the output was wrong",
        "are noisy",
    ];
    for text in expected {
        assert!(shows(&window, text), "{text}");
    }
    assert!(!shows(&window, "not on this CPU"));
    click(&mut window, "Tests that do not apply");
    assert!(shows(&window, "not on this CPU"));

    assert!(!shows(&window, "No device has both"));
    click(&mut window, "16-bit");
    assert!(shows(&window, "No device has both"));

    click(&mut window, "Run again");
    wait_for(&mut window, "Run again");
    assert_eq!(window.query_all_by_label("450 GFLOPS").count(), 1);
}

#[test]
fn figures_appear_as_they_come_and_cancel_keeps_them() {
    let mut window = harness(Box::new(Benchmark::new(STALLS)), machine());
    click(&mut window, "Run the benchmark");
    wait_for(&mut window, "Test 2 of 7");
    assert!(shows(&window, "450 GFLOPS") && shows(&window, "Waiting"));
    // This fails if the window keeps asking for frames, which would take from the benchmark.
    window.run();
    click(&mut window, "Cancel");
    wait_for(&mut window, "Cancelled after 1 of 7 tests");
    assert!(shows(&window, "450 GFLOPS") && !shows(&window, "Waiting"));
}

#[test]
fn a_saved_report_is_laid_over_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = comparing_with(&saved_report(folder.path(), &[300.0]));
    wait_for(&mut window, "Compared with before.json");
    assert!(shows(&window, "300 GFLOPS"));
    click(&mut window, "Run");
    wait_for(&mut window, "now +50%");
    click(&mut window, "Stop comparing");
    assert!(!shows(&window, "300 GFLOPS"));
}

#[test]
fn a_report_without_usable_figures_is_refused_in_words() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = comparing_with(&saved_report(folder.path(), &[0.0, -1.0, 1e300]));
    wait_for(&mut window, "before.json has no benchmark results");
}

#[test]
fn the_keyboard_reaches_the_details_of_a_bar() {
    let mut harness = harness(Box::new(Benchmark::new(FINISHES)), machine());
    click(&mut harness, "Run the benchmark");
    wait_for(&mut harness, "Run again");
    assert!(!shows(&harness, "Theoretical peak"));
    harness.get_by_label_contains("FP32 bar of").focus();
    wait_for(&mut harness, "Theoretical peak");
}
