//! The commands from `explain --collect` try every maker's tools and device nodes. So a text that contains
//! `nvidia-smi: command not found`, for example, is no sign that the machine has an NVIDIA card.

use super::{assert_diagnoses, devices, explain, facts, says_several, support, verdicts};

const TORCH: &str = "pytorch@2.8:gpu";
const BRIDGE: &str = "00:00.0 Host bridge [0600]: Intel Corporation Device [8086:29c0]";
const CARD: &str =
    "01:00.0 VGA compatible controller [0300]: NVIDIA Corporation AD104 [GeForce RTX 4070] [10de:2786]
    Kernel driver in use: nvidia
01:00.1 Audio device [0403]: NVIDIA Corporation Device [10de:22bc]
    Subsystem: NVIDIA Corporation GeForce GTX 1080 [10de:119e]";
const SMI: &str = "| NVIDIA-SMI 580.88 Driver Version: 580.88 CUDA Version: 13.0 |
| 0 NVIDIA GeForce RTX 4070 Off | 00000000:01:00.0 On | N/A |";

fn command(shell: &str) -> String {
    String::from_utf8(support::infercheck().args(["explain", "--collect", shell]).output().unwrap().stdout)
        .unwrap()
}

/// The collect command followed by made-up output. Each of `answers` is the start of a step and what that
/// step prints. Every other step prints a "not found" error.
fn collected(answers: &[(&str, &str)]) -> String {
    let command = command("shell");
    let output = |step: &str| {
        let tool = step.trim_start_matches('(').split(' ').next().unwrap();
        match answers.iter().find(|(start, _)| step.starts_with(start)) {
            Some((_, answer)) => (*answer).to_owned(),
            None if ["ls", "cat"].contains(&tool) => (step.split(' ').filter(|word| word.starts_with('/')))
                .map(|path| format!("{tool}: cannot access '{path}': No such file or directory\n"))
                .collect(),
            None => format!("sh: line 1: {tool}: command not found"),
        }
    };
    let steps = command.split('\'').skip(1).step_by(2).map(|step| format!("$ {step}\n{}\n", output(step)));
    format!("me@box:~$ {command}{}", steps.collect::<String>())
}

#[cfg(target_os = "linux")]
#[test]
fn the_shell_command_shows_what_a_scan_shows() {
    use super::{items, word};

    let output = std::process::Command::new("sh").arg("-c").arg(command("shell")).output().unwrap();
    let (pasted, scanned) =
        (facts(output.stdout), support::report(support::infercheck().args(["check", "--quick"])));
    assert!(!says_several(&pasted));
    assert!(pasted["machine"]["cpu"]["known"]["features"]["known"].is_array());
    for key in ["os", "kernel", "distro_ids", "distro_version", "wsl2"] {
        assert_eq!(pasted["machine"]["system"][key], scanned["machine"]["system"][key], "{key}");
    }
    let [pasted, scanned] = [&pasted, &scanned].map(|report| {
        let name =
            |device: &serde_json::Value| format!("{} {}", word(&device["kind"]), word(&device["vendor"]));
        let mut names: Vec<_> = items(&report["devices"]).iter().map(name).collect();
        names.sort();
        names
    });
    // Without lspci a text may miss a device, but it never has one too many.
    if std::process::Command::new("lspci").output().is_ok() {
        assert_eq!(pasted, scanned);
    }
    assert!(pasted.iter().all(|device| scanned.contains(device)), "{pasted:?} against {scanned:?}");
}

#[test]
fn a_healthy_machine_has_no_fault_in_what_it_lacks() {
    let text = collected(&[
        ("uname", "Linux 6.12.9 x86_64"),
        ("cat /etc/os", "PRETTY_NAME=\"Fedora Linux 41\"\nID=fedora\nVARIANT=\"Container Image\""),
        ("lspci", CARD),
        ("nvidia-smi", SMI),
        ("clinfo", "fatal error: cannot open file '/usr/lib/clc/gfx1100-amdgcn-mesa-mesa3d.bc'"),
        ("rocminfo", "ROCk module is NOT loaded, possibly no GPU devices"),
        ("(dpkg", "error: cannot open Packages database\nintel-opencl-24.35.30872.32-1.fc41.x86_64"),
    ]);
    let report = explain(text, &["--for", TORCH]);
    assert_eq!((devices(&report), verdicts(&report)), (vec!["gpu nvidia ada".into()], vec!["works".into()]));
    let system = &report["machine"]["system"];
    assert!(system["wsl2"] == false && system["container"]["known"].is_null() && !says_several(&report));
}

