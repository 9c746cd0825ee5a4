//! The saved form of OpenCL's loader and drivers, and of a listing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{Saved, saved_struct};
use super::fact::Fact;
use super::newer::newer_in_fields;
use super::open::Open;
use crate::machine;
use crate::machine::{DeviceType, FailureKind, LoaderKind, Target};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OpenCl {
    /// Absent: no loader is installed, so no OpenCL program starts.
    pub loader: Fact<Loader>,
    /// Every driver that is registered anywhere, or that is installed without being registered.
    pub drivers: Fact<Vec<OpenClDriver>>,
    /// What an ordinary program gets, through the loader and with the user's environment.
    pub program_view: Fact<Listing>,
}

newer_in_fields!(OpenCl: loader, drivers, program_view);

saved_struct! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Loader for machine::Loader {
        path: Option<String>,
        /// Null if the kind of loader could not be determined.
        kind: Option<Open<LoaderKind>> = None,
    }

    pub struct OpenClDriver for machine::OpenClDriver {
        /// The library as its registration names it: a path or a bare name.
        library: String,
        registration: Open<Registration>,
        /// Null if that could not be checked.
        #[serde(default)]
        library_exists: Option<bool>,
        /// What this driver lists when it is the only one loaded.
        #[serde(default)]
        listing: Fact<Listing>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Platform for machine::Platform {
        name: String,
        vendor: Option<String>,
        version: Option<String>,
        /// The driver's own version, where the API does not give it for each device.
        #[serde(skip_serializing_if = "Option::is_none")]
        driver_version: Option<String>,
        extensions: Vec<String>,
        devices: Vec<OpenClDevice>,
    }

    /// A device's properties; null where a query failed or a paste did not show it.
    #[derive(Default)]
    #[serde(default)]
    pub struct OpenClDevice for machine::ListedDevice {
        name: String,
        device_type: Open<DeviceType> = DeviceType::Unknown,
        vendor: Option<String>,
        vendor_id: Option<u32>,
        /// The PCI product id, from a vendor's extension.
        product_id: Option<u16>,
        /// The PCI address, written `0000:00:02.0`. If the driver lacks `cl_khr_pci_bus_info`, the domain
        /// 0000 may stand for any domain, and the last digit may be the number of a partition instead of a
        /// PCI function.
        address: Option<String> = None,
        /// `sm_90` or `gfx1031`.
        target: Option<Target>,
        /// The marketing name, which AMD's drivers give apart from `name`.
        board_name: Option<String>,
        /// As the driver prints it: `OpenCL 3.0 NEO`.
        version: Option<String>,
        c_version: Option<String>,
        driver_version: Option<String>,
        available: Option<bool>,
        compiler_available: Option<bool>,
        compute_units: Option<u32>,
        clock_mhz: Option<u32>,
        memory_mib: Option<u64>,
        unified_memory: Option<bool>,
        out_of_order_queue: Option<bool>,
        fp64: Option<bool>,
        extensions: Option<Vec<String>>,
        /// The memory's theoretical rate, for an API that gives it.
        #[serde(skip_serializing_if = "Option::is_none")]
        memory_gb_per_s: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        storage_buffer_16bit: Option<bool>,
        /// A tiny kernel that is built, run and checked.
        kernel_test: Fact<Open<KernelTest>>,
    }

    pub struct Failure for machine::Failure {
        kind: Open<FailureKind> = FailureKind::Error,
        /// The signal, exit status or error, with the last thing that the driver printed, if it printed
        /// anything.
        detail: String,
    }
}

/// The platforms and devices that one query of an API found. If there are no platforms and no failure, OpenCL
/// reported error -1001 (no platform found).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Listing {
    pub platforms: Vec<Platform>,
    /// Why the listing itself did not finish. A failed kernel test is recorded in its device's `kernel_test`
    /// instead.
    pub failure: Option<Failure>,
    /// True for a pasted listing that was cut short or filtered. The full listing may have more devices.
    pub partial: bool,
}

newer_in_fields!(Listing: platforms, failure);

impl Saved<machine::Listing> for Listing {
    fn save(listing: &machine::Listing) -> Self {
        let machine::Listing { source: _, platforms, failure, partial } = listing;
        Self { platforms: Saved::save(platforms), failure: Saved::save(failure), partial: *partial }
    }

    /// Format 1 does not save a listing's source. `Machine` works it out from its `origin` and fills it in.
    fn load(&self) -> Option<machine::Listing> {
        Some(machine::Listing {
            source: machine::ListingSource::default(),
            platforms: self.platforms.load()?,
            failure: self.failure.load()?,
            partial: self.partial,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Registration {
    /// The path of its `.icd` file.
    File(String),
    /// The path of an `.icd` file that loaders misread, because of a CRLF line end, a BOM or blanks.
    MalformedFile(String),
    /// The name of the environment variable that names the library or its `.icd` file's folder.
    Variable(String),
    /// The Windows registry key.
    Registry(String),
    /// A Windows registry key that only 32-bit programs read.
    Registry32(String),
    /// Installed, and registered nowhere.
    Unregistered,
}

impl Saved<machine::Registration> for Open<Registration> {
    fn save(value: &machine::Registration) -> Self {
        Self::Known(match value {
            machine::Registration::File(path) => Registration::File(path.clone()),
            machine::Registration::MalformedFile(path) => Registration::MalformedFile(path.clone()),
            machine::Registration::Variable(name) => Registration::Variable(name.clone()),
            machine::Registration::Registry(key) => Registration::Registry(key.clone()),
            machine::Registration::Registry32(key) => Registration::Registry32(key.clone()),
            machine::Registration::Unregistered => Registration::Unregistered,
        })
    }

    fn load(&self) -> Option<machine::Registration> {
        Some(match self.known()? {
            Registration::File(path) => machine::Registration::File(path.clone()),
            Registration::MalformedFile(path) => machine::Registration::MalformedFile(path.clone()),
            Registration::Variable(name) => machine::Registration::Variable(name.clone()),
            Registration::Registry(key) => machine::Registration::Registry(key.clone()),
            Registration::Registry32(key) => machine::Registration::Registry32(key.clone()),
            Registration::Unregistered => machine::Registration::Unregistered,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum KernelTest {
    Passed,
    /// The step and the error, in words: `clCreateContext: CL_DEVICE_NOT_AVAILABLE (-2)`.
    Failed(String),
}

impl Saved<machine::KernelTest> for Open<KernelTest> {
    fn save(value: &machine::KernelTest) -> Self {
        Self::Known(match value {
            machine::KernelTest::Passed => KernelTest::Passed,
            machine::KernelTest::Failed(error) => KernelTest::Failed(error.clone()),
        })
    }

    fn load(&self) -> Option<machine::KernelTest> {
        Some(match self.known()? {
            KernelTest::Passed => machine::KernelTest::Passed,
            KernelTest::Failed(error) => machine::KernelTest::Failed(error.clone()),
        })
    }
}
