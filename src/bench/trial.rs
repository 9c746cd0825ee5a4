//! Calibrates, times and checks one kernel, for OpenCL and Vulkan alike. Only the number of work-groups varies
//! between launches.
//!
//! Every result is stored, so that no work can be optimised away, yet the output stays small. One work-group in
//! 2^`watch_shift` has a slot of its own, which the host checks, and the others share the spare slots.

use std::time::{Duration, Instant};

use super::element::GIGA;
use super::reading::{Fault, Reading, Samples, race};

pub const WATCHED_SLOTS: usize = 16;
pub const SPARE_SLOTS: usize = 256;
/// Kernels count their work-items in 32 bits.
const MAX_ITEMS: usize = 1 << 30;

/// How long a launch should last, far below any display watchdog's limit, and how many count.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub launch: Duration,
    pub launches: usize,
}

impl Schedule {
    /// For a race or a point of a sweep.
    pub const BRIEF: Self = Self { launch: Duration::from_millis(3), launches: 3 };
    /// For a figure.
    pub const FULL: Self = Self { launch: Duration::from_millis(12), launches: 7 };
}

/// The amount of work, from `start` up to `limit`, for which `time` gives about `target`. The amount
/// grows at most eightfold from one that was quicker than the target, so no launch runs away.
pub fn calibrate(
    start: usize,
    limit: usize,
    target: Duration,
    mut time: impl FnMut(usize) -> Result<Duration, String>,
) -> Result<usize, String> {
    let mut amount = start;
    loop {
        let mut taken = time(amount)?;
        if taken > target / 2 {
            // Drivers compile and page in during a launch, and other programs interrupt.
            taken = taken.min(time(amount)?);
        }
        let factor = target.div_duration_f64(taken).min(8.0);
        let next = ((amount as f64 * factor) as usize).clamp(1, limit);
        if factor < 2.0 || next == amount {
            return Ok(next);
        }
        amount = next;
    }
}

/// Says whether the result of the work-item with a global id is right, given the launch's parameter.
type Check = Box<dyn Fn(usize, u32, &[u8]) -> bool>;

/// What a kernel does, whichever API runs it.
pub struct Work {
    pub name: String,
    /// The one number that the kernel is told, such as how many rounds to make.
    pub parameter: u32,
    /// Operations or bytes.
    pub amount_per_item: f64,
    pub result_bytes: usize,
    pub check: Check,
}

impl Work {
    pub fn output_bytes(&self, group_size: usize) -> usize {
        (WATCHED_SLOTS + SPARE_SLOTS) * group_size * self.result_bytes
    }
}

#[derive(Clone, Copy)]
pub struct Launch {
    /// The global id of the first work-item.
    pub first_item: usize,
    pub groups: usize,
    pub watch_shift: u32,
    pub parameter: u32,
}

/// A kernel that is ready to run, with its buffers.
pub trait Launcher {
    fn group_size(&self) -> usize;
    /// Work-groups are launched in multiples of this, so that every compute unit gets the same share.
    fn groups_in_a_wave(&self) -> usize;
    /// Returns once the work is done, with its time by the host's clock, which no driver can get wrong.
    fn launch(&mut self, launch: Launch) -> Result<Duration, String>;
    fn write_output(&mut self, bytes: &[u8]) -> Result<(), String>;
    fn read_output(&mut self, bytes: &mut [u8]) -> Result<(), String>;
}

pub struct Trial<Kernel> {
    pub work: Work,
    pub kernel: Kernel,
    /// The waves of the last calibration, from which the next one starts.
    waves: usize,
    /// Each launch goes on where the last ended, so that short ones still cover a large buffer.
    next_item: usize,
}

impl<Kernel: Launcher> Trial<Kernel> {
    pub fn new(kernel: Kernel, work: Work) -> Self {
        Self { work, kernel, waves: 1, next_item: 0 }
    }

    pub fn measure(&mut self) -> Result<Reading, Fault> {
        let samples = Samples::steadiest(|| self.sample(Schedule::FULL))?;
        Ok(Reading::new(&self.work.name, samples))
    }

    /// Keeps the device busy until it has stopped getting faster.
    pub fn warm_up(&mut self) -> Result<(), String> {
        // NVIDIA's driver raises the clock about every 200 ms, so a window must be longer than that.
        const WINDOW: Duration = Duration::from_millis(300);
        const MOST_WINDOWS: usize = 12;
        let mut best = 0.0;
        for _ in 0..MOST_WINDOWS {
            let (start, earlier, groups) = (Instant::now(), best, self.groups_for(Schedule::FULL)?);
            while start.elapsed() < WINDOW {
                best = f64::max(best, groups as f64 / self.launch(groups)?.as_secs_f64());
            }
            if best <= 1.02 * earlier {
                break;
            }
        }
        Ok(())
    }

