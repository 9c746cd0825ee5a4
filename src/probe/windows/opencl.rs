//! The registry values from which the Khronos loader learns of OpenCL drivers.

use windows_registry::LOCAL_MACHINE;

use super::devices::Device;
use super::libraries;
use crate::decode::windows::opencl::DriverRecord;

/// Each key, and whether it is for 32-bit programs.
const KHRONOS_KEYS: [(&str, bool); 2] =
    [(r"SOFTWARE\Khronos\OpenCL\Vendors", false), (r"SOFTWARE\WOW6432Node\Khronos\OpenCL\Vendors", true)];
const ADAPTER_VALUES: [(&str, bool); 2] = [("OpenCLDriverName", false), ("OpenCLDriverNameWow", true)];

pub fn registered(devices: &[Device]) -> Vec<DriverRecord> {
    let mut records: Vec<_> = devices.iter().flat_map(of_adapter).collect();
    for (path, for_32_bit) in KHRONOS_KEYS {
        let Ok(key) = LOCAL_MACHINE.open(path) else { continue };
        for (library, _) in key.values().into_iter().flatten().filter(|(name, _)| !name.is_empty()) {
            let enabled = key.get_u32(&library).is_ok_and(|value| value == 0);
            records.push(DriverRecord { enabled, ..record(path, library, for_32_bit) });
        }
    }
    records
}

/// Drivers since Windows 10 register under their display adapter, or a software component of it.
fn of_adapter(device: &Device) -> Vec<DriverRecord> {
    let Some(path) = &device.driver_key else { return Vec::new() };
    let Ok(key) = LOCAL_MACHINE.open(path) else { return Vec::new() };
    let read = |(name, for_32_bit): (&str, bool)| {
        let first_of_list = || key.get_multi_string(name).ok()?.into_iter().next();
        let library = key.get_string(name).ok().or_else(first_of_list)?;
        (!library.is_empty()).then(|| record(path, library, for_32_bit))
    };
    ADAPTER_VALUES.into_iter().filter_map(read).collect()
}

fn record(path: &str, library: String, for_32_bit: bool) -> DriverRecord {
    let library_exists = libraries::find(&library, for_32_bit).is_some();
    DriverRecord { key: format!(r"HKLM\{path}"), library, library_exists, for_32_bit, enabled: true }
}
