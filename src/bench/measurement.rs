//! One row of benchmark results.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Hash, PartialOrd, Ord, strum::Display, clap::ValueEnum)]
#[strum(serialize_all = "kebab-case")]
pub enum Backend {
    Opencl,
    Native,
    Vulkan,
    Runtime,
}

impl Backend {
    pub fn title(self) -> &'static str {
        match self {
            Self::Opencl => "OpenCL",
            Self::Native => "native",
            Self::Vulkan => "Vulkan",
            Self::Runtime => "runtime",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[derive(Hash, PartialOrd, Ord, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Test {
    Fp32,
    Fp16,
    Fp64,
    Bf16,
    Int8,
    MatrixFp16,
    MatrixBf16,
    MatrixInt8,
    Bandwidth,
    Upload,
    Download,
    Latency,
    Model,
}

impl Test {
    /// As views show them, with what matters most for inference first.
    pub const BY_IMPORTANCE: [Self; 13] = {
        use Test::*;
        [
            Model, Bandwidth, MatrixFp16, MatrixBf16, MatrixInt8, Fp16, Bf16, Int8, Fp32, Upload, Download,
            Latency, Fp64,
        ]
    };

    pub fn unit(self) -> &'static str {
        match self {
            Self::Fp32 | Self::Fp16 | Self::Fp64 | Self::Bf16 | Self::MatrixFp16 | Self::MatrixBf16 => {
                "GFLOPS"
            }
            Self::Int8 | Self::MatrixInt8 => "GOPS",
            Self::Bandwidth | Self::Upload | Self::Download => "GB/s",
            Self::Latency => "us",
            Self::Model => "inferences/s",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Fp32 => "FP32",
            Self::Fp16 => "FP16",
            Self::Fp64 => "FP64",
            Self::Bf16 => "BF16",
            Self::Int8 => "INT8",
            Self::MatrixFp16 => "Matrix FP16",
            Self::MatrixBf16 => "Matrix BF16",
            Self::MatrixInt8 => "Matrix INT8",
            Self::Bandwidth => "Memory bandwidth",
            Self::Upload => "Upload",
            Self::Download => "Download",
            Self::Latency => "Launch latency",
            Self::Model => "Vision model",
        }
    }

    /// Whether the figure counts operations a second, so that it can share an axis with other such figures.
    pub fn is_arithmetic(self) -> bool {
        !matches!(self, Self::Bandwidth | Self::Upload | Self::Download | Self::Latency | Self::Model)
    }

    /// One plain sentence on what the figure means for inference.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Fp32 => {
                "The speed limit of a model that has not been converted to a smaller number format."
            }
            Self::Fp16 => {
                "Most models use this format on a GPU. It saves time only if this figure is above FP32's."
            }
            Self::Fp64 => "Matters for scientific computing; inference almost never uses it.",
            Self::Bf16 => {
                "Most language models are published in this format. It saves time only if this figure is above FP32's."
            }
            Self::Int8 => "The speed limit of a quantised model that does not use matrix units.",
            Self::MatrixFp16 => "Limits how fast an FP16 model reads a prompt or works through images.",
            Self::MatrixBf16 => "Limits how fast a BF16 model reads a prompt or works through images.",
            Self::MatrixInt8 => "The speed limit of a quantised model, and the TOPS that makers advertise.",
            Self::Bandwidth => {
                "Sets how fast a language model writes, because it reads all of its weights for each token."
            }
            Self::Upload => "How fast a model and its inputs reach the device.",
            Self::Download => "How fast results come back, which matters for images and video.",
            Self::Latency => {
                "The wait for one small step. With a tiny model, these waits are most of the time."
            }
            Self::Model => "How many pictures ResNet-18 gets through each second, one at a time.",
        }
    }

    /// A value in this test's unit, for people: `66.1 TFLOPS`, `4.46 TB/s`, `8.20 µs`.
    pub fn figure(self, value: f64) -> String {
        let (unit, thousandfold) = match self {
            Self::Model => return format!("{value:.*} inferences/s", usize::from(value < 99.95)),
            Self::Latency => ("µs", "ms"),
            Self::Int8 | Self::MatrixInt8 => ("GOPS", "TOPS"),
            Self::Bandwidth | Self::Upload | Self::Download => ("GB/s", "TB/s"),
            _ => ("GFLOPS", "TFLOPS"),
        };
        let (value, unit) = if value >= 999.5 { (value / 1000.0, thousandfold) } else { (value, unit) };
        let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
        format!("{value:.decimals$} {unit}")
    }
}

