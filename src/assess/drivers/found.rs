//! Which of the drivers that cover a device are on the machine, and in which version.

use super::matches::DriverMatch;
use crate::assess::entry::{DriverRelease, Entry};
use crate::assess::inventory::Listed;
use crate::assess::subject::Subject;
use crate::db::Driver;
use crate::machine::{Api, DeviceType, Fact, Kind, OpenClDriver, Platform, Version, library_stem};

/// A driver that is on the machine.
#[derive(Clone)]
pub struct InstalledDriver<'c> {
    pub matched: DriverMatch<'c>,
    pub version: Option<Version>,
    /// Its OpenCL registration, if that was seen.
    pub entry: Option<&'c OpenClDriver>,
}

impl<'c> InstalledDriver<'c> {
    pub fn release(&self) -> DriverRelease<'c> {
        DriverRelease { driver: Entry(self.matched.driver), version: self.version.clone() }
    }
}

impl<'c> Subject<'c> {
    /// Those of the drivers that cover this device which are installed.
    pub fn installed(self, api: Api) -> Vec<InstalledDriver<'c>> {
        self.covering_drivers(api)
            .into_iter()
            .filter_map(|matched| self.find_installed(matched, api))
            .collect()
    }

    /// The driver behind an OpenCL listing.
    pub fn driver_of(self, listed: &Listed<'c>) -> Option<InstalledDriver<'c>> {
        let entry = listed.driver.map(|(_, entry)| entry);
        let covering = self.covering_drivers(Api::Opencl);
        let by_library = |matched: &&DriverMatch<'_>| {
            entry.is_some_and(|entry| matched.driver.owns(Api::Opencl, &entry.library))
        };
        let by_platform =
            |matched: &&DriverMatch<'_>| matched.driver.platforms.contains(&listed.platform.name);
        let matched = *covering.iter().find(by_library).or_else(|| covering.iter().find(by_platform))?;
        let reported = listed.device.driver_version.as_deref().and_then(Version::find);
        Some(InstalledDriver { matched, version: self.version_of(matched.driver).or(reported), entry })
    }

    fn find_installed(self, matched: DriverMatch<'c>, api: Api) -> Option<InstalledDriver<'c>> {
        let (machine, driver) = (self.cx.machine, matched.driver);
        let version = self.version_of(driver);
        if !self.stands_for(driver, version.as_ref()) {
            return None;
        }
        let entries = machine.opencl.drivers.known().filter(|_| api == Api::Opencl);
        let owned = entries.into_iter().flatten().filter(|entry| driver.owns(api, &entry.library));
        let entry = owned.min_by_key(|entry| entry.library_exists == Some(false));
        let has_library = machine.software.libraries.iter().any(|library| driver.owns(api, &library.name));
        let is_listed = machine.listing(api).is_some_and(|listing| match api {
            Api::Opencl => listing.platforms.iter().any(|platform| self.may_serve(driver, platform)),
            // Vulkan's loader answers even if no driver is installed, so an answer proves nothing.
            Api::Vulkan => false,
            // Each of the other APIs has only one driver, so any answer shows that it is installed.
            Api::BuiltIn
            | Api::Cuda
            | Api::Rocm
            | Api::LevelZero
            | Api::Directml
            | Api::Metal
            | Api::CoreMl
            | Api::Hailort
            | Api::EdgeTpu => true,
        });
        let files_were_seen = entries.is_some() || self.looked_for(driver, api);
        let is_named = !files_were_seen && (version.is_some() || self.package_of(driver).is_some());
        let needs_no_files = !driver.libraries.contains_key(&api);
        (entry.is_some() || has_library || is_listed || is_named || needs_no_files)
            .then_some(InstalledDriver { matched, version, entry })
    }

    /// Whether the search of the libraries would have found this driver.
    pub fn looked_for(self, driver: &Driver, api: Api) -> bool {
        let mut names = driver.libraries.get(&api).into_iter().flatten();
        names.any(|name| self.cx.machine.looked_for.libraries.covers(library_stem(name)))
    }

    /// A CPU driver and a GPU driver can have the same platform name. So the name shows that this driver is
    /// installed only if the platform lists no device of the other kind.
    fn may_serve(self, driver: &Driver, platform: &Platform) -> bool {
        let is_cpu = |device_type| device_type == DeviceType::Cpu;
        driver.platforms.contains(&platform.name)
            && (platform.devices.iter()).all(|device| {
                device.device_type != DeviceType::Unknown
                    && is_cpu(device.device_type) == (self.device.kind == Kind::Cpu)
            })
    }

    /// Several drivers in the database can have the same library. The installed one is taken to be the one
    /// whose range of versions holds the installed version or, failing that, the one that has no range.
    fn stands_for(self, driver: &Driver, version: Option<&Version>) -> bool {
        let claims = |driver: &Driver| {
            driver.versions.as_ref().zip(version).is_some_and(|(range, v)| range.contains(v))
        };
        let is_rival = |other: &Driver| other.libraries == driver.libraries && claims(other);
        claims(driver) || driver.versions.is_none() && !self.cx.db.drivers.iter().any(|other| is_rival(other))
    }

    fn package_of(self, driver: &Driver) -> Option<&'c str> {
        let packages = &self.cx.machine.software.packages;
        let is_named = |name: &str, wanted: &str| {
            // Ubuntu puts the branch in the name: nvidia-driver-550.
            name.strip_prefix(wanted).is_some_and(|rest| {
                rest.split('-').nth(1).map_or(rest.is_empty(), |next| next.parse::<u32>().is_ok())
            })
        };
        let package =
            driver.packages.iter().find_map(|wanted| packages.iter().find(|p| is_named(&p.name, wanted)));
        // Debian and RPM put an epoch before the version.
        package.and_then(|package| package.version.rsplit(':').next())
    }

    /// The version of a driver's package. For NVIDIA's driver, the library, CUDA's listing or the kernel
    /// module can give the version too.
    pub fn version_of(self, driver: &Driver) -> Option<Version> {
        let machine = self.cx.machine;
        if !driver.apis.contains(&Api::Cuda) {
            return self.package_of(driver).and_then(Version::find);
        }
        let library = match machine.library("libcuda.so") {
            Fact::Known(library) => library.version.as_deref(),
            Fact::Absent | Fact::NotSeen(_) => None,
        };
        let reported = machine.listings.cuda_driver().and_then(|cuda| cuda.driver_version.as_deref());
        let module = machine.software.nvidia_module.known().map(|module| module.version.as_str());
        // WSL's libcuda is numbered 1.1, whatever the driver.
        let versions = [library, self.package_of(driver), reported, module].into_iter().flatten();
        versions.filter_map(Version::find).find(|version| version.major() > 1)
    }
}
