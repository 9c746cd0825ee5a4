//! The saved form of a physical device.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::open::Open;
use crate::assess::LifeStage;
use crate::machine::{DeviceId, Kind, Target};

/// One physical device, however many drivers list it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Device {
    /// The kind and a number: `gpu0`.
    pub id: String,
    pub kind: Open<Kind>,
    /// Lower case: `intel`, `nvidia`, `amd`, ...; `unknown` if nothing names it.
    pub vendor: String,
    pub name: String,
    pub integrated: Option<bool>,
    /// The database's key: `gen7.5`, `ampere`. For a CPU, its instruction set: `x86_64`.
    pub architecture: Option<String>,
    /// For people: `Gen7.5 (Haswell)`, `x86-64-v3`.
    pub generation: Option<String>,
    /// `sm_86` or `gfx1031`.
    pub target: Option<Target>,
    pub pci_id: Option<DeviceId>,
    pub usb_id: Option<DeviceId>,
    /// The PCI address.
    pub address: Option<String>,
    /// Instruction sets of a CPU; native precisions and matrix units of other devices.
    pub features: Vec<String>,
    pub year: Option<u32>,
    pub memory_mib: Option<u64>,
    pub compute_units: Option<u32>,
    /// The memory bandwidth. This, `watts` and `launch_price_usd` come from the catalog. On a CPU's entry
    /// they describe the processor or its whole board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bandwidth_gb_s: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watts: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub launch_price_usd: Option<u32>,
    /// Theoretical peaks by benchmark test (`fp32`, `bandwidth`, ...), in that test's unit.
    pub peaks: BTreeMap<String, f64>,
    pub support_life: Option<SupportLife>,
    /// The OpenCL listings of this device, the most useful first.
    pub opencl: Vec<DeviceListing>,
    /// Its position among the devices that Vulkan lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vulkan: Option<usize>,
    /// The positions in `machine.runs` of the test runs that were made on this device.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<usize>,
    /// The name that was asked for, where it stands for several chips and this is one of them.
    pub variant_of: Option<String>,
    /// The database does not list this part, so its answers are estimated from a similar one.
    pub extrapolated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeviceListing {
    pub platform: String,
    pub name: String,
    /// The position in `machine.opencl.drivers`; null if the device is listed only in
    /// `machine.opencl.program_view`.
    pub driver: Option<usize>,
    /// The positions of the platform in that listing, and of the device in that platform.
    pub platform_index: usize,
    pub device_index: usize,
    /// An emulator or a software renderer, which runs on the CPU whatever it calls itself.
    pub emulated: bool,
}

/// How far the maker's compute driver still supports a device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SupportLife {
    pub stage: Open<LifeStage>,
    /// The stage with its reason: `Legacy: NVIDIA's driver 580 is the last that covers it`.
    pub text: String,
    /// The reason alone.
    #[serde(default)]
    pub reason: String,
}
