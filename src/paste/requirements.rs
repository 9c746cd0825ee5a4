//! Recognises a text that is nothing but a requirements.txt. It reports no problem, and asks whether its pins will run.

use super::pattern::pattern;
use crate::db::Database;
use crate::machine::{Machine, Os, Version};

#[derive(Clone, Debug)]
pub struct Requirements {
    /// The last part of the address of each other index, such as `cu126`.
    indexes: Vec<String>,
}

impl Requirements {
    /// None if any line is something else. A lone `Killed` below a list of packages, or a comment such as
    /// `# crashes since 2.4`, may be a complaint.
    pub fn of(text: &str) -> Option<Self> {
        // Only versions and a marker may follow the name, because `torch==2.8.0 segfaults` is a complaint.
        let versioned = pattern!(
            r"^[A-Za-z][\w.-]*(?:\[[\w, -]+\])?(?: *(?:[=<>~!]=|[<>]) *\d[\w.+*-]*(?: *,)?)+",
            r"(?: *; *\(?(?:python|sys|platform|os|implementation)_.*)?(?: \\)?$"
        );
        let other = pattern!(
            r"^$|^[a-z][a-z\d_.-]*(?:\[[\w, -]+\])?(?: *; *\(?(?:python|sys|platform|os|implementation)_.*| @ \S+)?$|^git\+\S+$|^(?:-[a-z]|--[a-z-]+)(?:[ =]\S+)?(?: \\)?$"
        );
        let complaint = pattern!(
            r"(?i)n't\b|\b(?:not|cannot|no|fail\w*|crash\w*|error|broken|killed|segfault|aborted|hangs?|help|why)\b"
        );
        let index = pattern!(r"^(?:-[if]|--(?:extra-)?index-url|--find-links)[ =]\S*?([^/\s]*)/?$");
        let (mut pins, mut indexes) = (0, Vec::new());
        for line in text.lines() {
            let (entry, comment) = line.split_once('#').unwrap_or((line, ""));
            let entry = entry.trim();
            if complaint.is_match(comment) {
                return None;
            } else if versioned.is_match(entry) {
                pins += 1;
            } else if !other.is_match(entry) || (!entry.starts_with('-') && complaint.is_match(entry)) {
                return None;
            }
            indexes.extend(index.captures(entry).map(|found| found[1].to_owned()));
        }
        (pins > 0).then_some(Self { indexes })
    }

    /// `torch==2.8.0` names no build, but pip does not choose one to suit the card. It fetches PyPI's, or that of the
    /// index which the file names.
    pub fn choose_builds(&self, machine: &mut Machine, db: &Database) {
        let os = machine.system.os.unwrap_or(Os::Linux);
        for pinned in machine.software.runtimes.iter_mut().filter(|it| it.build.is_none()) {
            let version = pinned.version.as_deref().and_then(Version::find);
            let Some((runtime, version)) = db.runtime(&pinned.runtime).zip(version) else { continue };
            let fetched = runtime.builds.iter().find(|build| match &self.indexes[..] {
                [] => build.default_on.get(&os).is_some_and(|releases| releases.contains(&version)),
                indexes => indexes.iter().any(|index| **index == *build.id),
            });
            // A package such as onnxruntime-gpu has its builds apart from the plain package's.
            let has_one_package = runtime.detect.python.iter().all(|package| package.build.is_none());
            pinned.build = fetched.filter(|_| has_one_package).map(|build| build.id.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "# The model\r\n--extra-index-url https://download.pytorch.org/whl/cu126/\r\n\r\n\
        torch==2.8.0  # pinned\r\nPillow>=10,<12\r\nflash-attn\r\nuvicorn[standard]~=0.30; python_version > '3.9'\r\n";

    #[test]
    fn a_file_as_people_write_it_is_recognised_and_a_complaint_is_not() {
        assert_eq!(Requirements::of(FILE).unwrap().indexes, ["cu126"]);
        for complaint in [
            "Killed",
            "segfault",
            "# fails on my card",
            "it is slow",
            "torch.cuda.is_available()",
            "torch==2.8.0 segfaults on import",
            "torch==2.8.0; it is very slow",
            "torch; it is very slow",
        ] {
            assert!(Requirements::of(&format!("{FILE}{complaint}")).is_none(), "{complaint}");
        }
    }

    #[test]
    fn a_mutated_file_never_gains_an_index() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut text: Vec<_> = FILE.chars().collect();
            text[random.usize(..FILE.len())] =
                random.choice("#=/ \n-é[;".chars().collect::<Vec<_>>()).unwrap();
            assert!(Requirements::of(&String::from_iter(text)).is_none_or(|it| it.indexes.len() <= 1));
        }
    }
}
