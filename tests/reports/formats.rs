//! What each format holds, and that outside text stays text in all of them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixtures::*;

const HOSTILE: &str = "=1+1 <script>";

fn sample_with_name(name: &str) -> Value {
    let mut report = sample();
    report["devices"][0]["name"] = name.into();
    report
}

#[test]
fn the_qualifier_travels_into_every_format() {
    let mut report = judged(gpu_server(1), &["pytorch:gpu"]);
    report["verdicts"][0]["label"] = "Expected to work, with the legacy driver".into();
    FORMATS.iter().for_each(|format| {
        assert_has(&rendered(&report, format), "Expected to work, with the legacy driver")
    });
}

#[test]
fn the_extension_picks_the_format_unless_one_is_given() {
    let folder = TempDir::new().unwrap();
    for (name, option, start) in [
        ("a.json", None, "{"),
        ("a.HTML", None, "<!DOCTYPE html>"),
        ("a.md", None, "**"),
        ("a.csv", None, "device,device_name,"),
        ("b.html", Some("--format=json"), "{"),
    ] {
        let path = folder.path().join(name);
        show(&sample()).arg("-o").arg(&path).args(option).assert().success().stdout("");
        assert!(
            fs::read_to_string(path).unwrap().trim_start_matches('\u{feff}').starts_with(start),
            "{name}"
        );
    }
}

#[test]
fn html_stands_alone_with_the_next_step_first_and_graphs_last() {
    let html = rendered(&sample(), "html");
    let order = [
        "<h1>",
        "What cannot work",
        "<a href=\"https://",
        "<summary>",
        "<h2>Devices",
        "What runs where",
        "<svg",
        "<polyline",
    ];
    let positions = order.map(|part| html.find(part).expect(part));
    assert!(positions.is_sorted(), "{positions:?}");
    assert!(["<script", "<link", " src=", "url(", "@import", "NaN"].iter().all(|part| !html.contains(part)));
}

#[test]
fn markdown_folds_its_details() {
    let markdown = rendered(&judged(without_node(gpu_server(8), "/dev/nvidia5"), &[]), "markdown");
    let (in_sight, folded) = markdown.split_once("<details>").unwrap();
    assert!(in_sight.lines().count() < 25, "{in_sight}");
    assert_has(in_sight, "| Runtime |");
    assert_has(folded, "<summary>What to fix</summary>");
}

#[test]
fn csv_has_a_row_for_each_verdict_with_its_device_name() {
    let report = sample_with_name("Core \"i7\", 4790");
    let rows = csv_rows(&rendered(&report, "csv"));
    let verdicts = report["verdicts"].as_array().unwrap();
    assert_eq!(rows.len(), verdicts.len());
    assert!(rows.iter().zip(verdicts).all(|(row, verdict)| verdict["status"] == row["status"]));
    assert_eq!(rows.iter().find(|row| row["device"] == "cpu0").unwrap()["device_name"], "Core \"i7\", 4790");
}

#[test]
fn a_csv_file_that_is_not_ascii_tells_the_spreadsheet_so() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("report.csv");
    show(&sample_with_name("Arc™")).arg("-o").arg(&path).assert().success();
    assert!(fs::read_to_string(path).unwrap().starts_with("\u{feff}device,"));
}

#[test]
fn a_formula_or_a_tag_in_a_name_is_harmless() {
    let report = sample_with_name(HOSTILE);
    assert_has(&rendered(&report, "text"), HOSTILE);
    assert_has(&rendered(&report, "json"), HOSTILE);
    for (format, escaped) in [("html", "=1+1 &#60;script&#62;"), ("markdown", "=1+1 &lt;script&gt;")] {
        let page = rendered(&report, format);
        assert_has(&page, escaped);
        assert!(!page.contains("<script"), "{page}");
    }
    assert_has(&rendered(&report, "csv"), ",'=1+1 <script>,");
    assert_has(&rendered(&sample_with_name(" @a;=1+1"), "csv"), ",' @a;'=1+1,");
}

#[test]
fn markup_in_a_name_cannot_break_a_markdown_table_or_fence() {
    let mut report = sample_with_name("a|b\n# [c](d) `e` *f*");
    let findings = report["findings"].as_array_mut().unwrap();
    findings.iter_mut().for_each(|finding| finding["fix"]["commands"] = json!(["echo\n```\n# out"]));
    let markdown = rendered(&report, "markdown");
    assert_has(&markdown, r"| a\|b \# \[c\](d) \`e\` \*f\* ");
    assert_has(&markdown, "  ````\n  echo\n  ```\n  # out\n  ````");
}

#[test]
fn terminal_escapes_reach_no_output() {
    let mut report = sample_with_name("\u{1b}]0;title\u{7}\u{9b}2J\r\u{202e}");
    report["headline"] = report["devices"][0]["name"].clone();
    let is_clean = |text: &str| !text.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r', '\u{202e}']);
    FORMATS.iter().for_each(|format| assert!(is_clean(&rendered(&report, format)), "{format}"));
    report["verdicts"][0]["status"] = report["headline"].clone();
    assert!(is_clean(&refusal(&mut show(&report))));
}

#[test]
fn only_web_addresses_become_links() {
    let mut report = sample();
    let findings = report["findings"].as_array_mut().unwrap();
    findings.iter_mut().for_each(|finding| finding["sources"] = json!(["javascript:alert(1)"]));
    assert_has(&rendered(&report, "html"), "<p>javascript:alert(1)</p>");
    assert!(!rendered(&report, "markdown").contains("<javascript"));
}

#[test]
fn the_one_failing_card_of_many_is_set_against_the_others() {
    let report = judged(with_card_unbound(gpu_server(8), 3), &[]);
    assert_has(report["headline"].as_str().unwrap(), "GPUs needs a fix. The other 7 are");
}

#[test]
fn a_name_in_markdown_notifies_nobody() {
    let markdown = rendered(&sample_with_name("ask @octocat"), "markdown");
    assert!(markdown.contains("octocat") && !markdown.contains("@octocat"));
}

#[test]
fn html_says_which_layers_were_only_assumed() {
    let report = crate::support::report(crate::support::infercheck().args(["lookup", "RTX 3060"]));
    assert_has(&rendered(&report, "html"), "assumed, not seen");
}
