//! Gives steps to a report that was saved before reports had them. Its verdicts and words stay as they are.

use std::collections::{HashMap, HashSet};

use super::format1::{Assessment, Finding, Fix, Open};
use crate::db::BUILT_IN_OPTIONAL_FIXES;
use crate::steps::{self, FindingOutline, Outline, Question};

impl Assessment {
    pub(super) fn add_steps(&mut self, question: Question<'_>) {
        for finding in self.findings.iter_mut().filter(|finding| finding.title.is_empty()) {
            finding.title.clone_from(&finding.summary);
        }
        let outline = Outline {
            devices: self.device_outlines(),
            verdicts: self.verdict_outlines(),
            findings: self.finding_outlines(question),
        };
        let plan = steps::plan(&outline, question, &BUILT_IN_OPTIONAL_FIXES);
        let with_fix = |step: steps::Step| {
            // The longer fixes add alternatives that suit only some of the step's runtimes.
            let fix =
                self.findings_at(&step.findings).map(|it| &it.fix).min_by_key(|fix| fix.text.len()).cloned();
            (step.kind, step.findings, fix.unwrap_or_default())
        };
        let steps: Vec<_> = plan.steps.into_iter().map(with_fix).collect();
        self.about = (&plan.about).into();
        self.set_steps(steps.into_iter());
    }

    /// Such a report does not name its actions. Its findings share a step if they have the same commands or,
    /// with no commands, the same advice. That can never give one device another's command.
    fn finding_outlines(&self, question: Question<'_>) -> Vec<FindingOutline> {
        let devices = self.device_positions();
        let messages: HashSet<_> = question.machine.symptoms.iter().map(|symptom| &symptom.text).collect();
        let mut first_with_fix = HashMap::new();
        let outline = |(position, finding): (usize, &Finding)| FindingOutline {
            device: finding.device.as_deref().and_then(|id| devices.get(id).copied()),
            cause: finding.cause.as_ref().and_then(Open::known).copied(),
            cause_is_open: finding.cause_is_open,
            layer: *finding.layer,
            severity: *finding.severity,
            quotes_a_message: finding.evidence.iter().any(|line| messages.contains(line)),
            is_program_mistake: false,
            same_advice: match &finding.fix {
                Fix { commands, .. } if !commands.is_empty() => {
                    *first_with_fix.entry(commands.clone()).or_insert(position)
                }
                Fix { text, .. } if !text.is_empty() => {
                    *first_with_fix.entry(vec![text.clone()]).or_insert(position)
                }
                _ => position,
            },
        };
        self.findings.iter().enumerate().map(outline).collect()
    }
}
