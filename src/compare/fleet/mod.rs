//! A folder of reports: machines by goal, the faults that they share, and the odd ones out.

mod faults;
mod member;
mod odd;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

pub use faults::SharedFault;
use itertools::Itertools;
pub use member::{FleetGoal, GoalOutcome, Member};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::assess::Goal;
use crate::estimate::Workload;
use crate::parts::Knowledge;
use crate::report::{FORMAT_VERSION, FileError, Report, file_name, read_text};
use crate::steps::distinct;
use crate::wording::comparisons::{self, FleetTally};
use crate::worker::Cancel;

/// What a collector leaves, with the reason inside, for a host that gave no report.
const FAILURE_EXTENSION: &str = "failed";
const MAX_SUMMARY_MIB: u64 = 256;
const MAX_REASON_CHARS: usize = 300;

#[derive(Clone, Debug, Serialize)]
pub struct Fleet {
    format_version: u32,
    /// Every goal that a machine answers: what was asked, or else each runtime.
    pub goals: Vec<FleetGoal>,
    /// In the order of their names.
    pub machines: Vec<Member>,
    /// The machines' steps in their own order, and of those in the same place, the most widespread first.
    pub faults: Vec<SharedFault>,
    pub unread: Vec<Unread>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Unread {
    pub file: String,
    pub problem: String,
}

/// How to read a fleet.
pub struct FleetOptions<'a> {
    /// Judges each machine again by this database: for these goals or, with none, for those it saved.
    pub reassess: Option<(&'a Knowledge, &'a [Goal])>,
    /// The language models to estimate on each machine. They need `reassess`.
    pub workloads: &'a [Workload],
    pub cancel: &'a Cancel,
    /// Told how many files have been read, and how many there are.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Fleet {
    /// Reads the reports that lie directly in `folder`. A bad one goes into `unread`.
    pub fn load(folder: &Path, options: &FleetOptions<'_>) -> Result<Self, FileError> {
        let paths = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>())
            .map_err(|error| FileError::io(folder, "read the folder", &error))?;
        let is_wanted = |path: &PathBuf| {
            (has_extension(path, "json") || has_extension(path, FAILURE_EXTENSION))
                && !file_name(path).starts_with('.')
        };
        let paths: Vec<_> = paths.into_iter().filter(is_wanted).collect();
        if paths.is_empty() {
            return Err(FileError::new(folder, "the folder holds no report (*.json)"));
        }
        Ok(Self::of_files(paths, options))
    }

    pub fn of_files(mut paths: Vec<PathBuf>, options: &FleetOptions<'_>) -> Self {
        paths.sort_by_cached_key(|path| {
            natural_order(&path.file_stem().unwrap_or_default().to_string_lossy())
        });
        let (mut machines, mut unread) = (Vec::new(), Vec::new());
        for (index, result) in read_all(&paths, options) {
            match result {
                Ok(member) => machines.push(member),
                Err(_) if is_a_summary(&paths[index]) => {}
                Err(problem) => unread.push(Unread { file: file_name(&paths[index]), problem }),
            }
        }
        odd::mark(&mut machines);
        let goals = machines.iter().flat_map(|member| &member.answers).map(|answer| &answer.goal);
        Self {
            format_version: FORMAT_VERSION,
            goals: distinct(goals).into_iter().cloned().collect(),
            faults: faults::shared(machines.iter_mut().flat_map(|member| std::mem::take(&mut member.faults))),
            machines,
            unread,
        }
    }

    pub fn headline(&self) -> String {
        let to_fix = self.faults.iter().filter(|fault| fault.needs_a_fix()).flat_map(|fault| &fault.machines);
        let met = |goal| {
            self.machines.iter().filter_map(|it| it.answer(goal)).filter(|it| it.is_met(false)).count()
        };
        // Where a model was asked about, the program that would run it is only the means.
        let models = self.goals.iter().filter(|goal| goal.is_a_model);
        let goal = self
            .goals
            .iter()
            .exactly_one()
            .ok()
            .or(models.exactly_one().ok().filter(|_| self.goals.len() == 2));
        comparisons::fleet(FleetTally {
            machines: self.machines.len(),
            goal: goal.map(|goal| (goal.title.as_str(), met(goal))),
            is_a_model: goal.is_some_and(|goal| goal.is_a_model),
            to_fix: to_fix.unique().count(),
            odd: self.machines.iter().filter(|member| !member.odd.is_empty()).count(),
            unread: self.unread.len(),
        })
    }

    /// Positions in `machines`: those that need a fix, then those that no fix can help, then those in doubt. Among
    /// equals, the odd ones out come first.
    #[cfg(feature = "gui")]
    pub fn most_pressing_first(&self) -> impl Iterator<Item = usize> {
        (0..self.machines.len()).sorted_by_key(|&position| {
            let Member { odd, trouble, .. } = &self.machines[position];
            let severity = trouble.as_ref().map(|it| it.severity);
            (severity != Some(crate::assess::Severity::Fault), severity.is_none(), severity, odd.is_empty())
        })
    }

    /// A model that a report was saved with counts only `with_models`.
    pub fn meets_goals(&self, all_devices: bool, with_models: bool) -> bool {
        self.machines
            .iter()
            .flat_map(|member| &member.answers)
            .filter(|it| with_models || !it.goal.is_a_model)
            .all(|answer| answer.is_met(all_devices))
    }
}

