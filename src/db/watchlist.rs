//! Gathers every name that the database could ask about, so that all of them are looked for.

use super::database::Database;
use super::runtime::admits;
use crate::machine::{Api, Names, Os, library_stem};

impl Database {
    pub fn watched_variables(&self) -> Names {
        let coverages = self.drivers.iter().flat_map(|driver| &driver.covers);
        let of_drivers = coverages.filter_map(|coverage| coverage.variable.as_ref());
        let rules = self.runtimes.iter().flat_map(|runtime| &runtime.rules);
        let needed = of_drivers.chain(rules.filter_map(|rule| rule.needs.variable.as_ref()));
        let hiding = self.hiding_variables.iter().map(|variable| &variable.name);
        let overriding = self.target_overrides.iter().map(|entry| &entry.variable);
        needed
            .map(|setting| &setting.name)
            .chain(hiding)
            .chain(overriding)
            .chain(&self.watch.variables)
            .collect()
    }

    /// Linux libraries, by the name before `.so`.
    pub fn watched_libraries(&self) -> Names {
        let rules = self.runtimes.iter().flat_map(|runtime| &runtime.rules);
        let companions = rules.flat_map(|rule| rule.needs.libraries.keys());
        let of_runtimes = self.runtimes.iter().flat_map(|runtime| &runtime.detect.libraries);
        let parts = self.drivers.iter().flat_map(|driver| &driver.parts).flat_map(|part| &part.libraries);
        let listed = self.watch.libraries.iter().chain(&self.watch.opencl_drivers);
        let toolkits = self.container_access.iter().filter_map(|it| Some(&it.toolkit.as_ref()?.library));
        let others = companions
            .chain(toolkits)
            .chain(parts)
            .chain(of_runtimes)
            .chain(listed)
            .map(|name| library_stem(name));
        self.driver_libraries(|_| true).chain(others).collect()
    }

    /// Those of the watched libraries that are OpenCL drivers.
    pub fn watched_opencl_drivers(&self) -> Names {
        let listed = self.watch.opencl_drivers.iter().map(String::as_str);
        self.driver_libraries(|api| api == Api::Opencl).chain(listed).collect()
    }

    /// Only names that start with `lib` are kept. A driver's list also has fragments of paths, such as
    /// `beignet`, and Windows file names, which a search for Linux libraries would not find.
    fn driver_libraries(&self, is_wanted: impl Fn(Api) -> bool) -> impl Iterator<Item = &str> {
        let drivers = self.drivers.iter().filter(|driver| admits(&driver.os, &Os::Linux));
        let by_api = drivers.flat_map(|driver| &driver.libraries).filter(move |(api, _)| is_wanted(**api));
        by_api
            .flat_map(|(_, names)| names)
            .filter(|name| name.starts_with("lib"))
            .map(|name| library_stem(name))
    }

    /// Packages of the system's package manager. Names end in `*` because Ubuntu adds suffixes, as in
    /// `nvidia-driver-550`.
    pub fn watched_packages(&self) -> Names {
        let of_drivers = self.drivers.iter().flat_map(|driver| &driver.packages);
        let of_runtimes = self.runtimes.iter().filter_map(|runtime| runtime.detect.system_package.as_ref());
        let listed: Names = self.watch.packages.iter().collect();
        let others = of_drivers.chain(of_runtimes).filter(|name| !listed.covers_in_any_case(name));
        self.watch.packages.iter().cloned().chain(others.map(|name| format!("{name}*"))).collect()
    }

    /// Full paths, which end in `*` where a number follows.
    pub fn watched_nodes(&self) -> Names {
        let shared = self.drivers.iter().flat_map(|driver| &driver.nodes).map(|node| &node.path);
        let of_modules = self.kernel_modules.iter().filter_map(|module| module.node.as_ref());
        let numbered = of_modules.chain(self.watch.node_classes.iter().map(|class| &class.node));
        shared.chain(&self.watch.nodes).cloned().chain(numbered.map(|node| format!("{node}*"))).collect()
    }
}
