//! Turns a report's devices into what the benchmark measures.

use itertools::Itertools;

use super::{Device, DeviceListing, Report};
use crate::bench::{Backend, BenchTarget, LeftOut, Measurement, Route, Timings};
use crate::db::Database;
use crate::machine::{Api, DeviceType, Fact, KernelTest, Kind, ListedDevice};
use crate::opencl::Address;

impl Report {
    /// The ways to measure `device` through one back end or, with none, those of a plain run. The report must be of
    /// a scan of this machine. The runtimes are measured apart from these, by `bench::time_runtimes`.
    pub fn benchmark_targets(&self, device: &Device, backend: Option<Backend>) -> Vec<BenchTarget> {
        let is_cpu = device.kind == Kind::Cpu;
        let target = |(route, driver)| BenchTarget {
            device: device.id.clone(),
            route,
            driver,
            // A CPU's clock under load is far from its listed one, so the benchmark measures it.
            peaks: if is_cpu { Default::default() } else { device.peaks.clone() },
        };
        let features = self.machine.cpu.known().and_then(|cpu| cpu.features.known());
        let native = is_cpu.then(|| (Route::Native(features.cloned()), None));
        let listing = device.opencl.iter().find(|listing| !listing.emulated);
        let opencl = listing.map(|listing| (self.opencl_route(listing), Some(listing.platform.clone())));
        let vulkan = match backend {
            None => self.what_opencl_lacks(device, listing),
            Some(_) => {
                self.vulkan_position(device).map(|position| Route::Vulkan { position, only_matrices: false })
            }
        };
        let ways = native.into_iter().chain(opencl).chain(vulkan.map(|route| (route, None)));
        ways.filter(|(route, _)| backend.is_none_or(|backend| backend == route.backend()))
            .map(target)
            .collect()
    }

    fn opencl_route(&self, listing: &DeviceListing) -> Route {
        let driver = listing.driver.and_then(|index| self.machine.opencl.drivers.known()?.get(index));
        Route::Opencl(Address {
            driver: driver.map(|driver| driver.library.clone()),
            platform: listing.platform_index,
            device: listing.device_index,
        })
    }

    fn opencl_entry(&self, listing: &DeviceListing) -> Option<&ListedDevice> {
        let whole = match listing.driver {
            Some(index) => self.machine.opencl.drivers.known()?.get(index)?.listing.known(),
            None => self.machine.listings.get(Api::Opencl).listing(),
        };
        whole?.platforms.get(listing.platform_index)?.devices.get(listing.device_index)
    }

    /// OpenCL reaches matrix units only through NVIDIA's own driver.
    fn what_opencl_lacks(&self, device: &Device, listing: Option<&DeviceListing>) -> Option<Route> {
        let entry = listing.and_then(|listing| self.opencl_entry(listing));
        let works = entry.filter(|it| !matches!(it.kernel_test, Fact::Known(KernelTest::Failed(_))));
        let mut extensions = works.iter().flat_map(|it| it.extensions.iter().flatten());
        let has_matrices = extensions.any(|it| it == "cl_nv_device_attribute_query");
        let position = device.vulkan.filter(|_| !has_matrices)?;
        Some(Route::Vulkan { position, only_matrices: works.is_some() })
    }

    /// A software driver computes on the CPU, so its figures are the CPU's.
    fn vulkan_position(&self, device: &Device) -> Option<usize> {
        if device.kind != Kind::Cpu {
            return device.vulkan;
        }
        let listed = &self.machine.listings.get(Api::Vulkan).listing()?.platforms.first()?.devices;
        listed.iter().position(|it| it.device_type == DeviceType::Cpu)
    }

    /// The devices that the runtimes need not measure. A runtime may not give a GPU's address, and it is then
    /// measured if any GPU is wanted.
    pub fn left_out_of_benchmark(&self, is_wanted: impl Fn(&Device) -> bool) -> Vec<LeftOut> {
        let (wanted, others): (Vec<_>, Vec<_>) = self.assessment.devices.iter().partition(|it| is_wanted(it));
        let left_out = |device: &Device| {
            let kind = *device.kind;
            let is_kind_wanted = wanted.iter().any(|it| it.kind == kind);
            Some(LeftOut { kind, address: if is_kind_wanted { Some(device.address.clone()?) } else { None } })
        };
        others.into_iter().filter_map(left_out).collect()
    }

    /// A row for each runtime that lists `device`. ONNX Runtime can have two ways to one GPU, and then the row is of one
    /// that worked.
    pub fn runtime_rows(&self, device: &Device, timings: &Timings, db: &Database) -> Vec<Measurement> {
        let rows = device.runs.iter().filter_map(|&position| {
            let runtime = db.runtime(&self.machine.runs.get(position)?.runtime)?;
            timings.row(position, &device.id, &runtime.name)
        });
        rows.sorted_by_key(|row| row.median.is_none()).unique_by(|row| row.driver.clone()).collect()
    }
}

#[cfg(test)]
mod tests;
