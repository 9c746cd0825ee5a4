//! Judges an installed runtime by what its own files hold, which outranks what the database says of its
//! release.

use itertools::Itertools;

use super::advice::Action;
use super::alternative;
use super::diagnosis::Note;
use super::entry::Entry;
use super::finding::{Evidence, Finding};
use super::grades::Support;
use super::layers::Walk;
use super::problem::Problem;
use super::resolved_goal::ResolvedGoal;
use super::ruling::Ruling;
use super::subject::Subject;
use super::target::{self, Code};
use crate::db::{Binary, Cause, CompiledCode};
use crate::machine::{Api, BackEnd, BackEndFile, library_stem};

/// The installed runtime's back end for one route to one device.
#[derive(Clone, Copy)]
pub struct OwnFiles<'c> {
    subject: Subject<'c>,
    back_end: &'c BackEnd,
    binary: Option<&'c Binary>,
}

impl<'c> OwnFiles<'c> {
    /// None if the files were not looked at, or if the ruling is for another build than the installed one.
    pub fn of(subject: Subject<'c>, goal: &ResolvedGoal<'c>, ruling: &Ruling<'c>) -> Option<Self> {
        let (installed, api) = (goal.installed?, ruling.rule?.api?);
        let is_installed_build = goal.build.as_ref().is_none_or(|named| {
            // Of a build that the database does not list, the files alone say which back ends it has.
            let is_listed =
                goal.runtime.builds_of(goal.ruled_version(), subject.cx.os).any(|it| it.id == *named);
            installed.build.as_ref() == Some(named)
                && (!is_listed || ruling.build.is_some_and(|it| it.id == *named))
        });
        let back_end =
            installed.back_ends.iter().find(|back_end| is_installed_build && back_end.api == api)?;
        Some(Self { subject, back_end, binary: goal.runtime.detect.binaries.iter().find(|it| it.api == api) })
    }

    /// Somebody's own build may have code for a card that the official one leaves out.
    pub fn overrule(self, ruling: Ruling<'c>) -> Ruling<'c> {
        let is_for_lack_of_code = ruling.rule.is_some_and(|rule| !rule.compiled_for.is_empty())
            && (!ruling.causes.is_empty() || ruling.target_override.is_some());
        match self.best_file().and_then(|file| self.serves(file)) {
            Some(Ok(code)) if is_for_lack_of_code => Ruling {
                support: Support::Expected,
                causes: Vec::new(),
                target_override: None,
                code,
                ..ruling
            },
            _ => ruling,
        }
    }

    /// Whether the installed files prove support for a release or build that the database does not have. They
    /// cannot for a build with an unknown CUDA toolkit, which may need a newer driver than any known one.
    pub fn vouch_for(self, goal: &ResolvedGoal<'_>) -> bool {
        let driver_floor_is_known =
            self.back_end.api != Api::Cuda || self.subject.cx.needs_of_build(goal.build.as_ref()).is_some();
        driver_floor_is_known && matches!(self.best_file().and_then(|file| self.serves(file)), Some(Ok(_)))
    }

    /// The libraries that the runtime finds in its own folders.
    pub fn bundled(self) -> &'c [String] {
        self.best_file().map_or(&[], |file| &file.bundled)
    }

