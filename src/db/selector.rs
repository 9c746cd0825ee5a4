//! The conditions by which an entry picks devices and versions.

use serde::Deserialize;

use crate::machine::{DeviceId, Kind, Target, Version};

/// Picks the devices that meet every condition that is given.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    pub kind: Option<Kind>,
    pub vendor: Option<String>,
    /// Any vendor but these.
    pub except_vendors: Vec<String>,
    /// This architecture or a later one of its vendor.
    pub oldest: Option<String>,
    /// This architecture or an earlier one of its vendor.
    pub newest: Option<String>,
    pub architectures: Vec<String>,
    pub chips: Vec<String>,
    pub targets: Vec<Target>,
    pub ids: Vec<DeviceId>,
    pub except_ids: Vec<DeviceId>,
    pub integrated: Option<bool>,
    /// Whether the catalog knows it as a card for servers, such as a Tesla.
    pub server_card: Option<bool>,
    /// The instruction sets of the machine's CPU: `x86_64`, `aarch64`, ...
    pub hosts: Vec<String>,
    /// Whether the machine is a WSL guest.
    pub wsl: Option<bool>,
    /// For a Jetson, the releases of JetPack. If its release is not known, the newest one for its chip is
    /// assumed.
    pub jetpack: Option<Range>,
    /// The machine's CPU must have all of these instructions.
    pub cpu_features: Vec<String>,
}

/// A range of versions that includes both ends. `to = "6.8"` includes every 6.8.x.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Range {
    pub from: Option<Version>,
    pub to: Option<Version>,
}

impl Range {
    pub fn contains(&self, version: &Version) -> bool {
        !self.starts_after(version) && !self.ends_before(version)
    }

    pub fn starts_after(&self, version: &Version) -> bool {
        self.from.as_ref().is_some_and(|from| version < from)
    }

    pub fn ends_before(&self, version: &Version) -> bool {
        self.to.as_ref().is_some_and(|to| version > to && !version.is_in(to))
    }

    pub fn is_empty(&self) -> bool {
        self.from.as_ref().is_some_and(|from| self.ends_before(from))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let is_before = |a: &Self, b: &Self| b.from.as_ref().is_some_and(|from| a.ends_before(from));
        !is_before(self, other) && !is_before(other, self)
    }
}
