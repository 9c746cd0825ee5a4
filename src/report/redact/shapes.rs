//! Hides private details that can be recognised by their form: home paths, prompts, serial numbers, addresses
//! and secrets.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::OnceLock;

use regex::{Captures, Regex};

/// Private words, in lower case, each with its replacement, such as `<user>`.
pub type Names = BTreeMap<String, &'static str>;

/// Each name costs a pass over the report. Beyond this many, a further name is hidden only where a pattern
/// matches it, and is not searched for elsewhere.
const MAX_NAMES: usize = 200;

/// Each entry has keywords, a pattern and its replacement. The pattern is tried only if the text contains one
/// of the keywords, which are in lower case, so every possible match must contain one. A name that the group
/// `user` or `host` captures is also hidden elsewhere in the report.
const SHAPES: &[(&[&str], &str, &str)] = &[
    (
        &["users"],
        r#"(?i)(?:\b[a-z]:|/mnt/[a-z])[\\/]+Users[\\/]+(?<user>[^\\/:"'<>|\n]{1,40})(?<rest>[\\/])"#,
        "~$rest",
    ),
    // A name with a blank can end a line or a quotation: `C:\Users\Zelda Fitz`.
    (
        &["users"],
        r#"\b[A-Za-z]:[\\/]+Users[\\/]+(?<user>[\w.-]+(?: [A-Z\x{80}-\x{10FFFF}][\w.-]*){1,2})(?<rest>["'>]|(?m:\r?$))"#,
        "~$rest",
    ),
    (&["users"], r#"(?i)\b[a-z]:[\\/]+Users[\\/]+(?<user>[^\\/:"'<>|\s]+)"#, "~"),
    (
        &["/home", "/users"],
        r#"(?<lead>^|[^\w/.~-]|file://|-[IL])(?:/[\w.-]+)*?/(?:homes?\d*|Users)/(?<user>[\w@-]+(?:\.[\w@-]+)*)"#,
        "$lead~",
    ),
    // Clusters keep a folder for each account here. It may be a shared one, so its name is not looked for elsewhere.
    (
        &["/scratch", "/u/"],
        r"(?<lead>(?:^|[^\w/.~-])/(?:scratch\d*(?:/users)?|u)/)[\w-]+(?:\.[\w-]+)*",
        "$lead<user>",
    ),
    (&["torchinductor_"], r"\btorchinductor_(?<user>[\w.-]+)", "torchinductor_<user>"),
    (&["uid="], r"(?<lead>\buid=[1-9]\d*\()(?<user>[\w.@-]+)\)", "$lead<user>)"),
    (&["://"], r"(?<lead>://)(?<user>[^\s/:@<]+):[^\s/@]+@", "$lead<user>:<secret>@"),
    (
        &["srun: "],
        r"(?<lead>\bsrun: error: )(?<host>[A-Za-z0-9][\w.-]*)(?<rest>: tasks? )",
        "$lead<host>$rest",
    ),
    (&[" nccl "], r"\b(?<host>[A-Za-z0-9][\w.-]*)(?<rest>:\d+:\d+ \[\d+\] (?:\S+ )?NCCL )", "<host>$rest"),
    (&["machine name: "], r"(?<lead>\bMachine name: )(?<host>[\w.-]+)", "$lead<host>"),
    (
        &["@"],
        r"(?<lead>^|[\s\[()])(?<user>[\w.-]+)@(?<host>[A-Za-z0-9][\w.-]*)(?<rest>:\s?[~/]| [^\s\]]+\][$#]| ~| \S+ [%$])",
        "$lead<user>@<host>$rest",
    ),
    (&["linux "], r"\bLinux (?<host>[A-Za-z0-9][\w.-]*)(?<rest> \d+\.\d+\.\d+\S* #)", "Linux <host>$rest"),
    (
        &["kernel:", "]:"],
        r"(?<lead>\d\d:\d\d:\d\d\S* )(?<host>[A-Za-z0-9][\w.-]*)(?<rest> (?:kernel|[\w.-]+\[\d+\]):)",
        "$lead<host>$rest",
    ),
    (
        &["host"],
        r"(?<lead>\bHost(?:name)?: +)(?<host>[A-Za-z0-9][\w.-]*)(?<rest> +Kernel:|(?m:\r?$))",
        "$lead<host>$rest",
    ),
    // Not before a bracket or a colon, as in `attn@v.to(x)` and in git's addresses.
    (
        &["@"],
        r"\b[A-Za-z][\w.+-]*@(?:[A-Za-z][A-Za-z0-9-]*\.)+(?:com|org|net|edu|gov|dev|[a-z]{2})(?<rest>\.?(?:$|[^\w(:.]))",
        "<email>$rest",
    ),
    (&["hf_", "ghp_", "sk-"], r"\b(?:(?:hf_|ghp_)[A-Za-z0-9]{16,}|sk-[A-Za-z0-9_-]{20,})", "<secret>"),
    // A secret must have at least 20 characters, because language models' logs have ordinary words and
    // figures after `token:`.
    (
        &["token", "key", "secret", "bearer"],
        r#"(?i)(?<lead>(?:token|api[_-]?key|secret)"?\s*[:=]\s*"?|\bBearer )[A-Za-z0-9_-]{20,}[^\s"',;&<]*"#,
        "$lead<secret>",
    ),
    (&["password"], r#"(?i)(?<lead>password"?\s*[:=]\s*"?)[^\s"',;&<]+"#, "$lead<secret>"),
    (&["-"], r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<uuid>"),
    (&["gpu-"], r"(?i)\bGPU-[0-9a-f]{8,}\b", "GPU-<uuid>"),
    (
        &["serial", "s/n"],
        r#"(?i)(?<lead>\b(?:serial(?:[ _-]?(?:number|no\.?))?|s/n)"?(?:\s*[:=]\s*|\s+)"?)[a-z-]*\d[\w-]{4,}"#,
        "$lead<serial>",
    ),
    (
        &["uuid", "unique"],
        r#"(?i)(?<lead>(?:uuid|unique[ _]id)"?\s*[:=]\s*"?)(?:0x)?[0-9a-f][0-9a-f-]{7,}"#,
        "$lead<uuid>",
    ),
];

/// A pattern is compiled only when one of its keywords is found, because compiling them all takes a fifth of
/// the time of a `lookup`.
static PATTERNS: [OnceLock<Option<Regex>>; SHAPES.len()] = [const { OnceLock::new() }; SHAPES.len()];

/// Unicode's word class takes milliseconds to compile each time that it is used, which every run
/// would pay. Here any character outside ASCII counts as a letter.
fn compile(shape: &str) -> Option<Regex> {
    let shape = shape.replace(r"\w", r"0-9A-Za-z_\x{80}-\x{10FFFF}").replace(r"\d", "[0-9]");
    Regex::new(&shape.replace(r"\b", r"(?-u:\b)")).ok()
}

/// Four numbers alone are as often a version, so an IPv4 address needs a sign that it is one: a private
/// range that no version has, a port after it, or its place in a web address or in `ip`'s output.
pub fn hide_addresses(text: &mut String) {
    let is_address = |before: &str, word: &str, after: &str| {
        let Ok(address) = word.parse::<Ipv4Addr>() else { return false };
        let has_port =
            after.strip_prefix(':').is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()));
        let is_signed =
            has_port || word.starts_with("192.168.") || before.ends_with("://") || before.ends_with("inet ");
        is_signed
            && !address.is_loopback()
            && !address.is_unspecified()
            && !before.ends_with(char::is_alphanumeric)
    };
    let (mut hidden, mut done) = (String::new(), 0);
    for run in
        text.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|run| run.len() >= "0.0.0.0".len())
    {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        let end = start + run.trim_end_matches('.').len();
        if is_address(&text[..start], &text[start..end], &text[end..]) {
            hidden.extend([&text[done..start], "<address>"]);
            done = end;
        }
    }
    if done > 0 {
        *text = hidden + &text[done..];
    }
}

