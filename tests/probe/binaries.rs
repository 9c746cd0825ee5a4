//! An installed runtime is judged by its own files. These are small libraries, compiled to the shape of the real ones.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::nvidia_tree::{GTX_1080_TI, LIBRARIES, PACKAGES, RTX_3060, judged, with_card};
use crate::support::write;

#[derive(Default)]
struct Shape<'a> {
    /// Compute capabilities, with 86 for 8.6.
    code: &'a [u8],
    needs: &'a [&'a str],
    runpath: Option<&'a str>,
}

fn compile(tree: &Path, path: &str, shape: &Shape<'_>) {
    let work = tempfile::tempdir().unwrap();
    let entries = shape.code.iter().flat_map(|&capability| {
        let mut entry = [0; 64];
        (entry[0], entry[4], entry[28]) = (2, 64, capability);
        entry
    });
    let header =
        [0x50, 0xED, 0x55, 0xBA, 1, 0, 16, 0].into_iter().chain((shape.code.len() as u64 * 64).to_le_bytes());
    let bytes: Vec<_> = header.chain(entries).map(|byte| byte.to_string()).collect();
    let section = if shape.code.is_empty() { ".rodata" } else { ".nv_fatbin" };
    let source = format!(
        "__attribute__((section(\"{section}\"))) const unsigned char code[] = {{{}}};",
        bytes.join(",")
    );
    write(work.path(), "library.c", source);
    let link = |output: &Path, options: &[String]| {
        let mut compiler = Command::new("cc");
        compiler.current_dir(work.path()).args(["-shared", "-nostdlib", "library.c", "-o"]).arg(output);
        assert!(compiler.args(options).status().unwrap().success());
    };
    let mut options = vec!["-Wl,--no-as-needed".to_owned()];
    for &name in shape.needs {
        link(Path::new(name), &[format!("-Wl,-soname,{name}")]);
        options.push(name.to_owned());
    }
    options.extend(shape.runpath.map(|folder| format!("-Wl,-rpath,{folder}")));
    write(tree, path, "");
    link(&tree.join(path), &options);
}

/// `version` is as `torch/version.py` has it.
fn install_pytorch(tree: &Path, version: &str, cuda_library: &Shape<'_>) {
    write(tree, &format!("{PACKAGES}/torch-{version}.dist-info/METADATA"), "");
    write(
        tree,
        &format!("{PACKAGES}/torch/version.py"),
        format!("__version__ = '{version}'\ncuda = '12.8'\n"),
    );
    write(tree, &format!("{PACKAGES}/torch/lib/libtorch_cpu.so"), "");
    compile(tree, &format!("{PACKAGES}/torch/lib/libtorch_cuda.so"), cuda_library);
}

#[test]
fn a_build_of_ones_own_is_judged_by_the_code_that_it_holds() {
    for (card, code, expected) in [
        (RTX_3060, &[80][..], "works"),
        (RTX_3060, &[75, 90], "fixable plugin-missing"),
        (RTX_3060, &[90], "fixable gpu-too-old"),
        (RTX_3060, &[70], "fixable gpu-too-new"),
        // The official build for CUDA 12.8 has dropped this card.
        (GTX_1080_TI, &[61], "works"),
    ] {
        let tree = with_card(card);
        install_pytorch(tree.path(), "2.8.0a0+git1234567", &Shape { code, ..Shape::default() });
        assert_eq!(judged(tree.path(), "pytorch").0, expected, "{card} with {code:?}");
    }
}

#[test]
fn a_release_or_a_build_that_the_database_lacks_is_judged_by_its_code() {
    for (version, code, expected) in [
        ("2.99.0+cu128", &[86][..], "works"),
        ("2.8.0+cu124", &[86], "works"),
        ("2.99.0+cu128", &[100], "unknown"),
        // Nothing says which driver this toolkit will need.
        ("2.99.0+cu990", &[86], "unknown"),
    ] {
        let tree = with_card(RTX_3060);
        install_pytorch(tree.path(), version, &Shape { code, ..Shape::default() });
        let (verdict, report) = judged(tree.path(), "pytorch");
        assert!(verdict.starts_with(expected), "{version}: {verdict}");
        assert_eq!(report["verdicts"][0]["official"], false);
    }
}

#[test]
fn tensorflow_needs_gpu_code_and_the_libraries_that_it_opens_as_it_starts() {
    let tree = with_card(RTX_3060);
    write(tree.path(), &format!("{PACKAGES}/tensorflow-2.19.0.dist-info/METADATA"), "");
    let with_code = |code| {
        compile(
            tree.path(),
            &format!("{PACKAGES}/tensorflow/libtensorflow_cc.so.2"),
            &Shape { code, ..Shape::default() },
        );
        judged(tree.path(), "tensorflow").0
    };
    assert_eq!(with_code(&[]), "fixable plugin-missing");
    assert_eq!(with_code(&[80]), "fixable library-mismatch");
    // PyTorch's packages bring CUDA 13, and a conda environment has its libraries two folders up.
    for (folder, major, expected) in
        [("nvidia/cu13/lib", 13, "fixable library-mismatch"), ("../..", 12, "works")]
    {
        for name in ["cudart", "cublas", "cudnn", "cufft", "cusolver", "cusparse"] {
            write(tree.path(), &format!("{PACKAGES}/{folder}/lib{name}.so.{major}"), "");
        }
        assert_eq!(with_code(&[80]), expected);
    }
}

