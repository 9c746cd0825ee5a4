//! `check --root` on made-up file trees, both well-formed and damaged.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::{self, write};
use crate::{check, column, is_not_seen, report_of_tree, verdicts};

const IGPU: &str = "sys/bus/pci/devices/0000:00:02.0";
const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";

fn tree(files: &[(&str, &str)]) -> TempDir {
    let tree = tempdir().unwrap();
    files.iter().for_each(|(path, text)| write(tree.path(), path, text));
    tree
}

fn add_device(tree: &TempDir, address: &str, id: &str, driver: Option<&str>) {
    let folder = format!("sys/bus/pci/devices/{address}");
    for (file, value) in [("vendor", &id[..4]), ("device", &id[5..]), ("class", "030000")] {
        write(tree.path(), &format!("{folder}/{file}"), format!("0x{value}\n"));
    }
    if let Some(driver) = driver {
        link(tree, &format!("{folder}/driver"), &format!("../../drivers/{driver}"));
    }
}

fn link(tree: &TempDir, path: &str, target: &str) {
    let path = tree.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(target, path).unwrap();
}

fn machine(tree: &TempDir) -> Value {
    report_of_tree(tree.path())["machine"].take()
}

/// An Iris Xe with everything in order.
pub fn intel_laptop() -> TempDir {
    let tree = tree(&[
        ("proc/cpuinfo", "vendor_id: GenuineIntel\nflags: fpu lm sse2 sse4_1 sse4_2 avx avx2\n"),
        ("dev/dri/renderD128", ""),
        (&format!("{IGPU}/drm/renderD128/dev"), "226:128"),
        ("etc/OpenCL/vendors/intel.icd", &format!("/{LIBRARIES}/intel-opencl/libigdrcl.so\n")),
        (&format!("{LIBRARIES}/intel-opencl/libigdrcl.so"), ""),
        (&format!("{LIBRARIES}/libOpenCL.so.1"), "OPENCL_VENDOR_PATH"),
    ]);
    add_device(&tree, "0000:00:02.0", "8086:9a49", Some("i915"));
    tree
}

#[test]
fn reads_every_layer() {
    let tree = intel_laptop();
    write(
        tree.path(),
        &format!("{IGPU}/resource"),
        "0x6000 0x6fff 0x0\n0x40000000 0x4fffffff 0x14220c\n0x0 0x0 0x0",
    );
    write(
        tree.path(),
        "etc/os-release",
        "\u{feff}ID=pop\r\nID_LIKE=\"ubuntu debian\"\r\nVERSION_ID=\"22.04\"\r\n",
    );
    let status = "Package: intel-opencl-icd\nStatus: install ok installed\nVersion: 1:24.35-1\n\n\
        Package: beignet\nStatus: deinstall ok config-files\nVersion: 1.3\n\nPackage: bash\nVersion: 5\n";
    write(tree.path(), "var/lib/dpkg/status", status);
    let machine = machine(&tree);
    let gpu = &machine["hardware"][0];
    assert_eq!((&gpu["pci_id"], &gpu["kernel_driver"]), (&json!("8086:9a49"), &json!({"known": "i915"})));
    assert_eq!((&gpu["nodes"], &gpu["largest_bar_mib"]), (&json!(["/dev/dri/renderD128"]), &json!(256)));
    assert_eq!(machine["system"]["distro_ids"], json!(["pop", "ubuntu", "debian"]));
    assert_eq!(machine["software"]["packages"], json!([{"name": "intel-opencl-icd", "version": "24.35-1"}]));
    assert_eq!(machine["software"]["nvidia_module"], "absent");
    assert_eq!(machine["opencl"]["loader"]["known"]["kind"], "ocl-icd");
    assert_eq!(column(&machine["opencl"]["drivers"]["known"], "library_exists"), json!([true]));
}

#[test]
fn a_missing_folder_is_not_seen_and_nothing_of_the_host_fills_it() {
    let tree = tree(&[("proc/meminfo", "MemTotal: 2097152 kB")]);
    let report = support::report(
        check().env("CUDA_VISIBLE_DEVICES", "").arg("--identify").arg("--root").arg(tree.path()),
    );
    for pointer in "/cpu /pci_functions /usb_devices /cuda /vulkan /opencl/loader /opencl/drivers /opencl/program_view \
        /software/nvidia_module /software/nvidia_modprobe_setuid /system/user /system/container /system/environment \
        /system/secure_boot"
        .split_whitespace()
    {
        assert!(is_not_seen(report["machine"].pointer(pointer).unwrap()), "{pointer}");
    }
    let machine = &report["machine"];
    assert_eq!(
        (&machine["system"]["memory_mib"], &machine["system"]["kernel"]),
        (&json!(2048), &Value::Null)
    );
    assert_eq!((&machine["nodes"]["listed"], &machine["host_name"]), (&json!([]), &Value::Null));
    assert_eq!(machine["software"]["libraries_searched"], false);
}

