//! The properties that matter, as each form of clinfo and AMD's program of that name spell them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    PlatformCount,
    PlatformName,
    PlatformVendor,
    PlatformVersion,
    PlatformExtensions,
    DeviceCount,
    /// In JSON, the start of the next platform's devices.
    Online,
    /// In JSON, the numeric value of the property on the line before.
    Raw,
    /// What follows repeats the devices, or is about the loader.
    End,
    Name,
    /// AMD's program starts a device with its type, and names it far below.
    LateName,
    Type,
    Vendor,
    VendorId,
    ProductId,
    Address,
    /// NVIDIA's and AMD's own addresses, which clinfo garbles at times.
    Topology,
    Capability,
    CapabilityMinor,
    BoardName,
    Version,
    CVersion,
    DriverVersion,
    Available,
    CompilerAvailable,
    ComputeUnits,
    Clock,
    Memory,
    UnifiedMemory,
    OutOfOrder,
    Extensions,
    /// A key to ignore, whose spelling starts like that of a key that matters.
    Other,
}

/// The first spelling that starts a line decides.
const SPELLINGS: [(Key, &[&str]); 32] = [
    (Key::Other, &["Platform Extensions with", "Platform Extensions function", "Device Extensions with"]),
    (Key::PlatformCount, &["Number of platforms", "#PLATFORMS", "platforms\""]),
    (Key::PlatformName, &["Platform Name", "CL_PLATFORM_NAME"]),
    (Key::PlatformVendor, &["Platform Vendor", "CL_PLATFORM_VENDOR"]),
    (Key::PlatformVersion, &["Platform Version", "CL_PLATFORM_VERSION"]),
    (Key::PlatformExtensions, &["Platform Extensions", "CL_PLATFORM_EXTENSIONS"]),
    (Key::DeviceCount, &["Number of devices", "#DEVICES"]),
    (Key::Online, &["online\""]),
    (Key::Raw, &["raw\""]),
    (Key::End, &["NULL platform", "ICD loader", "CL_ICDL_NAME"]),
    (Key::Name, &["Device Name", "CL_DEVICE_NAME"]),
    (Key::LateName, &["Name:"]),
    (Key::Type, &["Device Type", "CL_DEVICE_TYPE"]),
    (Key::VendorId, &["Device Vendor ID", "CL_DEVICE_VENDOR_ID", "Vendor ID:", "Device ID:"]),
    (Key::Vendor, &["Device Vendor", "CL_DEVICE_VENDOR", "Vendor:"]),
    (
        Key::ProductId,
        &["Device ID (Intel)", "CL_DEVICE_ID_INTEL", "Device PCI-e ID (AMD)", "CL_DEVICE_PCIE_ID_AMD"],
    ),
    (Key::Address, &["Device PCI bus info (KHR)", "CL_DEVICE_PCI_BUS_INFO_KHR"]),
    (Key::Topology, &["Device Topology", "CL_DEVICE_TOPOLOGY_AMD"]),
    (Key::Capability, &["Compute Capability (NV)", "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV"]),
    (Key::CapabilityMinor, &["CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"]),
    (Key::BoardName, &["Device Board Name (AMD)", "CL_DEVICE_BOARD_NAME_AMD", "Board name:"]),
    (Key::Version, &["Device Version", "CL_DEVICE_VERSION", "Version:"]),
    (Key::CVersion, &["Device OpenCL C Version", "CL_DEVICE_OPENCL_C_VERSION", "Device OpenCL C version:"]),
    (Key::DriverVersion, &["Driver Version", "CL_DRIVER_VERSION", "Driver version:"]),
    (Key::Available, &["Device Available", "CL_DEVICE_AVAILABLE", "Available:"]),
    (Key::CompilerAvailable, &["Compiler Available", "CL_DEVICE_COMPILER_AVAILABLE", "Compiler available:"]),
    (Key::ComputeUnits, &["Max compute units", "CL_DEVICE_MAX_COMPUTE_UNITS"]),
    (Key::Clock, &["Max clock frequency", "CL_DEVICE_MAX_CLOCK_FREQUENCY"]),
    (Key::Memory, &["Global memory size", "CL_DEVICE_GLOBAL_MEM_SIZE"]),
    (Key::UnifiedMemory, &["Unified memory for Host and Device", "CL_DEVICE_HOST_UNIFIED_MEMORY"]),
    // The host's queue is printed before the device's.
    (
        Key::OutOfOrder,
        &[
            "Out-of-order execution",
            "Out-of-Order:",
            "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES",
            "CL_DEVICE_QUEUE_PROPERTIES",
        ],
    ),
    (Key::Extensions, &["Device Extensions", "CL_DEVICE_EXTENSIONS", "Extensions:"]),
];

/// A line's property and value. `--raw` puts `[NV/0]` before the key, and `--json` quotes both.
pub fn split(line: &str) -> Option<(Key, &str)> {
    let line = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(line, |(_, rest)| rest);
    let line = line.trim_start_matches(['"', '{', ' ']);
    let value_after = |spelling: &&str| {
        line.strip_prefix(spelling)
            .filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    let (key, rest) =
        SPELLINGS.iter().find_map(|(key, all)| Some((*key, all.iter().find_map(value_after)?)))?;
    let value = rest.strip_prefix('"').unwrap_or(rest).trim_start_matches([' ', ':']);
    let quoted = value.strip_prefix('"').and_then(|rest| rest.split('"').next());
    Some((key, quoted.unwrap_or(value).trim_end_matches(',').trim()))
}
