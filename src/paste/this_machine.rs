//! Combines a text's errors with a scan, for a user who says that they happened on the scanned machine.

use super::Explanation;
use crate::db::Database;
use crate::machine::{HintTopic, Machine};

impl Explanation {
    /// The errors, the program and its release still come from the text.
    pub fn on_scanned(mut self, scanned: &Machine, db: &Database) -> Self {
        let told = std::mem::take(&mut self.machine);
        let may_be_inside = told.system.container.known().is_some()
            || db.application_of(&told).is_some_and(|application| application.in_container)
            || told.is_hinted(HintTopic::Container)
            || (told.may_be_under_wsl() && !scanned.system.wsl2);
        let (mut machine, settled): (_, &[HintTopic]) = if may_be_inside {
            // A container and WSL have drivers and device nodes of their own, which the scan did not see.
            let parts = Machine { cpu: scanned.cpu.clone(), hardware: scanned.hardware.clone(), ..told };
            (parts, &[HintTopic::Cpu, HintTopic::Device])
        } else {
            let mut whole = Machine { symptoms: told.symptoms, account: told.account, ..scanned.clone() };
            // The program may run in another Python than the one that was scanned.
            for named in told.software.runtimes {
                let is_exact = named.version.is_some() || named.build.is_some();
                if is_exact || whole.software.runtime(&named.runtime).is_none() {
                    whole.software.runtimes.retain(|installed| installed.runtime != named.runtime);
                    whole.software.runtimes.push(named);
                }
            }
            let settled = &[
                HintTopic::Cpu,
                HintTopic::Device,
                HintTopic::Version,
                HintTopic::System,
                HintTopic::VirtualMachine,
            ];
            (whole, settled)
        };
        machine
            .account
            .iter_mut()
            .for_each(|account| account.hints.retain(|hint| !settled.contains(&hint.topic)));
        Self { machine, ..self }
    }
}
