//! A device's verdicts do not depend on the order of the devices, or on a device that has nothing to do with
//! it.

use itertools::Itertools;

use super::machines::{DB, MACHINES, TestMachine, assert_none};
use crate::assess::{Context, assess};
use crate::machine::{Fact, Hardware, Kind, Machine, PciAddress};

/// A summary of each verdict. A device is identified by its address and name, because its id depends on the
/// order.
fn verdicts(test: &TestMachine, machine: &Machine) -> Vec<String> {
    let cx = Context::new(machine, &DB);
    let diagnosis = assess(&cx, &test.goals);
    let brief = diagnosis.verdicts.iter().filter_map(|verdict| {
        let device = diagnosis.device(verdict.device?)?;
        let answer = (verdict.status, verdict.qualifier, &verdict.causes, &verdict.release.build);
        Some(format!(
            "{} on {:?} at {:?}: {answer:?}",
            test.goals[verdict.goal?], device.name, device.address
        ))
    });
    brief.collect()
}

fn assert_verdicts_stand(change: impl Fn(&mut Machine)) {
    let breaches = MACHINES.iter().flat_map(|test| {
        let mut changed = test.machine.clone();
        change(&mut changed);
        let after = verdicts(test, &changed);
        let lost = verdicts(test, &test.machine).into_iter().filter(move |verdict| !after.contains(verdict));
        lost.map(|verdict| format!("{} lost {verdict}", test.name))
    });
    assert_none(&breaches.collect_vec());
}

#[test]
fn the_order_of_devices_changes_no_verdict() {
    assert!(MACHINES.iter().filter(|test| test.machine.hardware.len() > 1).count() > 5);
    assert_verdicts_stand(|machine| {
        machine.hardware.reverse();
        machine.nodes.present.reverse();
        if let Fact::Known(drivers) = &mut machine.opencl.drivers {
            drivers.reverse();
        }
    });
}

#[test]
fn an_unrelated_device_changes_no_verdict() {
    let server_console = ("1a03:2000", Kind::Gpu, 0x030000, "ast");
    let hailo = ("1e60:2864", Kind::Npu, 0x0b4000, "hailo");
    for (id, kind, class, module) in [server_console, hailo] {
        let device = Hardware {
            kind: Some(kind),
            pci_id: id.parse().ok(),
            pci_class: Some(class),
            address: PciAddress::parse("0000:f7:00.0"),
            kernel_driver: Fact::Known(module.to_owned()),
            ..Hardware::default()
        };
        assert_verdicts_stand(|machine| machine.hardware.insert(0, device.clone()));
    }
}
