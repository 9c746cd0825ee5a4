//! Fills in an OpenCL device from clinfo's values. If a property appears twice, the first value is kept.

use super::keys::Key;
use crate::machine::{DeviceType, ListedDevice, PciAddress};
use crate::paste::pattern::pattern;
use crate::paste::readers::device::cuda_target;

pub fn set(device: &mut ListedDevice, key: Key, value: &str) {
    let text = || Some(value.to_owned()).filter(|text| !text.is_empty());
    let small = || number(value).and_then(|number| u32::try_from(number).ok());
    match key {
        Key::Name | Key::LateName if device.name.is_empty() => set_name(device, value),
        Key::Type if device.device_type == DeviceType::Unknown => device.device_type = device_type(value),
        Key::Vendor => fill(&mut device.vendor, text()),
        Key::VendorId => fill(&mut device.vendor_id, small()),
        Key::ProductId => fill(&mut device.product_id, small().and_then(|id| id.try_into().ok())),
        Key::Address => device.address = address(value).or(device.address.take()),
        Key::Topology => fill(&mut device.address, address(value)),
        Key::Capability => fill(&mut device.target, small().map(|_| cuda_target(value))),
        Key::CapabilityMinor => device
            .target
            .iter_mut()
            .zip(small())
            .for_each(|(major, minor)| *major = format!("{major}{minor}").into()),
        Key::BoardName => fill(&mut device.board_name, text()),
        Key::Version => fill(&mut device.version, text()),
        Key::CVersion => fill(&mut device.c_version, text()),
        Key::DriverVersion => fill(&mut device.driver_version, text()),
        Key::Available => fill(&mut device.available, flag(value)),
        Key::CompilerAvailable => fill(&mut device.compiler_available, flag(value)),
        Key::ComputeUnits => fill(&mut device.compute_units, small()),
        Key::Clock => fill(&mut device.clock_mhz, small()),
        Key::Memory => fill(&mut device.memory_mib, number(value).map(|bytes| bytes >> 20)),
        Key::UnifiedMemory => fill(&mut device.unified_memory, flag(value)),
        Key::OutOfOrder => fill(&mut device.out_of_order_queue, out_of_order(value)),
        Key::Extensions if device.extensions.is_none() => {
            let extensions = extensions(value);
            device.fp64 = Some(extensions.iter().any(|name| name.ends_with("_fp64")));
            device.extensions = Some(extensions);
        }
        _ => {}
    }
}

pub fn extensions(value: &str) -> Vec<String> {
    value.split(' ').filter(|word| word.starts_with("cl")).map(str::to_owned).collect()
}

fn fill<T>(slot: &mut Option<T>, value: Option<T>) {
    *slot = slot.take().or(value);
}

fn set_name(device: &mut ListedDevice, name: &str) {
    device.name = name.to_owned();
    fill(&mut device.target, pattern!(r"\bgfx[0-9a-f]{3,4}\b").find(name).map(|found| found.as_str().into()));
}

/// From a word, or from the bits of `cl_device_type`.
fn device_type(value: &str) -> DeviceType {
    let bits = number(value).unwrap_or(0);
    let types =
        [("CPU", 2, DeviceType::Cpu), ("GPU", 4, DeviceType::Gpu), ("ACC", 8, DeviceType::Accelerator)];
    let value = value.to_uppercase();
    types
        .into_iter()
        .find(|(word, bit, _)| value.contains(word) || bits & bit != 0)
        .map_or(DeviceType::Unknown, |found| found.2)
}

/// The number that starts a value: `4318`, `0x10de`, `10deh`, `1980MHz`.
pub fn number(value: &str) -> Option<u64> {
    let word = value.split(' ').next()?;
    match word.strip_prefix("0x").or_else(|| word.strip_suffix('h')) {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => word.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok(),
    }
}

fn flag(value: &str) -> Option<bool> {
    match value.split(' ').next()? {
        "Yes" | "CL_TRUE" | "true" | "1" => Some(true),
        "No" | "CL_FALSE" | "false" | "0" => Some(false),
        _ => None,
    }
}

/// clinfo gives this as yes or no, as the names of the queue's flags, or as a number whose lowest bit is this
/// flag.
fn out_of_order(value: &str) -> Option<bool> {
    let by_name = || value.starts_with("CL_QUEUE").then(|| value.contains("OUT_OF_ORDER"));
    flag(value).or_else(by_name).or_else(|| Some(number(value)? & 1 == 1))
}

/// From `PCI-E, 0000:01:00.0`, or from AMD's decimal `PCI[ B#4, D#0, F#0 ]`. A bus above 127 may be printed as negative.
fn address(value: &str) -> Option<PciAddress> {
    let Some(captures) = pattern!(r"B#(-?\d+), D#(\d+), F#(\d)").captures(value) else {
        return PciAddress::parse(&value.rsplit(' ').next()?.replace("ffffff", ""));
    };
    let [bus, slot, function] = captures.extract().1.map(|part| part.parse::<i32>().ok());
    PciAddress::parse(&format!("{:x}:{:x}.{}", bus? & 0xff, slot?, function?))
}
