//! What a page is made of.

use super::chart::Chart;
use super::printable::printable;
use crate::assess::{Certainty, Status};

#[derive(Debug, Default)]
pub struct Page {
    /// What kind of page this is: `infercheck report`.
    pub title: String,
    /// The answer.
    pub headline: String,
    /// Small print below the answer: where the facts are from.
    pub about: Vec<String>,
    /// Those without blocks are left out.
    pub sections: Vec<Section>,
}

impl Page {
    pub(super) fn filled_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| !section.blocks.is_empty())
    }
}

#[derive(Debug)]
pub struct Section {
    /// Empty for none.
    pub title: String,
    /// Markdown and HTML show only the title until it is clicked.
    pub folded: bool,
    pub blocks: Vec<Block>,
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { title: title.into(), folded: false, blocks: blocks.into_iter().collect() }
    }

    pub fn folded(self) -> Self {
        Self { folded: true, ..self }
    }
}

#[derive(Debug)]
pub enum Block {
    Paragraph(String),
    /// Small print.
    Aside(String),
    /// Names the table below it.
    Caption(String),
    Table(Table),
    Card(Card),
    /// Shown in HTML alone, so a table must give the same figures.
    Charts(Vec<Chart>),
}

/// Every row has a cell for each column, and its first cell names it.
#[derive(Debug)]
pub struct Table {
    pub header: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// The table as a block, unless it has no rows.
    pub fn block(header: impl IntoIterator<Item = impl Into<Cell>>, rows: Vec<Vec<Cell>>) -> Option<Block> {
        let header = header.into_iter().map(Into::into).collect();
        (!rows.is_empty()).then_some(Block::Table(Self { header, rows }))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub text: String,
    /// Gives the text an icon and a colour.
    pub status: Option<Status>,
    /// Tells one yes from another.
    pub certainty: Option<Certainty>,
    /// Small print after the text.
    pub note: String,
}

impl Cell {
    pub fn status(status: Status, text: impl Into<String>) -> Self {
        Self { text: text.into(), status: Some(status), ..Self::default() }
    }

    pub fn with_certainty(self, certainty: Option<Certainty>) -> Self {
        Self { certainty, ..self }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub(super) fn icon(&self) -> Option<char> {
        self.status.map(|status| match status {
            Status::Works => '✓',
            Status::Fixable => '!',
            Status::Unknown => '?',
            Status::Unsupported => '✗',
            Status::Absent => '–',
        })
    }

    /// The text behind its icon, since colour is never the only sign.
    pub(super) fn marked(&self) -> String {
        format!("{}{}", self.icon().map(|icon| format!("{icon} ")).unwrap_or_default(), printable(&self.text))
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// One subject, such as a fault, with labelled lines below it.
#[derive(Debug)]
pub struct Card {
    pub title: Cell,
    pub fields: Vec<Field>,
}

impl Card {
    pub fn new(title: impl Into<Cell>) -> Self {
        Self { title: title.into(), fields: Vec::new() }
    }

    /// A field without lines is left out.
    pub fn field(mut self, label: &'static str, lines: impl IntoIterator<Item = Line>) -> Self {
        let lines: Vec<_> = lines.into_iter().filter(|line| *line != Line::text("")).collect();
        if !lines.is_empty() {
            self.fields.push(Field { label, lines, is_a_chain: false });
        }
        self
    }

    /// A field whose lines follow from one another, as layers and releases do. HTML draws them across.
    pub fn chain(self, label: &'static str, lines: impl IntoIterator<Item = Line>) -> Self {
        let before = self.fields.len();
        let mut card = self.field(label, lines);
        card.fields[before..].iter_mut().for_each(|field| field.is_a_chain = true);
        card
    }
}

#[derive(Debug)]
pub struct Field {
    pub label: &'static str,
    pub lines: Vec<Line>,
    pub is_a_chain: bool,
}

#[derive(Debug, PartialEq)]
pub enum Line {
    Text(Cell),
    /// Never wrapped, so that it can be copied.
    Command(String),
    Link(String),
}

impl Line {
    pub fn text(text: impl Into<Cell>) -> Self {
        Self::Text(text.into())
    }

    pub fn command(command: impl Into<String>) -> Self {
        Self::Command(command.into())
    }

    /// A saved report can name anything as a source; only a plain web address becomes a link.
    pub fn link(url: &str) -> Self {
        let is_web = url.starts_with("https://") || url.starts_with("http://");
        let is_plain = url.chars().all(|c| c.is_ascii_graphic() && !"<>\"`\\".contains(c));
        if is_web && is_plain { Self::Link(url.to_owned()) } else { Self::text(url) }
    }
}
