//! Wraps and colours words for a terminal.

use console::Style;
use textwrap::core::display_width;

use super::blocks::Cell;
use super::printable::printable;
use crate::assess::{Certainty, Status};

pub(super) const INDENT: &str = "  ";

/// Where text is going. The default is a file or a pipe: no colour, and sentences left whole for `grep`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    pub columns: Option<usize>,
    pub colour: bool,
}

/// A word and its look, so that lines can be measured before they are coloured.
pub(super) type Word = (String, Style);

impl Screen {
    /// Breaks only between words, so that paths and addresses can be copied.
    pub(super) fn wrap(self, words: &[Word], columns: usize, hanging: &str) -> Vec<String> {
        let mut lines: Vec<Vec<Word>> = Vec::new();
        let mut used = 0_usize;
        for (word, style) in words {
            let width = display_width(word);
            match lines.last_mut().filter(|_| used + 1 + width <= columns) {
                Some(line) => {
                    used += 1 + width;
                    match line.last_mut().filter(|(_, last)| last == style) {
                        Some((run, _)) => run.extend([" ", word]),
                        None => line.push((word.clone(), style.clone())),
                    }
                }
                None => {
                    let lead = if lines.is_empty() { "" } else { hanging };
                    used = lead.len() + width;
                    lines.push(vec![(format!("{lead}{word}"), style.clone())]);
                }
            }
        }
        let painted = |line: &Vec<Word>| line.iter().map(|(run, style)| self.paint(run, style)).collect();
        lines.iter().map(painted).map(|runs: Vec<_>| runs.join(" ")).collect()
    }

    pub(super) fn paint(self, text: &str, style: &Style) -> String {
        style.clone().force_styling(self.colour).apply_to(text).to_string()
    }
}

/// Keeps a cell's later lines clear of its icon.
pub(super) fn hanging(cell: &Cell) -> &'static str {
    if cell.status.is_some() { INDENT } else { "" }
}

pub(super) fn words(cell: &Cell, style: Style) -> Vec<Word> {
    let style = match cell.status {
        None => style,
        Some(Status::Works) => match cell.certainty {
            Some(Certainty::Proven) => style.green().bold(),
            Some(Certainty::Estimated) => style.cyan(),
            Some(Certainty::Supported) | None => style.green(),
        },
        Some(Status::Fixable) => style.yellow(),
        Some(Status::Unknown) => style.magenta(),
        Some(Status::Unsupported) => style.red(),
        Some(Status::Absent) => style.dim(),
    };
    let note = if cell.note.is_empty() { String::new() } else { format!("({})", printable(&cell.note)) };
    let split = |text: &str, style: Style| -> Vec<Word> {
        text.split_whitespace().map(|word| (word.to_owned(), style.clone())).collect()
    };
    [split(&cell.marked(), style), split(&note, Style::new().dim())].concat()
}
