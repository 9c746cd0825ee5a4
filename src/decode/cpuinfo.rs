//! Describes a processor from the text of `/proc/cpuinfo`.

use std::collections::BTreeSet;

use super::cpu::{cpu_vendor, kernel_features, x86_64_level};
use super::field;
use super::text::fields;
use crate::machine::{Cpu, Fact};

/// Stands for a hypervisor that shows itself without giving its name.
pub const UNNAMED_HYPERVISOR: &str = "unknown";

/// `None` if the text describes no processor. A truncated text gives as much as it contains.
pub fn cpuinfo(text: &str) -> Option<Cpu> {
    let number = |key| field(text, key).and_then(|value| value.parse().ok());
    let count = |count: usize| u32::try_from(count).ok().filter(|count| *count > 0);
    let cores: BTreeSet<_> = fields(text, "physical id").zip(fields(text, "core id")).collect();
    let mut cpu = Cpu {
        vendor: field(text, "vendor_id").or_else(|| field(text, "CPU implementer")).map(cpu_vendor),
        name: ["model name", "uarch", "cpu"].iter().find_map(|key| field(text, key)).map(str::to_owned),
        family: number("cpu family"),
        model: number("model"),
        stepping: number("stepping"),
        cores: count(cores.len()).max(number("cpu cores")),
        threads: count(fields(text, "processor").count()).max(number("siblings")),
        features: Fact::not_seen("the processor's flags are not shown"),
        ..Cpu::default()
    };
    if let Some(flags) = field(text, "flags").filter(|flags| !flags.is_empty()) {
        add_x86_flags(&mut cpu, flags);
    } else if let Some(flags) = field(text, "Features") {
        let is_64_bit = flags.split_whitespace().any(|flag| flag == "asimd");
        cpu.architecture = Some(if is_64_bit { "aarch64" } else { "arm" }.to_owned());
        cpu.features = Fact::Known(kernel_features(flags));
    } else if let Some(isa) = field(text, "isa") {
        add_risc_v_isa(&mut cpu, isa);
    }
    (cpu.vendor.is_some() || cpu.name.is_some() || cpu.features.is_seen()).then_some(cpu)
}

fn add_x86_flags(cpu: &mut Cpu, flags: &str) {
    let has = |wanted| flags.split_whitespace().any(|flag| flag == wanted);
    let mut features = kernel_features(flags);
    // Here the name means AMD's memory encryption, not Arm's matrix extension.
    features.remove("sme");
    // A missing `lm` (long mode) means a 32-bit CPU, but only if the list is complete. A complete list starts
    // with `fpu`.
    let is_32_bit = has("fpu") && !has("lm") && !features.contains("sse4.1") && !features.contains("cx16");
    cpu.architecture = Some(if is_32_bit { "x86" } else { "x86_64" }.to_owned());
    cpu.x86_64_level = x86_64_level(&features).filter(|_| !is_32_bit);
    cpu.features = Fact::Known(features);
    cpu.hypervisor = Fact::seen(has("hypervisor").then(|| UNNAMED_HYPERVISOR.to_owned()));
}

/// `rv64imafdcv_zba`: the width, single-letter extensions, then the longer ones.
fn add_risc_v_isa(cpu: &mut Cpu, isa: &str) {
    let Some((width, extensions)) = isa.strip_prefix("rv").and_then(|rest| rest.split_at_checked(2)) else {
        return;
    };
    let has_vectors = extensions.split('_').next().is_some_and(|letters| letters.contains('v'));
    cpu.architecture = Some(format!("riscv{width}"));
    cpu.features = Fact::Known(has_vectors.then(|| "rvv".to_owned()).into_iter().collect());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_cores_across_sockets() {
        let block = |socket, core| {
            format!(
                "processor\t: 0\nvendor_id\t: GenuineIntel\nphysical id\t: {socket}\ncore id\t: {core}\n\n"
            )
        };
        let text = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(socket, core)| block(socket, core)).concat();
        let cpu = cpuinfo(&text.repeat(2)).unwrap();
        assert_eq!((cpu.cores, cpu.threads), (Some(4), Some(8)));
    }

    #[test]
    fn only_arms_sme_is_a_matrix_extension() {
        let has_sme = |text| cpuinfo(text).unwrap().features.known().unwrap().contains("sme");
        assert!(has_sme("Features: fp asimd sme") && !has_sme("flags: fpu lm sse2 sme"));
    }

    #[test]
    fn a_text_cut_before_the_flags_leaves_them_unseen() {
        assert!(!cpuinfo("model name : Intel(R) Xeon(R)\r\n").unwrap().features.is_seen());
        assert_eq!(cpuinfo("hello: world"), None);
    }
}
