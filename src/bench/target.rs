//! What to measure.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Backend, Measurement, Test};
use crate::opencl::Address;

/// One device through one back end.
#[derive(Clone)]
pub struct BenchTarget {
    /// The device's id in the report.
    pub device: String,
    pub route: Route,
    /// The OpenCL platform's name.
    pub driver: Option<String>,
    /// Theoretical peaks by the test's name.
    pub peaks: BTreeMap<String, f64>,
}

/// How a child reaches the device.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// Holds the CPU features that the scan saw, if it saw any. The child uses no others, so the
    /// figures belong to the CPU that the report describes even if the scan ran in an emulator.
    Native(Option<BTreeSet<String>>),
    Opencl(Address),
    Vulkan {
        /// The device's place in Vulkan's list.
        position: usize,
        /// OpenCL measures the rest.
        only_matrices: bool,
    },
}

impl Route {
    pub fn backend(&self) -> Backend {
        match self {
            Self::Native(_) => Backend::Native,
            Self::Opencl(_) => Backend::Opencl,
            Self::Vulkan { .. } => Backend::Vulkan,
        }
    }

    fn tests(&self) -> &'static [Test] {
        use Test::*;
        match self {
            Self::Native(_) => &[Fp32, Fp64, Bf16, Int8, MatrixBf16, MatrixInt8, Bandwidth],
            Self::Opencl(_) => &[
                Fp32, Fp16, Fp64, Int8, MatrixFp16, MatrixBf16, MatrixInt8, Bandwidth, Upload, Download,
                Latency,
            ],
            Self::Vulkan { only_matrices: true, .. } => &[MatrixFp16, MatrixBf16, MatrixInt8],
            Self::Vulkan { .. } => &[Fp32, Fp16, Int8, MatrixFp16, MatrixBf16, MatrixInt8, Bandwidth],
        }
    }
}

impl BenchTarget {
    /// A row without a figure for each test, in the order in which they run.
    pub(super) fn rows(&self) -> impl Iterator<Item = Measurement> {
        self.route.tests().iter().map(|&test| Measurement {
            driver: self.driver.clone(),
            peak: self.peaks.get(&test.to_string()).copied(),
            ..Measurement::empty(&self.device, self.route.backend(), test)
        })
    }
}

/// The rows that `run` will fill, in its order.
pub fn plan(targets: &[BenchTarget]) -> Vec<Measurement> {
    targets.iter().flat_map(BenchTarget::rows).collect()
}