    pub fn check(self, goal: &ResolvedGoal<'c>, ruling: &Ruling<'c>, walk: &mut Walk<'c>) {
        let (subject, runtime) = (self.subject, Entry(goal.runtime));
        let Some(file) = self.best_file() else {
            let finding = subject
                .fault(Cause::PluginMissing, Problem::BackEndAbsent { runtime, api: self.back_end.api });
            walk.findings.push(match self.binary.and_then(|binary| binary.if_absent.as_ref()) {
                Some(remedy) => finding.advise(Action::InstallBackEnd(Entry(remedy))),
                None => alternative::other_build(finding, subject, goal, ruling),
            });
            return;
        };
        let unread = (!file.was_read).then_some(&file.path).or(file.unread.first());
        walk.notes.extend(unread.map(|path| Note::FileNotRead(path)));
        if let Some(Err(cause)) =
            self.serves(file).filter(|_| ruling.is_yes() && ruling.target_override.is_none())
        {
            let problem = Problem::InstalledBuildLacksCode { official: goal.release_to_use(ruling) };
            let finding = subject.fault(cause, problem).evidence([Evidence::FileHasCode(file)]);
            walk.findings.push(alternative::other_build(finding, subject, goal, ruling));
        }
        // Libraries have different fixes: the Visual C++ runtime, for example, is not installed like CUDA's.
        let remedy_for = |name: &String| {
            let shared = subject.cx.db.shared_library(name).and_then(|library| library.fix.as_ref());
            // The CPU's back end may need a CUDA library. The fix is then the one that the CUDA back end
            // gives.
            let also_lack_it = goal.installed.iter().flat_map(|it| &it.back_ends).filter(|other| {
                self.back_end.api == Api::BuiltIn
                    && other.files.iter().any(|file| file.missing.contains(name))
            });
            let of_others = also_lack_it
                .filter_map(|it| goal.runtime.detect.binaries.iter().find(|own| own.api == it.api));
            shared.or(self
                .binary
                .into_iter()
                .chain(of_others)
                .find_map(|binary| binary.if_library_missing.as_ref()))
        };
        let missing = self.missing(file, ruling, walk);
        for remedy in missing.iter().map(remedy_for).unique() {
            let libraries = missing.iter().filter(|name| remedy_for(name) == remedy).cloned().collect_vec();
            let action =
                remedy.map(|it| Action::InstallLibrary { remedy: Entry(it), library: libraries[0].clone() });
            let finding =
                subject.fault(Cause::LibraryMismatch, Problem::LibrariesNotFound { runtime, libraries });
            let finding = finding.evidence([Evidence::Reported(&file.path)]).machine_wide();
            walk.findings.push(action.into_iter().fold(finding, Finding::advise));
        }
        let is_only_bundled = |name: &String| subject.cx.machine.library(name).is_absent();
        let note = self.binary.and_then(|binary| binary.library_note.as_deref());
        walk.notes.extend(note.filter(|_| file.bundled.iter().any(is_only_bundled)).map(Note::Rule));
    }

    /// The libraries that the file needs and cannot find, plus the missing ones that the rule names. The rule
    /// gives the major version where the file has only a pattern such as `.so.*`.
    fn missing(self, file: &BackEndFile, ruling: &Ruling<'_>, walk: &Walk<'_>) -> Vec<String> {
        let Subject { cx, .. } = self.subject;
        let named = ruling.rule.into_iter().flat_map(|rule| &rule.needs.libraries).filter(|(stem, major)| {
            // PyTorch's CUDA 13 lies in the same folders, and is of no use to a TensorFlow that needs CUDA
            // 12.
            cx.machine.library(&format!("{stem}.so")).is_absent()
                && !file.bundled.contains(&format!("{stem}.so.{major}"))
        });
        let (patterns, exact): (Vec<_>, Vec<_>) =
            file.missing.iter().cloned().partition(|it| it.contains('*'));
        let named = named.map(|(stem, major)| format!("{stem}.so.{major}"));
        let any_version = patterns.iter().map(|pattern| pattern.trim_end_matches(".*").to_owned());
        // Without a driver there is no libcuda, and the driver's layer has said so.
        let is_the_drivers = |name: &String| {
            walk.is_stopped() && cx.db.shared_library(name).is_some_and(|it| it.api.is_some())
        };
        let all = exact.into_iter().chain(named).chain(any_version).filter(|name| !is_the_drivers(name));
        all.unique_by(|name| library_stem(name).to_owned()).collect()
    }

    /// The one that comes closest to working.
    fn best_file(self) -> Option<&'c BackEndFile> {
        let faults = |file: &&BackEndFile| {
            (matches!(self.serves(file), Some(Err(_))), !file.missing.is_empty(), !file.was_read)
        };
        self.back_end.files.iter().min_by_key(faults)
    }

    /// None if the file's targets or the device's are not known.
    fn serves(self, file: &BackEndFile) -> Option<Result<Code, Cause>> {
        let code = file.code.iter().map(|name| CompiledCode::named(name)).collect_vec();
        let target = self.subject.device.target().filter(|_| !code.is_empty())?;
        let serves = |code: &[CompiledCode]| target::serves(self.subject.cx.db, code, target);
        // A build with code for both older and newer GPUs has left this one out, and age is not the reason.
        let is_on_one_side = code.chunks(1).map(serves).all_equal();
        Some(serves(&code).map_err(|cause| if is_on_one_side { cause } else { Cause::PluginMissing }))
    }
}