#[test]
fn a_device_is_unbound_only_in_a_tree_that_shows_drivers() {
    let tree = tree(&[]);
    add_device(&tree, "0000:00:02.0", "8086:9a49", None);
    add_device(&tree, "0000:01:00.0", "10de:2504", None);
    assert!(is_not_seen(&machine(&tree)["hardware"][1]["kernel_driver"]));
    write(tree.path(), &format!("{IGPU}/uevent"), "DRIVER=i915\nPCI_CLASS=30000\n");
    assert_eq!(column(&machine(&tree)["hardware"], "kernel_driver"), json!([{"known": "i915"}, "absent"]));
}

#[test]
fn nvidia_cards_get_their_nodes_and_both_versions() {
    let tree = tree(&[
        (
            "proc/driver/nvidia/version",
            "NVRM version: NVIDIA UNIX x86_64 Kernel Module  550.90.07  Fri May 31",
        ),
        ("proc/driver/nvidia/gpus/0000:02:00.0/information", "Model: \t NVIDIA A10G\nDevice Minor: \t 0\n"),
        (&format!("{LIBRARIES}/libcuda.so.535.54.03"), ""),
        (&format!("{LIBRARIES}/libcuda.so.550.127.05"), ""),
        ("usr/lib/i386-linux-gnu/libOpenCL.so.1", ""),
        ("usr/lib/libOpenCL.so.1", "\x7fELF\x01"),
        ("dev/nvidia0", ""),
    ]);
    link(&tree, &format!("{LIBRARIES}/libcuda.so.1"), &format!("/{LIBRARIES}/libcuda.so.550.127.05"));
    add_device(&tree, "0000:01:00.0", "10de:2237", Some("nvidia"));
    add_device(&tree, "0000:02:00.0", "10de:2237", Some("nvidia"));
    let machine = machine(&tree);
    assert_eq!(column(&machine["hardware"], "nodes"), json!([["/dev/nvidia1"], ["/dev/nvidia0"]]));
    assert_eq!(machine["software"]["nvidia_module"]["known"], json!({"version": "550.90.07", "open": false}));
    assert_eq!(column(&machine["software"]["libraries"], "version"), json!(["550.127.05"]));
    assert_eq!(machine["opencl"]["loader"], "absent", "a 32-bit loader is of no use");
}

#[test]
fn finds_drivers_that_are_unregistered_gone_or_named_by_a_variable() {
    let tree = tree(&[
        ("etc/OpenCL/vendors/old.icd", "libpocl.so.2.9.0"),
        ("etc/OpenCL/vendors/empty.icd", ""),
        ("etc/OpenCL/vendors/notes.txt", "libnothing.so"),
        ("proc/self/environ", "OCL_ICD_FILENAMES=/opt/libone.so\0HOME=/home/a\0"),
        (&format!("{LIBRARIES}/libpocl.so.2"), ""),
    ]);
    let drivers = &machine(&tree)["opencl"]["drivers"]["known"];
    let expected =
        json!([{"file": "/etc/OpenCL/vendors/old.icd"}, {"variable": "OCL_ICD_FILENAMES"}, "unregistered"]);
    assert_eq!(column(drivers, "registration"), expected);
    assert_eq!(column(drivers, "library_exists"), json!([false, null, true]));
}

#[test]
fn knows_its_surroundings() {
    let secure_boot = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
    let tree = tree(&[
        ("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n"),
        ("run/.containerenv", ""),
        (secure_boot, "\x06\0\0\0\x01"),
        ("sys/bus/usb/devices/1-2/idVendor", "03e7"),
        ("sys/bus/usb/devices/1-2/idProduct", "2485"),
    ]);
    add_device(&tree, "4bd1:00:00.0", "1414:008e", Some("dxgkrnl"));
    let machine = machine(&tree);
    let system = &machine["system"];
    assert_eq!((&system["wsl2"], &system["secure_boot"]), (&json!(true), &json!({"known": true})));
    assert_eq!(system["container"]["known"], "podman");
    assert!(is_not_seen(&machine["pci_functions"]));
    assert_eq!(column(&machine["hardware"], "usb_id"), json!(["03e7:2485"]));
}

