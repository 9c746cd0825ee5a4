//! Seeded property tests, and a mutation fuzzer for the readers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Corrections, read};
use crate::assess::{Goal, Status};
use crate::machine::Machine;
use crate::parts::Knowledge;
use crate::report::Assessment;
use crate::steps::StepKind;

const SAMPLE: &str = include_str!("../../tests/explain/texts/desktop.txt");
static DB: LazyLock<Knowledge> = LazyLock::new(|| Knowledge::load(None).unwrap());

/// Reads and judges each machine of a text, and checks what holds for any text.
fn exercise(text: &str) -> Option<Machine> {
    let reading = read(text, &DB).ok()?;
    let last_line = text.split('\n').count();
    assert!(reading.clues.iter().flat_map(|clue| &clue.lines).all(|line| (1..=last_line).contains(line)));
    let first = reading.explain(&Corrections::default(), &DB).unwrap();
    for machine in 0..first.machines.len().min(3) {
        let machine =
            reading.explain(&Corrections { machine, ..Corrections::default() }, &DB).unwrap().machine;
        assert!(!machine.pci_bus.was_read());
        assert!(!Assessment::of(&machine, &DB, &[Goal::runtime("opencl")]).headline.is_empty());
    }
    Some(first.machine)
}

/// Pieces of real lines, of error messages and of what the clean-up looks for, run together.
fn soup() -> impl Strategy<Value = String> {
    let marks =
        ["\n", "\n", " ", "|", "> ", "$ ", "\"", ":", "[", "é", "…", "\r", "99999999999999999999", "-1"];
    let titles = DB.signatures.iter().map(|signature| signature.title.as_str());
    let pieces = prop_oneof![
        proptest::sample::select(SAMPLE.lines().collect::<Vec<_>>()),
        proptest::sample::select(SAMPLE.split_whitespace().chain(titles).collect::<Vec<_>>()),
        proptest::sample::select(marks.to_vec()),
    ];
    proptest::collection::vec(pieces, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_is_read_or_refused(text in soup()) {
        exercise(&text);
    }

    #[test]
    fn a_cut_never_invents_a_device(length in 0..SAMPLE.len()) {
        let (whole, cut) = (exercise(SAMPLE).unwrap(), exercise(&SAMPLE[..length]).unwrap_or_default());
        prop_assert!(cut.hardware.len() <= whole.hardware.len());
    }

    #[test]
    fn spacing_and_quoting_change_nothing(gap in "[ \t\u{a0}]{1,4}", prefix in "(> ){0,3} {0,4}", end in "\r?\n{1,3}") {
        let pasted: String = SAMPLE.lines().map(|line| format!("{prefix}{}{end}", line.replace(' ', &gap))).collect();
        prop_assert_eq!(exercise(&pasted), exercise(SAMPLE));
    }
}

/// Texts with no fault, with a fault whose cause is unknown, and with one whose cause is established. Some
/// rely on evidence and some on hints.
const BASES: [&str; 10] = [
    "RTX 4070",
    "PyTorch can't see my RTX 4070",
    "Ollama with an RX 6700 XT on Ubuntu 24.04",
    "torch 2.9.0 on a GTX 1070 with driver 470",
    "Core i5-8400\nclGetPlatformIDs: -1001",
    "OpenVINO 2024.6, Core Ultra 7 155H\n['CPU']",
    "RTX 3060\nRuntimeError: No CUDA GPUs are available",
    "GPU 0: NVIDIA L4 (UUID: x)\nRuntimeError: CUDA unknown error",
    "RX 7900 XTX\nRuntimeError: Found no NVIDIA driver on your system",
    SAMPLE,
];

/// Sentences of the words that people complain, advise, deny and ask with. None names a part, version or runtime.
fn prose() -> impl Strategy<Value = String> {
    let words = "I it we you the a my not no never don't doesn't can't cannot works worked working fails failed fine \
        broken fixed solved is was should would will if but and after before only with without as root sudo user \
        group render driver missing installed removed reinstalled updated old new too set unset try check run runs \
        use uses see sees found detected available suspend sleep reboot slow crash crashes on off in inside host \
        container docker virtual machine GPU CPU card device permission denied please help thanks . ? ! , : \n";
    let words: Vec<_> = words.split(' ').collect();
    proptest::collection::vec(proptest::sample::select(words), 1..30).prop_map(|words| words.join(" "))
}

/// The causes of the `fix` steps, and the runtimes and devices that work.
fn promises(text: &str) -> BTreeSet<String> {
    let machine = read(text, &DB).unwrap().explain(&Corrections::default(), &DB).unwrap().machine;
    let assessment = Assessment::of(&machine, &DB, &[]);
    let fixes = assessment.steps.iter().filter(|step| *step.kind == StepKind::Fix);
    let working = assessment.verdicts.iter().filter(|verdict| *verdict.status == Status::Works);
    let fixes = fixes.map(|step| format!("fix {:?}", step.cause));
    fixes.chain(working.map(|verdict| format!("{} works on {:?}", verdict.runtime, verdict.device))).collect()
}

/// What tools and log collectors put before each line. `#` stands for the line's number.
fn line_prefix() -> impl Strategy<Value = String> {
    prop_oneof![
        "[0-9]{1,2}: ",
        "[a-z]{3,8}[0-9]{0,2}: ",
        "[a-z]{3,8}\\.(log|txt):#:",
        "\\[[a-z]{3,8}(/[a-z0-9]{2,6})?\\] ",
        "\\([A-Za-z]{3,8}\\) ",
        "[a-z]{3,8}-[0-9] {1,3}\\| ",
        "1[0-9]:[0-5][0-9]:[0-5][0-9] [a-z]{3,6}> ",
        "(//|;;|\\+|~) ",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn prose_never_creates_a_fix_or_a_works(base in proptest::sample::select(&BASES[..]), before in prose(), after in prose()) {
        let (plain, talkative) = (promises(base), promises(&format!("{before}\n{base}\n{after}")));
        prop_assert!(talkative.is_subset(&plain), "{:?}", talkative.difference(&plain));
    }

    #[test]
    fn a_prefix_on_every_line_changes_nothing(base in proptest::sample::select(&BASES[4..]), prefix in line_prefix()) {
        let lines = base.lines().zip(1..).map(|(line, number)| format!("{}{line}\n", prefix.replace('#', &number.to_string())));
        let machine = |text: &str| read(text, &DB).unwrap().explain(&Corrections::default(), &DB).unwrap().machine;
        prop_assert_eq!(machine(&lines.collect::<String>()), machine(base));
    }
}

/// Cuts, repeats, splices and overwrites real pastes. `FUZZ_ROUNDS` makes the run longer.
#[test]
#[ignore = "needs ../shared"]
fn mutated_public_texts_are_read_or_refused() {
    let shared = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let folders = [
        "cases",
        "threads",
        "data/clinfo/plain",
        "data/clinfo/json",
        "data/clinfo/amd-dialect",
        "data/h200",
        "data/lscpu",
    ];
    let mut paths: Vec<_> = folders
        .iter()
        .flat_map(|name| shared.join(name).read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let seeds: Vec<_> = paths.iter().map(|path| std::fs::read(path).unwrap()).collect();
    let mut random = fastrand::Rng::with_seed(8);
    let window = |random: &mut fastrand::Rng, most: usize| {
        let seed = &seeds[random.usize(..seeds.len())];
        let start = if random.bool() { 0 } else { random.usize(..seed.len()) };
        seed[start..seed.len().min(start + random.usize(1..most))].to_vec()
    };
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap()) {
        let mut bytes = window(&mut random, 4000);
        for _ in 0..random.usize(1..20) {
            let at = random.usize(..=bytes.len());
            let end = bytes.len().min(at + random.usize(..12));
            let patch = match random.u8(..5) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                2 => bytes[at..end].repeat(random.usize(2..30)),
                3 => random.choice(["é", "\n", "|", "\"", "漢", "-4294967296"]).unwrap().into(),
                _ => window(&mut random, 400),
            };
            bytes.splice(at..end, patch);
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        assert!(std::panic::catch_unwind(|| exercise(&text)).is_ok(), "{text:?}");
    }
}
