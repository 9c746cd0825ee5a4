//! What to copy in order to run an application on a device: its commands, its Compose lines and its setting.

use itertools::Itertools;

use super::template::fill;
use super::writer::Writer;
use crate::assess::{Container, Deployment};

/// Some text, and the file or the dialog that it goes into.
pub struct Snippet {
    pub place: String,
    pub text: String,
}

/// `, with its OpenVINO detector`.
pub(super) fn with_variant(deployment: &Deployment<'_>) -> String {
    deployment
        .variant
        .and_then(|variant| variant.0.name.as_ref())
        .map(|name| format!(", with {name}"))
        .unwrap_or_default()
}

fn numbered(template: &str, deployment: &Deployment<'_>) -> String {
    fill(template, &vec![("number".to_owned(), deployment.number.to_string())], str::to_owned)
}

pub(super) fn commands(deployment: &Deployment<'_>, mut of_runtime: Vec<String>) -> Vec<String> {
    let pull = deployment.container.iter().map(|container| format!("docker pull {}", container.image));
    let own = deployment.variant.into_iter().flat_map(|variant| &variant.0.commands).flat_map(|command| {
        match &**command {
            "{runtime}" => std::mem::take(&mut of_runtime),
            command => vec![numbered(command, deployment)],
        }
    });
    pull.chain(own).collect()
}

impl Writer<'_> {
    pub fn snippets(self, deployment: &Deployment<'_>) -> Vec<Snippet> {
        let compose = deployment.container.iter().map(|container| Snippet {
            place: "docker-compose.yml".to_owned(),
            text: compose(container, deployment),
        });
        let setting = deployment.variant.and_then(|variant| variant.0.setting.as_ref()).map(|setting| {
            Snippet { place: setting.place.clone(), text: numbered(setting.text.trim_end(), deployment) }
        });
        compose.chain(setting).collect()
    }
}

fn compose(container: &Container<'_>, deployment: &Deployment<'_>) -> String {
    let application = deployment.application;
    let lists = [
        ("devices", container.nodes.iter().map(|node| format!("{node}:{node}")).collect_vec()),
        ("group_add", container.groups.iter().map(u32::to_string).collect()),
        ("environment", container.variables.iter().map(ToString::to_string).collect()),
    ];
    let mut lines = vec![format!("image: {}", quoted(container.image))];
    for (key, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
        lines.push(format!("{key}:"));
        lines.extend(items.iter().map(|item| format!("  - {}", quoted(item))));
    }
    lines.extend(container.lines.iter().flat_map(|text| text.lines()).map(|line| numbered(line, deployment)));
    let lines = with_each_key_once(lines);
    let service = application.service.as_ref().unwrap_or(&application.id);
    format!("services:\n  {service}:\n    {}", lines.join("\n    "))
}

/// The device and the application may both add `volumes:`, and YAML allows a key only once.
fn with_each_key_once(lines: Vec<String>) -> Vec<String> {
    let mut blocks: Vec<Vec<String>> = Vec::new();
    for line in lines {
        match blocks.last_mut().filter(|_| line.starts_with(' ')) {
            Some(block) => block.push(line),
            None => blocks.push(vec![line]),
        }
    }
    let merged = |alike: Vec<Vec<String>>| {
        alike.into_iter().enumerate().flat_map(|(at, block)| block.into_iter().skip(at.min(1)))
    };
    crate::steps::grouped(blocks, |block| block[0].clone()).into_iter().flat_map(merged).collect()
}

/// A node's name comes from the machine or from a saved report. JSON's strings are YAML's too, and Compose takes a
/// single `$` for a variable.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace('$', "$$")).to_string()
}
