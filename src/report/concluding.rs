//! Draws the conclusion from a report's benchmark figures.

use itertools::Itertools;

use super::format1::{Conclusion, Device, WritingSpeed};
use super::saved::Report;
use crate::assess::Context;
use crate::bench::{self, Measurement, Test};
use crate::estimate::{self, Rig, USUAL_CONTEXT, Workload};
use crate::machine::{Kind, Machine};
use crate::model::{CacheType, Library};
use crate::parts::{self, Knowledge};
use crate::wording::benchmarks::{self as words, Rate};

impl Report {
    /// The same report with these results in the place of any that it had.
    pub fn with_benchmarks(mut self, rows: Vec<Measurement>, db: &Knowledge) -> Self {
        self.benchmarks = rows.into();
        self.conclude(db);
        self
    }

    pub(super) fn conclude(&mut self, db: &Knowledge) {
        self.assessment.conclusion = if self.benchmarks.is_empty() { None } else { self.conclusion(db) };
    }

    fn conclusion(&self, db: &Knowledge) -> Option<Conclusion> {
        let library = db.library().ok()?;
        let yardstick = library.yardstick.as_ref()?;
        let model = library.find(&yardstick.model).ok()?;
        let workload = Workload { model, context: USUAL_CONTEXT, cache_type: CacheType::F16 };
        let speeds = |machine: &Machine, rows| writing_speeds(machine, rows, &workload, library, db);
        let own = speeds(&self.machine, Some(&self.benchmarks[..]));
        let writes = self.best_of_each_kind(|device| {
            let speed = own.iter().find(|it| it.device.as_ref() == Some(&device.id))?;
            Some((speed.generate.typical, speed.condition.clone()))
        });
        let sees = self.best_of_each_kind(|it| {
            Some((bench::best(&self.benchmarks, &it.id, Test::Model)?.median?, None))
        });
        let is_noisy = self.assessment.devices.iter().cartesian_product([Test::Bandwidth, Test::Model]).any(
            |(device, test)| bench::best(&self.benchmarks, &device.id, test).is_some_and(|row| row.noisy),
        );
        let summary = words::summary(&yardstick.called, &writes, &sees, is_noisy)?;
        let parts = yardstick.parts.iter().filter(|_| !own.is_empty());
        let parts = parts.filter_map(|name| parts::lookup(std::slice::from_ref(name), None, db).ok());
        let mut writing = parts.flat_map(|machine| speeds(&machine, None)).collect_vec();
        writing.extend(own);
        writing.sort_by(|a, b| b.generate.typical.total_cmp(&a.generate.typical));
        Some(Conclusion { summary, model: words::model(&workload), writing })
    }

    /// The fastest first.
    fn best_of_each_kind(&self, rate: impl Fn(&Device) -> Option<(f64, Option<String>)>) -> Vec<Rate> {
        let devices = &self.assessment.devices;
        let rated = devices.iter().filter_map(|device| Some((device, rate(device)?)));
        let best = rated.sorted_by(|a, b| b.1.0.total_cmp(&a.1.0)).unique_by(|(device, _)| *device.kind);
        best.map(|(device, (per_second, condition))| {
            let is_alone = devices.iter().filter(|it| it.kind == device.kind).count() == 1;
            let device = if is_alone { device.kind.noun().to_owned() } else { device.name.clone() };
            Rate { device, per_second, condition }
        })
        .collect()
    }
}

/// Estimates how fast devices write text. With benchmark `rows`, there is an estimate for each device whose
/// bandwidth was measured. Without them, there is one for each GPU, from the catalog's bandwidth.
fn writing_speeds(
    machine: &Machine,
    rows: Option<&[Measurement]>,
    workload: &Workload,
    library: &Library,
    db: &Knowledge,
) -> Vec<WritingSpeed> {
    let cx = Context::new(machine, db);
    let (_, diagnosis) = estimate::runner(&cx, &[]);
    let rig = Rig::new(&cx, &diagnosis, library, rows.unwrap_or_default());
    let writer = crate::wording::Writer { cx: &cx, diagnosis: &diagnosis };
    let speeds = diagnosis.devices.iter().filter_map(|device| {
        let id = device.key.to_string();
        let gb_s = match rows {
            Some(rows) => bench::bandwidth(rows, &id, device.key.kind == Kind::Cpu)?,
            None if device.key.kind == Kind::Gpu => rig.gpus.first()?.pace?.gb_s,
            None => return None,
        };
        let alone = estimate::on_one_device(&rig, device.key, workload)?;
        Some(WritingSpeed {
            device: rows.map(|_| id),
            name: writer.device_name(device),
            gb_s,
            generate: alone.outcome.speeds?.generate,
            condition: writer.condition_of_speed(&alone),
        })
    });
    speeds.collect()
}
