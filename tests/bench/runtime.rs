//! The runtime back end, through real releases of OpenVINO and ONNX Runtime.

use serde_json::Value;

use super::support::{self, infercheck, report};

fn python(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} names a Python with the runtimes"))
}

fn measured_in(python: &str) -> Value {
    report(infercheck().args(["bench", "--backend", "runtime", "--python", python]))
}

fn row<'a>(report: &'a Value, runtime: &str) -> &'a Value {
    let rows = report["benchmarks"].as_array().unwrap();
    rows.iter().find(|row| row["driver"] == runtime).unwrap_or_else(|| panic!("no {runtime} in {rows:#?}"))
}

/// Runs `meddling` in bash before the child that verifies and times ONNX Runtime. There, `$script` is what Python will run.
fn measured_with(meddling: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let wrapper = format!(
        r#"#!/bin/bash
        request=$(cat) script=$2
        if [[ $request == *onnxruntime*follow_up* ]]; then {meddling}; fi
        exec {} -c "$script" <<<"$request""#,
        python("INFERCHECK_TEST_NEW_PYTHON")
    );
    support::write_program(folder.path(), "python", "");
    std::fs::write(folder.path().join("python"), wrapper).unwrap();
    measured_in(folder.path().join("python").to_str().unwrap())
}

#[test]
#[ignore = "needs old and new releases of OpenVINO and ONNX Runtime"]
fn the_network_runs_through_each_runtime_and_the_report_ends_in_a_conclusion() {
    for variable in ["INFERCHECK_TEST_OLD_PYTHON", "INFERCHECK_TEST_NEW_PYTHON"] {
        let report = measured_in(&python(variable));
        for row in ["OpenVINO", "ONNX Runtime"].map(|runtime| row(&report, runtime)) {
            assert_eq!([&row["device"], &row["test"], &row["unit"]], ["cpu0", "model", "inferences/s"]);
            let [rate, latency] = ["median", "latency_ms"].map(|key| row[key].as_f64().unwrap_or(f64::NAN));
            assert!((rate * latency - 1000.0).abs() < 1e-6, "{row:#}");
            assert!(["FP32", "BF16", "FP16"].contains(&row["precision"].as_str().unwrap()), "{row:#}");
        }
        assert!(
            report["conclusion"]["summary"]
                .as_str()
                .unwrap()
                .starts_with("A vision model (ResNet-18) runs about")
        );
    }
}

#[test]
#[ignore = "needs OpenVINO and ONNX Runtime"]
fn a_runtime_that_crashes_or_computes_something_else_loses_only_its_own_figure() {
    let faults = [
        ("script=${script//network = shared_network()/runtimes.os.abort()}", "SIGABRT"),
        ("script=${script//GlobalAveragePool/GlobalMaxPool}", "the output was wrong"),
    ];
    for (meddling, reason) in faults {
        let report = measured_with(meddling);
        let lost = row(&report, "ONNX Runtime");
        assert!(lost["failed"] == true && lost["reason"].as_str().unwrap().contains(reason), "{lost:#}");
        assert!(lost["median"].is_null() && row(&report, "OpenVINO")["median"].is_f64());
        let runs = report["machine"]["runs"].as_array().unwrap();
        assert!(runs.len() == 2 && runs.iter().all(|run| run["outcome"]["passed"].is_object()), "{runs:#?}");
    }
}

#[test]
fn without_a_runtime_the_refusal_says_how_to_name_one() {
    let output = infercheck().args(["bench", "--backend", "runtime"]).env("PATH", "").assert().code(2);
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("--python"));
}
