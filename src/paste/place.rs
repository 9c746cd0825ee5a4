//! Marks which lines come from a host and which from its container, by prompts, commands and headings.

use super::line::{Line, Prompt, Side};
use super::pattern::pattern;

pub fn mark(lines: &mut [Line]) {
    let opens_container = |line: &Line| line.prompt == Some(Prompt::Container) || is_launch(&line.text);
    let last_opening = lines.iter().rposition(opens_container).unwrap_or(0);
    let mut place = Side::Unmarked;
    // The prompts that end the container's output. After `docker run` of a single command, that is any prompt
    // but the container's. After the container's own prompt, it is the next prompt with another host name.
    let mut ends_at: &[Prompt] = &[];
    for (position, line) in lines.iter_mut().enumerate() {
        if line.prompt == Some(Prompt::Container) {
            (place, ends_at) = (Side::Container, &[Prompt::Named]);
        } else if is_launch(&line.text) {
            let is_shell = pattern!(r"\b(?:ba|z)?sh$").is_match(&line.text);
            (place, ends_at) =
                (Side::Container, if is_shell { &[][..] } else { &[Prompt::Named, Prompt::Bare] });
        } else if let Some(prompt) = line.prompt {
            if ends_at.contains(&prompt) || (place == Side::Container && &*line.text == "exit") {
                (place, ends_at) = (if prompt == Prompt::Named { Side::Host } else { Side::NearHost }, &[]);
            } else if place == Side::Unmarked && position < last_opening {
                place = Side::NearHost;
            }
        } else if let Some(side) = heading(&line.text) {
            (place, ends_at) = (side, &[]);
        } else if place == Side::Host && pattern!(r"^(?:\S+ ){2,}\S+:$").is_match(&line.text) {
            // A phrase that ends in a colon introduces new output, which may no longer be the host's.
            place = Side::NearHost;
        }
        line.place = place;
    }
}

pub fn is_launch(text: &str) -> bool {
    pattern!(
        r"^(?:sudo )?(?:docker|podman|kubectl|apptainer|singularity)(?:[ -]compose)? (?:run|exec|logs|up)\b"
    )
    .is_match(text)
}

/// The side that a heading such as `Host` or `But inside the container:` announces. A sentence that only
/// mentions a side does not say whose output follows.
pub fn heading(text: &str) -> Option<Side> {
    let heading = pattern!(
        r"(?i)^(?:(?:(?:but|and) )?(?:on|in|inside|within|from) (?:the |my |our )?)?",
        r"(?:(?<host>host)(?: machine| system)?:?|(?:docker )?container:?|(?:docker|podman):)$",
    );
    Some(if heading.captures(text)?.name("host").is_some() { Side::Host } else { Side::Container })
}
