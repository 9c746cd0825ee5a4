//! The list of steps, as a card for each under a heading for each run.

use std::collections::HashSet;

use itertools::Itertools;

use crate::assess::{Severity, Status};
use crate::render::page::{Block, Card, Cell, Line, Section};
use crate::report::{Assessment, Fix, Step};
use crate::steps::distinct;
use crate::wording::steps::{advice_label, heading};
use crate::wording::{Said, words};

/// Eight GPUs with one fault give eight sentences that differ only in a number.
const MAX_ALIKE_LINES: usize = 4;

/// `in_full` adds the evidence and every source.
pub fn sections(assessment: &Assessment, steps: &[Step], in_full: bool, said: &mut Said) -> Vec<Section> {
    let section = |run: &[Step]| {
        let first = run.first()?;
        let section = Section::new(
            heading(first.topic()),
            run.iter().map(|step| card(assessment, step, in_full, said)),
        );
        Some(if first.is_optional() { section.folded() } else { section })
    };
    steps.chunk_by(|a, b| a.topic() == b.topic()).filter_map(section).collect()
}

fn card(assessment: &Assessment, step: &Step, in_full: bool, said: &mut Said) -> Block {
    let findings = || assessment.findings_at(&step.findings);
    let scope = [
        words::id_ranges(step.devices.iter().map(String::as_str)),
        words::list(assessment.runtime_names(step)),
    ];
    // In an overview, the runtimes beside the title are enough to say what else cannot work.
    let others = findings().filter(|_| in_full || *step.severity != Severity::Blocker);
    let others = others.unique_by(|finding| if in_full { &finding.summary } else { &finding.title });
    let mut reasons = HashSet::new();
    let others = distinct(others.map(|finding| {
        if in_full && reasons.insert(&finding.reason) { &finding.summary } else { &finding.title }
    }));
    let others = others.get(1..).unwrap_or_default();
    let evidence = distinct(findings().flat_map(|finding| &finding.evidence).filter(|_| in_full));
    let own_evidence = findings().next().map_or(0, |first| first.evidence.len());
    let sources = findings().flat_map(|finding| &finding.sources).unique();
    let card = Card::new(Cell { status: status_of(*step.severity), ..step.title.as_str().into() })
        .field("Affects", [Line::text(scope.iter().filter(|part| !part.is_empty()).join(": "))])
        .field("Why", said.once(findings().next().map(|first| &*first.reason)).into_iter().map(Line::text))
        .field("Also", capped(others, if in_full { MAX_ALIKE_LINES } else { 1 }))
        .field("Evidence", capped(&evidence, own_evidence.max(MAX_ALIKE_LINES)))
        .field(advice_label(step.topic()), fix_lines(&step.fix(), said))
        .field("Source", sources.take(if in_full { usize::MAX } else { 1 }).map(|url| Line::link(url)));
    Block::Card(card)
}

/// A command stands right below the sentence that asks for it, so that a check is not taken for the fix.
pub fn fix_lines(fix: &Fix, said: &mut Said) -> Vec<Line> {
    let text = said.once(fix.text.lines()).into_iter().map(Line::text);
    let if_confirmed = said.once(fix.if_confirmed.lines()).into_iter().map(Line::text);
    text.chain(fix.commands.iter().map(Line::command)).chain(if_confirmed).collect()
}

/// The status whose icon and colour a finding takes.
pub fn status_of(severity: Severity) -> Option<Status> {
    match severity {
        Severity::Blocker => Some(Status::Unsupported),
        Severity::Fault => Some(Status::Fixable),
        Severity::Doubt => Some(Status::Unknown),
        Severity::Caveat => None,
    }
}

fn capped(texts: &[&String], most: usize) -> Vec<Line> {
    let shown = if texts.len() > most + 1 { most } else { texts.len() };
    let rest = (shown < texts.len()).then(|| Line::text(format!("and {} more", texts.len() - shown)));
    texts[..shown].iter().map(|&text| Line::text(text)).chain(rest).collect()
}
