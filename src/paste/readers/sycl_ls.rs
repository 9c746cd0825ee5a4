//! sycl-ls, which lists the OpenCL and Level Zero devices that SYCL can use.

use super::clinfo;
use super::device::{gpu, vendor_in};
use crate::machine::{DeviceType, ListedDevice, Listing, Package, Platform};
use crate::paste::clue::{Clues, Observation};
use crate::paste::line::Line;
use crate::paste::pattern::{group, pattern};

const MAX_DEVICES: usize = 128;

pub fn read(lines: &[Line], clues: &mut Clues) {
    // People paste it twice to show a device that has gone, so each unbroken run of entries is one listing.
    for run in lines.chunk_by(|a, b| a.text.starts_with('[') && b.text.starts_with('[')) {
        read_listing(run, clues);
    }
}

fn read_listing(lines: &[Line], clues: &mut Clues) {
    // SYCL hides platforms that it cannot use, such as NVIDIA's, so this is never the whole list.
    let mut listing = Listing { partial: true, ..Listing::default() };
    let mut first = None;
    let entries = lines.iter().filter(|line| line.text.starts_with('[')).filter_map(|line| {
        let entry = pattern!(
            r"^\[(?<backend>\w+):(?<type>cpu|gpu|acc|fpga)(?::(?<number>\d+))?\](?:\[\w+:(?<index>\d+)\])? ",
            r"(?<platform>[^,]+), (?<name>.+?) (?<version>OpenCL \d\.\d[^\[]*|[\d.]+ )\[(?<driver>[^\]]+)\]",
        );
        Some((line, entry.captures(&line.text)?))
    });
    for (line, entry) in entries.take(MAX_DEVICES) {
        line.claim();
        let text = |name| group(&entry, name).map(str::to_owned);
        let name = text("name").unwrap_or_default();
        if &entry["backend"] == "opencl" {
            first.get_or_insert(line);
            let device = ListedDevice {
                name,
                device_type: device_type(&entry["type"]),
                version: text("version").filter(|version| version.starts_with("OpenCL")),
                driver_version: text("driver"),
                ..ListedDevice::default()
            };
            add_driver(&device, &entry["platform"], line, clues);
            add(&mut listing, &entry["platform"], device);
        } else if let Some(vendor) = vendor_in(&name, &clues.db.watch).filter(|_| &entry["type"] == "gpu") {
            let number = text("index").or(text("number")).and_then(|number| number.parse().ok());
            clues.shown(line, Observation::Device(gpu(vendor, Some(&name)), number));
        }
    }
    if let Some(line) = first {
        clinfo::find_cpu(&mut listing, line, clues);
        clues.shown(line, Observation::OpenCl(listing));
    }
}

/// Records the driver's version on its own, so that it is still known if a second listing, without the GPU,
/// is the one that is judged.
fn add_driver(device: &ListedDevice, platform: &str, line: &Line, clues: &mut Clues) {
    let driver = clues.db.drivers.iter().find(|driver| driver.platforms.iter().any(|name| name == platform));
    let package = driver.and_then(|driver| driver.packages.first()).zip(device.driver_version.clone());
    if let Some((name, version)) = package.filter(|_| device.device_type == DeviceType::Gpu) {
        clues.shown(line, Observation::Package(Package { name: name.clone(), version }));
    }
}

fn device_type(word: &str) -> DeviceType {
    match word {
        "cpu" => DeviceType::Cpu,
        "gpu" => DeviceType::Gpu,
        _ => DeviceType::Accelerator,
    }
}

fn add(listing: &mut Listing, name: &str, device: ListedDevice) {
    match listing.platforms.iter_mut().find(|platform| platform.name == name) {
        Some(platform) => platform.devices.push(device),
        None => listing.platforms.push(Platform {
            name: name.to_owned(),
            devices: vec![device],
            ..Platform::default()
        }),
    }
}
