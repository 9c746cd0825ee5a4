//! Vendors, architectures and chips, as `compat-db/hardware/` describes them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::machine::{DeviceId, Kind, Target, Version};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vendor {
    /// Lower case: `nvidia`.
    pub id: String,
    /// `NVIDIA`.
    pub name: String,
    /// PCI and USB vendor ids.
    pub vendor_ids: Vec<u16>,
    /// Its PCI display devices only drive a console (server management chips, virtual machines).
    #[serde(default)]
    pub display_only: bool,
    pub sources: Vec<String>,
}

/// A generation of one vendor's devices of one kind. They are declared oldest first.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    pub id: String,
    pub name: String,
    pub vendor: String,
    pub kind: Kind,
    /// Native precisions and matrix units: `fp16`, `dp4a`, `xmx`, `tensor-cores`, ...
    #[serde(default)]
    pub features: Vec<String>,
    /// The Linux modules that can drive it for computing, the usual one first.
    #[serde(default)]
    pub kernel_modules: Vec<String>,
    /// Operations per clock and compute unit, by benchmark test; a multiply-add counts as two.
    #[serde(default)]
    pub ops_per_clock: BTreeMap<String, f64>,
    /// Which of NVIDIA's two kernel modules it needs, if only one will do.
    pub nvidia_module: Option<ModuleFlavour>,
    pub sources: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ModuleFlavour {
    Open,
    Proprietary,
}

/// Devices that every rule treats alike: one piece of silicon or a family of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chip {
    pub id: String,
    /// The code name: `Haswell`, `GA102`.
    pub name: String,
    pub architecture: String,
    pub target: Option<Target>,
    #[serde(default)]
    pub integrated: bool,
    pub year: Option<u32>,
    /// Exact ids.
    #[serde(default)]
    pub pci_ids: Vec<DeviceId>,
    /// First and last id, inclusive; they match display devices only.
    #[serde(default)]
    pub pci_ranges: Vec<(DeviceId, DeviceId)>,
    #[serde(default)]
    pub usb_ids: Vec<DeviceId>,
    /// Product names, where pci.ids has none or a misleading one.
    #[serde(default)]
    pub names: BTreeMap<DeviceId, String>,
    /// These three replace the architecture's.
    pub features: Option<Vec<String>>,
    pub kernel_modules: Option<Vec<String>>,
    pub ops_per_clock: Option<BTreeMap<String, f64>>,
    /// The first mainline Linux that drives it by default, without an option that forces the driver to try.
    pub min_kernel: Option<Version>,
    /// Nobody has checked `min_kernel` against a source, so it is given as a likely cause only.
    #[serde(default)]
    pub min_kernel_unverified: bool,
    /// Nobody has checked the ids or the target against a source, so it cannot give `unsupported`.
    #[serde(default)]
    pub unverified: bool,
    pub sources: Vec<String>,
}

impl Chip {
    /// Whether one of its `pci_ranges` holds `id`.
    pub fn spans(&self, id: DeviceId) -> bool {
        self.pci_ranges.iter().any(|&(first, last)| (first..=last).contains(&id))
    }
}

/// A chip together with its architecture.
#[derive(Clone, Copy, Debug)]
pub struct Silicon<'db> {
    pub chip: &'db Chip,
    pub architecture: &'db Architecture,
}

impl<'db> Silicon<'db> {
    pub fn features(self) -> &'db [String] {
        self.chip.features.as_ref().unwrap_or(&self.architecture.features)
    }

    pub fn kernel_modules(self) -> &'db [String] {
        self.chip.kernel_modules.as_ref().unwrap_or(&self.architecture.kernel_modules)
    }

    pub fn ops_per_clock(self) -> &'db BTreeMap<String, f64> {
        self.chip.ops_per_clock.as_ref().unwrap_or(&self.architecture.ops_per_clock)
    }
}
