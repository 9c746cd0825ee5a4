//! Tests of what must hold for every machine or every report, across the whole pipeline.

mod any_report;
#[cfg(target_os = "linux")]
mod detection;
#[cfg(target_os = "linux")]
mod fixes;
#[cfg(target_os = "linux")]
mod fleets;
#[cfg(target_os = "linux")]
mod forgetting;
#[cfg(target_os = "linux")]
pub mod machines;
#[cfg(target_os = "linux")]
mod other_devices;
mod same_as_scan;