    fn groups_for(&mut self, schedule: Schedule) -> Result<usize, String> {
        let wave = self.kernel.groups_in_a_wave();
        let limit = (MAX_ITEMS / self.kernel.group_size() / wave).max(1);
        self.waves = calibrate(self.waves, limit, schedule.launch, |waves| self.launch(waves * wave))?;
        Ok(self.waves * wave)
    }

    /// Rates from several launches, of which the last is checked.
    pub fn sample(&mut self, schedule: Schedule) -> Result<Samples, Fault> {
        let (size, groups) = (self.kernel.group_size(), self.groups_for(schedule)?);
        let mut times = (1..schedule.launches).map(|_| self.launch(groups)).collect::<Result<Vec<_>, _>>()?;
        times.push(self.checked_launch(groups)?);
        let amount = (groups * size) as f64 * self.work.amount_per_item / GIGA;
        Samples::new(times.iter().map(|time| amount / time.as_secs_f64()))
    }

    fn launch(&mut self, groups: usize) -> Result<Duration, String> {
        let (first_item, parameter) = (self.next_item, self.work.parameter);
        self.next_item = (first_item + groups * self.kernel.group_size()) % MAX_ITEMS;
        self.kernel.launch(Launch { first_item, groups, watch_shift: watch_shift(groups), parameter })
    }

    fn checked_launch(&mut self, groups: usize) -> Result<Duration, Fault> {
        let (first, shift, size) = (self.next_item, watch_shift(groups), self.kernel.group_size());
        // All ones is not a number in any float format, so a result that was never stored fails.
        let mut results = vec![0xff; (groups >> shift) * size * self.work.result_bytes];
        self.kernel.write_output(&results)?;
        let time = self.launch(groups)?;
        self.kernel.read_output(&mut results)?;
        let is_right = results.chunks(size * self.work.result_bytes).enumerate().all(|(slot, results)| {
            let (group, item) = (((slot + 1) << shift) - 1, fastrand::usize(..size));
            let result = &results[item * self.work.result_bytes..][..self.work.result_bytes];
            (self.work.check)(first + group * size + item, self.work.parameter, result)
        });
        if is_right { Ok(time) } else { Err(Fault::WrongOutput(self.work.name.clone())) }
    }
}

/// Spreads from eight to fifteen watched groups over a launch.
fn watch_shift(groups: usize) -> u32 {
    groups.ilog2().saturating_sub(WATCHED_SLOTS.ilog2() - 1)
}

pub fn fastest<Kernel: Launcher>(
    trials: impl Iterator<Item = Result<Trial<Kernel>, Fault>>,
) -> Result<Trial<Kernel>, Fault> {
    race(trials.map(|trial| {
        let mut trial = trial?;
        let score = trial.sample(Schedule::BRIEF)?.max();
        Ok((trial, score))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_finds_the_target_and_no_launch_runs_away() {
        let target = Schedule::FULL.launch;
        for nanos_each in [1, 37, 5_000, 2_000_000] {
            let time = |amount| Duration::from_nanos(20_000 + nanos_each * amount as u64);
            let mut longest = Duration::ZERO;
            let amount = calibrate(1, MAX_ITEMS, target, |amount| {
                longest = longest.max(time(amount));
                Ok(time(amount))
            });
            assert!((target / 2..=target).contains(&time(amount.unwrap())), "{nanos_each}");
            assert!(longest <= target, "{nanos_each}");
        }
    }

    /// A device whose clock rises from a fifth to the whole in its first second.
    struct Waking(Instant);

    impl Waking {
        fn speed(&self) -> f64 {
            (0.2 + 0.8 * self.0.elapsed().as_secs_f64()).min(1.0)
        }
    }

    impl Launcher for Waking {
        fn group_size(&self) -> usize {
            1
        }

        fn groups_in_a_wave(&self) -> usize {
            1
        }

        fn launch(&mut self, launch: Launch) -> Result<Duration, String> {
            Ok(Duration::from_micros(launch.groups as u64).div_f64(self.speed()))
        }

        fn write_output(&mut self, _: &[u8]) -> Result<(), String> {
            Ok(())
        }

        fn read_output(&mut self, _: &mut [u8]) -> Result<(), String> {
            Ok(())
        }
    }

    #[test]
    fn the_warm_up_lasts_until_the_clock_has_risen() {
        let check = Box::new(|_, _, _: &[u8]| true);
        let work = Work { name: String::new(), parameter: 0, amount_per_item: 1.0, result_bytes: 4, check };
        let mut trial = Trial::new(Waking(Instant::now()), work);
        trial.warm_up().unwrap();
        assert_eq!(trial.kernel.speed(), 1.0);
    }

    #[test]
    fn calibration_is_not_misled_by_a_launch_that_compiles() {
        let mut compiling = Duration::from_millis(500);
        let time = |amount| Ok(std::mem::take(&mut compiling) + Duration::from_micros(amount as u64));
        assert!(calibrate(1, MAX_ITEMS, Duration::from_millis(10), time).unwrap() > 9_000);
    }
}
