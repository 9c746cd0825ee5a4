//! What a newcomer sees at 900×600 without scrolling, on every machine of `tests/machines/`.

use super::*;
use crate::properties::machines::{MACHINES, assert_none};
use crate::report::Report;
use crate::ui::Wanted;

#[test]
fn the_first_command_is_in_sight() {
    let (mut breaches, mut commands) = (Vec::new(), 0);
    for it in MACHINES.iter() {
        for goal in [None, it.goals.last().cloned()] {
            let report = Report::new(it.machine.clone(), &testing::database(), goal.as_slice());
            let (machine, wanted) = (it.machine.clone(), Wanted::goal(goal.clone()));
            let mut harness = window_around(|ctx| Shared { wanted, ..testing::shared(ctx, machine) });
            wait_for(&mut harness, &report.assessment.headline);
            testing::settle(&mut harness);
            if let Some(copy) = harness.query_all_by_label("Copy").next() {
                commands += 1;
                if copy.rect().bottom() > 600.0 {
                    breaches.push(format!("{} for {goal:?}: at {}", it.name, copy.rect().bottom()));
                }
            }
        }
    }
    assert!(commands > MACHINES.len(), "{commands}");
    assert_none(&breaches);
}