#[test]
fn finds_runtimes_with_their_builds() {
    let site = |path: &str| format!("usr/local/lib/python3.12/dist-packages/{path}");
    let tree = tree(&[
        (&site("torch-2.8.0.dist-info/METADATA"), ""),
        (&site("torch/version.py"), "__version__ = '2.8.0+cu128'"),
        (&site("torchvision-0.23.0.dist-info/METADATA"), ""),
        (&site("onnxruntime-1.20.0.dist-info/METADATA"), ""),
        (&site("onnxruntime_gpu-1.22.0.dist-info/METADATA"), ""),
        (
            &site("onnxruntime/capi/build_and_package_info.py"),
            "package_name = 'onnxruntime-gpu'\ncuda_version = '12.2'",
        ),
        ("opt/intel/openvino_2021.4.752/bin/setupvars.sh", ""),
        ("opt/rocm/.info/version", "6.4.1-83\n"),
        ("usr/local/bin/llama-cli", ""),
        ("usr/local/lib/libggml-vulkan.so", ""),
    ]);
    let runtimes = &machine(&tree)["software"]["runtimes"];
    assert_eq!(
        column(runtimes, "runtime"),
        json!(["onnxruntime", "pytorch", "openvino", "rocm", "llama-cpp"])
    );
    assert_eq!(column(runtimes, "version"), json!(["1.22.0", "2.8.0", "2021.4.752", "6.4.1", null]));
    assert_eq!(column(runtimes, "build"), json!(["cuda12", "cu128", "archive", null, "vulkan"]));
}

#[test]
fn links_stay_inside_the_tree() {
    let tree = tree(&[("usr/lib/os-release", "ID=inside")]);
    link(&tree, "etc/os-release", "/usr/lib/os-release");
    link(&tree, "proc", "../../../../../../proc");
    link(&tree, "sys", "/sys");
    let machine = machine(&tree);
    assert_eq!(machine["system"]["distro_ids"], json!(["inside"]));
    assert!(is_not_seen(&machine["cpu"]) && is_not_seen(&machine["pci_functions"]));
}

#[test]
fn pipes_huge_files_and_rubbish_are_not_seen() {
    let tree = intel_laptop();
    File::create(tree.path().join("proc/cpuinfo")).unwrap().set_len(1 << 34).unwrap();
    write(tree.path(), &format!("{IGPU}/vendor"), b"\xff\x00zz");
    let pipes =
        ["proc/meminfo", "etc/os-release", "etc/OpenCL/vendors/pipe.icd"].map(|path| tree.path().join(path));
    assert!(Command::new("mkfifo").args(pipes).status().unwrap().success());
    let machine = machine(&tree);
    assert!(is_not_seen(&machine["cpu"]) && is_not_seen(&machine["pci_functions"]));
    assert_eq!(machine["system"]["memory_mib"], Value::Null);
}

#[test]
fn of_two_registrations_the_one_that_the_loader_heeds_counts() {
    let (ocl_icd, khronos) = ("OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES");
    let path = "/etc/OpenCL/vendors/pocl.icd";
    for (loader, ending, variables, expected) in [
        (ocl_icd, "", "OCL_ICD_VENDORS=libpocl.so.2", json!({"variable": "OCL_ICD_VENDORS"})),
        (khronos, "", "OCL_ICD_VENDORS=libpocl.so.2", json!({"file": path})),
        (ocl_icd, "", "OCL_ICD_FILENAMES=libpocl.so.2", json!({"file": path})),
        (ocl_icd, "\n\n", "", json!({"file": path})),
        (khronos, "\n\n", "", json!({"malformed_file": path})),
    ] {
        let tree = tree(&[
            (&format!("{LIBRARIES}/libOpenCL.so.1"), loader),
            (path, &format!("libpocl.so.2{ending}")),
            ("proc/self/environ", variables),
        ]);
        assert_eq!(column(&machine(&tree)["opencl"]["drivers"]["known"], "registration"), json!([expected]));
    }
}

#[test]
fn an_empty_bus_in_a_container_is_not_seen() {
    let tree = tree(&[(".dockerenv", ""), ("sys/bus/pci/devices/.keep", "")]);
    assert!(is_not_seen(&machine(&tree)["pci_functions"]));
}

#[test]
fn an_intel_accelerator_card_is_no_npu() {
    let tree = tree(&[]);
    for (address, id) in [("0000:00:0b.0", "8086:7d1d"), ("0000:3b:00.0", "8086:0d5c")] {
        add_device(&tree, address, id, None);
        write(tree.path(), &format!("sys/bus/pci/devices/{address}/class"), "0x120000");
    }
    assert_eq!(column(&machine(&tree)["hardware"], "kind"), json!(["npu", "other"]));
}

