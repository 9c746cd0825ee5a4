//! What only the running system can say, on any OS: CPUID, memory and its own names.

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System as Host};

use crate::decode;
use crate::machine::{Cpu, Fact, Machine, Os};

/// This runs in the main process, because under an emulator a child would not see the emulated processor.
pub fn observe(machine: &mut Machine) {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    machine.host_name = Host::host_name().ok();
    let system = &mut machine.system;
    system.os = system.os.or(cfg!(target_os = "macos").then_some(Os::Macos));
    system.name = system.name.take().or_else(|| Host::long_os_version().ok());
    system.kernel = system.kernel.take().or_else(|| Host::kernel_version().ok());
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: glibc gives a pointer to one of its static strings.
        let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) };
        system.glibc = Some(version.to_string_lossy().into_owned());
    }
    system.memory_mib =
        Host::new_with_specifics(memory).ok().map(|host| host.total_memory() >> 20).filter(|mib| *mib > 0);
    #[cfg(target_os = "macos")]
    {
        system.gpu_memory_limit_mib = wired_limit_mib();
    }

    // An emulator may pass on its host's /proc/cpuinfo, which then describes another kind of processor.
    let is_emulated =
        |cpu: &&Cpu| cfg!(target_arch = "aarch64") && cpu.architecture.as_deref() == Some("x86_64");
    let described =
        machine.cpu.known().filter(|cpu| !is_emulated(cpu)).cloned().unwrap_or_else(cpu_from_sysinfo);
    let threads = std::thread::available_parallelism().ok().and_then(|count| count.get().try_into().ok());
    machine.cpu = Fact::Known(Cpu {
        cores: described.cores.or_else(|| Host::physical_core_count().ok()?.try_into().ok()),
        clock_mhz: described.clock_mhz,
        threads: threads.or(described.threads),
        ..cpu_from_cpuid().unwrap_or(described)
    });
}

/// None if macOS uses its default limit, which the setting shows as 0.
#[cfg(target_os = "macos")]
fn wired_limit_mib() -> Option<u64> {
    let (mut mib, mut bytes) = (0_u64, size_of::<u64>());
    // SAFETY: the name ends in a zero, and `bytes` is the size of `mib`. A shorter number fills its low bytes.
    let status = unsafe {
        libc::sysctlbyname(
            c"iogpu.wired_limit_mb".as_ptr(),
            (&raw mut mib).cast(),
            &raw mut bytes,
            std::ptr::null_mut(),
            0,
        )
    };
    Some(mib).filter(|&mib| status == 0 && mib > 0)
}

fn cpu_from_sysinfo() -> Cpu {
    let host =
        Host::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_frequency()));
    let first = host.as_ref().ok().and_then(|host| host.cpus().first());
    Cpu {
        vendor: first.map(|cpu| decode::cpu_vendor(cpu.vendor_id())),
        name: first.map(|cpu| cpu.brand().to_owned()),
        architecture: Some(std::env::consts::ARCH.to_owned()),
        clock_mhz: first.and_then(|cpu| cpu.frequency().try_into().ok()).filter(|mhz| *mhz > 0),
        ..Cpu::default()
    }
}

#[cfg(target_arch = "x86_64")]
fn cpu_from_cpuid() -> Option<Cpu> {
    let os_uses_xsave = raw_cpuid::CpuId::new().get_feature_info()?.has_oxsave();
    // SAFETY: OSXSAVE says that XGETBV exists and may be used, and register 0 always exists.
    let xcr0 = if os_uses_xsave { unsafe { std::arch::x86_64::_xgetbv(0) } } else { 0 };
    Some(decode::cpuid(raw_cpuid::CpuIdReaderNative, xcr0))
}

#[cfg(not(target_arch = "x86_64"))]
fn cpu_from_cpuid() -> Option<Cpu> {
    None
}
