//! The causes of a failure, the layers they belong to, and their fixes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fix::Remedy;
use crate::machine::Kind;

/// Scripts depend on these names, so they are declared here and explained in the database.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    CpuIsaMissing,
    NoIgpu,
    IgpuDisabled,
    GpuTooOld,
    GpuTooNew,
    VendorUnsupported,
    FeatureMissing,
    PluginRemoved,
    EmulatorOnly,
    KernelTooOld,
    DriverMissing,
    DriverTooOld,
    DriverDroppedDevice,
    DriverRegression,
    DriverMismatch,
    LibraryMismatch,
    DeviceNodeMissing,
    PermissionDenied,
    ContainerNoDevice,
    OpenclLoaderMissing,
    IcdMissing,
    IcdBroken,
    EnvSetting,
    /// The release predates its support for this kind of device, or the build leaves it out.
    PluginMissing,
    /// The runtime has no build for this operating system or instruction set.
    OsUnsupported,
    /// The installed runtime crashed, hung or computed a wrong result.
    RuntimeBroken,
}

impl Cause {
    /// It rules out a whole make or kind of device, whatever the model.
    pub fn is_categorical(self) -> bool {
        matches!(self, Self::VendorUnsupported | Self::PluginMissing | Self::OsUnsupported)
    }

    /// Whether the runtime's rules decide it, and not the way in which the machine is set up.
    pub fn lies_in_the_hardware(self) -> bool {
        matches!(self, Self::GpuTooOld | Self::GpuTooNew | Self::VendorUnsupported | Self::PluginRemoved)
    }

    /// Whether it can explain why a build has no code for a GPU. `EnvSetting` is included because some AMD
    /// GPUs run another GPU's code once `HSA_OVERRIDE_GFX_VERSION` is set.
    pub fn is_about_gpu_code(self) -> bool {
        matches!(self, Self::GpuTooOld | Self::GpuTooNew | Self::EnvSetting)
    }

    /// Whether switching to another release or build of the runtime might remove this cause.
    pub fn lies_in_the_build(self) -> bool {
        self.is_about_gpu_code()
            || matches!(
                self,
                Self::CpuIsaMissing
                    | Self::LibraryMismatch
                    | Self::PluginMissing
                    | Self::PluginRemoved
                    | Self::RuntimeBroken
            )
    }

    /// Whether it lies below the compute driver, and so stops every API of that driver.
    pub fn stops_every_api(self) -> bool {
        matches!(self, Self::PermissionDenied | Self::KernelTooOld | Self::FeatureMissing)
    }
}

/// The steps between a device and a runtime, from the bottom up.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    Hardware,
    #[strum(to_string = "Kernel driver")]
    KernelDriver,
    #[strum(to_string = "Device access")]
    DeviceAccess,
    #[strum(to_string = "Compute driver")]
    ComputeDriver,
    Runtime,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CauseEntry {
    pub id: Cause,
    /// A few words: `No kernel or compute driver`.
    pub title: String,
    pub layer: Layer,
    /// The general fix, which is shown when nothing more specific is known.
    pub fix: Remedy,
    /// The command whose output shows whether this is the cause.
    pub check: String,
    pub sources: Vec<String>,
}

/// Faults that need not be fixed, because the fix only adds to what already works. An example is a missing
/// OpenCL driver for the CPU, on a machine whose GPU works.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptionalFix {
    pub causes: Vec<Cause>,
    pub layer: Layer,
    /// Only on this kind of device.
    pub kind: Option<Kind>,
    /// Only if some runtime works on a device other than the CPU.
    #[serde(default)]
    pub beside_an_accelerator: bool,
    /// It is optional even if nothing runs on that device without it.
    #[serde(default)]
    pub even_if_nothing_runs: bool,
}
