//! An OpenCL driver with one fault, which `FAULT` names when the tests compile it.

use std::ffi::{CStr, c_char, c_void};
use std::{process, ptr, thread, time::Duration};

const FAULT: &str = env!("FAULT");

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = on_load;

extern "C" fn on_load() {
    if let Some(path) = std::env::var_os("PID_FILE") {
        use std::io::Write;
        let mut file = std::fs::File::options().append(true).create(true).open(path).unwrap();
        let helper = process::Command::new("sleep").arg("60").spawn().unwrap();
        file.write_all(format!("{} {} ", process::id(), helper.id()).as_bytes()).unwrap();
    }
    misbehave(FAULT);
}

fn misbehave(fault: &str) {
    match fault {
        "abort" => {
            eprintln!("assertion failed in the driver");
            process::abort()
        }
        // SAFETY: none; the crash is the point.
        "segfault" => unsafe { ptr::without_provenance_mut::<u8>(8).write_volatile(1) },
        "exit" => process::exit(0),
        "hang" => thread::sleep(Duration::from_secs(60)),
        "flood" => loop {
            print!("{}", "no end of line ".repeat(1000));
        },
        "print" => {
            eprintln!("warning: something");
            print!("{{\"not\": \"a reply\"}}\nand half a line");
            std::io::Write::flush(&mut std::io::stdout()).unwrap();
        }
        _ => {}
    }
}

/// The start of the dispatch table, in the specification's order.
#[repr(C)]
struct Dispatch {
    get_platform_ids: usize,
    get_platform_info: extern "C" fn(usize, u32, usize, *mut u8, *mut usize) -> i32,
    get_device_ids: extern "C" fn(usize, u64, u32, *mut Object, *mut u32) -> i32,
    get_device_info: extern "C" fn(usize, u32, usize, *mut u8, *mut usize) -> i32,
    create_context: extern "C" fn(usize, u32, usize, usize, usize, *mut i32) -> usize,
}

type Object = &'static &'static Dispatch;

/// Serves as the platform and as its device.
static OBJECT: &Dispatch = &Dispatch {
    get_platform_ids: 0,
    get_platform_info,
    get_device_ids,
    get_device_info,
    create_context,
};

/// Answers as every OpenCL query does: it writes as many values as there is room for, and their total count.
fn give<T: Copy, Count>(values: &[T], room: usize, out: *mut T, count: Count, count_out: *mut Count) -> i32 {
    // SAFETY: the caller's pointers are null or valid for `room` values and one count.
    unsafe {
        if !out.is_null() {
            ptr::copy_nonoverlapping(values.as_ptr(), out, values.len().min(room));
        }
        if !count_out.is_null() {
            count_out.write(count);
        }
    }
    0
}

#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
extern "C" fn get_platform_ids(room: u32, out: *mut Object, count: *mut u32) -> i32 {
    give(&[&OBJECT], room as usize, out, 1, count)
}

extern "C" fn get_device_ids(_: usize, _: u64, room: u32, out: *mut Object, count: *mut u32) -> i32 {
    get_platform_ids(room, out, count)
}

extern "C" fn get_platform_info(_: usize, query: u32, room: usize, out: *mut u8, size: *mut usize) -> i32 {
    const VERSION: u32 = 0x901;
    const EXTENSIONS: u32 = 0x904;
    let text: &[u8] = match query {
        VERSION => b"OpenCL 1.2\0",
        EXTENSIONS => b"cl_khr_icd\0",
        _ => b"Fake\0",
    };
    give(text, room, out, text.len(), size)
}

extern "C" fn get_device_info(_: usize, query: u32, room: usize, out: *mut u8, size: *mut usize) -> i32 {
    const TYPE: u32 = 0x1000;
    const NAME: u32 = 0x102b;
    const EXTENSIONS: u32 = 0x1030;
    const PCI_BUS_INFO: u32 = 0x410f;
    const INVALID_VALUE: i32 = -30;
    let bytes: &[u8] = match query {
        TYPE => &4_u64.to_ne_bytes(),
        NAME => b"  Fake GPU \0",
        EXTENSIONS => b"cl_khr_pci_bus_info\0",
        PCI_BUS_INFO => &[0_u32, 0xc1, 2, 1].map(u32::to_ne_bytes).concat(),
        _ => return INVALID_VALUE,
    };
    give(bytes, room, out, bytes.len(), size)
}

extern "C" fn create_context(_: usize, _: u32, _: usize, _: usize, _: usize, status: *mut i32) -> usize {
    const DEVICE_NOT_AVAILABLE: i32 = -2;
    misbehave(FAULT.strip_prefix("late-").unwrap_or_default());
    give(&[DEVICE_NOT_AVAILABLE], 1, status, (), ptr::null_mut());
    0
}

#[unsafe(export_name = "clGetExtensionFunctionAddress")]
extern "C" fn get_function(name: *const c_char) -> *const c_void {
    // SAFETY: loaders pass a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"clIcdGetPlatformIDsKHR" if FAULT != "symbol-only" => get_platform_ids as _,
        b"clGetPlatformInfo" => get_platform_info as _,
        _ => ptr::null(),
    }
}
