//! Which clues count when a text shows a host and its container.
//!
//! The two sides share their hardware and their kernel's drivers. Nodes, accounts, libraries and what
//! programs find are each side's own.

use super::certainty::Certainty;
use super::clue::{Clue, Observation};
use super::line::Side;
use crate::db::Signature;
use crate::machine::{Node, Symptom, System};
use crate::parts::Knowledge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Whole,
    Host,
    Container,
}

impl View {
    /// What a clue shows about this side. The clue may come from the other side: the host's distribution, for
    /// example, says nothing about the container's.
    pub fn adapt(self, clue: &Clue) -> Observation {
        let is_hosts = self == Self::Container && is_on_host(clue);
        match clue.observation.clone() {
            Observation::Symptom(symptom) => {
                let is_own = match self {
                    Self::Host => clue.place == Side::Host,
                    Self::Whole | Self::Container => !is_hosts,
                };
                Observation::Symptom(Symptom { secondhand: !is_own, ..symptom })
            }
            Observation::Node(Node { path, .. }) if is_hosts => {
                Observation::Node(Node { path, ..Node::default() })
            }
            Observation::System(System { os, .. }) if is_hosts => {
                Observation::System(System { os, ..System::default() })
            }
            other => other,
        }
    }
}

/// Returns one view, or the host and the container with the one to fix first at the front.
pub fn by_side<'a>(clues: Vec<&'a Clue>, db: &Knowledge) -> Vec<(View, Vec<&'a Clue>)> {
    let has = |wanted: &dyn Fn(&Clue) -> bool| clues.iter().any(|clue| wanted(clue));
    let is_inside = |clue: &Clue| clue.place == Side::Container;
    let is_failure = |clue: &Clue| clue.signature(db).is_some_and(Signature::is_failure);
    // nvidia-smi's table above a container's failure is nearly always the host's.
    let fails_inside = has(&|clue| is_inside(clue) && is_failure(clue));
    let is_outside = |clue: &Clue| {
        is_on_host(clue)
            || (fails_inside && !is_inside(clue) && matches!(clue.observation, Observation::CudaDevice(_)))
    };
    let names_container =
        has(&|clue| is_inside(clue) && matches!(clue.observation, Observation::Container(Some(_))));
    let shows_container = has(&|clue| is_inside(clue) && !is_shared(clue, db) && is_output(clue))
        || (names_container && has(&|clue| is_failure(clue) && !is_on_host(clue)));
    if !shows_container || !has(&|clue| is_outside(clue) && !is_shared(clue, db) && is_output(clue)) {
        return vec![(View::Whole, clues)];
    }

    // A node that is made on demand reaches a container only if the host has made it.
    let lists_own_nodes = has(&|clue| !is_outside(clue) && path_of(clue).is_some());
    let is_passed_on = |clue: &Clue| {
        let mut on_demand = db.kernel_modules.iter().filter(|module| module.nodes_on_demand);
        !lists_own_nodes
            && has(&|clue| matches!(clue.observation, Observation::Node(_)))
            && path_of(clue).is_some_and(|path| {
                on_demand.any(|module| module.node.as_ref().is_some_and(|prefix| path.starts_with(prefix)))
            })
    };
    let in_container = |clue: &&Clue| match clue.observation {
        Observation::Container(ref engine) => engine.is_some(),
        Observation::Symptom(_) | Observation::System(_) => true,
        _ => !is_outside(clue) || is_shared(clue, db) || is_passed_on(clue),
    };
    let on_host = |clue: &&Clue| match clue.observation {
        Observation::Container(ref engine) => engine.is_none(),
        _ => !is_inside(clue) || is_shared(clue, db),
    };
    let mut sides = vec![
        (View::Container, clues.iter().copied().filter(in_container).collect()),
        (View::Host, clues.iter().copied().filter(on_host).collect()),
    ];
    if has(&|clue| {
        is_on_host(clue) && (is_failure(clue) || matches!(clue.observation, Observation::Missing(_)))
    }) {
        sides.reverse();
    }
    sides
}

fn is_on_host(clue: &Clue) -> bool {
    let is_message = matches!(clue.observation, Observation::Symptom(_));
    clue.place == Side::Host || (clue.place == Side::NearHost && !is_message)
}

fn is_output(clue: &Clue) -> bool {
    clue.certainty == Certainty::Shown
}

/// Whether it holds on both sides, wherever it was seen.
fn is_shared(clue: &Clue, db: &Knowledge) -> bool {
    use Observation::*;
    match &clue.observation {
        Cpu(_) | Device(..) | BareBus | WholeBus | CudaDriver(_) | NvidiaModule(_) => true,
        Kernel(_) | Architecture(_) | Wsl | VirtualMachine(_) | SecureBoot(_) => true,
        Application(_) | Answered(_) | Speaks(_) => true,
        // People name the container's runtime anywhere in their text.
        Runtime(_) => clue.place != Side::Host,
        Package(package) => (db.drivers.iter().filter(|driver| driver.brings_kernel_module))
            .flat_map(|driver| &driver.packages)
            .any(|name| package.name.starts_with(name)),
        _ => false,
    }
}

fn path_of(clue: &Clue) -> Option<&str> {
    match &clue.observation {
        Observation::Node(Node { path, .. }) | Observation::Listed(path) | Observation::Missing(path) => {
            Some(path)
        }
        _ => None,
    }
}
