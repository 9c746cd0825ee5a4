//! Undoes what forums, terminals and log collectors do to text, so that readers see plain lines.

use super::line::{Layout, Line, Prompt};
use super::pattern::pattern;
use super::rows::Row;

/// Longer lines are cut at a space. The longest real ones, OpenCL's extension lists, are half this.
const MAX_LINE_BYTES: usize = 8192;
const MAX_LABEL_BYTES: usize = 80;

pub fn lines(rows: &[Row<'_>]) -> Vec<Line> {
    let mut cleaner = Cleaner::default();
    for row in rows {
        plain(&row.text).split(['\r', '\n']).for_each(|text| cleaner.add_row(row.number, text));
    }
    cleaner.lines
}

#[derive(Default)]
struct Cleaner {
    lines: Vec<Line>,
    after_label: bool,
    layout: Layout,
}

impl Cleaner {
    fn add_row(&mut self, number: usize, row: &str) {
        self.layout = layout_of(without_prefixes(row));
        let row = row.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let row = without_prefixes(&row);
        let Some(cells) = row.strip_prefix('|') else {
            return self.add_cell(number, row);
        };
        self.after_label = false;
        for cell in cells.split('|').map(str::trim) {
            self.add_cell(number, without_prefixes(cell));
            self.after_label = (1..=MAX_LABEL_BYTES).contains(&cell.len());
        }
        self.after_label = false;
    }

    fn add_cell(&mut self, number: usize, cell: &str) {
        let prompt = prompt_length(cell);
        let heading = cell.trim_start_matches('#').strip_prefix(' ').filter(|_| prompt.is_none());
        let text = heading.unwrap_or(&cell[prompt.unwrap_or(0)..]);
        let is_label = prompt.is_none() && (heading.is_some() || text.ends_with(':'));
        let prompt = prompt.map(|length| kind_of(&cell[..length]));
        for piece in unfold(text).into_iter().flat_map(shorten).map(|piece| without_prefixes(piece.trim())) {
            if piece.contains(|c: char| c.is_alphanumeric() || "[\u{fffd}".contains(c)) {
                self.lines.push(Line {
                    number,
                    text: piece.into(),
                    prompt,
                    layout: self.layout,
                    has_label: self.after_label && !is_label,
                    ..Line::default()
                });
                self.after_label = is_label && piece.len() <= MAX_LABEL_BYTES;
            }
        }
    }
}

/// Removes markup, colour codes and an issue form's own examples, and replaces typographic characters such as
/// curly quotes with plain ones.
fn plain(raw: &str) -> String {
    let markup = pattern!(
        r"\x1b\[[0-9;?]*[A-Za-z]|```(?:(?:bash|console|json|python|sh|shell|text|txt)\b)?|`|\*\*",
        r"|</?(?:b|code|details|em|p|pre|strong|summary)>|<!--[^>]{0,400}>|[(\[]e\.g\.[^)\]]{0,200}[)\]]",
        r"|^[ >]*[-*] \[ \].*",
    );
    let mut text = markup.replace_all(raw, "").into_owned();
    if text.contains(['<', '&', '\\']) {
        let breaks = [("<br>", "\n"), ("<br/>", "\n"), ("<br />", "\n"), ("\\|", "\u{a6}")];
        let entities = [("&nbsp;", " "), ("&gt;", ">"), ("&lt;", "<"), ("&quot;", "\""), ("&#39;", "'")];
        text = breaks.iter().chain(&entities).fold(text, |text, (from, to)| text.replace(from, to));
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\r' | '\n' => plain.push(c),
            '®' => plain.push_str("(R)"),
            '™' => plain.push_str("(TM)"),
            '…' => plain.push_str("..."),
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '‐'..='—' | '−' => plain.push('-'),
            '：' => plain.push_str(": "),
            '│' | '\u{a6}' => plain.push('|'),
            '\u{200b}'..='\u{200f}' | '\u{feff}' => {}
            '\t' => plain.push_str("    "),
            c if c.is_whitespace() || c.is_control() => plain.push(' '),
            c => plain.push(c),
        }
    }
    plain
}

/// Removes quote marks, bullets, and what journald, Docker, CI, torchrun, Ray and the kernel put before a
/// line. These known prefixes are removed even from a single line. The `prefix` module finds unknown ones by
/// comparing lines.
fn without_prefixes(mut text: &str) -> &str {
    let prefixes = pattern!(
        r"^(?:(?:>{1,2}(?: |$)|[-*•] |\d\d?\. |<\d>|\[ ?\d+\.\d+\] ?|\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,+Z-]+\]? ",
        r"|\[[\w/:., -]*\d\d:\d\d:\d\d[\w.,+ -]*\] ?|\w{3} \d\d? \d\d:\d\d:\d\d (?:\S+ )?\S+: |kernel: ",
        r"|\[ ?(?:INFO|DEBUG|WARN|WARNING|stdout|stderr) ?\] ?|(?:INFO|DEBUG):? |[a-z][\w.-]* \|(?: |$)",
        r"|\[rank\d+\]: ?|\(\w+ pid=\d+[^)]*\) ?|#\d+ \d+\.\d+ ))+",
    );
    // `clinfo | grep ...` is a command, although it starts like Docker Compose's prefix `web-1 | `.
    if pattern!(r"^\S+ \| (?:e?grep|head|tail|less)\b").is_match(text) {
        return text;
    }
    while let Some(quoted) = text.strip_prefix('>').filter(|_| !text.starts_with(">>> ")) {
        text = if quoted.trim_start().starts_with('>') {
            quoted.trim_start()
        } else {
            quoted.strip_prefix(' ').unwrap_or(quoted)
        };
    }
    &text[prefixes.find(text).map_or(0, |found| found.end())..]
}

