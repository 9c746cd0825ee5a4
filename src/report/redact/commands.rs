//! Keeps redaction from breaking a command. A shell takes `<user>` for a redirection, and `~` in the place of
//! somebody else's home folder points to the wrong one.

use std::env;

use super::words::positions;
use crate::report::Assessment;

const LEFT_OUT: &str = "The commands are left out, because they name a private folder or account. \
    To see them, run infercheck again with --identify, or look in its window.";

/// Copies the commands of `original` back into `redacted`. A command with nothing private in it is copied
/// unchanged. Otherwise the reader's own home folder and user name are replaced by `$HOME` and `$USER`. If a
/// command would still give a name away, all the commands of that fix are left out.
pub fn restore(
    redacted: &mut Assessment,
    original: &Assessment,
    home: Option<&str>,
    is_fit_to_show: impl Fn(&str) -> bool,
) {
    let user = env::var("USER").ok();
    let fit_form = |command: &String| {
        let with_home = with_variable(command, home, "\"$HOME\"");
        let with_both = with_variable(&with_home, user.as_deref(), "\"$USER\"");
        [command.clone(), with_home, with_both].into_iter().find(|form| is_fit_to_show(form))
    };
    let of_findings = redacted.findings.iter_mut().zip(&original.findings);
    let of_findings =
        of_findings.map(|(ours, theirs)| (&mut ours.fix.text, &mut ours.fix.commands, &theirs.fix.commands));
    let of_steps = redacted.steps.iter_mut().zip(&original.steps);
    let of_steps = of_steps.map(|(ours, theirs)| (&mut ours.text, &mut ours.commands, &theirs.commands));
    for (text, commands, originals) in of_findings.chain(of_steps) {
        *commands = originals.iter().map(fit_form).collect::<Option<_>>().unwrap_or_else(|| {
            *text = format!("{text} {LEFT_OUT}");
            Vec::new()
        });
    }
    for (ours, theirs) in redacted.verdicts.iter_mut().zip(&original.verdicts) {
        ours.commands = theirs.commands.iter().map(fit_form).collect::<Option<_>>().unwrap_or_default();
        ours.install = theirs.install.as_ref().and_then(fit_form);
    }
}

/// Only a Unix shell knows these variables, and it expands none between single quotes.
fn with_variable(command: &str, value: Option<&str>, variable: &str) -> String {
    let Some(value) = value.filter(|value| cfg!(unix) && !value.is_empty()) else {
        return command.to_owned();
    };
    let mut replaced = command.to_owned();
    for at in positions(command, value).into_iter().rev().filter(|&at| command[at..].starts_with(value)) {
        let is_quoted = command[..at].matches('\'').count() % 2 == 1;
        let (start, variable) = match command[..at].strip_suffix('\'') {
            Some(before) if is_quoted => (before.len(), format!("{variable}'")),
            _ if is_quoted => (at, format!("'{variable}'")),
            _ => (at, variable.to_owned()),
        };
        replaced.replace_range(start..at + value.len(), &variable);
    }
    replaced
}
