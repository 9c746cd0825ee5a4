//! Says whether a language model fits a machine, and how fast it runs there. Like `assess`, it is pure and yields
//! values only.
//!
//! [`rig`] finds each device's free memory and bandwidth, and [`demand`] cuts the model into pieces. [`placement`]
//! shares the pieces out, [`speed`] times them, and [`outcome`] picks the best set of devices. [`answer`] then
//! tries what a change would bring.

#[cfg(test)]
mod accuracy;
mod answer;
mod demand;
mod outcome;
mod placement;
mod rig;
mod runner;
mod speed;
mod workload;

#[cfg(feature = "gui")]
pub use answer::by_context;
pub use answer::{Change, Doubt, Estimate, HigherLimit, OnOneDevice, estimate, on_one_device};
pub use demand::MIB;
pub use outcome::{Fit, Outcome, Share};
pub use rig::{ASSUMED_GB_S, ASSUMED_MEMORY_GIB, Rig};
#[cfg(feature = "gui")]
pub use runner::{RUNNERS, runs_models};
pub use runner::{USUAL_RUNNER, runner};
pub use speed::{Speed, SpeedBasis};
pub use workload::{LONGEST_CONTEXT, USUAL_CONTEXT, Workload};
