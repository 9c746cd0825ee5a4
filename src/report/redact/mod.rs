//! Takes what identifies a person or a machine out of a report, in whichever field it appears.

mod commands;
mod shapes;
mod words;

use std::env;

use serde_json::{Value, json};
use shapes::{Names, hide_addresses, hide_shapes};
use words::{positions, replace_word};

use super::Report;

/// Fields that hold ids, versions and product names. User and host names are not replaced in these: on a host
/// called `titan`, a TITAN card must keep its name. Every other field counts as free text, so a field that is
/// added later is redacted by default.
const ID_FIELDS: &str = "action actions address api application application_name applications architecture assumed backend basis board_name \
    build c_version cache_type cause causes chip container created database_date device device_type devices distro_ids \
    distro_version driver driver_availability driver_release driver_version extensions features first fit quant speed_basis \
    generation goals handle hypervisor id image kernel_driver kind label last layer libraries name nodes origin os \
    packages pci_id platform problem read_as runtime runtime_name runtimes severity signature sources stage \
    state status support target test topic unit usb_id variables variant_of vendor version api_version";

/// Names that identify nobody, and that also occur in ordinary paths and messages.
const COMMON_NAMES: &str = "absent admin amd build card compute container cpu cuda debian default desktop dev \
    device docker driver gpu group home host intel kernel laptop lib library linux listed loader local localhost \
    machine model module node nvidia ollama opencl openvino opt passed python pytorch render rocm root runtime \
    server service system test ubuntu unregistered user venv version video windows workstation wsl";

#[derive(Clone, Copy)]
struct Kept {
    host_name: bool,
    commands: bool,
}

impl Report {
    /// The report without user names, home paths, serial numbers, UUIDs, addresses, secrets and host names.
    /// `identify` keeps this machine's name, and the commands as they are. Whatever leaves the program goes
    /// through this.
    pub fn redacted(&self, identify: bool) -> Result<Self, String> {
        self.without(
            own_names(self.machine.host_name.as_deref()),
            Kept { host_name: identify, commands: identify },
        )
    }

    /// The report without the names that the text it was read from gives away. The whole text has to be
    /// searched, because the report keeps only some of its lines. For example, a shell prompt shows which
    /// word is the host's name, but the report keeps only the error below it, which may contain that name.
    pub fn without_names_from(&self, pasted: &str, keep_commands: bool) -> Result<Self, String> {
        let mut names = Names::new();
        hide_shapes(&mut pasted.to_owned(), &mut names);
        self.without(names, Kept { host_name: false, commands: keep_commands })
    }

    fn without(&self, mut names: Names, kept: Kept) -> Result<Self, String> {
        let mut tree = serde_json::to_value(self).map_err(|error| error.to_string())?;
        tree["machine"]["host_name"] = Value::Null;
        let home = env::home_dir().map(|home| home.to_string_lossy().into_owned());
        let home = home.filter(|home| home.trim_matches(['/', '\\']).contains(['/', '\\']));

        let hide_by_shape = |text: &mut String, names: &mut Names| {
            hide_shapes(text, names);
            hide_addresses(text);
            home.iter().for_each(|home| replace_word(text, home, "~"));
        };
        each_string(&mut tree, false, &mut |text, _| hide_by_shape(text, &mut names));
        let mut facts = json!([tree["machine"], tree["understood"], tree["benchmarks"]]);
        // Every scan looks for `/dev/mali*`, which must not make the name of a user called mali public.
        facts[0]["looked_for"] = Value::Null;
        names.retain(|name, stand_in| {
            !(kept.host_name && *stand_in == "<host>") && is_private(name, &mut facts)
        });
        // Backwards, so that `node7.example.org` goes before `node7`.
        let hide_names = |text: &mut String| {
            names.iter().rev().for_each(|(name, stand_in)| replace_word(text, name, stand_in))
        };
        each_string(&mut tree, false, &mut |text, is_free| {
            if is_free {
                hide_names(text);
            }
        });

        tree["machine"]["host_name"] = self.machine.host_name.clone().filter(|_| kept.host_name).into();
        let mut report = Self::parse(&tree.to_string())?;
        let is_fit_to_show = |command: &str| {
            let mut cleaned = command.to_owned();
            hide_by_shape(&mut cleaned, &mut Names::new());
            hide_names(&mut cleaned);
            kept.commands || cleaned == command
        };
        commands::restore(&mut report.assessment, &self.assessment, home.as_deref(), is_fit_to_show);
        Ok(report)
    }
}

/// The user and host names of the computer that is running infercheck are always included. A report on a
/// pasted text has no host name, and the text usually comes from this same computer.
fn own_names(host_name: Option<&str>) -> Names {
    let users = ["USER", "LOGNAME", "USERNAME", "SUDO_USER"].iter().filter_map(|name| env::var(name).ok());
    let mut names: Names = users.map(|user| (user.to_ascii_lowercase(), "<user>")).collect();
    for host in host_name.map(str::to_owned).into_iter().chain(sysinfo::System::host_name()) {
        let host = host.to_ascii_lowercase();
        names.extend(host.split_once('.').map(|(short, _)| (short.to_owned(), "<host>")));
        names.insert(host, "<host>");
    }
    names
}

/// A name is hidden only if it occurs in the free text of the facts. The rest of the report is written from
/// the facts, so if the name occurs only there, it is an ordinary word in one of infercheck's own sentences.
fn is_private(name: &str, facts: &mut Value) -> bool {
    let (mut in_free_text, mut in_ids) = (false, false);
    each_string(facts, false, &mut |text, is_free| {
        let found = !positions(text, name).is_empty();
        *(if is_free { &mut in_free_text } else { &mut in_ids }) |= found;
    });
    let is_distinctive =
        name.len() > 1 && name.contains(char::is_alphabetic) && !is_listed(COMMON_NAMES, name);
    is_distinctive && in_free_text && !in_ids
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn each_string(value: &mut Value, is_free: bool, visit: &mut impl FnMut(&mut String, bool)) {
    match value {
        Value::String(text) => visit(text, is_free),
        Value::Array(items) => items.iter_mut().for_each(|item| each_string(item, is_free, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| {
            // `known` only wraps the value of the field above it.
            each_string(field, if key == "known" { is_free } else { !is_listed(ID_FIELDS, key) }, visit);
        }),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_that_is_called_by_an_ordinary_word_does_not_spoil_sentences() {
        let text = "The container has no GPU";
        let machine = json!({"symptoms": [{"text": text}]});
        let saved = json!({"format_version": 1, "machine": machine, "verdicts": [], "findings": []});
        let report = Report::parse(&saved.to_string()).unwrap();
        assert_eq!(
            report.without_names_from("root@container:/# ls", false).unwrap().machine.symptoms[0].text,
            text
        );
    }

    #[test]
    fn a_name_that_a_prompt_gives_away_goes_from_the_error_below_it() {
        let machine = json!({"symptoms": [{"text": "CUDA error on wsbox for amara"}]});
        let saved = json!({"format_version": 1, "machine": machine, "verdicts": [], "findings": []});
        let report = Report::parse(&saved.to_string()).unwrap();
        let report = report.without_names_from("amara@wsbox:~/work$ python train.py", false).unwrap();
        assert_eq!(report.machine.symptoms[0].text, "CUDA error on <host> for <user>");
    }
}
