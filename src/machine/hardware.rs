//! GPUs and accelerators, and the files in `/dev` through which programs reach them.

use std::collections::BTreeSet;

use super::ids::PciAddress;
use super::keys::Target;
use super::{DeviceId, Fact, Kind};

/// One physical device, known by id or only in part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hardware {
    /// What the bus class or the text suggests. The database overrules it for an id that it knows.
    pub kind: Option<Kind>,
    /// Lower case: `intel`, `nvidia`, `amd`, ...; needed only where no id gives it.
    pub vendor: Option<String>,
    pub name: Option<String>,
    pub pci_id: Option<DeviceId>,
    pub usb_id: Option<DeviceId>,
    /// Class, subclass and interface: 0x030000 is a VGA controller.
    pub pci_class: Option<u32>,
    pub address: Option<PciAddress>,
    /// The database's key of the chip, for a device that is known by name and not by id.
    pub chip: Option<String>,
    /// What the driver says that code is compiled for: `sm_86`, `gfx1031`.
    pub target: Option<Target>,
    /// The name that was asked for, where it stands for several chips and this is one of them.
    pub variant_of: Option<String>,
    /// The name is not in the catalog, and was decoded by its family's pattern.
    pub extrapolated: bool,
    pub memory_mib: Option<u64>,
    /// Counted as OpenCL does: Intel EUs, NVIDIA SMs, AMD CUs.
    pub compute_units: Option<u32>,
    pub clock_mhz: Option<u32>,
    /// The bound kernel module, or the Windows driver's service. Absent: none is bound.
    pub kernel_driver: Fact<String>,
    /// On Windows, the driver's version in Windows' own numbering: `31.0.101.2111`.
    pub driver_version: Option<String>,
    /// On Windows, the same driver in its vendor's numbering: `566.36` (NVIDIA), `101.2111` (Intel).
    pub driver_release: Option<String>,
    /// On Windows, Device Manager's problem code, if there is a problem.
    pub problem_code: Option<u32>,
    /// The nodes that the kernel driver gives this device for computing, whether or not they are in
    /// `/dev`: `/dev/dri/renderD128`, `/dev/nvidia1`, `/dev/accel/accel0`.
    pub nodes: Vec<String>,
    /// The size of the largest PCI memory window; 256 on a card without Resizable BAR.
    pub largest_bar_mib: Option<u64>,
    /// amdgpu is bound to it, and the whole list of AMD's compute interface (KFD) was read and lacks it.
    pub missing_from_kfd: bool,
}

impl Hardware {
    /// The `problem_code` that Device Manager calls CM_PROB_FAILED_INSTALL.
    pub const NO_DRIVER_CODE: u32 = 28;
}

/// How much of a bus was seen. That decides whether a device that is not listed is really absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Bus {
    /// All of its devices, this many, were read. A device that is missing is not there.
    Read(usize),
    /// The machine is made of the parts that somebody named, and has no others.
    Named,
    /// A pasted list of the bus looks unfiltered. A device that it lacks is probably absent, but not
    /// certainly.
    LooksWhole,
    /// It was to be read and could not be, for this reason.
    Unreadable(String),
    /// There is no information about the bus.
    #[default]
    NotShown,
}

impl Bus {
    pub fn was_read(&self) -> bool {
        matches!(self, Self::Read(_))
    }
}

/// The compute-related part of `/dev`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nodes {
    pub present: Vec<Node>,
    /// Path prefixes that were listed in full: `/dev/` after a scan, `/dev/dri/` after a pasted
    /// `ls /dev/dri`.
    pub listed: BTreeSet<String>,
    /// The nodes that appeared when the scan loaded the drivers. None if no driver was loaded.
    pub created_by_scan: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub path: String,
    /// The group that owns it: its name, or its number if it has none.
    pub group: Option<String>,
    /// That group's number, which is what a container has to be given.
    pub group_id: Option<u32>,
    /// Permission bits.
    pub mode: Option<u32>,
    /// Whether this user could open it for reading and writing; null if that was not tried.
    pub accessible: Option<bool>,
}
