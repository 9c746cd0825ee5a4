//! Describes a processor from its CPUID registers.

use std::collections::BTreeSet;

use raw_cpuid::{CpuId, CpuIdReader, CpuIdResult, Hypervisor};

use super::cpu::{cpu_vendor, x86_64_level};
use crate::machine::{Cpu, Fact};

/// XCR0 bits 1 and 2: the XMM registers and the upper halves of YMM.
const AVX_STATE: u64 = 0b110;
/// Those and bits 5 to 7: the mask registers, the upper halves of ZMM, and ZMM16 to ZMM31.
const AVX512_STATE: u64 = AVX_STATE | 0b1110_0000;
/// Bits 17 and 18: the tile configuration and the tiles.
const AMX_STATE: u64 = 0b11 << 17;

/// `xcr0` says which registers the OS saves; an instruction set that needs others cannot be used.
pub fn cpuid(reader: impl CpuIdReader, xcr0: u64) -> Cpu {
    let cpuid = CpuId::with_cpuid_reader(move |leaf, subleaf| {
        // Leaf 7 gives its highest subleaf in EAX. Some processors return non-zero values for higher
        // subleaves, which would be misread as features.
        if leaf == 7 && subleaf > reader.cpuid2(7, 0).eax {
            return CpuIdResult { eax: 0, ebx: 0, ecx: 0, edx: 0 };
        }
        reader.cpuid2(leaf, subleaf)
    });
    let signature = cpuid.get_feature_info();
    let features = features(&cpuid, xcr0);
    let is_64_bit =
        cpuid.get_extended_processor_and_feature_identifiers().is_some_and(|f| f.has_64bit_mode());
    let brand = cpuid.get_processor_brand_string();
    Cpu {
        vendor: cpuid.get_vendor_info().map(|vendor| cpu_vendor(vendor.as_str())),
        name: brand.map(|brand| brand.as_str().trim().to_owned()).filter(|name| !name.is_empty()),
        architecture: Some(if is_64_bit { "x86_64" } else { "x86" }.to_owned()),
        family: signature.as_ref().map(|leaf| leaf.family_id().into()),
        model: signature.as_ref().map(|leaf| leaf.model_id().into()),
        stepping: signature.as_ref().map(|leaf| leaf.stepping_id().into()),
        x86_64_level: x86_64_level(&features).filter(|_| is_64_bit),
        features: Fact::Known(features),
        hypervisor: Fact::seen(signature.filter(|leaf| leaf.has_hypervisor()).map(|_| hypervisor(&cpuid))),
        ..Cpu::default()
    }
}

fn features(cpuid: &CpuId<impl CpuIdReader>, xcr0: u64) -> BTreeSet<String> {
    let [avx, avx512, amx] = [AVX_STATE, AVX512_STATE, AMX_STATE].map(|state| xcr0 & state == state);
    // A hypervisor may hide AVX and still report extensions of it, such as AVX2. They cannot be used then.
    let avx = avx && cpuid.get_feature_info().is_some_and(|leaf| leaf.has_avx());
    let mut features = Vec::new();
    if let Some(leaf) = cpuid.get_feature_info() {
        features.extend([
            ("sse", leaf.has_sse()),
            ("sse2", leaf.has_sse2()),
            ("sse3", leaf.has_sse3()),
            ("ssse3", leaf.has_ssse3()),
            ("sse4.1", leaf.has_sse41()),
            ("sse4.2", leaf.has_sse42()),
            ("popcnt", leaf.has_popcnt()),
            ("cx16", leaf.has_cmpxchg16b()),
            ("movbe", leaf.has_movbe()),
            ("avx", avx),
            ("fma", avx && leaf.has_fma()),
            ("f16c", avx && leaf.has_f16c()),
        ]);
    }
    if let Some(leaf) = cpuid.get_extended_processor_and_feature_identifiers() {
        features.extend([
            ("lahf", leaf.has_lahf_sahf()),
            ("lzcnt", leaf.has_lzcnt()),
            ("sse4a", leaf.has_sse4a()),
        ]);
    }
    if let Some(leaf) = cpuid.get_extended_feature_info() {
        let (avx512, amx) = (avx && avx512 && leaf.has_avx512f(), amx && leaf.has_amx_tile());
        features.extend([
            ("bmi1", leaf.has_bmi1()),
            ("bmi2", leaf.has_bmi2()),
            ("avx2", avx && leaf.has_avx2()),
            ("avxvnni", avx && leaf.has_avx_vnni()),
            ("avx512f", avx512),
            ("avx512cd", avx512 && leaf.has_avx512cd()),
            ("avx512bw", avx512 && leaf.has_avx512bw()),
            ("avx512dq", avx512 && leaf.has_avx512dq()),
            ("avx512vl", avx512 && leaf.has_avx512vl()),
            ("avx512vbmi", avx512 && leaf.has_avx512vbmi()),
            ("avx512vnni", avx512 && leaf.has_avx512vnni()),
            ("avx512bf16", avx512 && leaf.has_avx512_bf16()),
            ("avx512fp16", avx512 && leaf.has_avx512_fp16()),
            ("amx-tile", amx),
            ("amx-int8", amx && leaf.has_amx_int8()),
            ("amx-bf16", amx && leaf.has_amx_bf16()),
        ]);
    }
    features.into_iter().filter(|(_, usable)| *usable).map(|(name, _)| name.to_owned()).collect()
}

fn hypervisor(cpuid: &CpuId<impl CpuIdReader>) -> String {
    match cpuid.get_hypervisor_info().map(|leaf| leaf.identify()) {
        Some(Hypervisor::Xen) => "Xen",
        Some(Hypervisor::VMware) => "VMware",
        Some(Hypervisor::HyperV) => "Hyper-V",
        Some(Hypervisor::KVM) => "KVM",
        Some(Hypervisor::QEMU) => "QEMU",
        Some(Hypervisor::Bhyve) => "bhyve",
        Some(Hypervisor::QNX) => "QNX",
        Some(Hypervisor::ACRN) => "ACRN",
        Some(Hypervisor::Unknown(..)) | None => super::cpuinfo::UNNAMED_HYPERVISOR,
    }
    .to_owned()
}

#[cfg(test)]
mod tests;
