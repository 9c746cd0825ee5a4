//! Names an OpenCL device so that another process can open it.

use std::process::Command;

use opencl3::device::Device;
use serde::{Deserialize, Serialize};

use super::{devices_of, isolate, platforms};
use crate::machine::{Api, ListedDevice, Listing, Machine, Platform};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    /// The driver's library, or `None` to go through the loader as an ordinary program does.
    pub driver: Option<String>,
    pub platform: usize,
    pub device: usize,
}

type Listed<'a> = (Address, &'a Platform, &'a ListedDevice);

impl Address {
    /// Every listed device, once each. A device is addressed through its own driver, so that another driver's
    /// crash cannot affect it. The loader is used only if no known driver has the device's platform.
    pub fn all(machine: &Machine) -> Vec<Listed<'_>> {
        let drivers = machine.opencl.drivers.known().into_iter().flatten();
        let mut all: Vec<_> = drivers
            .filter_map(|driver| Some(Self::within(Some(&driver.library), driver.listing.known()?)))
            .flatten()
            .collect();
        let mut others =
            machine.listing(Api::Opencl).map(|view| Self::within(None, view)).unwrap_or_default();
        others.retain(|(_, platform, _)| all.iter().all(|(_, isolated, _)| isolated.name != platform.name));
        all.append(&mut others);
        all
    }

    fn within<'a>(driver: Option<&str>, listing: &'a Listing) -> Vec<Listed<'a>> {
        let mut all = Vec::new();
        for (platform, listed_platform) in listing.platforms.iter().enumerate() {
            for (device, listed_device) in listed_platform.devices.iter().enumerate() {
                let address = Self { driver: driver.map(str::to_owned), platform, device };
                all.push((address, listed_platform, listed_device));
            }
        }
        all
    }

    /// Sets up the child that will call `open`.
    pub fn prepare(&self, command: &mut Command) {
        isolate(command, self.driver.as_deref());
    }

    /// Loads the driver, so only a child may call it.
    pub fn open(&self) -> Result<Device, String> {
        let gone = || "the driver no longer lists this device".to_owned();
        let platforms = platforms(self.driver.as_deref()).map_err(|failure| failure.detail)?;
        let devices = devices_of(platforms.get(self.platform).ok_or_else(gone)?)?;
        devices.get(self.device).copied().ok_or_else(gone)
    }
}
