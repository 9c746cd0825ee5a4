//! Loads Vulkan, for the scan and for the benchmark. Only child processes may call this.

use ash::{Entry, Instance, StaticFn, vk};

use crate::machine::{Failure, FailureKind};
use crate::opencl::load_library;

pub const LIBRARY: &str = if cfg!(windows) { "vulkan-1.dll" } else { "libvulkan.so.1" };

/// It stays open for the rest of the process's life.
pub struct Vulkan {
    pub entry: Entry,
    pub instance: Instance,
    pub devices: Vec<vk::PhysicalDevice>,
}

impl Vulkan {
    /// None if no driver is installed, or if none of them found a device. `version` is the newest one whose
    /// features the caller may use.
    pub fn open(version: u32) -> Result<Option<Self>, Failure> {
        let error = |detail| Failure { kind: FailureKind::Error, detail };
        let loader = load_library(LIBRARY)?;
        // `ash` panics if it calls a function that the loader lacks, so check first. A Vulkan 1.0 loader
        // lacks the second of these.
        let [get_instance_proc_addr, queries] = ["vkGetInstanceProcAddr", "vkGetPhysicalDeviceProperties2"]
            .map(|name| {
                // SAFETY: the first has this type in the specification, and the second is never called
                // through it.
                let function = unsafe { loader.get::<vk::PFN_vkGetInstanceProcAddr>(name.as_bytes()) };
                function.map(|function| *function).map_err(|_| error(format!("the loader has no {name}")))
            });
        let get_instance_proc_addr = queries.and(get_instance_proc_addr)?;
        // SAFETY: the function is the loader's own, and the library is never unloaded.
        let entry = unsafe { Entry::from_static_fn(StaticFn { get_instance_proc_addr }) };
        let application = vk::ApplicationInfo::default().application_name(c"infercheck").api_version(version);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        // SAFETY: `info` and what it points to outlive the call.
        let instance = match unsafe { entry.create_instance(&info, None) } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => return Ok(None),
            created => created.map_err(failed("vkCreateInstance")).map_err(error)?,
        };
        // SAFETY: the instance has just been created.
        let devices = match unsafe { instance.enumerate_physical_devices() } {
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => return Ok(None),
            listed => listed.map_err(failed("vkEnumeratePhysicalDevices")).map_err(error)?,
        };
        Ok(Some(Self { entry, instance, devices }))
    }
}

/// Names the call that failed, with the number of its `VkResult`.
pub fn failed(call: &'static str) -> impl Fn(vk::Result) -> String {
    move |status| format!("{call}: error {}", status.as_raw())
}
