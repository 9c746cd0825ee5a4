//! `infercheck bench`.

use std::path::PathBuf;

use indicatif::ProgressStyle;

use super::check::scan;
use super::options::ReportOptions;
use super::outcome::Outcome;
use super::output::{complain, spinner};
use crate::bench::{self, Backend, BenchTarget, Measurement, Timings};
use crate::db::Database;
use crate::machine::Kind;
use crate::probe::ScanOptions;
use crate::report::{Device, Report};
use crate::worker::Cancel;

/// Measure each device, and say how fast a language model and a vision model would run on it
///
/// Each device runs at full load for a few seconds, so close other programs first. Every output is
/// checked, and a wrong output gives no figure. The vision model needs OpenVINO, ONNX Runtime or PyTorch.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  infercheck bench                          Every device
  infercheck bench --device gpu0            One device, by the id that `check` shows
  infercheck bench --backend native         The CPU alone, with no driver
  infercheck bench --backend runtime --python .venv/bin/python
  infercheck bench -o speed.html            With graphs")]
pub struct Args {
    /// Measure only this device, such as gpu0; can be repeated
    #[arg(long = "device", value_name = "ID")]
    devices: Vec<String>,
    /// Measure only through this back end
    #[arg(long, value_enum, ignore_case = true)]
    backend: Option<Backend>,
    /// The Python whose runtimes run the vision model [default: as for `check`]
    #[arg(long, value_name = "EXE")]
    python: Option<PathBuf>,
    #[command(flatten)]
    options: ReportOptions,
}

impl Args {
    fn wants(&self, device: &Device) -> bool {
        self.devices.is_empty() || self.devices.iter().any(|id| id.eq_ignore_ascii_case(&device.id))
    }
}

pub fn run(args: Args) -> Outcome {
    let db = args.options.database()?;
    let workloads = args.options.workloads(&db)?;
    let cancel = Cancel::default();
    let mut machine =
        scan(&ScanOptions { python: args.python.clone(), ..ScanOptions::default() }, &db, &cancel)?;
    let mut timings = Timings::default();
    if args.backend.is_none_or(|backend| backend == Backend::Runtime) {
        let left_out =
            Report::new(machine.clone(), &db, &[]).left_out_of_benchmark(|device| args.wants(device));
        let progress = spinner("Running a vision model through each installed runtime");
        match bench::time_runtimes(&mut machine, &db, &left_out, &cancel, |_| progress.tick()) {
            // A broken `.venv` in this folder must not keep the other back ends from running.
            Err(error) if args.python.is_none() && args.backend.is_none() => complain(&error.to_string()),
            timed => timings = timed?,
        }
    }
    let report = Report::new(machine, &db, &args.options.goals);
    let (targets, runtime_rows) = choose_targets(&args, &report, &timings, &db)?;
    let rows = [measure(&targets, &cancel), runtime_rows].concat();
    args.options.deliver(report.with_benchmarks(rows, &db).with_estimates(&db, &workloads)?)
}

fn why_not(backend: Option<Backend>) -> &'static str {
    match backend {
        None => "no OpenCL driver, Vulkan driver or installed runtime lists it",
        Some(Backend::Native) => "the native back end is for the CPU",
        Some(Backend::Opencl) => "no OpenCL driver lists it",
        Some(Backend::Vulkan) => "no Vulkan driver lists it",
        Some(Backend::Runtime) => "no installed OpenVINO, ONNX Runtime or PyTorch lists it",
    }
}

/// Gives what is still to be measured, and the rows that the runtimes have already filled.
fn choose_targets(
    args: &Args,
    report: &Report,
    timings: &Timings,
    db: &Database,
) -> Result<(Vec<BenchTarget>, Vec<Measurement>), String> {
    let all = &report.assessment.devices;
    let is_named = |device: &Device, id: &String| id.eq_ignore_ascii_case(&device.id);
    if let Some(id) = args.devices.iter().find(|id| !all.iter().any(|device| is_named(device, id))) {
        let known: Vec<_> = all.iter().map(|device| format!("{} ({})", device.id, device.name)).collect();
        return Err(format!("there is no device {id:?}; this machine has {}", known.join(", ")));
    }
    let (mut targets, mut runtime_rows) = (Vec::new(), Vec::new());
    let asked_for = !args.devices.is_empty();
    for device in all.iter().filter(|device| args.wants(device)) {
        // Vulkan reaches the CPU only through a software driver. Beside a real GPU, that is measured only if it is named.
        let is_beside_the_point = !asked_for
            && match args.backend {
                Some(Backend::Native) => device.kind != Kind::Cpu,
                Some(Backend::Vulkan) => device.kind == Kind::Cpu && all.iter().any(|it| it.vulkan.is_some()),
                _ => false,
            };
        if is_beside_the_point {
            continue;
        }
        let mut ways = report.benchmark_targets(device, args.backend);
        let mut rows = report.runtime_rows(device, timings, db);
        if ways.is_empty() && rows.is_empty() {
            let message =
                format!("{} ({}) cannot be measured: {}", device.id, device.name, why_not(args.backend));
            if asked_for {
                return Err(message);
            }
            complain(&message);
        }
        targets.append(&mut ways);
        runtime_rows.append(&mut rows);
    }
    if targets.is_empty() && runtime_rows.is_empty() {
        let remedy = match args.backend {
            Some(Backend::Runtime) => "--python names a Python that has one of those runtimes",
            Some(Backend::Vulkan) => "`infercheck check --for llama-cpp:gpu` says what to install",
            _ => "`infercheck check --for opencl` says what to install",
        };
        return Err(format!("there is nothing to measure; {remedy}"));
    }
    Ok((targets, runtime_rows))
}

fn measure(targets: &[BenchTarget], cancel: &Cancel) -> Vec<Measurement> {
    let plan = bench::plan(targets);
    let bar = spinner("");
    bar.set_length(plan.len() as u64);
    if let Ok(style) = ProgressStyle::with_template("{spinner} {bar:24} {pos}/{len} {wide_msg}") {
        bar.set_style(style);
    }
    let mut labels = plan.iter().map(|row| format!("{} ({}): {}", row.device, row.way(), row.test.title()));
    bar.set_message(labels.next().unwrap_or_default());
    bench::run(targets, cancel, |_| {
        bar.inc(1);
        bar.set_message(labels.next().unwrap_or_default());
    })
}
