//! Environment variables, and the few of them that a report may hold.

use std::collections::BTreeMap;

use super::Root;
use crate::machine::{Fact, Machine, Names, OpenClDriver, Registration};

/// `None` if the variables could not be seen.
pub struct Environment(Option<BTreeMap<String, String>>);

impl Environment {
    pub fn of_process() -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        Self(Some(std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()))
    }

    /// From `/proc/self/environ` in a `--root` folder. Its entries may be separated by line ends as well as
    /// by NULs.
    pub fn of_tree(root: &Root) -> Self {
        Self(root.text("/proc/self/environ").map(|text| {
            let pairs = text.split(['\0', '\r', '\n']).filter_map(|entry| entry.split_once('='));
            pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
        }))
    }

    /// The value, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        // Windows ignores case in names, and usually calls its search path `Path`.
        let is_named = |known: &str| known == name || (cfg!(windows) && known.eq_ignore_ascii_case(name));
        let (_, value) = self.0.as_ref()?.iter().find(|(known, _)| is_named(known))?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// The entries of a search path.
    pub fn paths(&self, name: &str) -> Vec<String> {
        let paths = self.get(name).into_iter().flat_map(std::env::split_paths);
        paths.map(|path| path.to_string_lossy().into_owned()).filter(|path| !path.is_empty()).collect()
    }

    /// Records the `watched` variables, and no others: the rest may hold keys, hosts and accounts.
    pub fn describe(&self, watched: Names, machine: &mut Machine) {
        let system = &mut machine.system;
        let Some(variables) = &self.0 else {
            system.environment = Fact::not_seen("the folder has no proc/self/environ");
            return;
        };
        let reported = variables.iter().filter(|(name, _)| watched.covers(name));
        system.environment =
            Fact::Known(reported.map(|(name, value)| (name.clone(), value.clone())).collect());
        system.batch_job = [("SLURM_JOB_ID", "slurm"), ("SLURM_JOBID", "slurm"), ("PBS_JOBID", "pbs")]
            .iter()
            .find(|(variable, _)| self.get(variable).is_some())
            .map(|(_, name)| (*name).to_owned());
        machine.looked_for.variables = watched;
    }

    /// The drivers that `OCL_ICD_FILENAMES` names.
    pub fn named_drivers(&self) -> impl Iterator<Item = OpenClDriver> {
        const VARIABLE: &str = "OCL_ICD_FILENAMES";
        self.paths(VARIABLE).into_iter().map(|library| OpenClDriver {
            library,
            registration: Registration::Variable(VARIABLE.to_owned()),
            library_exists: None,
            listing: Fact::default(),
        })
    }
}
