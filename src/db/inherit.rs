//! Fills the gaps in a database that was loaded from a folder, so that one saved from an earlier release of
//! infercheck still works.

use super::cause::Cause;
use super::database::Database;
use super::detection::{Detect, PythonPackage};
use super::runtime::Runtime;

impl Database {
    /// Only the tables that every answer needs are copied. Hardware, drivers and rules are not, because an
    /// entry that is missing there may have been removed on purpose.
    pub(super) fn inherit_from(&mut self, built_in: Self) {
        for runtime in &mut self.runtimes {
            let same = built_in.runtime(&runtime.id);
            complete_runtime(&mut runtime.entry, same);
        }
        let knows_catch_all = self.signatures.iter().any(|signature| signature.catch_all);
        for signature in &mut self.signatures {
            let same = built_in.signature(&signature.id).filter(|same| same.check == signature.check);
            signature.entry.check_runs_on_windows |= same.is_some_and(|same| same.check_runs_on_windows);
            // Older databases have no `catch_all` key. In them, a signature is a catch-all if
            // `runtime-broken` is its only cause.
            signature.entry.catch_all |=
                !knows_catch_all && signature.sole_cause() == Some(Cause::RuntimeBroken);
        }
        let causes = built_in.causes.into_iter().filter(|cause| self.cause(cause.id).is_none());
        let causes: Vec<_> = causes.collect();
        let fixes: Vec<_> = built_in.fixes.into_iter().filter(|fix| self.fix(fix.id).is_none()).collect();
        let mut requests = if self.requests.is_empty() { built_in.requests } else { Vec::new() };
        requests.retain(|request| {
            request.runtime.as_ref().is_none_or(|id| self.runtime(id).is_some())
                && request.vendor.as_ref().is_none_or(|id| self.vendor(id).is_some())
        });
        let libraries = if self.shared_libraries.is_empty() { built_in.shared_libraries } else { Vec::new() };
        let cited = causes.iter().map(|cause| &cause.sources).chain(fixes.iter().map(|fix| &fix.sources));
        let cited = cited.chain(requests.iter().map(|request| &request.sources));
        let cited = cited.chain(libraries.iter().map(|library| &library.sources));
        for (key, source) in cited.flatten().filter_map(|key| built_in.sources.get_key_value(key)) {
            self.sources.entry(key.clone()).or_insert_with(|| source.clone());
        }
        if self.model_files.is_empty() {
            (self.model_files, self.has_inherited_models) = (built_in.model_files, true);
        }
        self.causes.extend(causes);
        self.fixes.extend(fixes);
        self.requests.extend(requests);
        self.shared_libraries.extend(libraries);
        self.optional_fixes = self.optional_fixes.take().or(built_in.optional_fixes);
        self.watch.add(built_in.watch);
        self.vocabulary.add(built_in.vocabulary);
    }
}

fn complete_runtime(runtime: &mut Runtime, built_in: Option<&Runtime>) {
    let is_undescribed = runtime.detect == Detect::default();
    if let Some(built_in) = built_in.filter(|_| is_undescribed) {
        runtime.detect = Detect { is_inherited: true, ..built_in.detect.clone() };
    }
    let packages = &mut runtime.detect.python;
    let mut add = |package: &str, build| {
        if !packages.iter().any(|known| PythonPackage::same_name(&known.package, package)) {
            packages.push(PythonPackage { package: package.to_owned(), build, ..PythonPackage::default() });
        }
    };
    for build in &mut runtime.builds {
        if let Some(package) = &build.package {
            add(package, Some(build.id.clone()));
        }
        // Older databases have no `made_for` or `long_term`. In them, a build's id (`cpu`) gives the kind of
        // device, and `LTS` in a release's label marks long-term support.
        build.made_for = build.made_for.or_else(|| build.id.parse().ok());
    }
    if is_undescribed && built_in.is_none() {
        add(&runtime.id, None);
    }
    for release in &mut runtime.releases {
        release.long_term |= release.label.as_ref().is_some_and(|label| label.contains("LTS"));
    }
}
