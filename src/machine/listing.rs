//! What a compute API lists. OpenCL, CUDA, Vulkan and every other API have this one kind of listing.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::keys::Target;
use super::{Api, Fact, PciAddress};

/// What an ordinary program gets from each API, with the user's environment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listings(BTreeMap<Api, Inquiry>);

impl Listings {
    pub fn get(&self, api: Api) -> &Inquiry {
        static NEVER_MADE: Inquiry = Inquiry::NotMade(String::new());
        self.0.get(&api).unwrap_or(&NEVER_MADE)
    }

    /// NVIDIA's driver with its devices. It is CUDA's only driver, so that listing has one platform.
    pub fn cuda_driver(&self) -> Option<&Platform> {
        self.get(Api::Cuda).listing()?.platforms.first()
    }

    pub fn set(&mut self, api: Api, inquiry: Inquiry) {
        self.0.insert(api, inquiry);
    }

    pub fn listing_mut(&mut self, api: Api) -> Option<&mut Listing> {
        match self.0.get_mut(&api)? {
            Inquiry::Answered(listing) => Some(listing),
            Inquiry::NotMade(_) | Inquiry::Prevented(_) | Inquiry::NoLibrary => None,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Api, &Inquiry)> {
        self.0.iter().map(|(&api, inquiry)| (api, inquiry))
    }

    /// Whether infercheck itself tried to load the machine's drivers. It did not if it only read files or
    /// a pasted text.
    pub fn were_probed(&self) -> bool {
        self.0.values().any(|inquiry| match inquiry {
            Inquiry::Prevented(_) | Inquiry::NoLibrary => true,
            Inquiry::Answered(listing) => listing.source == ListingSource::Probe,
            Inquiry::NotMade(_) => false,
        })
    }
}

/// What became of asking one API for its devices.
#[derive(Clone, Debug, PartialEq)]
pub enum Inquiry {
    /// Nobody asked, for this reason.
    NotMade(String),
    /// It was to be asked and could not be, for this reason.
    Prevented(String),
    /// The library through which programs use the API is not installed.
    NoLibrary,
    Answered(Listing),
}

impl Inquiry {
    pub fn listing(&self) -> Option<&Listing> {
        match self {
            Self::Answered(listing) => Some(listing),
            Self::NotMade(_) | Self::Prevented(_) | Self::NoLibrary => None,
        }
    }

    pub fn is_seen(&self) -> bool {
        matches!(self, Self::NoLibrary | Self::Answered(_))
    }
}

/// What an API answered when it was asked for its devices. OpenCL's error -1001 (no platform found) is stored
/// as a listing with no platforms and no failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    pub source: ListingSource,
    pub platforms: Vec<Platform>,
    /// Why the listing itself did not finish. A kernel test's failure is with its device.
    pub failure: Option<Failure>,
    /// It was cut short or filtered, so the API may list a device that is not in it.
    pub partial: bool,
}

impl Listing {
    /// The answer of an API that, unlike OpenCL, does not divide its devices into platforms.
    pub fn of(platform: Platform) -> Self {
        Self { platforms: vec![platform], ..Self::default() }
    }

    pub fn failed(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    /// Whether a device that is not in it is known to be out of a program's reach.
    pub fn is_complete(&self) -> bool {
        !self.partial || self.failure.is_some()
    }

    pub fn devices(&self) -> impl Iterator<Item = &ListedDevice> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ListingSource {
    /// infercheck asked the API, at the same moment at which it saw the machine's other facts.
    #[default]
    Probe,
    /// A program that uses the API printed it, as clinfo does.
    Program,
    /// The driver's own tool printed it. nvidia-smi still lists a card that `CUDA_VISIBLE_DEVICES` hides.
    ManagementTool,
}

/// The devices that one driver offers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Platform {
    pub name: String,
    pub vendor: Option<String>,
    /// The newest version of the API that the driver supports: `12.4` for CUDA.
    pub version: Option<String>,
    /// The driver's own version, where the API does not give it for each device: `550.127.05`.
    pub driver_version: Option<String>,
    pub extensions: Vec<String>,
    pub devices: Vec<ListedDevice>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DeviceType {
    Cpu,
    Gpu,
    Accelerator,
    #[default]
    Unknown,
}

/// A device's properties; null where a query failed or a paste did not show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedDevice {
    pub name: String,
    pub device_type: DeviceType,
    pub vendor: Option<String>,
    pub vendor_id: Option<u32>,
    /// The PCI product id, from a vendor's extension.
    pub product_id: Option<u16>,
    /// In an OpenCL listing without `cl_khr_pci_bus_info`, domain 0000 stands for any domain, and the
    /// function may number a partition.
    pub address: Option<PciAddress>,
    /// `sm_90` or `gfx1031`.
    pub target: Option<Target>,
    /// The marketing name, which AMD's drivers give apart from `name`.
    pub board_name: Option<String>,
    /// As the driver prints it: `OpenCL 3.0 NEO`, or `1.3.260` for Vulkan.
    pub version: Option<String>,
    pub c_version: Option<String>,
    pub driver_version: Option<String>,
    pub available: Option<bool>,
    pub compiler_available: Option<bool>,
    pub compute_units: Option<u32>,
    pub clock_mhz: Option<u32>,
    pub memory_mib: Option<u64>,
    pub unified_memory: Option<bool>,
    pub out_of_order_queue: Option<bool>,
    pub fp64: Option<bool>,
    pub extensions: Option<Vec<String>>,
    /// The memory's theoretical rate, from its clock and bus width.
    pub memory_gb_per_s: Option<f64>,
    pub storage_buffer_16bit: Option<bool>,
    /// A tiny kernel that is built, run and checked.
    pub kernel_test: Fact<KernelTest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KernelTest {
    Passed,
    /// The step and the error, in words: `clCreateContext: CL_DEVICE_NOT_AVAILABLE (-2)`.
    Failed(String),
}

impl ListedDevice {
    /// A device as CUDA lists it, which is always one of NVIDIA's GPUs.
    pub fn of_cuda(name: impl Into<String>) -> Self {
        const NVIDIA: u32 = 0x10de;
        Self { name: name.into(), device_type: DeviceType::Gpu, vendor_id: Some(NVIDIA), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// The signal, exit status or error, with the last line that the driver printed, if any.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The library, or one that it needs, could not be loaded.
    Load,
    /// A call returned an error.
    Error,
    /// The process died or exited.
    Crash,
    /// No answer came before the deadline.
    Hang,
}
