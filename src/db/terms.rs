//! Types for the database's short notations, such as `NAME=value` and `debian-13`, which are parsed on
//! loading.

use std::fmt;

use serde::Deserialize;

use crate::machine::{Os, System, Target};

/// An environment variable with a value, written `NAME=value`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Setting {
    pub name: String,
    pub value: String,
}

impl TryFrom<String> for Setting {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, value) =
            text.split_once('=').ok_or_else(|| format!("{text:?} is not written NAME=value"))?;
        Ok(Self { name: name.to_owned(), value: value.to_owned() })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

/// A kind of system for which a fix, or the version of a packaged driver, can differ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub enum Place {
    Windows,
    Macos,
    Wsl,
    Apptainer,
    Flatpak,
    Container,
    /// Written `debian-13`.
    Release {
        distribution: String,
        version: String,
    },
    /// Written `debian`.
    Distribution(String),
}

impl Place {
    /// Every place that describes a system, the most exact first.
    pub fn all_of(system: &System) -> Vec<Self> {
        let is_in = |engine| system.container.known().is_some_and(|name| name == engine);
        let surroundings = [
            (Self::Windows, system.os == Some(Os::Windows)),
            (Self::Macos, system.os == Some(Os::Macos)),
            (Self::Wsl, system.wsl2),
            (Self::Apptainer, is_in("apptainer")),
            (Self::Flatpak, is_in("flatpak")),
            (Self::Container, system.container.known().is_some()),
        ];
        let surroundings = surroundings.into_iter().filter(|(_, is_here)| *is_here).map(|(place, _)| place);
        let release = system.distro_ids.first().cloned().zip(system.distro_version.clone());
        let release = release.map(|(distribution, version)| Self::Release { distribution, version });
        surroundings.chain(release).chain(system.distro_ids.iter().cloned().map(Self::Distribution)).collect()
    }

    pub fn distribution(&self) -> Option<&String> {
        match self {
            Self::Release { distribution, .. } | Self::Distribution(distribution) => Some(distribution),
            Self::Windows | Self::Macos | Self::Wsl | Self::Apptainer | Self::Flatpak | Self::Container => {
                None
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Windows => f.write_str("windows"),
            Self::Macos => f.write_str("macos"),
            Self::Wsl => f.write_str("wsl"),
            Self::Apptainer => f.write_str("apptainer"),
            Self::Flatpak => f.write_str("flatpak"),
            Self::Container => f.write_str("container"),
            Self::Release { distribution, version } => write!(f, "{distribution}-{version}"),
            Self::Distribution(distribution) => f.write_str(distribution),
        }
    }
}

impl From<String> for Place {
    fn from(text: String) -> Self {
        match (text.as_str(), text.rsplit_once('-')) {
            ("windows", _) => Self::Windows,
            ("macos", _) => Self::Macos,
            ("wsl", _) => Self::Wsl,
            ("apptainer", _) => Self::Apptainer,
            ("flatpak", _) => Self::Flatpak,
            ("container", _) => Self::Container,
            // A distribution may have a hyphen of its own, as opensuse-leap does.
            (_, Some((distribution, version))) if version.starts_with(|c: char| c.is_ascii_digit()) => {
                Self::Release { distribution: distribution.to_owned(), version: version.to_owned() }
            }
            _ => Self::Distribution(text),
        }
    }
}

/// One entry of a build's list of GPU code. NVIDIA's go by compute capability, with 86 for 8.6.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub enum CompiledCode {
    /// Written `86`. It runs on that capability, and on later ones with the same major number.
    Native(u32),
    /// Written `90a`. It runs on that capability alone.
    Locked(u32),
    /// Written `120p`. The driver compiles it for that capability or any later one.
    Ptx(u32),
    /// Written `gfx1030`. It runs on that target alone.
    Exact(Target),
}

impl CompiledCode {
    /// The opposite of [`Self::named`].
    pub fn compiler_name(&self) -> String {
        match self {
            Self::Native(_) | Self::Locked(_) => format!("sm_{self}"),
            Self::Ptx(capability) => format!("compute_{capability}"),
            Self::Exact(target) => target.to_string(),
        }
    }

    /// From the name that compilers use: `sm_86`, `sm_90a`, `compute_120` or `gfx1030`.
    pub fn named(name: &str) -> Self {
        match name.split_once('_') {
            Some(("compute", capability)) if !capability.ends_with('a') => format!("{capability}p").into(),
            Some((_, capability)) => capability.to_owned().into(),
            None => name.to_owned().into(),
        }
    }
}

impl From<String> for CompiledCode {
    fn from(text: String) -> Self {
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        match (digits.parse(), &text[digits.len()..]) {
            (Ok(capability), "a") => Self::Locked(capability),
            (Ok(capability), "p") => Self::Ptx(capability),
            (Ok(capability), _) => Self::Native(capability),
            (Err(_), _) => Self::Exact(text.into()),
        }
    }
}

impl fmt::Display for CompiledCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Native(capability) => write!(f, "{capability}"),
            Self::Locked(capability) => write!(f, "{capability}a"),
            Self::Ptx(capability) => write!(f, "{capability}p"),
            Self::Exact(target) => target.fmt(f),
        }
    }
}
