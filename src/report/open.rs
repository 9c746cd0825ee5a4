//! Reads a saved report, or says exactly why it cannot be read.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format1::{Assessment, StoredBenchmarks, StoredMachine, is_a_name};
use super::{FORMAT_VERSION, FileError, Report, Understood, read_text};
use crate::assess::Goal;
use crate::steps::Question;

const MAX_FILE_MIB: u64 = 32;
const MAX_DEPTH: usize = 64;

/// A report without its assessment, which a second pass reads. `serde(flatten)` would do both in one, but
/// more slowly and its errors would not give the line number.
#[derive(Deserialize)]
struct Envelope {
    format_version: u32,
    #[serde(default)]
    created: String,
    #[serde(default)]
    goals: Vec<String>,
    machine: StoredMachine,
    #[serde(default)]
    benchmarks: StoredBenchmarks,
    #[serde(default)]
    understood: Vec<Understood>,
    // Required here, or a file that has lost them would pass for a machine without faults.
    #[serde(rename = "verdicts")]
    _verdicts: IgnoredAny,
    #[serde(rename = "findings")]
    _findings: IgnoredAny,
    /// Reports from release 0.1 have no steps.
    steps: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Header {
    format_version: Option<u64>,
}

impl Report {
    /// The path `-` is standard input. Positions and device ids inside the report are not checked,
    /// so look them up with `get`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read_text(path, MAX_FILE_MIB)?).map_err(|problem| FileError::new(path, problem))
    }

    pub fn parse(json: &str) -> Result<Self, String> {
        match json.trim_start().chars().next() {
            None => return Err("the file is empty".into()),
            _ if is_too_deep(json) => {
                return Err(format!("the file is nested deeper than the limit of {MAX_DEPTH} levels"));
            }
            Some('{') => {}
            Some(_) => return Err("not a JSON report; only those saved as JSON can be opened".into()),
        }
        let damaged = |error| format!("the report is damaged ({error})");
        let envelope: Envelope = serde_json::from_str(json).map_err(|error| {
            let header = serde_json::from_str::<Header>(json).ok();
            header.and_then(|header| check_version(header.format_version).err()).unwrap_or(damaged(error))
        })?;
        let Envelope { format_version, created, goals, machine, benchmarks, understood, steps, .. } =
            envelope;
        check_version(Some(format_version.into()))?;
        let goals = goals.iter().map(|goal| saved_goal(goal)).collect::<Result<Vec<_>, _>>()?;
        let mut assessment: Assessment = serde_json::from_str(json).map_err(damaged)?;
        if steps.is_none() {
            assessment.add_steps(Question { machine: &machine, goals: &goals });
        }
        Ok(Self { format_version, created, goals, machine, assessment, benchmarks, understood })
    }
}

/// A later release may save a goal such as `pytorch:tpu`. It is kept whole, as the id of a runtime that
/// this release does not know, so it is saved again as it was and is never judged as another goal.
fn saved_goal(text: &str) -> Result<Goal, String> {
    text.parse().or_else(|problem| match is_a_name(text) {
        true => Ok(Goal::runtime(text)),
        false => Err(format!("the report is damaged ({problem})")),
    })
}

fn check_version(version: Option<u64>) -> Result<(), String> {
    match version {
        None => Err("not an infercheck report (it has no format_version)".into()),
        Some(0) => Err("the report is damaged (there is no format_version 0)".into()),
        Some(newer) if newer > FORMAT_VERSION.into() => Err(format!(
            "the report has format version {newer}, and this infercheck reads version {FORMAT_VERSION}; \
             open it with a newer infercheck"
        )),
        Some(_) => Ok(()),
    }
}

/// serde_json has a limit of its own, but not for the fields that it skips.
fn is_too_deep(json: &str) -> bool {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' if !in_string && depth == MAX_DEPTH => return true,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}