pub fn hide_shapes(text: &mut String, names: &mut Names) {
    let lower = text.to_ascii_lowercase();
    for ((clues, shape, replacement), pattern) in SHAPES.iter().zip(&PATTERNS) {
        let pattern =
            clues.iter().any(|clue| lower.contains(clue)).then(|| pattern.get_or_init(|| compile(shape)));
        let Some(Some(pattern)) = pattern else { continue };
        let hide = |found: &Captures<'_>| {
            for (group, stand_in) in [("user", "<user>"), ("host", "<host>")] {
                let name = found.name(group).filter(|_| names.len() < MAX_NAMES);
                names.extend(name.map(|name| (name.as_str().to_ascii_lowercase(), stand_in)));
            }
            let mut hidden = String::new();
            found.expand(replacement, &mut hidden);
            hidden
        };
        *text = pattern.replace_all(text, hide).into_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_compiles() {
        assert!(SHAPES.iter().all(|(_, shape, _)| compile(shape).is_some()));
    }

    #[test]
    fn addresses_go_and_versions_of_four_numbers_stay() {
        for (text, expected) in [
            ("dial tcp 10.1.2.3:11434: refused", "dial tcp <address>:11434: refused"),
            ("http://172.16.0.9/api on 192.168.1.20.", "http://<address>/api on <address>."),
            ("inet 10.0.0.7/24", "inet <address>/24"),
            (
                "TensorRT 10.3.0.26, libcudnn.so.8.9.7.29: missing",
                "TensorRT 10.3.0.26, libcudnn.so.8.9.7.29: missing",
            ),
            ("listening on 127.0.0.1:11434", "listening on 127.0.0.1:11434"),
        ] {
            let mut text = text.to_owned();
            hide_addresses(&mut text);
            assert_eq!(text, expected);
        }
    }

    #[test]
    fn what_only_resembles_a_secret_or_an_address_stays() {
        for ordinary in [
            "pytorch@2.8.0 and user@1000.service",
            "failed to decode token: unexpected error; time per token: 23.456789 ms",
            "hf_raise_for_status(response) in attn@v.to(dtype)",
            "git@github.com:ggml-org/llama.cpp.git",
        ] {
            let mut text = ordinary.to_owned();
            hide_shapes(&mut text, &mut Names::new());
            assert_eq!(text, ordinary);
        }
    }

    #[test]
    fn names_go_from_the_logs_of_clusters_and_from_tools_of_windows() {
        for (text, expected) in [
            ("https://bob:s3cret@proxy.corp:3128/x", "https://<user>:<secret>@proxy.corp:3128/x"),
            (
                "srun: error: box7: task 0: at /scratch/zelda/x.py",
                "srun: error: <host>: task 0: at /scratch/<user>/x.py",
            ),
            (
                "box7:412:498 [0] misc/ipc.cc:22 NCCL WARN no",
                "<host>:412:498 [0] misc/ipc.cc:22 NCCL WARN no",
            ),
            (
                "/u/zelda/a.py and /tmp/torchinductor_zelda/b",
                "/u/<user>/a.py and /tmp/torchinductor_<user>/b",
            ),
            ("no access to C:\\Users\\Zelda Fitz", "no access to ~"),
            ("uid=1000(zelda) gid=100(users)", "uid=1000(<user>) gid=100(users)"),
            ("Machine name: ZELDAS-PC", "Machine name: <host>"),
        ] {
            let mut text = text.to_owned();
            hide_shapes(&mut text, &mut Names::new());
            assert_eq!(text, expected);
        }
    }

    #[test]
    fn secrets_and_mail_addresses_go() {
        for (text, expected) in [
            ("ask amara@example.org for hf_aaaaBBBB11112222", "ask <email> for <secret>"),
            (
                "API_KEY=0123456789abcdefghijk Bearer abcdefghij0123456789x.ijkl",
                "API_KEY=<secret> Bearer <secret>",
            ),
        ] {
            let mut text = text.to_owned();
            hide_shapes(&mut text, &mut Names::new());
            assert_eq!(text, expected);
        }
    }
}