#[test]
fn a_tool_that_crashes_still_counts() {
    let text =
        collected(&[("lspci", CARD), ("nvidia-smi", SMI), ("clinfo", "Segmentation fault (core dumped)")]);
    assert_diagnoses(&[(TORCH, &text, "unknown")]);
}

#[test]
fn drivers_that_are_left_over_add_no_device_to_a_whole_bus() {
    let leftovers = "ii intel-opencl-icd 23.43.27642.40-1 amd64\nii nvidia-driver-550 550.120-0ubuntu1 amd64";
    let failure = "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.";
    let by_command = collected(&[("lspci", BRIDGE), ("nvidia-smi", failure), ("(dpkg", leftovers)]);
    for text in [by_command, format!("{BRIDGE}\n{failure}\n{leftovers}")] {
        assert_eq!(devices(&facts(text)), [""; 0]);
    }
}

#[test]
fn wsl_is_told_by_what_is_found_and_not_by_what_is_looked_for() {
    let is_wsl = |text: &str| facts(format!("RTX 4070\n{text}"))["machine"]["system"]["wsl2"] == true;
    assert!(!is_wsl("$ ls -l /dev/dxg\nls: cannot access '/dev/dxg': No such file or directory"));
    assert!(!is_wsl("It is like in WSL\n$ uname -r\n6.8.0-50-generic"));
    assert!(!is_wsl("I gave up on WSL."));
    assert!(is_wsl("$ ls -l /dev/dxg\ncrw-rw-rw- 1 root root 10, 127 Jan 1 10:00 /dev/dxg"));

    let text = collected(&[
        ("uname", "Linux 5.15.167.4-microsoft-standard-WSL2 x86_64"),
        ("lspci", "4bd1:00:00.0 3D controller [0302]: Microsoft Corporation Basic Render Driver [1414:008e]"),
        ("ls -lL", "crw-rw-rw- 1 root root 10, 127 Jan 1 10:00 /dev/dxg"),
        ("nvidia-smi", SMI),
    ]);
    assert_diagnoses(&[(TORCH, &text, "works")]);
}

#[test]
fn windows_lists_displays_and_programs_that_are_not_the_machine() {
    let text = format!(
        r"PS C:\Users\me> {}
Caption : Microsoft Windows 11 Pro
Name : Intel(R) Virtual Display
PNPDeviceID : ROOT\DISPLAY\0001
Name : NVIDIA GeForce RTX 4070
PNPDeviceID : PCI\VEN_10DE&DEV_2786&REV_A1\4
Name : Intel(R) Movidius(TM) MA2X8X
PNPDeviceID : USB\VID_03E7&PID_2485\1
{SMI}
| 0 N/A N/A 2101 C+G C:\Program Files\WSL\msrdc.exe N/A |
| 0 N/A N/A 2102 C+G ...\frontend\Docker Desktop.exe N/A |",
        command("powershell")
    );
    let report = facts(text);
    assert_eq!(devices(&report), ["gpu nvidia ada", "vpu intel myriad-x"]);
    let system = &report["machine"]["system"];
    assert!(system["os"] == "windows" && system["container"]["known"].is_null());
}

#[test]
fn the_manual_has_both_collection_commands() {
    let manual = std::fs::read_to_string(support::project_path("docs/explain.md")).unwrap();
    for shell in ["shell", "powershell"] {
        let command = support::infercheck().args(["explain", "--collect", shell]).output().unwrap().stdout;
        assert!(manual.contains(String::from_utf8(command).unwrap().trim()), "{shell}");
    }
}

#[test]
fn the_powershell_command_shows_whether_a_variable_is_set() {
    let output = "Caption : Microsoft Windows 11 Pro\nBuildNumber : 22631\n
Name : Intel(R) UHD Graphics 630\nPNPDeviceID : PCI\\VEN_8086&DEV_3E92&REV_00\\3\n";
    let with_command = format!("PS C:\\> {}{output}", command("powershell"));
    assert_diagnoses(&[
        ("ollama:gpu", &with_command, "fixable env-setting"),
        ("ollama:gpu", &format!("{with_command}\nOLLAMA_IGPU_ENABLE=1"), "works"),
        // Without the command, nothing shows that variables were asked for.
        ("ollama:gpu", output, "unknown env-setting"),
    ]);
}
