//! Checks that the real Docker Compose accepts every kind of Compose snippet that infercheck prints.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::{compose_text, items, lookup, support};

const GOALS: [&str; 6] = ["--for", "frigate", "--for", "immich", "--for", "vllm"];

/// `docker-compose` is the program behind `docker compose`, and `config` needs no daemon.
fn as_compose_reads(text: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    support::write(folder.path(), "docker-compose.yml", text);
    let mut compose = Command::new("docker-compose");
    let output =
        compose.args(["-p", "test", "config", "--format", "json"]).current_dir(&folder).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{text}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn judged_again(report: &Value) -> Value {
    let folder = tempfile::tempdir().unwrap();
    support::write(folder.path(), "saved.json", report.to_string());
    support::report(
        support::infercheck().args(["show", "--reassess"]).args(GOALS).arg(folder.path().join("saved.json")),
    )
}

#[test]
#[ignore = "needs docker-compose"]
fn every_image_has_lines_that_compose_accepts() {
    let machines = [
        "Core Ultra 7 155H + Arc B580 + RTX 3060 + RX 7900 XTX + Hailo-8 + Coral USB + Coral M.2",
        "Ryzen 7 8845HS + RX 6700 XT + GTX 1080 Ti + MI300X",
        "i5-8500",
        "Raspberry Pi 5 + Hailo-8L",
        "Jetson Orin Nano",
        "DGX Spark",
        "GH200",
        "Mac mini M4",
    ];
    let mut reports = machines.map(|parts| lookup(parts, &GOALS)).to_vec();
    let mut under_wsl = reports[0].clone();
    under_wsl["machine"]["system"]["wsl2"] = true.into();
    reports.extend([
        judged_again(&under_wsl),
        lookup(machines[0], &[&GOALS[..], &["--os", "windows"]].concat()),
    ]);

    let verdicts = reports.iter().flat_map(|report| items(report, "verdicts"));
    let texts: BTreeSet<_> =
        verdicts.filter_map(|it| Some((compose_text(it)?, it["variant"]["image"].as_str()?))).collect();
    for (text, image) in &texts {
        let read = as_compose_reads(text);
        assert_eq!(read["services"].as_object().unwrap().values().next().unwrap()["image"], *image);
    }
    for name in ["frigate", "immich", "vllm"] {
        let file =
            std::fs::read_to_string(support::project_path(&format!("compat-db/applications/{name}.toml")))
                .unwrap();
        for image in
            file.lines().filter_map(|line| line.strip_prefix("image = ")).map(|it| it.trim_matches('"'))
        {
            assert!(texts.iter().any(|(_, tried)| *tried == image), "no machine here gets {image}");
        }
    }
}

#[test]
#[ignore = "needs docker-compose"]
fn the_name_of_a_node_stays_text() {
    let mut report = lookup("N100", &[]);
    let node = "/dev/dri/renderD128\"\n    - /dev/mem $HOME";
    report["machine"]["hardware"][0]["nodes"] = json!([node]);
    let read = as_compose_reads(
        compose_text(items(&judged_again(&report), "verdicts").find(|it| it["kind"] == "gpu").unwrap())
            .unwrap(),
    );
    assert!(
        items(&read["services"]["frigate"], "devices").count() == 1 && read.to_string().contains("$HOME"),
        "{read}"
    );
}