/// The best kernel's result for one device, back end and test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The id of an entry of the report's `devices`.
    pub device: String,
    pub backend: Backend,
    pub test: Test,
    pub unit: String,
    /// Null, as are `min` and `max`, if the test did not run or its output was wrong.
    pub median: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Why there is no figure.
    pub reason: Option<String>,
    /// The test applies to the device and went wrong: a crash, an error or a wrong output.
    #[serde(default)]
    pub failed: bool,
    /// The kernel shape or instruction set that won.
    pub kernel: Option<String>,
    /// The samples were too far apart to trust the median.
    #[serde(default)]
    pub noisy: bool,
    /// The theoretical peak in the same unit, where it is known.
    pub peak: Option<f64>,
    /// Bandwidth by buffer size.
    #[serde(default)]
    pub points: Vec<Point>,
    /// The clock that was measured under this load, on which a CPU's `peak` rests.
    #[serde(default)]
    pub clock_mhz: Option<u32>,
    /// The OpenCL platform or the runtime through which the device was measured.
    #[serde(default)]
    pub driver: Option<String>,
    /// The time of one inference, for the test `model`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    /// The number format in which the runtime says that it computed, for the test `model`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<String>,
}

impl Measurement {
    /// A row without a figure.
    pub fn empty(device: &str, backend: Backend, test: Test) -> Self {
        Self {
            device: device.to_owned(),
            backend,
            test,
            unit: test.unit().to_owned(),
            median: None,
            min: None,
            max: None,
            reason: None,
            failed: false,
            kernel: None,
            noisy: false,
            peak: None,
            points: Vec::new(),
            clock_mhz: None,
            driver: None,
            latency_ms: None,
            precision: None,
        }
    }

    /// What the device was measured through: `Vulkan`, or a runtime's name. It tells a device's series apart.
    pub fn way(&self) -> &str {
        self.driver.as_deref().filter(|_| self.backend == Backend::Runtime).unwrap_or(self.backend.title())
    }

    /// What ran, for people: the kernel or, for a network, the time of one inference and its precision.
    pub fn detail(&self) -> Option<String> {
        let Some(milliseconds) = self.latency_ms else { return self.kernel.clone() };
        let precision = self.precision.as_ref().map(|precision| format!(", in {precision}"));
        Some(format!("{} each{}", Test::Latency.figure(1000.0 * milliseconds), precision.unwrap_or_default()))
    }

    /// The median, for people.
    pub fn figure(&self) -> Option<String> {
        Some(self.test.figure(self.median?))
    }

    /// The lowest and highest sample, for people.
    pub fn range(&self) -> Option<String> {
        let (low, high) = (self.test.figure(self.min?), self.test.figure(self.max?));
        // The unit stands once if both have the same.
        let number = low.split_once(' ').filter(|(_, unit)| high.ends_with(unit)).map(|(number, _)| number);
        Some(format!("{} to {high}", number.unwrap_or(&low)))
    }

    /// The median as a fraction of the theoretical peak.
    pub fn share_of_peak(&self) -> Option<f64> {
        Some(self.median? / self.peak.filter(|&peak| peak > 0.0)?)
    }
}

/// A device's best row for a test, whichever back end gave it.
pub fn best<'a>(rows: &'a [Measurement], device: &str, test: Test) -> Option<&'a Measurement> {
    let merit = |row: &Measurement| Some(if test == Test::Latency { -row.median? } else { row.median? });
    let rows = rows.iter().filter(|row| row.device == device && row.test == test);
    rows.filter_map(|row| Some((row, merit(row)?))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
}

/// The GB/s at which a device reads its memory. A software Vulkan driver gets only a part of a CPU's, and is left out.
pub fn bandwidth(rows: &[Measurement], device: &str, is_cpu: bool) -> Option<f64> {
    let rows = rows.iter().filter(|row| row.device == device && row.test == Test::Bandwidth);
    let rows = rows.filter(|row| !(is_cpu && row.backend == Backend::Vulkan));
    rows.filter_map(|row| row.median).filter(|gb_s| gb_s.is_normal() && *gb_s > 0.0).reduce(f64::max)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub bytes: u64,
    pub value: f64,
}

impl Point {
    /// A buffer size, for people: `512 KiB`, `1.5 GiB`.
    pub fn size_label(bytes: u64) -> String {
        let power = (bytes.max(1).ilog2() / 10).min(3);
        let size = bytes as f64 / f64::from(1 << (10 * power));
        format!("{} {}", (size * 10.0).round() / 10.0, ["B", "KiB", "MiB", "GiB"][power as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_show_every_test() {
        assert!(
            <Test as strum::VariantArray>::VARIANTS.iter().all(|test| Test::BY_IMPORTANCE.contains(test))
        );
    }

    #[test]
    fn figures_have_three_digits_and_a_fitting_unit() {
        assert_eq!(Test::Fp32.figure(66_123.0), "66.1 TFLOPS");
        assert_eq!(Test::Fp32.figure(999.7), "1.00 TFLOPS");
        assert_eq!(Test::MatrixInt8.figure(1_280_400.0), "1280 TOPS");
        assert_eq!(Test::Bandwidth.figure(99.97), "100 GB/s");
        assert_eq!(Test::Latency.figure(8.2), "8.20 µs");
    }

    #[test]
    fn sizes_use_binary_units() {
        assert_eq!([0, 512 << 10, 3 << 29].map(Point::size_label), ["0 B", "512 KiB", "1.5 GiB"]);
    }
}
