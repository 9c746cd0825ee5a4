//! A lookup and a scan of the same healthy hardware give the same statuses.
//!
//! The scan is built as a probe would fill it: bus ids with no names, nodes, and drivers' listings.
//! Its drivers are the last that each maker published for the device, so it covers the GPUs and NPUs
//! that have one: Intel from Broadwell, NVIDIA from Maxwell, AMD from Vega.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::assess::Goal;
use crate::db::Silicon;
use crate::machine::{Fact, Hardware, Kind, Machine, Os};
use crate::parts::{Knowledge, Market, Model, lookup};
use crate::report::{Assessment, StoredMachine};

static DB: LazyLock<Knowledge> = LazyLock::new(|| Knowledge::load(None).unwrap());

/// Chips with ids that Intel's legacy driver does not list.
const NOT_IN_LEGACY_DRIVER: [&str; 2] = ["braswell", "amber-lake"];

/// What one maker's driver shows of a device.
struct Stack {
    module: &'static str,
    library: &'static str,
    platform: &'static str,
    version: &'static str,
    nodes: &'static [&'static str],
}

fn stack(silicon: Silicon<'_>) -> Option<Stack> {
    let since = |id| DB.age_rank(&silicon.architecture.id) >= DB.age_rank(id);
    let intel = |module, library, version| Stack {
        module,
        library,
        platform: "Intel(R) OpenCL Graphics",
        version,
        nodes: &["/dev/dri/renderD128"],
    };
    let nvidia = |version| Stack {
        module: "nvidia",
        library: "libnvidia-opencl.so.1",
        platform: "NVIDIA CUDA",
        version,
        nodes: &["/dev/nvidia0", "/dev/nvidiactl", "/dev/nvidia-uvm"],
    };
    Some(match (silicon.architecture.vendor.as_str(), silicon.architecture.kind) {
        ("intel", Kind::Npu) => Stack { nodes: &["/dev/accel/accel0"], ..intel("intel_vpu", "", "") },
        ("intel", Kind::Gpu) if since("xe2") => intel("xe", "libigdrcl.so", "26.27.39122.14"),
        ("intel", Kind::Gpu) if since("xe-lp") => intel("i915", "libigdrcl.so", "26.27.39122.14"),
        ("intel", Kind::Gpu)
            if since("gen8") && !NOT_IN_LEGACY_DRIVER.contains(&silicon.chip.id.as_str()) =>
        {
            intel("i915", "libigdrcl_legacy1.so", "24.35.30872.36")
        }
        ("nvidia", _) if since("turing") => nvidia("620.50.02"),
        ("nvidia", _) if since("maxwell") => nvidia("580.173.02"),
        ("amd", Kind::Npu) => Stack { nodes: &["/dev/accel/accel0"], ..intel("amdxdna", "", "") },
        ("amd", Kind::Gpu) if since("gcn5") => Stack {
            module: "amdgpu",
            library: "libamdocl64.so",
            platform: "AMD Accelerated Parallel Processing",
            version: "3649.0",
            nodes: &["/dev/dri/renderD128", "/dev/kfd"],
        },
        _ => return None,
    })
}

fn silicon_of(hardware: &Hardware) -> Option<Silicon<'static>> {
    DB.chip(hardware.chip.as_deref()?)
}

fn listing(platform: &str, device: Value) -> Value {
    let mut all = json!({
        "version": "OpenCL 3.0", "c_version": "OpenCL C 3.0", "available": true, "compiler_available": true,
        "out_of_order_queue": true, "kernel_test": {"known": "passed"},
        "extensions": ["cl_khr_fp16", "cl_khr_subgroups", "cl_intel_subgroups"],
    });
    all.as_object_mut().unwrap().extend(device.as_object().unwrap().clone());
    json!({"name": platform, "version": "OpenCL 3.0", "devices": [all]})
}

fn driver(library: &str, platform: &Value) -> Value {
    let registration = json!({"file": format!("/etc/OpenCL/vendors/{library}.icd")});
    json!({"library": library, "registration": registration, "listing": {"known": {"platforms": [platform]}}})
}

