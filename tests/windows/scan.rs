//! Scans by the Windows program. Setting Wine up takes seconds, so they share one installation and run in turn.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::write;
use crate::wine::{Wine, setting};

#[test]
#[ignore = "needs Wine, MinGW, INFERCHECK_TEST_WINDOWS_EXE and INFERCHECK_TEST_WINDOWS_PYTHON"]
fn the_windows_program_reads_what_is_installed() {
    let wine = Wine::new();
    a_driver_finds_the_dll_beside_it(&wine);
    the_folders_of_openvino_and_hip_are_read(&wine);
    llama_cpps_missing_dlls_are_named_each_with_its_own_fix(&wine);
    python_is_found_through_the_launcher_and_its_packages_are_read(&wine);
}

/// The verdict on the GPU as `fixable library-mismatch`.
fn verdict(report: &Value) -> String {
    let verdict = &report["verdicts"][0];
    [&verdict["status"], &verdict["causes"][0]]
        .map(|it| it.as_str().unwrap_or_default())
        .join(" ")
        .trim()
        .to_owned()
}

/// A library with code for one compute capability, which calls a function of each of `needs`.
fn compile_back_end(wine: &Wine, path: &str, capability: u8, needs: &[&str]) {
    let mut source = format!(
        r#"__attribute__((section(".nv_fatb"))) const unsigned char code[80] =
            {{0x50, 0xED, 0x55, 0xBA, 1, 0, 16, 0, 64, [16] = 2, [20] = 64, [44] = {capability}}};"#
    );
    for (number, name) in needs.iter().enumerate() {
        wine.compile(name, &format!("void needed{number}(void) {{}}"), &[]);
        source += &format!("void needed{number}(void); void call{number}(void) {{ needed{number}(); }}");
    }
    wine.compile(path, &source, needs);
}

fn a_driver_finds_the_dll_beside_it(wine: &Wine) {
    wine.compile("vendor/helper.dll", "int no_platform(void) { return -1001; }", &[]);
    let driver = "int no_platform(void); int clIcdGetPlatformIDsKHR() { return no_platform(); }
        void *clGetExtensionFunctionAddress() { return clIcdGetPlatformIDsKHR; }";
    wine.compile("vendor/driver.dll", driver, &["vendor/helper.dll"]);
    wine.register(&[
        r"HKLM\Software\Khronos\OpenCL\Vendors",
        "/v",
        r"C:\vendor\driver.dll",
        "/t",
        "REG_DWORD",
        "/d",
        "0",
    ]);
    let listing = &wine.check(&[], &[])["machine"]["opencl"]["drivers"]["known"][0]["listing"]["known"];
    assert_eq!((&listing["platforms"], &listing["failure"]), (&json!([]), &Value::Null));
}

fn the_folders_of_openvino_and_hip_are_read(wine: &Wine) {
    write(&wine.drive(), "Program Files (x86)/Intel/openvino_2025/runtime/version.txt", "2025.2.0-19140\r\n");
    write(&wine.drive(), "sdk/6.4/bin/hipcc.exe", "");
    let report = wine.check(&[("HIP_PATH", r"C:\sdk\6.4\")], &[]);
    let found = report["machine"]["software"]["runtimes"].as_array().unwrap().iter();
    let found: Value = found.map(|it| json!([it["runtime"], it["version"], it["location"]])).collect();
    let openvino = r"C:\Program Files (x86)\Intel\openvino_2025";
    assert_eq!(found, json!([["openvino", "2025.2.0", openvino], ["rocm", "6.4", r"C:\sdk\6.4"]]));
}

fn llama_cpps_missing_dlls_are_named_each_with_its_own_fix(wine: &Wine) {
    write(&wine.drive(), "llama/llama-server.exe", "");
    wine.compile("llama/ggml-cpu-x64.dll", "", &[]);
    let needs = ["cublas64_12.dll", "VCRUNTIME140_9.dll"];
    compile_back_end(wine, "llama/ggml-cuda.dll", 86, &needs);
    let check = || wine.check(&[("WINEPATH", r"C:\llama")], &["--for", "llama-cpp:gpu"]);
    let report = check();
    assert_eq!(verdict(&report), "fixable library-mismatch");
    let steps = report["steps"].to_string();
    assert!(
        steps.contains("cublas64_12.dll is a download of its own") && steps.contains("winget install"),
        "{steps}"
    );

    for (name, folder) in needs.iter().zip(["llama", "windows/system32"]) {
        fs::rename(wine.drive().join(name), wine.drive().join(folder).join(name)).unwrap();
    }
    assert_eq!(verdict(&check()), "works");
}

fn python_is_found_through_the_launcher_and_its_packages_are_read(wine: &Wine) {
    wine.compile("store/python.exe", "int main(void) { return 9009; }", &[]);
    let check = |path| wine.check(&[("WINEPATH", path)], &["--for", "pytorch:gpu"]);
    wine.install(Path::new(&setting("INFERCHECK_TEST_WINDOWS_PYTHON")), "Python");
    wine.register(&[r"HKCU\Software\Python\PythonCore\3.12\InstallPath", "/ve", "/d", r"C:\Python\"]);
    let packages = "Python/Lib/site-packages";
    write(&wine.drive(), &format!("{packages}/torch-2.8.0+cu128.dist-info/METADATA"), "");
    wine.compile(&format!("{packages}/torch/lib/torch_cpu.dll"), "", &[]);
    let library = format!("{packages}/torch/lib/torch_cuda.dll");
    compile_back_end(wine, &library, 90, &[]);

    let report = check(r"C:\store");
    assert!(report["notes"].to_string().contains("No Python answered"));
    assert_eq!(report["machine"]["software"]["other_pythons"][0]["path"], r"C:\Python\python.exe");

    // The launcher passes its arguments on to the real interpreter, so a copy of the interpreter can stand in
    // for it.
    fs::copy(wine.drive().join("Python/python.exe"), wine.drive().join("Python/py.exe")).unwrap();
    let report = check(r"C:\store;C:\Python");
    assert_eq!(report["machine"]["software"]["python"]["kind"], "launcher");
    assert_eq!(verdict(&report), "fixable gpu-too-old");
    compile_back_end(wine, &library, 86, &[]);
    assert_eq!(verdict(&check(r"C:\store;C:\Python")), "works");
}
