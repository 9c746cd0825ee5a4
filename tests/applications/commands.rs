//! An application is a goal for every command that takes one.

use crate::{gist, items, lookup, support};

#[test]
fn suggest_lists_parts_with_the_way_to_run_it() {
    let found = support::report(support::infercheck().args(["suggest", "--for", "frigate", "--limit", "0"]));
    assert_eq!(found["runtime"], "Frigate");
    let has = |name: &str| {
        items(&found, "suggestions")
            .any(|it| it["name"].as_str().unwrap().contains(name) && it["variant"].is_string())
    };
    assert!(has("Hailo-8L") && has("RTX 3060") && !has("GTX 680") && !has("Hailo-10"));
}

#[test]
fn a_fleet_counts_the_machines_that_run_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, part) in [("new", "RTX 3060"), ("old", "GTX 680")] {
        support::write(folder.path(), &format!("{name}.json"), lookup(part, &[]).to_string());
    }
    let fleet =
        support::infercheck().arg("fleet").arg(folder.path()).args(["--for", "frigate"]).output().unwrap();
    let text = String::from_utf8(fleet.stdout).unwrap();
    assert!(text.starts_with("Frigate can run on 1 of 2 machines."), "{text}");
}

#[test]
fn it_has_verdicts_only_where_it_is_asked_for_or_a_text_is_about_it() {
    assert!(items(&lookup("N100", &[]), "verdicts").all(|verdict| verdict["application"].is_null()));
    let asked = support::report(
        support::infercheck().args(["explain", "-"]).write_stdin("Will Frigate run on an N100?"),
    );
    assert!(
        asked["headline"].as_str().unwrap().starts_with("Frigate is expected to run on the UHD Graphics"),
        "{}",
        asked["headline"]
    );
    assert!(items(&asked, "verdicts").any(|verdict| verdict["application"].is_null()));
}

#[test]
fn trouble_with_it_is_never_an_all_clear() {
    let text = "Frigate keeps crashing on my N100 and I do not know why.";
    for options in [&[][..], &["--for", "frigate"]] {
        let report =
            support::report(support::infercheck().args(["explain", "-"]).args(options).write_stdin(text));
        assert!(
            items(&report, "verdicts")
                .filter(|it| it["application"] == "frigate")
                .all(|it| it["status"] != "works")
        );
        assert_eq!(report["steps"][0]["kind"], "check");
    }
}

#[test]
fn it_has_no_releases_to_ask_for() {
    let output = support::infercheck()
        .args(["lookup", "N100", "--for", "frigate@0.16"])
        .assert()
        .code(2)
        .get_output()
        .clone();
    assert!(String::from_utf8(output.stderr).unwrap().contains("only the current release of Frigate"));
}

#[test]
fn a_saved_answer_shows_the_same_lines_again() {
    let folder = tempfile::tempdir().unwrap();
    support::write(folder.path(), "saved.json", lookup("N100", &["--for", "frigate:gpu"]).to_string());
    let shown = support::infercheck().arg("show").arg(folder.path().join("saved.json")).output().unwrap();
    let text = String::from_utf8(shown.stdout).unwrap();
    assert!(
        ["frigate:stable", "/dev/dri", "device: GPU", "YOLO-NAS 320: 25 ms"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn a_further_application_needs_one_file() {
    let folder = support::copy_of_database();
    let application = r#"
        [source.example]
        title = "The manual of Example"
        url = "https://example.org/manual"

        [[application]]
        id = "example"
        name = "Example"
        called = "example"
        sources = ["example"]

        [[application.variant]]
        id = "cuda"
        name = "its CUDA image"
        devices = { kind = "gpu", vendor = "nvidia" }
        answer = "official"
        runtime = "onnxruntime"
        release = "1.20"
        compute_capability = "7.5"
        image = "example.org/example:cuda"
        sources = ["example"]
    "#;
    support::write(folder.path(), "applications/example.toml", application);
    support::infercheck().args(["db", "check"]).arg(folder.path()).assert().success();
    let verdict = |part| {
        lookup(part, &["--for", "example", "--db", folder.path().to_str().unwrap()])["verdicts"][0].clone()
    };
    assert_eq!(
        ["RTX 3060", "GTX 1080 Ti", "RX 7600"].map(|part| gist(&verdict(part))),
        ["works cuda", "unsupported gpu-too-old", "unknown"]
    );
    assert!(crate::compose_text(&verdict("RTX 3060")).unwrap().contains("driver: nvidia"));
}
