//! Lays a fleet out for people and for spreadsheets.

use super::format::{Document, Format};
use super::page::{Block, Card, Cell, Line, Page, Section, Table};
use super::report::steps::{fix_lines, status_of};
use crate::assess::Status;
use crate::compare::fleet::{Fleet, GoalOutcome, Member, SharedFault};
use crate::steps::grouped;
use crate::wording::steps::advice_label;
use crate::wording::{Said, words};

/// A list of machines is cut after this many. JSON and CSV name them all.
const MAX_NAMES: usize = 12;
const MAX_NAMES_IN_HTML: usize = 200;
const MAX_ODDITIES: usize = 5;
const MAX_CARDS: usize = 30;

impl Document for Fleet {
    fn page(&self, format: Format) -> Page {
        let most = if format == Format::Html { MAX_NAMES_IN_HTML } else { MAX_NAMES };
        let mut sections = vec![
            Section::new("Faults", self.fault_cards(most)),
            Section::new("Odd ones out", self.odd_cards(most)),
            Section::new("Not read", self.unread_table(most)),
            Section::new("Optional", self.optional_cards(most)).folded(),
        ];
        // For one goal this table is the answer. For every runtime it is long, and the faults come first.
        let place = if self.goals.len() == 1 { 0 } else { sections.len() };
        sections.insert(place, Section::new("Machines by goal", self.by_goal(most)));
        Page { title: "infercheck fleet".into(), headline: self.headline(), about: self.about(), sections }
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let header = [
            "machine", "status", "label", "goal", "devices", "working", "causes", "hardware", "odd",
            "created",
        ];
        let mut rows = vec![Vec::from(header.map(String::from))];
        for member in &self.machines {
            rows.extend(member.answers.iter().map(|answer| {
                vec![
                    member.name.clone(),
                    answer.status.to_string(),
                    answer.label.clone(),
                    answer.goal.goal.clone(),
                    answer.devices.to_string(),
                    answer.working.to_string(),
                    answer.causes.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
                    member.hardware.clone(),
                    words::list(member.odd.iter().map(|odd| &odd.what)),
                    member.created.clone(),
                ]
            }));
        }
        rows.extend(
            self.unread
                .iter()
                .map(|unread| vec![unread.file.clone(), "unread".into(), unread.problem.clone()]),
        );
        rows.iter_mut().for_each(|row| row.resize(header.len(), String::new()));
        rows
    }
}

impl GoalOutcome {
    pub fn cell(&self) -> Cell {
        let (status, text, note) = self.in_brief();
        Cell::status(status, text)
            .with_certainty(self.certainty.filter(|_| status == Status::Works))
            .with_note(note)
    }
}

impl Fleet {
    /// An old report among new ones is easily taken for today's.
    pub fn about(&self) -> Vec<String> {
        let days = || self.machines.iter().filter_map(|member| member.created.get(..10));
        let span = days().min().zip(days().max()).map(|(first, last)| match first == last {
            true => format!("Saved on {first}"),
            false => format!("Saved between {first} and {last}"),
        });
        span.into_iter().collect()
    }

    fn by_goal(&self, most: usize) -> Option<Block> {
        let mut rows = Vec::new();
        for goal in &self.goals {
            let answers =
                self.machines.iter().filter_map(|member| Some((member.answer(goal)?.cell(), member)));
            let mut alike = grouped(answers, |(cell, _)| cell.clone());
            alike.sort_by_key(|alike| alike.len());
            let is_everyone = alike.iter().map(Vec::len).sum::<usize>() == self.machines.len();
            rows.extend(alike.iter().enumerate().map(|(position, alike)| {
                let names = match alike.len() {
                    count @ MAX_NAMES.. if count == self.machines.len() => format!("all {count}"),
                    count @ MAX_NAMES.. if is_everyone && 2 * count > self.machines.len() => {
                        format!("the other {count}")
                    }
                    _ => names(alike.iter().map(|(_, member)| &member.name), most),
                };
                vec![
                    Cell::from(if position == 0 { &goal.title } else { "" }),
                    alike[0].0.clone(),
                    names.into(),
                ]
            }));
        }
        Table::block(["Goal", "Answer", "Machines"], rows)
    }

    pub fn fault_cards(&self, most: usize) -> Vec<Block> {
        Self::cards_of(self.faults.iter().filter(|fault| !fault.optional).collect(), most)
    }

    pub fn optional_cards(&self, most: usize) -> Vec<Block> {
        Self::cards_of(self.faults.iter().filter(|fault| fault.optional).collect(), most)
    }

    fn cards_of(faults: Vec<&SharedFault>, most: usize) -> Vec<Block> {
        let card = |fault: &SharedFault| {
            let SharedFault { machines, optional, finding, .. } = fault;
            let status = status_of(*finding.severity).filter(|_| !optional);
            let example = machines.first().filter(|_| machines.len() > 1).map(|name| format!("as on {name}"));
            let note = words::list(finding.cause.iter().map(ToString::to_string).chain(example));
            Card::new(Cell { text: finding.title.clone(), status, note, certainty: None })
                .field("Why", [Line::text(&finding.reason)])
                .field("Machines", [Line::text(names(machines.iter(), most))])
                .field(advice_label(fault.topic()), fix_lines(&finding.fix, &mut Said::default()))
                .field("Source", finding.sources.first().map(|url| Line::link(url)))
        };
        first_cards(faults.into_iter().map(card), "fault")
    }

    pub fn odd_cards(&self, most: usize) -> Vec<Block> {
        let odd = self.machines.iter().filter(|member| !member.odd.is_empty());
        let card = |alike: Vec<&Member>| {
            let oddities = &alike[0].odd;
            let lines = oddities.iter().take(MAX_ODDITIES).map(|odd| {
                Line::text(
                    Cell::from(format!("{}: {}", odd.what, odd.has))
                        .with_note(format!("usually {}", odd.usual)),
                )
            });
            let rest = oddities
                .len()
                .checked_sub(MAX_ODDITIES + 1)
                .map(|rest| Line::text(format!("and {} more", rest + 1)));
            Card::new(names(alike.iter().map(|member| &member.name), most))
                .field("Differs", lines.chain(rest))
        };
        first_cards(grouped(odd, |&member| &member.odd).into_iter().map(card), "odd one")
    }

    pub fn unread_table(&self, most: usize) -> Option<Block> {
        let alike = grouped(&self.unread, |&unread| &unread.problem);
        let rows = alike.iter().map(|alike| {
            vec![names(alike.iter().map(|unread| &unread.file), most).into(), Cell::from(&alike[0].problem)]
        });
        Table::block(["File", "Why"], rows.collect())
    }
}

fn names<'a>(names: impl ExactSizeIterator<Item = &'a String>, most: usize) -> String {
    let total = names.len();
    let shown = words::list(names.take(most));
    if total > most { format!("{shown} and {} more", total - most) } else { shown }
}

fn first_cards(cards: impl ExactSizeIterator<Item = Card>, noun: &str) -> Vec<Block> {
    let rest = cards.len().saturating_sub(MAX_CARDS);
    let rest = (rest > 0).then(|| {
        Block::Aside(format!("JSON also lists {}.", words::count(rest, &format!("further {noun}"))))
    });
    cards.take(MAX_CARDS).map(Block::Card).chain(rest).collect()
}