#[test]
fn the_library_for_the_cpu_is_followed_too_and_an_unreadable_dependency_is_named() {
    let tree = with_card(RTX_3060);
    write(tree.path(), "usr/local/bin/llama-cli", "");
    compile(
        tree.path(),
        "usr/local/bin/libggml-cpu.so",
        &Shape { needs: &["libgomp.so.1"], ..Shape::default() },
    );
    let on_the_cpu = || crate::verdicts(&crate::report_of_tree(tree.path()), "llama-cpp", "cpu")[0].clone();
    assert!(on_the_cpu()["summary"].as_str().unwrap().contains("needs libgomp.so.1"));
    write(tree.path(), &format!("{LIBRARIES}/libgomp.so.1"), "damaged");
    assert!(on_the_cpu()["notes"].to_string().contains("libgomp.so.1 could not be read"));
}

#[test]
fn a_library_is_followed_through_runpath_pips_packages_and_the_system() {
    let tree = with_card(RTX_3060);
    let needs = ["libcudart.so.12", "libcuda.so.1", "libhelper.so"];
    install_pytorch(
        tree.path(),
        "2.8.0+cu128",
        &Shape { code: &[86], needs: &needs, runpath: Some("$ORIGIN/../more") },
    );
    write(tree.path(), &format!("{PACKAGES}/nvidia/cuda_runtime/lib/libcudart.so.12"), "");
    let helper = Shape { needs: &["libnccl.so.2"], ..Shape::default() };
    compile(tree.path(), &format!("{PACKAGES}/torch/more/libhelper.so"), &helper);
    let (verdict, report) = judged(tree.path(), "pytorch");
    assert_eq!(verdict, "fixable library-mismatch");
    assert_eq!(
        report["steps"][0]["title"],
        "The installed PyTorch needs libnccl.so.2, which is not in any folder that it searches."
    );

    write(tree.path(), &format!("{LIBRARIES}/libnccl.so.2"), "");
    assert_eq!(judged(tree.path(), "pytorch").0, "works");
}

#[test]
fn onnx_runtime_needs_its_cuda_libraries_and_prefers_pips_to_the_systems() {
    let tree = with_card(RTX_3060);
    let capi = format!("{PACKAGES}/onnxruntime/capi");
    write(tree.path(), &format!("{PACKAGES}/onnxruntime_gpu-1.22.0.dist-info/METADATA"), "");
    write(tree.path(), &format!("{capi}/build_and_package_info.py"), "cuda_version = '12.2'\n");
    let provider = Shape { code: &[86], needs: &["libcudart.so.12"], runpath: None };
    compile(tree.path(), &format!("{capi}/libonnxruntime_providers_cuda.so"), &provider);
    let (verdict, report) = judged(tree.path(), "onnxruntime");
    assert_eq!(verdict, "fixable library-mismatch");
    assert!(report["steps"][0]["title"].as_str().unwrap().contains("libcudart.so.12 and libcudnn.so.9"));

    write(tree.path(), &format!("{LIBRARIES}/libcudnn.so.8"), "");
    write(tree.path(), &format!("{PACKAGES}/nvidia/cudnn/lib/libcudnn.so.9"), "");
    write(tree.path(), &format!("{PACKAGES}/nvidia/cuda_runtime/lib/libcudart.so.12"), "");
    let (verdict, report) = judged(tree.path(), "onnxruntime");
    assert_eq!(verdict, "works");
    assert!(report["verdicts"][0]["notes"].to_string().contains("preload_dlls"));
}

#[test]
fn ollama_needs_one_back_end_that_suits_the_card() {
    let tree = with_card(GTX_1080_TI);
    write(tree.path(), "usr/bin/ollama", "");
    assert_eq!(judged(tree.path(), "ollama").0, "works", "a layout that is not known lacks nothing");

    write(tree.path(), "usr/lib/ollama/libggml-cpu-haswell.so", "");
    let (verdict, report) = judged(tree.path(), "ollama");
    assert_eq!(verdict, "fixable plugin-missing");
    assert_eq!(report["steps"][0]["commands"][0], "sudo pacman -S ollama-cuda");

    let back_end = |folder: &str, code| {
        compile(
            tree.path(),
            &format!("usr/lib/ollama/{folder}/libggml-cuda.so"),
            &Shape { code, ..Shape::default() },
        );
        judged(tree.path(), "ollama").0
    };
    assert!(back_end("cuda_v13", &[75, 86]).starts_with("fixable"));
    assert_eq!(back_end("cuda_v12", &[61, 75]), "works");
}

