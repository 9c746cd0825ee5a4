//! Decides whether a text may be reporting a problem.
//!
//! No list of words can recognise every complaint, so it works the other way round. A text is free of trouble
//! only if every line is known to be something else: a tool's output, names, or a plain question.

use itertools::Itertools;

use super::dictionary::Dictionary;
use super::line::{Layout, Line};
use super::pattern::pattern;
use super::place;
use super::readers::system_name;

/// Whether any line may be a complaint. Call it after the readers have claimed their lines.
pub fn may_be_told_in(lines: &[Line], dictionary: &Dictionary<'_>) -> bool {
    let runs = lines.chunk_by(|a, b| may_be_output(a) && may_be_output(b));
    let was_read = |run: &&[Line]| run.iter().any(|line| line.claimed.get() || line.is_collected);
    runs.filter(|run| !was_read(run)).flatten().any(|line| !is_plain(line, dictionary))
}

/// Readers take only a few lines of a tool's output. The lines around those count as read if they are laid
/// out as output is, and not as a sentence is.
fn may_be_output(line: &Line) -> bool {
    let sentence = pattern!(r"(?:\b[a-z]+,? ){3}[a-z]|n't\b|(?i:\b(?:not|cannot|fail\w*)\b)|[^ -~]");
    line.claimed.get()
        || line.is_collected
        || line.layout == Layout::Columns
        || (line.layout == Layout::Indented && !sentence.is_match(&line.text))
        || is_an_assignment(&line.text)
        || pattern!(r"^total \d+$|^[A-Z]\w+ : \S").is_match(&line.text)
}

fn is_an_assignment(text: &str) -> bool {
    pattern!(r"^[A-Z][A-Z\d_]*=(?:\S*|\x22[^\x22]*\x22)$").is_match(text)
}

fn is_plain(line: &Line, dictionary: &Dictionary<'_>) -> bool {
    let listed_package = pattern!(r"^[a-z][\w.\[\]-]*(?:==|>=| )\d+\.\d[\w.+-]*$|^Package Version$");
    let text = dictionary.field_value(&line.text).unwrap_or(&line.text);
    let is_heading = dictionary.field_value(&format!("{}: x", text.trim_end_matches(':'))).is_some();
    let is_typed = line.is_command() || !text.contains(' ');
    let typed = text.strip_prefix("sudo ").unwrap_or(text);
    (is_typed
        && dictionary
            .db
            .watch
            .reporting_commands
            .iter()
            .any(|command| format!("{typed} ").starts_with(command)))
        || (is_heading && !text.contains(' '))
        || place::heading(text).is_some()
        || listed_package.is_match(text)
        || is_an_assignment(text)
        || without_names(text, dictionary)
            .split_inclusive(['.', '?', ';'])
            .all(|sentence| is_plain_sentence(sentence, dictionary))
}

fn without_names(text: &str, dictionary: &Dictionary<'_>) -> String {
    let mut rest = text.to_owned();
    for mention in dictionary.catalog.parts_in(text).into_iter().rev() {
        rest.replace_range(mention.range.clone(), &" ".repeat(mention.range.len()));
    }
    let figures = pattern!(
        r"(?i)(?:CPU )?@ [\d.]+ ?GHz|\((?:R|TM)\)|\bv?\d+(?:\.\d+)+[\w+-]*(?:\.\d+)?|\b\d+ ?(?:G[i]?B|x)\b|(?:^| )\d{3,4}\b|\bR\d\b|\bjetpack \d(?:\.\d+)*"
    );
    let names = [system_name(), &dictionary.program_name, &dictionary.code_name, figures];
    names.into_iter().fold(rest, |rest, name| name.replace_all(&rest, " ").into_owned()).to_lowercase()
}

/// "Run" and "work" are harmless in "Will it run?", and not in "It runs on the CPU".
fn is_plain_sentence(sentence: &str, dictionary: &Dictionary<'_>) -> bool {
    let watch = &dictionary.db.watch;
    let words =
        sentence.split(|c: char| " .,;:?+/&()-".contains(c)).filter(|word| !word.is_empty()).collect_vec();
    let is_in = |list: &[String], word: &str| list.iter().any(|known| known == word);
    let is_question = words.first().is_some_and(|first| is_in(&watch.question_openers, first));
    // A sentence that ends in an opening bracket may end in a sad face, `:(`.
    if sentence.ends_with('(') {
        return false;
    }
    let is_wish = |position: usize| position > 0 && words[position - 1] == "to";
    words.iter().enumerate().skip(usize::from(is_question)).all(|(position, word)| {
        is_in(&watch.plain_words, word)
            || ((is_question || is_wish(position)) && is_in(&watch.question_words, word))
    })
}
