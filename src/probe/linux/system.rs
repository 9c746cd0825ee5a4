//! The distribution, the kernel, the processor, and what the system runs inside.

use super::{Environment, Root};
use crate::decode;
use crate::machine::{Cpu, Fact, Os, System};

/// The name ends in the GUID of UEFI's global variables.
const SECURE_BOOT: &str = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

pub fn observe(root: &Root, environment: &Environment) -> System {
    let kernel = (root.text("/proc/sys/kernel/osrelease"))
        .or_else(|| Some(root.text("/proc/version")?.split_whitespace().nth(2)?.to_owned()));
    let mut system = System {
        os: Some(Os::Linux),
        // WSL 1 calls its kernel `Microsoft`, with a capital.
        wsl2: kernel.as_ref().is_some_and(|kernel| kernel.contains("microsoft") || kernel.contains("WSL2"))
            || root.exists("/dev/dxg"),
        kernel,
        memory_mib: root.text("/proc/meminfo").and_then(|text| memory_mib(&text)),
        container: container(root, environment),
        secure_boot: secure_boot(root),
        board: board(root),
        jetson_linux: root.text("/etc/nv_tegra_release").and_then(|text| decode::jetson_linux(&text)),
        ..System::default()
    };
    if let Some(text) = root.text("/etc/os-release").or_else(|| root.text("/usr/lib/os-release")) {
        decode::os_release(&text, &mut system);
    }
    system
}

/// A container cannot see the device tree, but a Raspberry Pi also gives its name at the end of cpuinfo.
fn board(root: &Root) -> Option<String> {
    let in_tree = ["/sys/firmware/devicetree/base/model", "/proc/device-tree/model"]
        .iter()
        .find_map(|path| root.text(path));
    let name = in_tree.or_else(|| Some(decode::field(&root.text("/proc/cpuinfo")?, "Model")?.to_owned()))?;
    Some(name.trim_end_matches('\0').to_owned()).filter(|name| !name.is_empty())
}

pub fn cpu(root: &Root) -> Fact<Cpu> {
    let text = root.text("/proc/cpuinfo").unwrap_or_default();
    let Some(mut cpu) = decode::cpuinfo(&text) else {
        return Fact::not_seen("/proc/cpuinfo is missing or describes no processor");
    };
    if let Some(name) = root.text("/proc/sys/kernel/arch").filter(|name| !name.is_empty()) {
        cpu.architecture = Some(decode::architecture(&name));
    }
    cpu.clock_mhz = match root.text("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") {
        Some(khz) => khz.parse::<u32>().ok().map(|khz| khz / 1000),
        // Without frequency scaling, the current clock is also the highest. A copied cpuinfo is not used,
        // because it may show an idle clock.
        None if root.is_live() => {
            decode::field(&text, "cpu MHz").and_then(|mhz| mhz.split('.').next()?.parse().ok())
        }
        None => None,
    };
    Fact::Known(cpu)
}

fn memory_mib(meminfo: &str) -> Option<u64> {
    let total = decode::field(meminfo, "MemTotal")?;
    let number: u64 = total.split_whitespace().next()?.parse().ok()?;
    // The kernel writes kB. Some collectors rewrite the file in bytes, with no unit.
    Some(if total.ends_with("kB") { number >> 10 } else { number >> 20 })
}

fn container(root: &Root, environment: &Environment) -> Fact<String> {
    let control_groups = root.text("/proc/1/cgroup").unwrap_or_default();
    let engines = [
        (
            "kubernetes",
            environment.get("KUBERNETES_SERVICE_HOST").is_some() || control_groups.contains("kubepods"),
        ),
        ("podman", root.exists("/run/.containerenv")),
        ("docker", root.exists("/.dockerenv") || control_groups.contains("/docker")),
        ("apptainer", root.exists("/.singularity.d")),
        ("flatpak", root.exists("/.flatpak-info")),
    ];
    let engine = engines.iter().find(|(_, is_in)| *is_in).map(|(name, _)| (*name).to_owned());
    let declared =
        || root.text("/run/systemd/container").or_else(|| environment.get("container").map(str::to_owned));
    // systemd counts WSL as a container, but WSL does not get its devices the way a container does.
    match engine.or_else(declared).filter(|name| name != "wsl") {
        None if !root.is_live() && !root.is_folder("/run") => Fact::not_seen("the folder has no /run"),
        engine => Fact::seen(engine),
    }
}

fn secure_boot(root: &Root) -> Fact<bool> {
    if let Some(variable) = root.bytes(SECURE_BOOT) {
        // Four bytes of attributes come before the value.
        return Fact::Known(variable.get(4) == Some(&1));
    }
    // Containers show this folder empty.
    match root.names("/sys/firmware").unwrap_or_default() {
        names if names.is_empty() || names.iter().any(|name| name == "efi") => {
            Fact::not_seen("the firmware's variables cannot be read")
        }
        _ => Fact::Known(false),
    }
}