fn layout_of(row: &str) -> Layout {
    // Some people put two spaces after a full stop, so it takes three to make a column.
    if row.trim().contains("   ") {
        Layout::Columns
    } else if row.starts_with([' ', '|']) {
        Layout::Indented
    } else {
        Layout::Flush
    }
}

fn kind_of(prompt: &str) -> Prompt {
    if pattern!(r"@(?:[0-9a-f]{12}|container)[: ]").is_match(prompt) {
        Prompt::Container
    } else if prompt.contains('@') {
        Prompt::Named
    } else {
        Prompt::Bare
    }
}

/// The length of the shell's or Python's prompt, if the text starts with one.
fn prompt_length(text: &str) -> Option<usize> {
    let prompt = pattern!(
        r"^(?:\([\w.-]+\) )?(?:[$%❯➜](?: |$)|>>> |\[?[\w.-]+@[\w.-]+[: ][^$#%]*[$#%](?: |$)",
        r"|~\S*[$#] |(?:PS )?[A-Z]:\\[^>]*> ?)",
    );
    let is_root_prompt = text.strip_prefix("# ").is_some_and(|rest| rest.starts_with(char::is_lowercase));
    if is_root_prompt { Some(2) } else { prompt.find(text).map(|found| found.end()) }
}

/// Splits output that lost its line ends, or JSON that never had any, where a tool starts a line.
fn unfold(text: &str) -> Vec<&str> {
    if text.len() < 60 {
        return vec![text];
    }
    let line_start = pattern!(
        r#"(?:^|[ ,{])(?:"(?:CL_\w+|online|platforms|raw)" ?:|\[ ?\d+\.\d{6}\]|\[\w+/[\d*]+\] |\*-\w+"#,
        r"|(?:[0-9a-f]{4}:)?[0-9a-f]{2}:[0-9a-f]{2}\.\d [A-Z3]|Bus \d{3} |Kernel (?:driver in use|modules):",
        r"|(?:description|product|vendor|physical id|bus info|version|configuration|capabilities):",
        r"|(?:Architecture|CPU op-mode\(s\)|Vendor ID|[Mm]odel name|[Ff]lags|vendor_id|cpu family|CPU family",
        r"|[Mm]odel|[Ss]tepping|bugs|Thread\(s\) per core|Virtualization|Hypervisor vendor|L1d cache) ?:",
        r"|Number of (?:platforms|devices)|Platform (?:Name|Vendor|Version|Profile|Extensions|Numeric|#)",
        r"|Device (?:Name|Vendor|Version|Type|Profile|UUID|Numeric|Extensions|Available|OpenCL C|#)",
        r"|Driver Version |NULL platform|ICD loader|Max (?:compute|clock|work)|Out-of-order|Queue properties)",
    );
    let mut starts: Vec<_> = line_start.find_iter(text).map(|found| found.start()).collect();
    if starts.len() < 3 {
        return vec![text];
    }
    starts.insert(0, 0);
    starts.push(text.len());
    starts.windows(2).map(|pair| text[pair[0]..pair[1]].trim_start_matches([',', '{'])).collect()
}

fn shorten(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = rest.floor_char_boundary(MAX_LINE_BYTES);
        let space = rest[..most].rfind(' ').filter(|at| most < rest.len() && *at > MAX_LINE_BYTES / 2);
        let piece;
        (piece, rest) = rest.split_at(space.unwrap_or(most));
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paste::line::statements;

    fn lines(text: &str) -> Vec<Line> {
        super::lines(&crate::paste::rows::split(text))
    }

    fn texts(text: &str) -> Vec<String> {
        lines(text).iter().map(|line| line.text.to_string()).collect()
    }

    #[test]
    fn what_surrounds_a_line_is_removed() {
        for pasted in [
            "> > Model  name:\u{a0}\tx",
            "```Model name: x```",
            "- **Model name:** x\r",
            "2026-01-02T03:04:05.678Z Model name: x",
            "Apr 04 16:16:55 host app[4404]: Model name: x",
            "web-1  | [    4.441778] Model name: x",
            "| Model name: x |",
            "&gt; \x1b[1mModel name:\x1b[0m x",
        ] {
            assert_eq!(texts(pasted), ["Model name: x"], "{pasted:?}");
        }
    }

    #[test]
    fn prompts_mark_commands() {
        for prompt in ["$ ", "# ", "(venv) me@box:~/a b$ ", "[me@box ~]$ ", "PS C:\\Users\\me> ", ">>> "] {
            let lines = lines(&format!("{prompt}clinfo | grep Name"));
            assert_eq!((&*lines[0].text, lines[0].is_command()), ("clinfo | grep Name", true), "{prompt}");
        }
    }

    #[test]
    fn headings_and_cells_label_what_follows() {
        let lines = lines("### OpenVINO Version\n\n2024.6\n| Kernel | 5.4 |\n| OS | x |\nend");
        let said: Vec<_> = statements(&lines).map(|(text, _)| text.into_owned()).collect();
        assert_eq!(said[1..], ["OpenVINO Version: 2024.6", "Kernel", "Kernel: 5.4", "OS", "OS: x", "end"]);
    }
}
