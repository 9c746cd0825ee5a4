//! Which runtimes, applications and kinds of device a text mentions, and which tools' output it contains.

use crate::machine::{InstalledRuntime, Kind};
use crate::paste::certainty::Certainty;
use crate::paste::clue::{Clues, Observation};
use crate::paste::dictionary::Phrase;
use crate::paste::line::{Line, statements};
use crate::paste::pattern::pattern;

pub fn read(lines: &[Line], clues: &mut Clues) {
    let dictionary = clues.dictionary;
    for (text, line) in statements(lines) {
        // Only the writer's own words count. The collection command names every runtime, and clinfo names
        // OpenCL and ROCm on any machine.
        let is_writers = !line.is_collected && line.layout != crate::paste::line::Layout::Columns;
        for phrase in dictionary.phrases_in(&line.text) {
            let (observation, certainty) = match phrase {
                Phrase::Answer(request) => (Observation::Answered(request.id.clone()), Certainty::Shown),
                Phrase::RuntimeMark(runtime) if !line.is_collected => (named(&runtime.id), Certainty::Shown),
                Phrase::ApplicationMark(it) => (Observation::Application(it.id.clone()), Certainty::Shown),
                Phrase::RuntimeName(runtime) if is_writers => (named(&runtime.id), Certainty::Hinted),
                Phrase::ApplicationName(it) if is_writers => {
                    (Observation::Application(it.id.clone()), Certainty::Hinted)
                }
                _ => continue,
            };
            clues.add(line, certainty, observation);
        }
        if let Some(kind) = kind_spoken_of(&text, line).filter(|_| is_writers) {
            clues.add(line, Certainty::Hinted, Observation::Speaks(kind));
        }
    }
}

fn named(runtime: &str) -> Observation {
    Observation::Runtime(InstalledRuntime { runtime: runtime.into(), ..InstalledRuntime::default() })
}

/// The kind of device that a line suggests the problem is about. Nearly every report names the CPU, so the
/// CPU counts only in a form's field such as `Device: CPU`. Many lists of hardware include an NPU, so an NPU
/// counts only in such a field or in the text's first lines.
fn kind_spoken_of(text: &str, line: &Line) -> Option<Kind> {
    const OPENING_LINES: usize = 3;
    if let Some(field) = pattern!(r"(?i)^device[\w ]{0,20}: (cpu|gpu|npu)$").captures(text) {
        return field[1].parse().ok();
    }
    if pattern!(r"(?i)\bnpu\b|ai boost").is_match(text) && line.number <= OPENING_LINES {
        return Some(Kind::Npu);
    }
    pattern!(r"(?i)\b[id]?gpus?\b|\bcuda\b|\bgraphics card\b").is_match(text).then_some(Kind::Gpu)
}
