//! One API through which a runtime can reach a device, with what the runtime needs of it.

use std::sync::LazyLock;

use crate::assess::advice::Action;
use crate::assess::subject::Subject;
use crate::assess::target::Code;
use crate::db::Needs;
use crate::machine::{Api, Fact, InstalledRuntime, Listing, RunOutcome, RuntimeId, Service};

pub static NO_NEEDS: LazyLock<Needs> = LazyLock::new(Needs::default);

#[derive(Clone, Copy)]
pub struct ApiRoute<'c> {
    pub subject: Subject<'c>,
    pub api: Api,
    pub needs: &'c Needs,
    pub code: Code,
    pub runtime: Option<&'c RuntimeId>,
    pub installed: Option<&'c InstalledRuntime>,
}

impl<'c> ApiRoute<'c> {
    pub(super) fn variable(self, name: &str) -> Fact<&'c str> {
        self.subject.cx.machine.variable_for(self.installed, name)
    }

    pub(super) fn unsetting(self, name: &'c str) -> Action<'c> {
        match self.service() {
            Some(service) => Action::UnsetServiceVariable { service: &service.name, name },
            None => Action::UnsetVariable(name),
        }
    }

    /// Whether the system is known to lack a library, and the runtime brings none of its own, as it may in a
    /// conda environment.
    pub(super) fn lacks_library(self, name: &str) -> bool {
        let files =
            self.installed.into_iter().flat_map(|it| &it.back_ends).flat_map(|back_end| &back_end.files);
        self.subject.cx.machine.library(name).is_absent()
            && !files.flat_map(|file| &file.bundled).any(|bundled| bundled.starts_with(name))
    }

    pub(super) fn service(self) -> Option<&'c Service> {
        self.installed?.service.as_ref()
    }

    /// Whether a driver or a runtime lists the device through this API. If so, the layers below must work.
    pub(super) fn is_listed(self) -> bool {
        self.subject.device.is_listed_by(self.api) || self.is_listed_by_runtime()
    }

    pub(super) fn is_listed_by_runtime(self) -> bool {
        self.subject.device.runs.iter().any(|run| {
            !matches!(run.outcome, RunOutcome::Failed(_))
                && run.device.as_ref().is_some_and(|device| device.api == self.api)
        })
    }

    /// Whether the API's whole list of devices was seen.
    pub(super) fn has_complete_listing(self) -> bool {
        self.subject.cx.machine.listing(self.api).is_some_and(Listing::is_complete)
    }

    /// The kernel modules that would do, the usual one first.
    pub(super) fn wanted_modules(self) -> Vec<&'c str> {
        let of_chip = self.subject.device.silicon.map(|silicon| silicon.kernel_modules()).unwrap_or_default();
        let drivers = self.subject.covering_drivers(self.api);
        let of_drivers = drivers.iter().filter(|matched| matched.meets(self.needs)).flat_map(|matched| {
            if matched.driver.kernel_modules.is_empty() { of_chip } else { &matched.driver.kernel_modules }
        });
        let mut modules: Vec<_> = of_drivers.map(String::as_str).collect();
        if modules.is_empty() {
            modules.extend(of_chip.iter().map(String::as_str));
        }
        modules
    }
}
