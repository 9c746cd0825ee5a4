//! Boards: a CPU, graphics, shared memory and a system in one part, such as a Mac or a Jetson.
//!
//! Their names are not a series followed by a number, so the index of models cannot find them. They are found
//! by a model name such as `M4` with a word such as `MacBook` nearby.

use std::ops::Range;

use super::{Catalog, CpuPart, Model};
use crate::machine::{DeviceId, Hardware};

/// A family's word, such as `MacBook`, may be at most this many tokens from the model, as in
/// `MacBook Pro 14 with M4`.
const NEAR_TOKENS: usize = 8;

/// Splits text into runs of letters and runs of digits, in lower case, each with its byte range. `RPi5` gives
/// `rpi` and `5`.
pub(super) fn tokens(text: &str) -> Vec<(String, Range<usize>)> {
    let mut tokens: Vec<(String, Range<usize>)> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_ascii_alphanumeric()) {
        match tokens.last_mut() {
            Some((token, bytes))
                if bytes.end == at
                    && token.ends_with(|last: char| last.is_ascii_digit() == c.is_ascii_digit()) =>
            {
                token.push(c.to_ascii_lowercase());
                bytes.end += 1;
            }
            _ => tokens.push((c.to_ascii_lowercase().into(), at..at + 1)),
        }
    }
    tokens
}

pub(super) fn bare_tokens(text: &str) -> Vec<String> {
    tokens(text).into_iter().map(|(token, _)| token).collect()
}

/// Where `wanted` stands among `tokens`.
pub(super) fn positions_of<'a>(
    wanted: &'a [String],
    tokens: &'a [(String, Range<usize>)],
) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_wanted = move |run: &[(String, Range<usize>)]| run.iter().map(|(token, _)| token).eq(wanted);
    let runs = tokens.windows(wanted.len().max(1)).enumerate();
    runs.filter(move |(_, run)| is_wanted(run)).map(|(at, run)| at..at + run.len())
}

/// Tells Intel's `Core m3` and `m3-7Y32` from Apple's M3.
fn is_intels(text: &str, name: &Range<usize>) -> bool {
    (text[..name.start].ends_with("Core ") && text[name.start..].starts_with('m'))
        || matches!(text.as_bytes()[name.end..], [b'-', b'0'..=b'9', b'Y' | b'y', ..])
}

impl Catalog {
    /// The board that a text names, with the byte range of its model. The longest name wins, so `M4 Pro` is
    /// not read as `M4`.
    pub(super) fn board_in(&self, text: &str) -> Option<(&Model, Range<usize>)> {
        let tokens = tokens(text);
        let found = self.board_names.iter().flat_map(|name| {
            let is_in_family = |run: &Range<usize>| {
                let near =
                    &tokens[run.start.saturating_sub(NEAR_TOKENS)..tokens.len().min(run.end + NEAR_TOKENS)];
                let has_any = |words: &[String]| near.iter().any(|(token, _)| words.contains(token));
                has_any(&name.family.needed)
                    && !has_any(&name.family.excluded)
                    && tokens.get(run.end).is_none_or(|(next, _)| !name.family.grades.contains(next))
            };
            // Tokens ignore punctuation and spaces, so the text itself must show that the name is a whole
            // word. `M.2 SSD`, `M1000` and `Core m3-7Y32` name no Apple chip, but `M4 24GB` does.
            let is_whole = |run: &Range<usize>| {
                let bytes = tokens[run.start].1.start..tokens[run.end - 1].1.end;
                !text[bytes.clone()].contains(|c| c == '.' || (c == ' ' && name.is_one_word))
                    && !text[bytes.end..].starts_with(|c: char| c.is_ascii_alphanumeric())
                    && !is_intels(text, &bytes)
                    && !text[..bytes.start].ends_with(|c: char| c.is_ascii_alphanumeric())
            };
            let runs: Vec<_> = positions_of(&name.tokens, &tokens)
                .filter(|run| is_in_family(run) && is_whole(run))
                .collect();
            runs.into_iter().map(move |run| (name, run))
        });
        let (name, run) = found.max_by_key(|(_, run)| (run.len(), std::cmp::Reverse(run.start)))?;
        Some((&self.models[name.model], tokens[run.start].1.start..tokens[run.end - 1].1.end))
    }

    /// The same for text that is known to be a name, where `M4 Pro` needs no `Apple` beside it.
    pub(super) fn board_named(&self, name: &str) -> Option<(&Model, Range<usize>)> {
        self.board_in(name).or_else(|| {
            let bare = bare_tokens(super::amounts::before_memory(name));
            let found = self.board_names.iter().find(|known| known.tokens == bare && !name.contains('.'))?;
            // A name that also belongs to another device means that device: a bare `M4` is NVIDIA's Tesla M4.
            let model = &self.models[found.model];
            let own_chip = model.part().cpu().and_then(|part| part.igpu.known()?.chip.clone());
            self.hardware(name).iter().all(|device| device.chip == own_chip).then_some((model, 0..name.len()))
        })
    }

    /// The board that this GPU is sold on, if it is never sold separately. A GH200 always comes with a Grace
    /// CPU.
    pub fn board_with(&self, gpu: DeviceId) -> Option<CpuPart> {
        let mut boards = self.board_names.iter().map(|name| &self.models[name.model]);
        let model = boards.find(|model| model.board().is_some_and(|board| board.gpu_ids.contains(&gpu)))?;
        model.part().cpu().cloned()
    }

    /// Whether this GPU exists only as part of a board. Naming the GPU alone must not add it to some other
    /// machine.
    pub(super) fn is_never_sold_alone(&self, device: &Hardware) -> bool {
        let boards = self.board_names.iter().filter_map(|name| self.models[name.model].part().cpu().cloned());
        let mut without_ids =
            boards.filter(|part| part.board.as_ref().is_some_and(|board| board.gpu_ids.is_empty()));
        device.chip.is_some()
            && device.pci_id.is_none()
            && without_ids.any(|part| part.igpu.known().is_some_and(|own| own.chip == device.chip))
    }

    /// If the name is of a kind of part that the catalog leaves out, says so. The text is written to follow
    /// the word "is": `a storage drive, and infercheck does not judge that kind of part`.
    pub fn kind_not_covered(&self, name: &str) -> Option<String> {
        let named = tokens(name);
        let is_named = |words: &String| positions_of(&bare_tokens(words), &named).next().is_some();
        let kind = self.not_covered.iter().find(|kind| kind.words.iter().any(is_named))?;
        let advice = kind.advice.as_deref().unwrap_or("and infercheck does not judge that kind of part");
        Some(format!("{}, {advice}", kind.what))
    }
}