fn healthy_scan(looked_up: &Machine) -> Machine {
    let cpu_name = looked_up.cpu.known().and_then(|cpu| cpu.name.as_ref());
    let mut platforms =
        vec![listing("Portable Computing Language", json!({"name": cpu_name, "device_type": "cpu"}))];
    let mut drivers = vec![driver("libpocl.so.2", &platforms[0])];
    let (mut hardware, mut nodes, mut vulkan) = (Vec::new(), Vec::new(), Vec::new());
    let (mut cuda, mut nvidia_module) = (json!("absent"), json!("absent"));

    for (slot, part) in looked_up.hardware.iter().enumerate() {
        let silicon = silicon_of(part).unwrap();
        let (Stack { module, library, platform, version, nodes: paths }, chip) =
            (stack(silicon).unwrap(), silicon.chip);
        let same_name =
            chip.names.iter().find(|(_, name)| Some(*name) == part.name.as_ref()).map(|(id, _)| *id);
        let id = part
            .pci_id
            .or(same_name)
            .or(chip.pci_ids.first().copied())
            .unwrap_or_else(|| chip.pci_ranges[0].0);
        let (address, is_gpu) = (format!("0000:0{slot}:00.0"), silicon.architecture.kind == Kind::Gpu);
        hardware.push(json!({
            "pci_id": id, "pci_class": if is_gpu { 0x03_0000 } else { 0x12_0000 }, "address": address,
            "kernel_driver": {"known": module}, "nodes": [paths[0]],
        }));
        nodes.extend(paths.iter().map(|path| json!({"path": path, "accessible": true})));
        if !is_gpu {
            continue;
        }
        let name = format!("Device {slot}");
        platforms.push(listing(platform, json!({
            "name": name, "device_type": "gpu", "vendor_id": id.vendor, "address": address, "driver_version": version,
        })));
        drivers.push(driver(library, platforms.last().unwrap()));
        if !silicon.architecture.id.starts_with("cdna") {
            vulkan.push(json!({
                "name": name, "vendor_id": id.vendor, "product_id": id.product, "address": address,
                "api_version": "1.4", "storage_buffer_16bit": true,
            }));
        }
        if module == "nvidia" {
            let device = json!({"name": name, "address": address, "target": chip.target});
            cuda = json!({"known": {"driver_version": version, "devices": [device]}});
            nvidia_module = json!({"known": {"version": version, "open": version > "590"}});
        }
    }
    let libraries = ["libze_loader.so.1", "libze_intel_gpu.so.1", "libze_intel_npu.so.1"]
        .map(|name| json!({"name": name}));
    let saved = json!(StoredMachine::from(looked_up.clone()));
    let scan = json!({
        "origin": "scan", "system": {"os": "linux", "kernel": "6.19.3", "environment": {"known": {}}},
        "cpu": saved["cpu"], "hardware": hardware, "pci_functions": {"known": 20}, "usb_devices": {"known": 2},
        "nodes": {"present": nodes, "listed": ["/dev/"]},
        "software": {"libraries": libraries, "nvidia_module": nvidia_module},
        "opencl": {"loader": {"known": {}}, "drivers": {"known": drivers}, "program_view": {"known": {"platforms": platforms}}},
        "cuda": cuda, "vulkan": {"known": {"devices": vulkan}},
    });
    Machine::clone(&serde_json::from_value::<StoredMachine>(scan).unwrap())
}

/// The labels of the catalog's CPUs or, if `cpus` is false, of its cards. Only those are included for which
/// `stack` has a driver for every device.
fn names(cpus: bool) -> Vec<String> {
    let has_drivers = |model: &&Model| {
        let machine = lookup(&[model.label()], Some(Os::Linux), &DB).unwrap();
        let has_driver =
            |device: &Hardware| device.variant_of.is_none() && silicon_of(device).and_then(stack).is_some();
        matches!(machine.cpu, Fact::Known(_)) == cpus && machine.hardware.iter().all(has_driver)
    };
    let is_a_board =
        |model: &Model| DB.catalog().unwrap().parts_named(&model.label()).unwrap()[0].board().is_some();
    let models = DB.catalog().unwrap().models().chunk_by(Model::is_like).map(|alike| &alike[0]);
    models
        .filter(|model| model.market() != Market::Integrated && !is_a_board(model))
        .filter(has_drivers)
        .map(Model::label)
        .collect()
}

fn goals() -> impl Strategy<Value = Goal> {
    (0..DB.runtimes.len(), any::<Index>()).prop_map(|(runtime, release)| {
        let runtime = &DB.runtimes[runtime];
        let version = (!runtime.releases.is_empty()).then(|| release.get(&runtime.releases).version.clone());
        Goal { version, ..Goal::runtime(&runtime.id) }
    })
}

proptest! {
    // A fixed seed, so that a failure follows from a change; PROPTEST_CASES widens the search.
    #![proptest_config(ProptestConfig { failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_lookup_and_a_scan_agree(cpu in select(names(true)), card in select(names(false)), goal in goals()) {
        let looked_up = lookup(&[cpu, card], Some(Os::Linux), &DB).unwrap();
        let scanned = healthy_scan(&looked_up);
        let predicted = Assessment::of(&looked_up, &DB, std::slice::from_ref(&goal));
        let builds: BTreeSet<_> = predicted.verdicts.into_iter().map(|verdict| verdict.build).collect();
        for build in builds {
            let goal = [Goal { build, ..goal.clone() }];
            let statuses = |machine| {
                let assessment = Assessment::of(machine, &DB, &goal);
                let of = |id: Option<String>| id.and_then(|id| assessment.device(&id)).map(|it| (*it.kind, it.generation.clone()));
                let mut statuses: Vec<_> = assessment.verdicts.iter().map(|it| (of(it.device.clone()), *it.status)).collect();
                statuses.sort();
                statuses
            };
            prop_assert_eq!(statuses(&looked_up), statuses(&scanned), "for {}", goal[0]);
        }
    }
}
