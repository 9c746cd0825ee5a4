//! Applications whose logs people paste or which they want to run, and the runtimes that they use. The
//! entries are in `compat-db/applications/`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::cause::Cause;
use super::fix::Remedy;
use super::requirement::Requirement;
use super::runtime::{Answer, CpuFloor, Needs, Rule};
use super::selector::Selector;
use super::terms::Setting;
use crate::machine::{BuildId, Os, RuntimeId, Version};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Application {
    pub id: String,
    pub name: String,
    /// A regular expression for what people call it. It must match `name`.
    pub called: String,
    /// A regular expression for text that appears only in this application's paths and logs.
    pub marks: Option<String>,
    /// The runtimes that it uses. If a pasted text names none of them, the first one that suits the machine's
    /// GPU is assumed.
    #[serde(default)]
    pub runtimes: Vec<RuntimeInUse>,
    /// It is nearly always run in a container.
    #[serde(default)]
    pub in_container: bool,
    /// What to type in place of `python`, if it brings its own.
    pub python: Option<String>,
    pub cpu_floor: Option<ApplicationFloor>,
    /// The least system memory that its makers ask for.
    pub memory_gib: Option<u64>,
    /// What it is, in a few words.
    pub about: Option<String>,
    /// The name of its service in a Compose file, where that is not its id.
    pub service: Option<String>,
    /// The ways to run it, the best first. The application can be named as a goal if at least one of them has
    /// a runtime.
    #[serde(default, rename = "variant")]
    pub variants: Vec<Variant>,
    /// The first entry that fits a device is shown.
    #[serde(default, rename = "time")]
    pub times: Vec<PublishedTime>,
    pub sources: Vec<String>,
}

/// One way to run an application, such as a container image, a detector or a back end. Of the variants that
/// match a device, the first that works is chosen. A variant without a runtime only answers `no` or
/// `unknown`, and no later variant is tried for the devices that it matches.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub id: String,
    /// Written to follow the word "with": `its OpenVINO detector`. It is required if the variant has a
    /// runtime.
    pub name: Option<String>,
    pub devices: Selector,
    /// Empty for every system.
    #[serde(default)]
    pub os: Vec<Os>,
    /// What the application's makers say. The runtime's rules can only make the answer worse.
    pub answer: Answer,
    /// Required when the answer is `no`.
    #[serde(default)]
    pub causes: Vec<Cause>,
    /// The reason or the caveat, in whole sentences; required when the answer is `no` or `unknown`.
    pub note: Option<String>,

    pub runtime: Option<RuntimeId>,
    /// The release and the build that it brings.
    pub release: Option<Version>,
    pub build: Option<BuildId>,
    /// If the application uses the user's own installation of the runtime, the oldest release that works.
    pub oldest_release: Option<Version>,
    /// The application includes its own copy of the runtime, so any copy that is installed on the machine is
    /// ignored. This is always so for a container image.
    #[serde(default)]
    pub brings_runtime: bool,
    /// Rules for a runtime that the application's makers compile themselves, for other devices than the
    /// official builds support. They are tried before the runtime's own rules.
    #[serde(default, rename = "rule")]
    pub rules: Vec<Rule>,

    /// The oldest NVIDIA driver that the application itself needs, given with the keys `driver` and `cuda`.
    #[serde(default)]
    pub needs: Needs,
    /// The lowest compute capability that an NVIDIA GPU may have.
    pub compute_capability: Option<Version>,
    #[serde(default, rename = "cpu_floor")]
    pub cpu_floors: Vec<CpuFloor>,
    #[serde(default, rename = "extra")]
    pub extras: Vec<Extra>,
    /// What it needs of the system. Unlike the entries in `requirements/`, this one has no `runtime` key.
    pub requirement: Option<Requirement>,

    /// The container image, with its tag.
    pub image: Option<String>,
    /// Nodes that its container needs besides the device's own.
    #[serde(default)]
    pub nodes: Vec<String>,
    /// The variables of its container.
    #[serde(default)]
    pub variables: Vec<Setting>,
    /// Further lines of its service in a Compose file.
    pub compose: Option<String>,
    /// The commands that install and start it. An item that is just `{runtime}` is replaced by the commands
    /// that install the runtime.
    #[serde(default)]
    pub commands: Vec<String>,
    /// The setting that makes the application use the device.
    pub setting: Option<ApplicationSetting>,
    pub sources: Vec<String>,
}

/// Something that the application can do without, and that only some devices have: BF16, FP8, flash attention.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extra {
    pub name: String,
    /// The lowest compute capability that an NVIDIA GPU needs for it.
    pub compute_capability: Version,
    /// What to do without it, in whole sentences.
    pub without: String,
    pub sources: Vec<String>,
}

/// A setting of the application. In its text, and in a variant's commands, `{number}` is the device's index
/// among the devices of the same maker, counted from 0.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ApplicationSetting {
    /// Where the setting goes, written to follow the word "In": `config.yml`.
    pub place: String,
    pub text: String,
}

/// A row of the table in which an application's makers give the time of one inference.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PublishedTime {
    /// What the table calls the hardware.
    pub on: String,
    pub devices: Selector,
    /// If given, the device's name must end in one of these. `cpus` does the same for the name of the CPU or
    /// the board.
    #[serde(default)]
    pub names: Vec<String>,
    #[serde(default)]
    pub cpus: Vec<String>,
    /// The lowest and the highest time in milliseconds, by model.
    pub ms: BTreeMap<String, [f64; 2]>,
    pub sources: Vec<String>,
}

impl Application {
    pub fn is_a_goal(&self) -> bool {
        self.usual_runtime().is_some()
    }

    /// The runtime of the first variant that has one.
    pub fn usual_runtime(&self) -> Option<&RuntimeId> {
        self.variants.iter().find_map(|variant| variant.runtime.as_ref())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuntimeInUse {
    pub runtime: RuntimeId,
    /// Only with this maker's devices.
    pub vendor: Option<String>,
}

/// CPU instructions that an application needs although its runtime does not.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ApplicationFloor {
    pub features: Vec<String>,
    pub fix: Remedy,
}

impl Variant {
    pub fn has_own_runtime(&self) -> bool {
        self.brings_runtime || self.image.is_some()
    }
}
