//! Raises a doubt about a Windows driver that is older than any that the runtime's makers mention. They state
//! no real minimum, so such a driver may still work.

use super::route::ApiRoute;
use super::walk::Walk;
use crate::assess::entry::Entry;
use crate::assess::finding::Finding;
use crate::assess::problem::{DriverSign, Problem};
use crate::assess::resolved_goal::ResolvedGoal;
use crate::db::{Cause, Layer, TestedDriver};
use crate::machine::Version;

pub fn older_than_tested<'c>(
    ApiRoute { subject, api, .. }: ApiRoute<'c>,
    goal: &ResolvedGoal<'c>,
    walk: &Walk<'c>,
) -> Option<Finding<'c>> {
    let matched = walk.driver.filter(|_| !walk.is_stopped())?;
    let applies = |tested: &&TestedDriver| {
        (&tested.driver, tested.api) == (&matched.driver.id, api)
            && goal.version.as_ref().is_none_or(|version| tested.releases.contains(version))
    };
    let tested = goal.runtime.tested_drivers.iter().find(applies)?;
    let by_version = || {
        let (has, wanted) =
            (Version::find(subject.device.hardware.driver_release.as_deref()?)?, tested.version.as_ref()?);
        (has < *wanted).then_some(DriverSign::Version { has, wanted })
    };
    let by_library = || {
        let [has, wanted] = tested.library_replaced.as_ref()?;
        let is_there = |name| subject.cx.machine.library(name).known().is_some();
        (is_there(has) && !is_there(wanted)).then_some(DriverSign::Library { has, wanted })
    };
    let sign = by_version().or_else(by_library)?;
    let problem = Problem::DriverOlderThanTested { runtime: Entry(goal.runtime), sign };
    let finding = subject.doubt(Layer::ComputeDriver, problem).causes(&[Cause::DriverTooOld]);
    Some(finding.advise_upgrading(matched).sources(&tested.sources))
}