#[test]
fn a_damaged_or_huge_library_costs_a_note() {
    let tree = with_card(RTX_3060);
    install_pytorch(
        tree.path(),
        "2.8.0+cu128",
        &Shape { code: &[86], needs: &["libcuda.so.1"], runpath: Some("$ORIGIN") },
    );
    let path = tree.path().join(format!("{PACKAGES}/torch/lib/libtorch_cuda.so"));
    let whole = fs::read(&path).unwrap();

    fs::File::create(&path).unwrap().set_len(8 << 30).unwrap();
    let (verdict, report) = judged(tree.path(), "pytorch");
    assert_eq!(verdict, "works");
    assert!(report["verdicts"][0]["notes"].to_string().contains("libtorch_cuda.so could not be read"));

    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..25 {
        let mut bytes = whole.clone();
        // The file's header is at its start, and the sections' headers are at its end.
        for _ in 0..12 {
            let at = if random.bool() { random.usize(16..64) } else { bytes.len() - random.usize(1..900) };
            bytes[at] = random.u8(..);
        }
        fs::write(&path, bytes).unwrap();
        assert!(!judged(tree.path(), "pytorch").0.starts_with("unsupported"));
    }
}

#[test]
fn a_verdict_says_whether_its_runtime_is_installed() {
    let tree = with_card(RTX_3060);
    let report = judged(tree.path(), "ollama").1;
    assert_eq!(report["verdicts"][0]["installed"], false);
    assert!(report["headline"].as_str().unwrap().starts_with("Once it is installed, Ollama"));
    write(tree.path(), "usr/bin/ollama", "");
    assert_eq!(judged(tree.path(), "ollama").1["verdicts"][0]["installed"], true);
}

#[test]
fn an_overview_speaks_of_what_is_installed_and_says_what_it_assumes() {
    let tree = with_card(RTX_3060);
    let report = crate::report_of_tree(tree.path());
    assert!(!report["headline"].as_str().unwrap().contains("will run"), "{}", report["headline"]);
    assert!(report["notes"].to_string().contains("assume that the drivers work"));
    install_pytorch(tree.path(), "2.8.0+cu128", &Shape { code: &[86], ..Shape::default() });
    let report = crate::report_of_tree(tree.path());
    assert!(report["headline"].as_str().unwrap().ends_with("will run PyTorch."), "{}", report["headline"]);
}

#[test]
fn llama_cpps_program_is_followed_and_a_static_library_says_nothing_of_its_back_ends() {
    let tree = with_card(RTX_3060);
    compile(
        tree.path(),
        "usr/local/bin/llama-server",
        &Shape { needs: &["libllama.so"], ..Shape::default() },
    );
    write(tree.path(), "usr/local/lib/libggml-cpu.a", "");
    write(tree.path(), "usr/local/lib/libggml-cuda.a", "");
    assert_eq!(judged(tree.path(), "llama-cpp").0, "works");

    compile(tree.path(), "usr/local/bin/libggml-cpu.so", &Shape::default());
    let on_the_cpu = &crate::verdicts(&crate::report_of_tree(tree.path()), "llama-cpp", "cpu")[0].clone();
    assert!(on_the_cpu["summary"].as_str().unwrap().contains("needs libllama.so"), "{on_the_cpu}");
}

#[test]
#[ignore = "needs root, to run as another user"]
fn a_folder_that_is_closed_to_the_user_is_not_taken_for_an_empty_one() {
    use std::os::unix::fs::PermissionsExt;

    let open = tempfile::tempdir().unwrap();
    let (tree, binary) = (open.path().join("tree"), open.path().join("infercheck"));
    let original = with_card(RTX_3060);
    // Copy with `cp`. If this process wrote the file, another test's child could inherit it while it is open
    // for writing, and Linux would then refuse to run it.
    for (from, to) in [(original.path(), &tree), (Path::new(crate::support::BINARY), &binary)] {
        assert!(Command::new("cp").arg("-a").arg(from).arg(to).status().unwrap().success());
    }
    write(&tree, "usr/bin/ollama", "");
    write(&tree, "usr/lib/ollama/libggml-cpu-haswell.so", "");
    write(&tree, "usr/lib/ollama/cuda_v12/libggml-cuda.so", "");
    let closed = tree.join("usr/lib/ollama/cuda_v12");
    for (folder, mode) in [(open.path(), 0o755), (&tree, 0o755), (&closed, 0o700)] {
        fs::set_permissions(folder, PermissionsExt::from_mode(mode)).unwrap();
    }

    let mut command = Command::new(binary);
    std::os::unix::process::CommandExt::uid(&mut command, 65534);
    command.args(["check", "--for", "ollama:gpu", "--root"]).arg(&tree);
    let report = crate::support::report(&mut assert_cmd::Command::from_std(command));
    let verdict = &report["verdicts"][0];
    assert!(!verdict["causes"].to_string().contains("plugin-missing"), "{verdict}");
    assert!(verdict["notes"].to_string().contains("cuda_v12"), "{verdict}");
}