#[test]
fn a_tree_without_usr_does_not_show_that_no_driver_is_installed() {
    let tree = tree(&[("etc/os-release", "ID=debian")]);
    add_device(&tree, "0000:00:02.0", "8086:9a49", Some("i915"));
    let causes = || column(&verdicts(&report_of_tree(tree.path()), "opencl", "gpu"), "causes");
    assert_eq!(causes(), json!([[]]));
    write(tree.path(), &format!("{LIBRARIES}/libOpenCL.so.1"), "");
    assert_eq!(causes(), json!([["driver-missing"]]));
}

#[test]
fn a_library_for_32_bit_programs_or_behind_a_linker_token_is_not_missing() {
    let tree = tree(&[
        ("etc/OpenCL/vendors/amdocl32.icd", "libamdocl32.so"),
        ("etc/OpenCL/vendors/pocl32.icd", "/usr/lib32/libpocl.so.2"),
        ("etc/OpenCL/vendors/token.icd", "/usr/$LIB/libvendor.so"),
        ("etc/ld.so.conf", "/usr/lib32"),
        ("usr/lib32/libamdocl32.so", "\x7fELF\x01"),
        ("usr/lib32/libpocl.so.2", "\x7fELF\x01"),
    ]);
    let drivers = &machine(&tree)["opencl"]["drivers"]["known"];
    assert_eq!(column(drivers, "library"), json!(["/usr/$LIB/libvendor.so"]));
    assert_eq!(column(drivers, "library_exists"), json!([null]));
}

#[test]
fn a_variable_helps_only_as_the_installed_loader_reads_it() {
    let (ocl_icd, khronos) = ("OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES");
    let (usual, other) = ("etc/OpenCL/vendors", "opt/vendors");
    let (unheeded, diverted) = (["icd-missing", "env-setting"].as_slice(), ["env-setting"].as_slice());
    let library = format!("/{LIBRARIES}/intel-opencl/libigdrcl.so");
    for (loader, folder, variables, causes) in [
        (ocl_icd, other, "OPENCL_VENDOR_PATH=/opt/vendors", [].as_slice()),
        (khronos, other, "OPENCL_VENDOR_PATH=/opt/vendors", unheeded),
        (ocl_icd, other, "OCL_ICD_VENDORS=/opt/vendors/intel.icd", &[]),
        (khronos, other, "OCL_ICD_VENDORS=/opt/vendors/intel.icd", unheeded),
        (khronos, other, "OCL_ICD_VENDORS=/opt/vendors", &[]),
        (ocl_icd, other, "OPENCL_VENDOR_PATH=/opt/vendors/intel.icd", &["icd-missing"]),
        (ocl_icd, other, "OPENCL_VENDOR_PATH=/opt/vendors\nOCL_ICD_VENDORS=/opt", diverted),
        (ocl_icd, other, "OPENCL_VENDOR_PATH=/opt/vendors\nOCL_ICD_VENDORS=intel.icd", &[]),
        (ocl_icd, usual, "OPENCL_VENDOR_PATH=/opt/vendors\nOCL_ICD_VENDORS=intel.icd", diverted),
        (ocl_icd, usual, "OCL_ICD_VENDORS=intel.icd", &[]),
        (khronos, usual, "OCL_ICD_VENDORS=", diverted),
        (khronos, usual, &format!("OCL_ICD_VENDORS=\nOCL_ICD_FILENAMES={library}"), &[]),
    ] {
        let tree = intel_laptop();
        fs::remove_file(tree.path().join(usual).join("intel.icd")).unwrap();
        write(tree.path(), &format!("{folder}/intel.icd"), &library);
        write(tree.path(), &format!("{LIBRARIES}/libOpenCL.so.1"), loader);
        write(tree.path(), "proc/self/environ", variables);
        let report = support::report(check().args(["--for", "opencl:gpu", "--root"]).arg(tree.path()));
        assert_eq!(column(&report["verdicts"], "causes"), json!([causes]), "{loader} with {variables}");
    }
}

#[test]
fn of_two_installed_versions_the_higher_number_counts() {
    let tree = tree(&[
        ("usr/lib/os-release", ""),
        ("opt/rocm-7.9.0/.info/version", "7.9.0-1\n"),
        ("opt/rocm-7.10.0/.info/version", "7.10.0-1\n"),
        ("opt/intel/openvino_2021.4.89/bin/setupvars.sh", ""),
        ("opt/intel/openvino_2021.4.752/bin/setupvars.sh", ""),
    ]);
    assert_eq!(column(&machine(&tree)["software"]["runtimes"], "version"), json!(["2021.4.752", "7.10.0"]));
}
