//! The collection commands, for machines that cannot run infercheck. Their output has everything that
//! `explain` needs. The variables, packages and nodes that they ask for come from the database.

use std::collections::BTreeSet;

use regex::RegexBuilder;

use super::line::Line;
use crate::db::Database;
use crate::machine::{Kind, Names};

/// The CPU comes first, so that two machines' outputs can be pasted one after the other.
const FIRST_STEP: &str = "head -n 28 /proc/cpuinfo";
const LAST_STEP: &str = "python3 -m pip list";
const SHELL_START: &str = "for c in";
const POWERSHELL_START: &str = "{ $ErrorActionPreference";
/// The step that lists variables. A regular expression in double quotes follows.
const VARIABLES_STEP: &str = "env | grep -E";
/// The same in PowerShell, where single quotes follow.
const POWERSHELL_VARIABLES_STEP: &str = "Get-ChildItem Env: | Where-Object Name -match";

/// For any POSIX shell. It only reads, and prints no host name.
pub fn shell(db: &Database) -> String {
    let steps = [
        FIRST_STEP,
        "uname -srm",
        "cat /etc/os-release",
        "id",
        "ls /.dockerenv /run/.containerenv",
        "lspci -nnk",
        "lsusb",
        &format!("ls -lL {}", node_paths(&db.watched_nodes())),
        "cat /proc/driver/nvidia/version",
        "nvidia-smi",
        "grep -r . /etc/OpenCL/vendors",
        "clinfo",
        "rocminfo",
        &format!(r#"{VARIABLES_STEP} "^({})=""#, any_of(&db.watched_variables(), "[^=]*")),
        &format!(r#"(dpkg -l || rpm -qa) | grep -v ^rc | grep -E "{}""#, any_of(&db.watched_packages(), "")),
        &format!(r#"{LAST_STEP} 2>/dev/null | grep -iE "^({})""#, python_packages(db)),
    ];
    let steps = steps.map(|step| format!("'{step}'")).join(" ");
    format!(r#"{SHELL_START} {steps}; do echo "\$ $c"; LC_ALL=C sh -c "$c" 2>&1; done"#)
}

/// For Windows PowerShell 3 and later.
pub fn powershell(db: &Database) -> String {
    let sticks = db.watch.usb_devices.iter().flat_map(|devices| &devices.ids).map(|id| id.vendor);
    let sticks = sticks.collect::<BTreeSet<_>>().into_iter();
    let sticks: String = sticks.map(|vendor| format!(" OR PNPDeviceID LIKE '%VID_{vendor:04X}%'")).collect();
    // An NPU without its driver has no class, so it is matched by its id.
    let is_npu = |architecture: &str| db.architecture(architecture).is_some_and(|it| it.kind == Kind::Npu);
    let npus = db.chips.iter().filter(|chip| is_npu(&chip.architecture)).flat_map(|chip| &chip.pci_ids);
    let npus: String = npus
        .map(|id| format!(" OR PNPDeviceID LIKE '%VEN_{:04X}&DEV_{:04X}%'", id.vendor, id.product))
        .collect();
    format!(
        "& {POWERSHELL_START} = 'SilentlyContinue'; \
         Get-CimInstance Win32_Processor | Format-List Name,NumberOfCores; \
         Get-CimInstance Win32_OperatingSystem | Format-List Caption,BuildNumber; \
         Get-CimInstance Win32_VideoController | Format-List Name,PNPDeviceID,DriverVersion,ConfigManagerErrorCode; \
         Get-CimInstance Win32_PnPEntity -Filter \"PNPClass='ComputeAccelerator'{npus}{sticks}\" \
         | Format-List Name,PNPDeviceID,ConfigManagerErrorCode; \
         {POWERSHELL_VARIABLES_STEP} '^({})$' | ForEach-Object {{ $_.Name + '=' + $_.Value }}; \
         nvidia-smi; clinfo; $p = pip list; if (-not $p) {{ $p = py -m pip list }}; $p | Select-String '^({})' \
         }} | Out-String -Width 4096",
        any_of(&db.watched_variables(), ".*"),
        python_packages(db)
    )
}

/// The variables that the collection command on this line asked for. They are read from the command itself,
/// because one that an earlier release printed may have asked for fewer.
pub(super) fn variables_asked_for(line: &Line, watched: &Names) -> Option<Names> {
    const MAX_FILTER_BYTES: usize = 1 << 20;
    let text = line.is_collected.then_some(&*line.text)?;
    // The shell's filter sees `NAME=value`, and PowerShell's sees the name alone.
    let (filter, after_name) = match text.strip_prefix(VARIABLES_STEP) {
        Some(quoted) => (quoted.trim_matches([' ', '"']), "="),
        None => (text.split_once(POWERSHELL_VARIABLES_STEP)?.1.split('\'').nth(1)?, ""),
    };
    let filter = RegexBuilder::new(filter).size_limit(MAX_FILTER_BYTES).build().ok()?;
    Some(watched.patterns().filter(|name| filter.is_match(&format!("{name}{after_name}"))).collect())
}

/// A database may come from anywhere, so a name that a shell could take for a command is left out.
fn plain(names: &Names) -> impl Iterator<Item = &str> {
    names.patterns().filter(|name| Names::is_plain(name))
}

/// The names as alternatives of a regular expression, with `star` in the place of each `*`.
fn any_of(names: &Names, star: &str) -> String {
    // Leave out names that a pattern already covers, to keep the command short: `*_VISIBLE_DEVICES` covers
    // `CUDA_VISIBLE_DEVICES`.
    let starred: Names = plain(names).filter(|name| name.contains('*')).collect();
    let needed = plain(names).filter(|name| name.contains('*') || !starred.covers(name));
    needed.map(|name| name.replace('*', star)).collect::<Vec<_>>().join("|")
}

/// The arguments for `ls`, such as `/dev/dri /dev/kfd /dev/nvidia*`. A folder below `/dev` is listed as a
/// whole, and no node is listed twice.
fn node_paths(nodes: &Names) -> String {
    let whole = |node| match str::rsplit_once(node, '/') {
        Some((folder, _)) if folder != "/dev" => folder,
        _ => node,
    };
    let numbered: Names = plain(nodes).filter(|node| node.ends_with('*')).collect();
    let needed = plain(nodes).filter(|node| node.ends_with('*') || !numbered.covers(node));
    Vec::from_iter(needed.map(whole).collect::<BTreeSet<_>>()).join(" ")
}

/// The first word of each package's name, so that `onnxruntime` also matches `onnxruntime-gpu`.
fn python_packages(db: &Database) -> String {
    let packages = db.runtimes.iter().flat_map(|runtime| &runtime.detect.python);
    let names = packages.flat_map(|entry| entry.add_ons.iter().chain([&entry.package]));
    let starts: Names = names.filter_map(|name| name.split(['-', '_', '.']).next()).collect();
    any_of(&starts, "")
}

/// Marks the collection commands themselves, and what [`shell`] prints from its first step to its last. Those
/// lines name every maker's tools and nodes on any machine, so the names in them must not be taken as hints
/// from the writer.
pub(super) fn mark(lines: &mut [Line]) {
    let shell_command = format!("{SHELL_START} '{FIRST_STEP}");
    let mut start = None;
    for position in 0..lines.len() {
        let line = &mut lines[position];
        if line.text.contains(&shell_command) || line.text.contains(POWERSHELL_START) {
            line.is_collected = true;
        } else if line.is_command() && line.text.starts_with(FIRST_STEP) {
            start = Some(position);
        } else if line.is_command()
            && line.text.starts_with(LAST_STEP)
            && let Some(start) = start.take()
        {
            // The last step prints either packages or the shell's message that there is no Python.
            let is_the_shells = |next: &Line| next.text.starts_with("sh: ");
            let end = position + usize::from(lines.get(position + 1).is_some_and(is_the_shells));
            lines[start..=end].iter_mut().for_each(|line| line.is_collected = true);
        }
    }
}
