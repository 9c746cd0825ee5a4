//! Runs a tiny model through each installed runtime on each of its devices, and checks the output. A runtime that
//! is a program, and needs a real model, is only asked for its devices.

mod error;
mod model;
mod program;
mod python;

pub use error::VerifyError;
pub use python::FollowUp;
#[cfg(feature = "gui")]
pub use python::is_run_in_python;
#[cfg(test)]
pub use python::job as python_job;
use python::{Event, FollowUpAnswer};

use crate::db::Database;
use crate::machine::{Gap, Machine, Run, RunOutcome};
use crate::worker::Cancel;

/// Gives `machine` its runs, and the list of the runtimes that ran no model.
pub fn run(
    machine: &mut Machine,
    db: &Database,
    cancel: &Cancel,
    on_run: impl FnMut(&Run),
) -> Result<(), VerifyError> {
    run_and_follow_up(machine, db, None, cancel, on_run).map(drop)
}

/// Gives each answer of the follow-up, or why none came, with the position of its run in `machine.runs`.
pub fn run_and_follow_up(
    machine: &mut Machine,
    db: &Database,
    follow_up: Option<&FollowUp>,
    cancel: &Cancel,
    mut on_run: impl FnMut(&Run),
) -> Result<Vec<(usize, FollowUpAnswer)>, VerifyError> {
    let (mut runs, mut answers) = (Vec::new(), Vec::new());
    let mut record = |event| match event {
        Event::Ran(run) => {
            on_run(&run);
            runs.push(run);
        }
        Event::FollowedUp(answer) => answers.extend(runs.len().checked_sub(1).map(|last| (last, answer))),
    };
    if let Some(python) = &machine.software.python {
        let new_job = || python::job(python.path.as_ref(), follow_up.map_or(&[], |it| it.modules));
        python::run(python, new_job, machine, follow_up.map(|it| &it.argument), cancel, &mut record)?;
    }
    for installed in &machine.software.runtimes {
        if let Some(list) = db.runtime(&installed.runtime).and_then(|it| it.detect.device_list.as_ref()) {
            program::ask(installed, list, cancel)?.into_iter().map(Event::Ran).for_each(&mut record);
        }
    }
    // OpenCL is left out, because every scan runs a kernel through it.
    let ids = db.runtimes.iter().filter(|runtime| !runtime.is_the_api_itself()).map(|runtime| &runtime.id);
    let not_run =
        ids.filter(|&id| runs.iter().all(|run| run.runtime != *id || run.outcome == RunOutcome::Listed));
    machine.gaps.retain(|gap| !matches!(gap, Gap::NotRun(_)));
    machine.gaps.push(Gap::NotRun(not_run.cloned().collect()));
    machine.runs = runs;
    Ok(answers)
}
