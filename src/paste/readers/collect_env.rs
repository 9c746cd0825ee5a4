//! PyTorch's `collect_env`. Its lscpu, versions and OS line are left to their own readers.

use super::device::{gpu, vendor_in};
use crate::machine::{BuildId, Hardware, InstalledRuntime, Target, Version};
use crate::paste::certainty::Certainty;
use crate::paste::clue::{Clues, Observation};
use crate::paste::line::Line;
use crate::paste::pattern::{group, pattern};

pub fn read(lines: &[Line], clues: &mut Clues) {
    let mut in_gpus = false;
    for (place, line) in lines.iter().enumerate() {
        let (key, value) =
            line.text.split_once(':').map_or(("", ""), |(key, value)| (key.trim(), value.trim()));
        in_gpus = key == "GPU models and configuration" || (in_gpus && key.starts_with("GPU "));
        if in_gpus {
            device(value, line, clues);
        } else if key == "CUDA used to build PyTorch" {
            let rocm =
                lines.get(place + 1).and_then(|next| next.text.strip_prefix("ROCM used to build PyTorch"));
            let runtime = InstalledRuntime {
                runtime: "pytorch".into(),
                build: build(value, rocm).map(BuildId::from),
                ..Default::default()
            };
            // The build is only implied, so that a label in the version wins: an `+xpu` build has no CUDA
            // either, but is not the build for the CPU.
            clues.add(line, Certainty::Implied, Observation::Runtime(runtime));
            line.claim();
        } else if matches!(
            key,
            "ROCM used to build PyTorch" | "CUDA runtime version" | "cuDNN version" | "GCC version"
        ) {
            // PyTorch brings its own CUDA and cuDNN, so the system's versions do not matter.
            line.claim();
        }
    }
}

fn build(cuda: &str, rocm: Option<&str>) -> Option<String> {
    match (Version::find(cuda), rocm.and_then(Version::find)) {
        (Some(cuda), _) => Some(format!("cu{}{}", cuda.major(), cuda.minor())),
        (None, Some(rocm)) => Some(format!("rocm{}.{}", rocm.major(), rocm.minor())),
        (None, None) => matches!(cuda, "None" | "Could not collect").then(|| "cpu".to_owned()),
    }
}

/// `NVIDIA L4`, `GPU 0: NVIDIA L4` or `AMD Radeon Graphics (gfx1100)`.
fn device(value: &str, line: &Line, clues: &mut Clues) {
    let entry = pattern!(r"^(?:GPU \d+: )?(?<name>.+?)(?: \((?<target>gfx\w+).*\))?$");
    let Some(captures) = entry.captures(value).filter(|_| value != "Could not collect") else { return };
    let target = group(&captures, "target").map(Target::from);
    let name = &captures["name"];
    let vendor = vendor_in(name, &clues.db.watch).unwrap_or(if target.is_some() { "amd" } else { "nvidia" });
    let number = pattern!(r"GPU (\d+):").captures(&line.text).and_then(|number| number[1].parse().ok());
    clues.shown(line, Observation::Device(Hardware { target, ..gpu(vendor, Some(name)) }, number));
}
