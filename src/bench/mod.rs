//! The micro-benchmark: checked kernels, timed in a child process.
//!
//! `runner` is the parent's side and `child` the other. The back ends are `opencl`, `vulkan`, `native` and `runtime`.
//! They share their inputs and operation counts (`element`) and their statistics (`reading`). The first two also share
//! how a kernel is timed and checked (`trial`), and what their kernels do (`chains` and `sweep`).

mod chains;
mod child;
mod element;
mod host_memory;
mod measurement;
mod native;
mod opencl;
mod reading;
mod runner;
mod runtime;
mod sweep;
mod target;
mod trial;
mod vulkan;

pub use measurement::{Backend, Measurement, Point, Test, bandwidth, best};
pub use runner::run;
pub use runtime::{LeftOut, Timings, time_runtimes};
pub use target::{BenchTarget, Route, plan};

/// Does the child's side of `job`, if it is one of this module's.
pub fn serve(job: &str) -> Option<std::process::ExitCode> {
    (job == child::JOB).then(|| crate::worker::serve(child::work))
}
