//! The saved form of the processor, the devices and the system.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::saved_struct;
use super::fact::Fact;
use super::open::Open;
use crate::machine;
use crate::machine::{DeviceId, Kind, Os, Target};

saved_struct! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Cpu for machine::Cpu {
        /// Lower case: `intel`, `amd`, `arm`, ...
        vendor: Option<String>,
        /// The brand string, or the catalog's name of the part.
        name: Option<String>,
        /// As Rust names it: `x86_64`, `aarch64`, `riscv64`, ...
        architecture: Option<String>,
        family: Option<u32>,
        model: Option<u32>,
        stepping: Option<u32>,
        /// Instruction sets that programs can use, so only those whose registers the OS has enabled:
        /// `sse4.2`, `avx2`, `avx512vnni`, `amx-int8`, ...
        features: Fact<BTreeSet<String>>,
        /// The x86-64 microarchitecture level, 1 to 4.
        x86_64_level: Option<u8>,
        cores: Option<u32>,
        /// Logical processors that this user's programs may run on.
        threads: Option<u32>,
        clock_mhz: Option<u32>,
        /// The hypervisor's name. Absent: bare metal.
        hypervisor: Fact<String>,
        /// The name is not in the catalog, and was decoded by its family's pattern.
        extrapolated: bool,
    }

    /// One physical device. It may be known by its id, or only by something less exact, such as its name.
    #[derive(Default)]
    #[serde(default)]
    pub struct Hardware for machine::Hardware {
        /// What the bus class or the text suggests. The database overrules it for an id that it knows.
        kind: Option<Open<Kind>> = Some(Kind::Other),
        /// Lower case: `intel`, `nvidia`, `amd`, ...; needed only where no id gives it.
        vendor: Option<String>,
        name: Option<String>,
        pci_id: Option<DeviceId>,
        usb_id: Option<DeviceId>,
        /// Class, subclass and interface: 0x030000 is a VGA controller.
        pci_class: Option<u32>,
        /// The PCI address, written `0000:00:02.0`.
        address: Option<String> = None,
        /// The database's key of the chip, for a device that is known by name and not by id.
        chip: Option<String>,
        /// What the driver says that code is compiled for: `sm_86`, `gfx1031`.
        target: Option<Target>,
        /// The name that was asked for, where it stands for several chips and this is one of them.
        variant_of: Option<String>,
        /// The name is not in the catalog, and was decoded by its family's pattern.
        extrapolated: bool,
        memory_mib: Option<u64>,
        /// Counted as OpenCL does: Intel EUs, NVIDIA SMs, AMD CUs.
        compute_units: Option<u32>,
        clock_mhz: Option<u32>,
        /// The bound kernel module, or the Windows driver's service. Absent: none is bound.
        kernel_driver: Fact<String>,
        /// On Windows, the driver's version in Windows' own numbering: `31.0.101.2111`.
        driver_version: Option<String>,
        /// On Windows, the same driver in its vendor's numbering: `566.36` (NVIDIA), `101.2111` (Intel).
        driver_release: Option<String>,
        /// On Windows, Device Manager's problem code, if there is a problem.
        problem_code: Option<u32>,
        /// The nodes that the kernel driver gives this device for computing, whether or not they are in
        /// `/dev`: `/dev/dri/renderD128`, `/dev/nvidia1`, `/dev/accel/accel0`.
        nodes: Vec<String>,
        /// The size of the largest PCI memory window; 256 on a card without Resizable BAR.
        largest_bar_mib: Option<u64>,
        /// The device uses the amdgpu driver, but AMD's compute interface (KFD) does not list it. Set only if
        /// KFD's whole list could be read.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        missing_from_kfd: bool,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Node for machine::Node {
        path: String,
        /// The group that owns it: its name, or its number if it has none.
        group: Option<String>,
        /// That group's number, which is what a container has to be given.
        #[serde(skip_serializing_if = "Option::is_none")]
        group_id: Option<u32>,
        /// Permission bits.
        mode: Option<u32>,
        /// Whether this user could open it for reading and writing; null if that was not tried.
        accessible: Option<bool>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct System for machine::System {
        os: Option<Open<Os>> = None,
        /// For people: `Debian GNU/Linux 12 (bookworm)`, `Windows 11 Pro`.
        name: Option<String>,
        /// os-release's `ID`, then the entries of its `ID_LIKE`.
        distro_ids: Vec<String>,
        /// os-release's `VERSION_ID`.
        distro_version: Option<String>,
        /// As `uname -r` prints it; on Windows the build number.
        kernel: Option<String>,
        /// The version of Linux's C library, where a live scan has seen it.
        #[serde(skip_serializing_if = "Option::is_none")]
        glibc: Option<String>,
        /// What the firmware calls the board, where it has a name: `Raspberry Pi 5 Model B Rev 1.0`.
        #[serde(skip_serializing_if = "Option::is_none")]
        board: Option<String>,
        /// On a Jetson, the release of NVIDIA's Linux (L4T): `36.4.3`.
        #[serde(skip_serializing_if = "Option::is_none")]
        jetson_linux: Option<String>,
        /// On a Jetson, the release of JetPack, where a text names it: `6.2`.
        #[serde(skip_serializing_if = "Option::is_none")]
        jetpack: Option<String>,
        memory_mib: Option<u64>,
        /// How much of that memory a GPU may use, if amdgpu reports it or somebody has set it on a Mac.
        #[serde(skip_serializing_if = "Option::is_none")]
        gpu_memory_limit_mib: Option<u64>,
        user: Fact<User>,
        /// The container engine: `docker`, `podman`, `kubernetes`, ... Absent: not in a container.
        container: Fact<String>,
        wsl2: bool,
        secure_boot: Fact<bool>,
        /// The batch system whose job this is: `slurm` or `pbs`.
        batch_job: Option<String>,
        /// Those environment variables that hide devices or choose drivers, if they are set.
        environment: Fact<BTreeMap<String, String>>,
    }

    /// The account that ran the scan, without its name.
    #[derive(Default)]
    #[serde(default)]
    pub struct User for machine::User {
        is_root: bool,
        /// Those of its groups that own a device node or usually do.
        groups: Vec<String>,
    }
}

/// The compute-related part of `/dev`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Nodes {
    pub present: Vec<Node>,
    /// The folders whose contents are fully known: `/dev/` after a scan, or `/dev/dri/` after a pasted
    /// `ls /dev/dri`. A node in one of them that is not in `present` does not exist.
    pub listed: BTreeSet<String>,
    /// Nodes that did not exist before the scan, and appeared when it loaded a driver.
    pub created_by_scan: Vec<String>,
}
