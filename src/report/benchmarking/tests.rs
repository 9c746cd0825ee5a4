use strum::VariantArray;

use super::*;
use crate::bench::{self, Measurement, Test};
use crate::machine::{Inquiry, Listing, Platform};
use crate::parts::{self, Knowledge};

/// A peak finds its test by name, so one under any other name would never be shown.
#[test]
fn the_database_declares_the_tests_of_arithmetic_as_the_benchmark_names_them() {
    let names: Vec<_> = Test::VARIANTS.iter().filter(|it| it.is_arithmetic()).map(Test::to_string).collect();
    assert_eq!(Database::embedded().unwrap().vocabulary.benchmark_tests, names);
}

/// A desktop whose card Vulkan lists, and which OpenCL lists as `opencl` says.
fn desktop(card: &str, vendor_id: u32, opencl: Option<ListedDevice>, db: &Knowledge) -> Report {
    let mut machine = parts::lookup(&["Ryzen 5 5600X", card, "32GB"].map(String::from), None, db).unwrap();
    let of_the_card = |listed| ListedDevice {
        name: card.into(),
        device_type: DeviceType::Gpu,
        vendor_id: Some(vendor_id),
        ..listed
    };
    let answer = |devices| Inquiry::Answered(Listing::of(Platform { devices, ..Platform::default() }));
    let software =
        ListedDevice { name: "llvmpipe".into(), device_type: DeviceType::Cpu, ..Default::default() };
    machine.listings.set(Api::Vulkan, answer(vec![software, of_the_card(ListedDevice::default())]));
    machine.listings.set(Api::Opencl, answer(opencl.map(of_the_card).into_iter().collect()));
    Report::new(machine, db, &[])
}

fn plan(report: &Report) -> Vec<Measurement> {
    let targets = report.assessment.devices.iter().flat_map(|device| report.benchmark_targets(device, None));
    bench::plan(&targets.collect_vec())
}

#[test]
fn a_plain_run_adds_vulkan_only_for_what_opencl_lacks() {
    let db = Knowledge::load(None).unwrap();
    let broken = ListedDevice {
        kernel_test: Fact::Known(KernelTest::Failed("no build".into())),
        ..Default::default()
    };
    let nvidias =
        ListedDevice { extensions: Some(vec!["cl_nv_device_attribute_query".into()]), ..Default::default() };
    for (card, vendor_id, opencl, expected) in [
        ("Radeon RX 7800 XT", 0x1002, None, [0, 7]),
        ("Radeon RX 7800 XT", 0x1002, Some(broken), [11, 7]),
        ("Arc A770", 0x8086, Some(ListedDevice::default()), [11, 3]),
        ("GeForce RTX 3060", 0x10de, Some(nvidias), [11, 0]),
    ] {
        let rows = plan(&desktop(card, vendor_id, opencl, &db));
        let of = |backend| rows.iter().filter(move |row| row.backend == backend);
        assert_eq!([Backend::Opencl, Backend::Vulkan].map(|backend| of(backend).count()), expected, "{card}");
        assert!(of(Backend::Vulkan).all(|row| row.device == "gpu0"), "{card}");
    }
}

#[test]
fn the_conclusion_follows_the_measured_bandwidth_and_outlives_a_new_judgement() {
    let db = Knowledge::load(None).unwrap();
    let concluded = |card: &str, gpu_gb_s: f64| {
        let report = desktop(card, 0x10de, None, &db);
        let rows = plan(&report).into_iter().filter(|row| row.test == Test::Bandwidth);
        let rows = rows.map(|row| Measurement {
            median: Some(if row.device == "gpu0" { gpu_gb_s } else { 40.0 }),
            ..row
        });
        let mut report = report.with_benchmarks(rows.collect(), &db);
        report.reassess(&db, &[]);
        report.assessment.conclusion.unwrap()
    };
    let (healthy, slowed) = (concluded("GeForce RTX 3060", 324.0), concluded("GeForce RTX 3060", 162.0));
    let speed = |it: &crate::report::Conclusion, device: Option<&str>| {
        let is_meant =
            |it: &&crate::report::WritingSpeed| it.device.as_deref() == device && it.name.contains("3060");
        it.writing.iter().find(is_meant).unwrap().generate.typical
    };
    // A healthy card reads nine tenths of its 360 GB/s, and so equals the catalog's.
    assert!((speed(&healthy, Some("gpu0")) / speed(&healthy, None) - 1.0).abs() < 0.01, "{healthy:#?}");
    assert!(speed(&slowed, Some("gpu0")) < 0.6 * speed(&slowed, None), "{slowed:#?}");
    assert!(
        healthy.summary.contains("tokens a second on the GPU and ")
            && healthy.summary.ends_with(" on the CPU.")
    );
    assert!(!healthy.summary.contains("noisy"));
    let report = desktop("GeForce RTX 3060", 0x10de, None, &db);
    let noisy = Measurement {
        median: Some(40.0),
        noisy: true,
        ..Measurement::empty("cpu0", Backend::Native, Test::Bandwidth)
    };
    assert!(
        report.with_benchmarks(vec![noisy], &db).assessment.conclusion.unwrap().summary.contains("noisy")
    );
    assert!(concluded("H100 PCIe", 1800.0).summary.contains("on the GPU (a rough estimate)"));
    let too_small = concluded("GeForce GTX 1650", 115.0).summary;
    assert!(too_small.contains("on the GPU (with a part of the model on the CPU)"), "{too_small}");
}

#[test]
fn the_runtimes_leave_out_the_kinds_of_device_that_are_not_asked_for() {
    let db = Knowledge::load(None).unwrap();
    let report = desktop("GeForce RTX 3060", 0x10de, None, &db);
    assert_eq!(report.left_out_of_benchmark(|_| true), []);
    assert_eq!(
        report.left_out_of_benchmark(|it| it.id == "gpu0"),
        [LeftOut { kind: Kind::Cpu, address: None }]
    );
}
