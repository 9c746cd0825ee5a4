//! The child that asks NVIDIA's CUDA driver for its devices. It creates no context.

use std::ffi::{CStr, c_char, c_int};
use std::ptr;

use libloading::Library;

use super::asker::LibraryAnswer;
use crate::decode::c_string;
use crate::machine::{Failure, FailureKind, ListedDevice, Listing, PciAddress, Platform};
use crate::opencl::load_library;

pub const JOB: &str = "cuda";
pub const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
const MANAGEMENT_LIBRARY: &str = if cfg!(windows) { "nvml.dll" } else { "libnvidia-ml.so.1" };

/// The values of `CUdevice_attribute` that are asked for.
#[derive(Clone, Copy)]
#[repr(C)]
enum Attribute {
    ClockKhz = 13,
    Multiprocessors = 16,
    PciBus = 33,
    PciDevice = 34,
    MemoryClockKhz = 36,
    MemoryBusBits = 37,
    PciDomain = 50,
    CapabilityMajor = 75,
    CapabilityMinor = 76,
}

/// Calls a function that returns a status. Gives `Err` if the function is missing or the status is not 0.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $type:ty),*)) => {
        // SAFETY: each use gives the types that NVIDIA's header declares, and pointers to live values.
        match unsafe { $library.get::<unsafe extern "system" fn($($type),*) -> c_int>(stringify!($name).as_bytes()).map(|function| function($($argument),*)) } {
            Ok(0) => Ok(()),
            Ok(status) => Err((stringify!($name), Some(status))),
            Err(_) => Err((stringify!($name), None)),
        }
    };
}

/// The function that failed and its status. There is no status if the library lacks the function.
type CallError = (&'static str, Option<c_int>);

pub fn answer() -> LibraryAnswer {
    let driver = match load_library(LIBRARY) {
        Ok(driver) => driver,
        Err(failure) => return LibraryAnswer { listing: Err(failure), status: None },
    };
    let mut version = 0;
    let version = call!(driver, cuDriverGetVersion(&raw mut version => *mut c_int)).map(|()| version);
    // 12040 is 12.4.
    let version = version.ok().filter(|v| *v > 0).map(|v| format!("{}.{}", v / 1000, v % 1000 / 10));
    let devices = devices(driver);
    let status = devices.as_ref().err().and_then(|(_, status)| *status);
    let (devices, failure) = match devices {
        Ok(devices) => (devices, None),
        Err(error) => {
            (Vec::new(), Some(Failure { kind: FailureKind::Error, detail: describe(driver, error) }))
        }
    };
    let platform = Platform { version, driver_version: driver_version(), devices, ..Platform::default() };
    LibraryAnswer { listing: Ok(Listing { failure, ..Listing::of(platform) }), status }
}

fn devices(driver: &Library) -> Result<Vec<ListedDevice>, CallError> {
    const NO_DEVICE: c_int = 100;
    let mut count = 0;
    match call!(driver, cuInit(0 => u32)) {
        Err((_, Some(NO_DEVICE))) => {}
        Err(error) => return Err(error),
        Ok(()) => call!(driver, cuDeviceGetCount(&raw mut count => *mut c_int))?,
    }
    (0..count).map(|ordinal| device(driver, ordinal)).collect()
}

fn device(driver: &Library, ordinal: c_int) -> Result<ListedDevice, CallError> {
    let (mut device, mut name, mut memory_bytes) = (0, [0_u8; 256], 0);
    call!(driver, cuDeviceGet(&raw mut device => *mut c_int, ordinal => c_int))?;
    call!(driver, cuDeviceGetName(name.as_mut_ptr() => *mut u8, 255 => c_int, device => c_int))?;
    let memory = call!(driver, cuDeviceTotalMem_v2(&raw mut memory_bytes => *mut usize, device => c_int));
    let get = |attribute| {
        let mut value = 0;
        call!(driver, cuDeviceGetAttribute(&raw mut value => *mut u32, attribute => Attribute, device => c_int)).ok()?;
        Some(value)
    };
    let address = || {
        let [domain, bus, device] = [Attribute::PciDomain, Attribute::PciBus, Attribute::PciDevice].map(get);
        Some(PciAddress { domain: domain?, bus: bus?, device: device?, function: 0 })
    };
    let capability = get(Attribute::CapabilityMajor).zip(get(Attribute::CapabilityMinor));
    let memory_bus = get(Attribute::MemoryClockKhz).zip(get(Attribute::MemoryBusBits));
    Ok(ListedDevice {
        address: address(),
        target: capability.map(|(major, minor)| format!("sm_{major}{minor}").into()),
        memory_mib: memory.ok().map(|()| memory_bytes as u64 >> 20),
        compute_units: get(Attribute::Multiprocessors),
        clock_mhz: get(Attribute::ClockKhz).map(|khz| khz / 1000),
        // Memory moves data on both edges of its clock.
        memory_gb_per_s: (memory_bus.map(|(khz, bits)| 2.0 * f64::from(khz) * f64::from(bits) / 8e6))
            .filter(|rate| *rate > 0.0),
        ..ListedDevice::of_cuda(c_string(&name))
    })
}

/// CUDA does not give the driver's own version; the management library that comes with it does.
fn driver_version() -> Option<String> {
    let library = load_library(MANAGEMENT_LIBRARY).ok()?;
    let mut version = [0_u8; 96];
    call!(library, nvmlInit_v2()).ok()?;
    call!(library, nvmlSystemGetDriverVersion(version.as_mut_ptr() => *mut u8, 95 => u32)).ok()?;
    Some(c_string(&version))
}

fn describe(driver: &Library, (function, status): CallError) -> String {
    let Some(status) = status else { return format!("the library has no {function}") };
    let mut name = ptr::null();
    match call!(driver, cuGetErrorName(status => c_int, &raw mut name => *mut *const c_char)) {
        Ok(()) if !name.is_null() => {
            // SAFETY: the driver gave a pointer to one of its static strings.
            let name = unsafe { CStr::from_ptr(name) };
            format!("{function}: {} ({status})", name.to_string_lossy())
        }
        _ => format!("{function}: error {status}"),
    }
}
