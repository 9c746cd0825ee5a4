//! The saved form of benchmark results.

use super::convert::saved_struct;
use super::open::Open;
use crate::bench::{self, Backend, Test};

saved_struct! {
    /// The best kernel's result for one device, back end and test.
    pub struct Measurement for bench::Measurement {
        /// The id of an entry of the report's `devices`.
        device: String,
        backend: Open<Backend>,
        test: Open<Test>,
        unit: String,
        /// Null, as are `min` and `max`, if the test did not run or its output was wrong.
        median: Option<f64>,
        min: Option<f64>,
        max: Option<f64>,
        /// Why there is no figure.
        reason: Option<String>,
        /// The test applies to the device and went wrong: a crash, an error or a wrong output.
        #[serde(default)]
        failed: bool,
        /// The kernel shape or instruction set that won.
        kernel: Option<String>,
        /// The samples were too far apart to trust the median.
        #[serde(default)]
        noisy: bool,
        /// The theoretical peak in the same unit, where it is known.
        peak: Option<f64>,
        /// Bandwidth by buffer size.
        #[serde(default)]
        points: Vec<Point>,
        /// The clock speed that was measured during this test. A CPU's `peak` is calculated from it.
        #[serde(default)]
        clock_mhz: Option<u32>,
        /// The OpenCL platform or the runtime through which the device was measured.
        #[serde(default)]
        driver: Option<String>,
        /// The time of one inference, for the test `model`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        latency_ms: Option<f64>,
        /// The number format in which the runtime says that it computed, for the test `model`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        precision: Option<String>,
    }

    pub struct Point for bench::Point {
        bytes: u64,
        value: f64,
    }
}
