//! Reaches the platforms of one driver alone, or of all that the loader finds.

use std::error::Error;
use std::ffi::{CStr, c_char, c_void};
use std::process::Command;
use std::{mem, ptr};

use libloading::Library;
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS, ClError};
use opencl3::platform::{Platform, get_platforms};
use opencl3::types::cl_platform_id;

use super::failed;
use crate::machine::{Failure, FailureKind};

type GetFunction = unsafe extern "system" fn(*const c_char) -> *mut c_void;
type GetPlatformIds = unsafe extern "system" fn(u32, *mut cl_platform_id, *mut u32) -> i32;

/// The name by which programs ask for the loader.
pub const LOADER: &str = if cfg!(windows) {
    "OpenCL.dll"
} else if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

const GET_PLATFORM_IDS: &CStr = c"clIcdGetPlatformIDsKHR";
const MAX_PLATFORMS: u32 = 64;

/// Sets a child's environment so that the loader loads no driver but this one. With `None` the child
/// keeps the user's environment.
pub fn isolate(command: &mut Command, driver: Option<&str>) {
    // Only the opencl3 crate reads this, and it would give the child a loader that other programs do not get.
    command.env_remove("OPENCL_DYLIB_PATH");
    if let Some(library) = driver {
        // The two loaders need different variables. ocl-icd loads the library in `OCL_ICD_VENDORS` and
        // ignores `OCL_ICD_FILENAMES`. Khronos's loader expects a folder in the first, so it finds no driver
        // there, and loads the library in the second.
        command.env("OCL_ICD_VENDORS", library).env("OCL_ICD_FILENAMES", library);
    }
}

/// Loads a vendor's library for the rest of the process's life. The error is the linker's.
pub fn load_library(name: &str) -> Result<&'static Library, Failure> {
    match open(name) {
        Ok(library) => Ok(Box::leak(Box::new(library))),
        Err(error) => Err(Failure {
            kind: FailureKind::Load,
            detail: error.source().map_or_else(|| error.to_string(), |cause| format!("{cause}: {name}")),
        }),
    }
}

fn open(name: &str) -> Result<Library, libloading::Error> {
    #[cfg(windows)]
    if std::path::Path::new(name).is_absolute() {
        use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
        // OpenCL's loader gives this flag, with which a driver finds the DLLs that lie beside it.
        // SAFETY: as below.
        return unsafe { Library::load_with_flags(name, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into);
    }
    // SAFETY: this runs the library's own code, but in a child process, where a crash does no harm.
    unsafe { Library::new(name) }
}

/// The platforms of the driver in this library, or with `None` those that the loader lists.
pub fn platforms(driver: Option<&str>) -> Result<Vec<Platform>, Failure> {
    if let Some(library) = driver {
        return platforms_of_driver(library);
    }
    get_platforms().or_else(|error| match error {
        ClError(CL_PLATFORM_NOT_FOUND_KHR) => Ok(Vec::new()),
        _ => Err(Failure { kind: FailureKind::Error, detail: failed("clGetPlatformIDs")(error) }),
    })
}

/// Asks the driver itself, as a loader does (`cl_khr_icd`). That gives the reason when it cannot be
/// loaded, which loaders keep to themselves, and it works on Windows, where no variable stops the
/// loader from listing every driver. Later calls go through the loader, which only forwards them.
fn platforms_of_driver(library: &str) -> Result<Vec<Platform>, Failure> {
    let not_a_driver = || Failure {
        kind: FailureKind::Load,
        detail: format!("this library is not an OpenCL driver: {library}"),
    };
    let driver = load_library(library)?;
    // SAFETY: the type is that of the function in the OpenCL specification.
    let get_function = unsafe { driver.get::<GetFunction>(b"clGetExtensionFunctionAddress\0") }
        .map_err(|_| not_a_driver())?;
    // SAFETY: the name ends in a NUL.
    let function = |name: &CStr| unsafe { get_function(name.as_ptr()) };
    // SAFETY: the type is that of `cl_khr_icd`, and a null pointer becomes `None`. ocl-icd also takes
    // the function as a plain symbol.
    let get_ids = unsafe {
        mem::transmute::<*mut c_void, Option<GetPlatformIds>>(function(GET_PLATFORM_IDS))
            .or_else(|| driver.get(GET_PLATFORM_IDS.to_bytes_with_nul()).ok().map(|symbol| *symbol))
    };
    let get_ids = get_ids.ok_or_else(not_a_driver)?;

    let mut count = 0;
    // SAFETY: only the count is asked for.
    let mut status = unsafe { get_ids(0, ptr::null_mut(), &raw mut count) };
    count = count.min(MAX_PLATFORMS);
    let mut ids = vec![ptr::null_mut(); count as usize];
    if status == CL_SUCCESS && count > 0 {
        // SAFETY: `ids` has room for `count` entries.
        status = unsafe { get_ids(count, ids.as_mut_ptr(), ptr::null_mut()) };
    }
    if !function(c"clIcdSetPlatformDispatchDataKHR").is_null() {
        // Under `cl_khr_icd` 2.0, the loader can forward calls only to a platform that it has listed itself.
        let _ = get_platforms();
    }
    // Loaders read any error as "no platform", and drivers rely on it: without a GPU, Intel's
    // answers CL_OUT_OF_HOST_MEMORY.
    Ok(ids.into_iter().filter(|_| status == CL_SUCCESS).map(Platform::new).collect())
}
