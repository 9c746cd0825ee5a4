//! A machine as a language model sees it: the devices that the runtime can use, their memory and their speed.

use itertools::Itertools;

use super::demand::MIB;
use super::speed::{Pace, SpeedBasis};
use crate::assess::{Context, Device, DeviceKey, Diagnosis, Status};
use crate::bench::{Measurement, Test, bandwidth};
use crate::db::Selector;
use crate::machine::{Kind, Os};
use crate::model::{Library, MemoryRule};

pub const GIB: f64 = 1024.0 * MIB;
/// Where nothing says how much memory a machine has, it is taken for an ordinary new desktop, with this much
/// DDR5 in two channels. Every answer that rests on either figure says so.
pub const ASSUMED_MEMORY_GIB: u32 = 32;
pub const ASSUMED_GB_S: u32 = 80;
/// Built-in graphics that reach less than this share of the CPU's speed are not worth using.
const CLEARLY_SLOWER: f64 = 0.8;
/// What a card's driver keeps for each program.
const DRIVER_BYTES: f64 = 300.0 * MIB;
/// What Windows' desktop keeps on a card besides.
const WINDOWS_DESKTOP_BYTES: f64 = 700.0 * MIB;

#[derive(Clone, Debug)]
pub struct Rig<'a> {
    pub host: Host<'a>,
    /// Those on which the runtime works, might work, or would after a fix.
    pub gpus: Vec<Gpu<'a>>,
    /// Built-in graphics that are not used because the CPU is faster.
    pub slower_than_cpu: Vec<Gpu<'a>>,
    /// No device at all was seen.
    pub is_unseen: bool,
}

#[derive(Clone, Debug)]
pub struct Host<'a> {
    /// The runtime's status on the CPU.
    pub status: Status,
    /// The runtime's verdict on the CPU is unknown, and `status` only supposes that it works.
    pub status_is_supposed: bool,
    /// The bytes of system memory that are left beside the system's own.
    pub room: f64,
    pub memory_is_assumed: bool,
    /// It is a real machine whose memory was not seen. A buyer can choose what is assumed, but its owner cannot.
    pub memory_is_unseen: bool,
    /// Without AVX2, arithmetic limits the speed, and nothing is known of that.
    pub lacks_avx2: bool,
    pub pace: Option<Pace<'a>>,
    pub bandwidth_is_assumed: bool,
    /// Its memory is soldered in, and is not the owner's choice of modules.
    pub has_fixed_memory: bool,
}

#[derive(Clone, Debug)]
pub struct Gpu<'a> {
    pub key: DeviceKey,
    pub vendor: Option<&'a str>,
    pub status: Status,
    /// The bytes that it can give to a model. None if its size is not known.
    pub room: Option<f64>,
    /// Set if it has no memory of its own.
    pub sharing: Option<Sharing<'a>>,
    pub pace: Option<Pace<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sharing<'a> {
    /// The part of its room that the firmware has set aside, and that the system's memory does not include.
    pub set_aside: f64,
    /// Its room once the limit has been raised as far as it goes.
    pub most_room: f64,
    pub rule: &'a MemoryRule,
}

pub const CPU: DeviceKey = DeviceKey { kind: Kind::Cpu, number: 0 };

struct Survey<'s, 'a> {
    cx: &'a Context<'a>,
    library: &'a Library,
    benchmarks: &'s [Measurement],
    system_bytes: f64,
    system_gb_s: Option<u32>,
}

impl<'a> Rig<'a> {
    /// `diagnosis` holds the verdicts on the one runtime that would run the model.
    pub fn new(
        cx: &'a Context<'a>,
        diagnosis: &Diagnosis<'a>,
        library: &'a Library,
        benchmarks: &[Measurement],
    ) -> Self {
        let status = |key| diagnosis.verdicts.iter().find(|it| it.device == Some(key)).map(|it| it.status);
        let memory_mib = cx.machine.system.memory_mib;
        let of_graphics = || {
            let graphics =
                diagnosis.devices.iter().find(|it| it.key.kind == Kind::Gpu && it.integrated == Some(true));
            cx.db.catalog().ok()?.processor_with(graphics?.chip?)?.figures(memory_mib).gb_s
        };
        let survey = Survey {
            cx,
            library,
            benchmarks,
            system_bytes: memory_mib.map_or(f64::from(ASSUMED_MEMORY_GIB) * GIB, |mib| mib as f64 * MIB),
            system_gb_s: cx
                .cpu_part
                .as_ref()
                .and_then(|part| part.figures(memory_mib).gb_s)
                .or_else(of_graphics),
        };
        let pace = survey.pace(
            CPU,
            survey.system_bandwidth(),
            diagnosis.device(CPU).and_then(|it| it.compute_units),
        );
        let lacks_avx2 = !cx.lacks(&["avx2".to_owned()]).is_empty();
        let pace = pace.filter(|_| !lacks_avx2);
        let host = Host {
            // A runtime that was asked for only on a GPU still puts what spills on the CPU.
            status: status(CPU).filter(|status| *status != Status::Unknown).unwrap_or(Status::Works),
            status_is_supposed: status(CPU) == Some(Status::Unknown),
            room: survey.system_room(),
            memory_is_assumed: memory_mib.is_none(),
            memory_is_unseen: memory_mib.is_none() && !cx.machine.is_planned(),
            lacks_avx2,
            pace,
            bandwidth_is_assumed: survey.system_gb_s.is_none(),
            has_fixed_memory: cx
                .cpu_part
                .as_ref()
                .is_some_and(|it| it.board.is_some() || it.most_gib.is_some()),
        };
        let gpus = diagnosis.devices.iter().filter(|device| device.key.kind == Kind::Gpu);
        // A name such as TITAN X stands for several chips, and the buyer may get the one with the least memory.
        let gpus = gpus.sorted_by_key(|device| (device.variant_of, device.variant_of.and(device.memory_mib)));
        let gpus = gpus.dedup_by(|a, b| a.variant_of.is_some() && a.variant_of == b.variant_of);
        let gpus = gpus.filter_map(|it| {
            Some(survey.gpu(it, status(it.key).filter(|status| *status <= Status::Unknown)?))
        });
        let may_use_cpu = status(CPU).is_some() && host.status == Status::Works;
        let is_slower = |gpu: &Gpu<'_>| {
            let rates = gpu.pace.zip(host.pace).filter(|_| gpu.sharing.is_some() && may_use_cpu);
            rates.is_some_and(|(gpu, cpu)| gpu.reading_rate() < CLEARLY_SLOWER * cpu.reading_rate())
        };
        let (slower_than_cpu, gpus) = gpus.partition(is_slower);
        Self { host, gpus, slower_than_cpu, is_unseen: diagnosis.devices.is_empty() }
    }
}