/// Uses every core, and keeps only a summary of each report, so that thousands fit in memory.
fn read_all(paths: &[PathBuf], options: &FleetOptions<'_>) -> Vec<(usize, Result<Member, String>)> {
    let next = AtomicUsize::new(0);
    let read_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let path = paths.get(index).filter(|_| !options.cancel.is_cancelled())?;
        (options.progress)(index, paths.len());
        Some((index, read(path, options).map_err(|error| error.problem)))
    };
    let work = || {
        let mut results: Vec<(usize, Result<Member, String>)> = Vec::new();
        while let Some((index, mut result)) = read_next() {
            if let (Ok(member), Some((_, Ok(previous)))) = (&mut result, results.last()) {
                member.inventory.share_names_with(&previous.inventory);
            }
            results.push((index, result));
        }
        results
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZero::get).min(paths.len());
        // This thread works too, so a system that lets no other start only takes longer.
        let helpers: Vec<_> =
            (1..cores).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let own = work();
        let joined =
            helpers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.flatten().chain(own).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results
}

fn read(path: &Path, options: &FleetOptions<'_>) -> Result<Member, FileError> {
    // A pipe would keep the whole fleet waiting.
    if !path.is_file() {
        return Err(FileError::new(path, "not a plain file"));
    }
    if has_extension(path, FAILURE_EXTENSION) {
        let reason: String = read_text(path, 1)?.trim().chars().take(MAX_REASON_CHARS).collect();
        return Err(FileError::new(path, format!("the host gave no report ({reason})")));
    }
    let mut report = Report::open(path)?;
    let Some((db, asked)) = options.reassess else { return Ok(Member::new(path, &report)) };
    let goals =
        if asked.is_empty() && options.workloads.is_empty() { report.goals.clone() } else { asked.to_vec() };
    report.reassess(db, &goals);
    let report = report
        .with_estimates(db, options.workloads)
        .map_err(|error| FileError::new(path, error.to_string()))?;
    let mut member = Member::new(path, &report);
    // The runtime that would run the models differs from machine to machine, and nobody asked about it.
    if asked.is_empty() && !options.workloads.is_empty() {
        member.answers.retain(|answer| answer.goal.is_a_model);
    }
    Ok(member)
}

/// People save a fleet's summary beside its reports, where the next run finds it.
fn is_a_summary(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Summary {
        #[serde(rename = "machines")]
        _machines: Vec<IgnoredAny>,
        #[serde(rename = "faults")]
        _faults: Vec<IgnoredAny>,
    }
    path.is_file()
        && read_text(path, MAX_SUMMARY_MIB).is_ok_and(|json| serde_json::from_str::<Summary>(&json).is_ok())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Puts `node2` before `node10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}

#[cfg(all(test, feature = "gui"))]
mod tests {
    use super::*;
    use crate::assess::Severity;
    use crate::machine::{Bus, Machine};

    #[test]
    fn a_machine_that_needs_a_fix_stands_above_one_in_doubt() {
        let report = Report::new(Machine::default(), &Knowledge::load(None).unwrap(), &[]);
        let member = |severity: Option<Severity>| Member {
            trouble: severity.map(|severity| member::Trouble { title: String::new(), severity }),
            ..Member::new(Path::new("a.json"), &report)
        };
        let machines = [None, Some(Severity::Doubt), Some(Severity::Fault)].map(member).into();
        let fleet =
            Fleet { format_version: 1, goals: Vec::new(), faults: Vec::new(), machines, unread: Vec::new() };
        assert_eq!(fleet.most_pressing_first().collect_vec(), [2, 1, 0]);
    }

    #[test]
    fn a_machine_whose_devices_were_not_seen_is_not_called_healthy() {
        let machine = Machine { pci_bus: Bus::Unreadable("it is hidden".to_owned()), ..Machine::default() };
        let mut report = Report::new(machine, &Knowledge::load(None).unwrap(), &[]);
        report.assessment.steps.clear();
        assert_eq!(Member::new(Path::new("a.json"), &report).trouble.unwrap().severity, Severity::Doubt);
    }
}
