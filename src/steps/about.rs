//! What the reader came to ask, and so what a report leads with.

use itertools::Itertools;

use super::outline::{Outline, VerdictOutline};
use crate::assess::{Goal, Status};
use crate::machine::{Kind, Machine, Origin, RuntimeId};

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub machine: &'a Machine,
    pub goals: &'a [Goal],
}

/// A field is None if neither a goal nor a pasted text names it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    pub application: Option<String>,
    pub runtime: Option<RuntimeId>,
    pub kind: Option<Kind>,
}

impl Question<'_> {
    /// The first goal, or else what a pasted text is about. If a text names several runtimes and singles none
    /// out, it is taken to be about the first that needs a fix or whose status is unknown. A scan is about no
    /// runtime in particular.
    pub fn about(self, outline: &Outline<'_>) -> About {
        let account = self.machine.account.as_ref();
        let application = account.and_then(|account| account.application.clone());
        let kind = account.and_then(|account| account.kind).or_else(|| kind_in_messages(outline));
        if let Some(goal) = self.goals.first() {
            let kind = goal.kind.or(kind);
            let of_application = outline.verdicts.iter().filter(|it| it.application == Some(&*goal.runtime));
            return match of_application
                .min_by_key(|it| (it.status > Status::Unknown, it.kind == Kind::Cpu, it.status))
            {
                Some(best) => About {
                    application: best.application.map(str::to_owned),
                    runtime: Some(best.runtime.into()),
                    kind,
                },
                None => About { application, runtime: Some(goal.runtime.clone()), kind },
            };
        }
        let in_trouble =
            outline.verdicts.iter().filter(|it| matches!(it.status, Status::Fixable | Status::Unknown));
        let in_trouble: Vec<_> = in_trouble
            .filter(|it| it.application.is_none())
            .map(|verdict| verdict.runtime)
            .unique()
            .collect();
        let named = self.machine.software.runtimes.iter();
        let runtime = named.map(|named| &named.runtime).min_by_key(|id| !in_trouble.contains(&&***id));
        // What a scan finds installed is not what anybody has asked about.
        let runtime = runtime.filter(|_| self.machine.origin == Origin::Paste);
        About { application, runtime: account.and_then(|it| it.runtime.as_ref()).or(runtime).cloned(), kind }
    }

    /// Whether somebody asked for this verdict's subject, has it installed, or names it in a pasted text. A text
    /// that names an application asks about that, and not about the runtime beneath it.
    pub(super) fn wants(self, verdict: &VerdictOutline<'_>, outline: &Outline<'_>) -> bool {
        !self.goals.is_empty()
            || verdict.application.is_some()
            || (self.machine.software.runtime(verdict.runtime).is_some() && !outline.has_application())
    }

    /// Whether the reader has said which runtimes matter. What a scan finds installed does not say that,
    /// because the reader may be about to install another.
    pub(super) fn names_its_runtimes(self) -> bool {
        !self.goals.is_empty() || (self.is_a_paste() && !self.machine.software.runtimes.is_empty())
    }

    pub(super) fn is_a_paste(self) -> bool {
        self.machine.origin == Origin::Paste
    }
}

/// The kind of device that the error messages were traced to, if that is only one.
fn kind_in_messages(outline: &Outline<'_>) -> Option<Kind> {
    let quotes_a_message = |&at: &usize| outline.findings.get(at).is_some_and(|it| it.quotes_a_message);
    let verdicts = outline.verdicts.iter().filter(|verdict| verdict.findings.iter().any(quotes_a_message));
    verdicts.map(|verdict| verdict.kind).all_equal_value().ok()
}