impl<'a> Survey<'_, 'a> {
    /// The bandwidth is guessed in two cases only: for a CPU that the buyer has yet to choose, and for a scanned one,
    /// where the number of its cores keeps the guess from being far too high.
    fn system_bandwidth(&self) -> Option<u32> {
        let machine = self.cx.machine;
        let may_assume =
            if machine.is_planned() { machine.cpu.known().is_none() } else { machine.is_whole() };
        self.system_gb_s.or(may_assume.then_some(ASSUMED_GB_S))
    }

    /// The firmware and the kernel keep about 3%, and the system needs some more to run.
    fn system_room(&self) -> f64 {
        let for_the_system = match self.cx.os {
            Os::Linux => 1.0,
            Os::Macos => 2.0,
            Os::Windows => 3.0,
        };
        (0.97 * self.system_bytes - for_the_system * GIB).max(self.system_bytes / 4.0)
    }

    fn pace(&self, key: DeviceKey, listed_gb_s: Option<u32>, units: Option<u32>) -> Option<Pace<'a>> {
        let class = self.library.speed_classes.iter().find(|class| self.cx.selects(&class.devices, key))?;
        let (gb_s, basis) = match bandwidth(self.benchmarks, &key.to_string(), key == CPU) {
            Some(gb_s) => (gb_s / class.benchmark_share, SpeedBasis::Measured),
            None => (f64::from(listed_gb_s.filter(|&gb_s| gb_s > 0)?), SpeedBasis::Catalog),
        };
        Some(Pace { class, gb_s, units, basis })
    }

    fn gpu(&self, device: &Device<'a>, status: Status) -> Gpu<'a> {
        let selects = |devices: &Selector| self.cx.selects(devices, device.key);
        let applies = |rule: &&MemoryRule| {
            (rule.os.is_empty() || rule.os.contains(&self.cx.os)) && selects(&rule.devices)
        };
        let rule = self.library.memory_rules.iter().find(applies);
        let (room, sharing, gb_s) = if device.integrated == Some(true) {
            let shared = rule.map(|rule| self.shared_memory(device, rule));
            (shared.map(|it| it.0), shared.map(|it| it.1), self.system_bandwidth())
        } else {
            let gb_s = device.peaks.get(&Test::Bandwidth.to_string()).map(|gb_s| gb_s.round() as u32);
            (device.memory_mib.map(|mib| self.own_memory(mib, device, rule)), None, gb_s)
        };
        let pace = self.pace(device.key, gb_s, device.compute_units);
        Gpu { key: device.key, vendor: device.vendor, status, room, sharing, pace }
    }

    /// A size that a driver reports may already be less than the one that the card is sold with.
    fn own_memory(&self, mib: u64, device: &Device<'_>, rule: Option<&MemoryRule>) -> f64 {
        let sold = device.figures.gib.map_or((mib as f64 / 1024.0).ceil(), f64::from) * GIB;
        let has_desktop = self.cx.os == Os::Windows || self.cx.machine.system.wsl2;
        let kept = DRIVER_BYTES + if has_desktop { WINDOWS_DESKTOP_BYTES } else { 0.0 };
        ((mib as f64 * MIB).min(sold * rule.map_or(1.0, |rule| rule.share)) - kept).max(0.0)
    }

    fn shared_memory(&self, device: &Device<'_>, rule: &'a MemoryRule) -> (f64, Sharing<'a>) {
        let set_aside = device.set_aside_mib.unwrap_or(0) as f64 * MIB;
        let seen = self.cx.machine.system.gpu_memory_limit_mib.filter(|_| rule.limit_can_be_seen);
        let limit =
            seen.map_or(rule.share_of(self.system_bytes / GIB) * self.system_bytes, |mib| mib as f64 * MIB);
        let raised = rule.raise.as_ref().map_or(limit, |raise| limit.max(raise.share * self.system_bytes));
        let [room, most_room] = [limit, raised].map(|limit| set_aside + limit.min(self.system_room()));
        (room, Sharing { set_aside, most_room, rule })
    }
}
