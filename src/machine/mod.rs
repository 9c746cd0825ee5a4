//! What was observed about a machine, and how well each thing is known.
//!
//! Nothing here judges, and nothing here is a file format: `report` has the saved form of these types.

mod account;
mod cpu;
mod fact;
mod gap;
mod hardware;
mod ids;
mod keys;
mod listing;
mod looked_for;
mod opencl;
mod software;
mod symptom;
mod system;
mod version;

pub use account::*;
pub use cpu::*;
pub use fact::{Fact, agree};
pub use gap::Gap;
pub use hardware::*;
pub use ids::*;
pub use keys::{BuildId, RuntimeId, Target};
pub use listing::*;
pub use looked_for::{LookedFor, Names, library_stem};
pub use opencl::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use software::*;
pub use symptom::*;
pub use system::*;
pub use version::Version;

/// Where the facts came from. Each fact records for itself whether it is absent or was not looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A live scan, in which drivers were asked.
    #[default]
    Scan,
    /// Files below a folder that stands for `/`.
    Root,
    /// Parts named by the user.
    Lookup,
    /// Pasted text.
    Paste,
}

/// Everything known about one machine; enough to assess it again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    pub origin: Origin,
    /// Kept only when the user asks for it.
    pub host_name: Option<String>,
    pub system: System,
    pub cpu: Fact<Cpu>,
    /// GPUs and accelerators, whether or not a driver lists them.
    pub hardware: Vec<Hardware>,
    pub pci_bus: Bus,
    pub usb_bus: Bus,
    /// Device nodes as they were before any driver was loaded.
    pub nodes: Nodes,
    pub software: Software,
    pub opencl: OpenCl,
    pub listings: Listings,
    /// Tiny models run through installed runtimes.
    pub runs: Vec<Run>,
    /// Error messages recognised in pasted text.
    pub symptoms: Vec<Symptom>,
    /// Set if the machine is known from a text that somebody wrote or pasted.
    pub account: Option<Account>,
    pub looked_for: LookedFor,
    pub gaps: Vec<Gap>,
}

impl Machine {
    /// Whether it is only a list of parts that somebody is thinking of buying.
    pub fn is_planned(&self) -> bool {
        self.pci_bus == Bus::Named
    }

    /// Whether a real machine was read, and not a few parts of one that were named or pasted.
    pub fn is_whole(&self) -> bool {
        matches!(self.pci_bus, Bus::Read(_) | Bus::Unreadable(_))
    }

    /// None unless a scan has looked for the runtime.
    pub fn has_installed(&self, runtime: &str) -> Option<bool> {
        let is_there = self.software.runtime(runtime).is_some();
        let is_a_scan = matches!(self.origin, Origin::Scan | Origin::Root);
        (is_a_scan && (is_there || self.looked_for.runtimes.covers(runtime))).then_some(is_there)
    }

    /// Whether a verification was made, and ran no model through the runtime.
    pub fn was_not_run(&self, runtime: &RuntimeId) -> bool {
        self.gaps.iter().any(|gap| matches!(gap, Gap::NotRun(runtimes) if runtimes.contains(runtime)))
    }

    pub fn has_trouble(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.tells_of_trouble)
    }

    pub fn is_hinted(&self, topic: HintTopic) -> bool {
        self.account.as_ref().is_some_and(|account| account.hints_at(topic))
    }

    pub fn may_be_under_wsl(&self) -> bool {
        self.system.wsl2 || self.is_hinted(HintTopic::Wsl)
    }

    pub fn listing(&self, api: Api) -> Option<&Listing> {
        self.listings.get(api).listing()
    }

    /// The library whose file name starts with `name`.
    pub fn library(&self, name: &str) -> Fact<&Library> {
        let found = self.software.libraries.iter().find(|library| library.name.starts_with(name));
        sought(found, self.looked_for.libraries.covers(library_stem(name)))
    }

    pub fn variable(&self, name: &str) -> Fact<&str> {
        let environment = self.system.environment.known();
        let found = environment.and_then(|variables| variables.get(name)).map(String::as_str);
        let was_looked_for = environment.is_some() && self.looked_for.variables.covers(name);
        // Nobody has set a variable on a machine that does not exist yet.
        sought(found, was_looked_for || self.is_planned())
    }

    /// The variable as a runtime sees it: that of its service, if it has one.
    pub fn variable_for<'m>(&'m self, runtime: Option<&'m InstalledRuntime>, name: &str) -> Fact<&'m str> {
        match runtime.and_then(|runtime| runtime.service.as_ref()) {
            Some(service) => {
                sought(service.variables.get(name).map(String::as_str), !service.has_unread_file)
            }
            None => self.variable(name),
        }
    }

    pub fn node(&self, path: &str) -> Fact<&Node> {
        sought(self.nodes.present.iter().find(|node| node.path == path), self.looked_for_node(path))
    }

    /// The first node whose path starts with `prefix`.
    pub fn node_under(&self, prefix: &str) -> Fact<&Node> {
        let found = self.nodes.present.iter().find(|node| node.path.starts_with(prefix));
        sought(found, self.looked_for_node(prefix))
    }

    fn looked_for_node(&self, path: &str) -> bool {
        self.nodes.listed.iter().any(|listed| path.starts_with(listed)) && self.looked_for.nodes.covers(path)
    }
}

fn sought<T>(found: Option<T>, was_looked_for: bool) -> Fact<T> {
    if found.is_some() || was_looked_for {
        Fact::seen(found)
    } else {
        Fact::not_seen("it was not looked for")
    }
}
