//! Times a real network through each installed runtime, on each device that the runtime lists.
//!
//! Only a runtime knows its devices, and importing PyTorch to ask for them takes seconds. So the network is timed by
//! the same Python process that lists and verifies them, and this back end runs before the others are planned.

use std::collections::BTreeMap;

use serde::Serialize;

use super::reading::{Fault, Reading};
use super::{Backend, Measurement, Test};
use crate::db::Database;
use crate::machine::{Kind, Machine, Run, RunOutcome};
use crate::verify::{self, FollowUp, VerifyError};
use crate::worker::Cancel;

const MODULES: [(&str, &str); 2] =
    [("network", include_str!("network.py")), ("follow_up", include_str!("time_network.py"))];

/// A device that is not to be measured. Without a PCI address it stands for every device of its kind.
#[derive(Debug, PartialEq, Serialize)]
pub struct LeftOut {
    pub kind: Kind,
    pub address: Option<String>,
}

/// The network's speed, or why it has none, by the position in `Machine::runs` of the runtime and device.
#[derive(Default)]
pub struct Timings(BTreeMap<usize, Result<Reading, Fault>>);

/// Verifies `machine`, as `verify::run` does, and times the network on the way.
pub fn time_runtimes(
    machine: &mut Machine,
    db: &Database,
    left_out: &[LeftOut],
    cancel: &Cancel,
    on_run: impl FnMut(&Run),
) -> Result<Timings, VerifyError> {
    let follow_up = FollowUp { modules: &MODULES, argument: serde_json::json!(left_out) };
    let answers = verify::run_and_follow_up(machine, db, Some(&follow_up), cancel, on_run)?;
    let read = |answer: Result<serde_json::Value, String>| {
        serde_json::from_value(answer?).map_err(|error| format!("its answer cannot be read: {error}"))?
    };
    let mut timings: BTreeMap<_, _> = answers.into_iter().map(|(run, answer)| (run, read(answer))).collect();
    for (position, run) in machine.runs.iter().enumerate() {
        if let RunOutcome::Failed(cause) = &run.outcome {
            timings.entry(position).or_insert_with(|| Err(Fault::Failed(cause.clone())));
        }
    }
    Ok(Timings(timings))
}

impl Timings {
    /// The row for the run at this position, if a model was tried in that run.
    pub fn row(&self, run: usize, device: &str, runtime_name: &str) -> Option<Measurement> {
        let empty = Measurement::empty(device, Backend::Runtime, Test::Model);
        let row = Measurement { driver: Some(runtime_name.to_owned()), ..empty };
        Some(match self.0.get(&run)? {
            Ok(reading) => reading.clone().fill(row),
            Err(fault) => fault.fill(row),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Quotes and backslashes are each escaped once more there.
    #[test]
    fn the_scripts_fit_the_command_line_of_windows() {
        let job = verify::python_job("python".as_ref(), &MODULES);
        let script = job.command.get_args().last().unwrap().to_str().unwrap();
        let length = script.len() + 2 * script.matches('"').count();
        assert!(length < 32_000, "{length}");
    }
}
