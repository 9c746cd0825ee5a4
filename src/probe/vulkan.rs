//! The child that asks the Vulkan loader for its devices. It creates no logical device.

use ash::{Instance, vk};

use crate::machine::{DeviceType, Failure, ListedDevice, Listing, PciAddress, Platform};
use crate::vulkan::Vulkan;

pub const JOB: &str = "vulkan";

pub fn answer() -> Result<Listing, Failure> {
    let listed = |vulkan: Vulkan| vulkan.devices.iter().map(|&it| device(&vulkan.instance, it)).collect();
    let devices = Vulkan::open(vk::API_VERSION_1_1)?.map(listed).unwrap_or_default();
    Ok(Listing::of(Platform { devices, ..Platform::default() }))
}

fn device(instance: &Instance, handle: vk::PhysicalDevice) -> ListedDevice {
    // A driver does not fill in a structure that it does not know, so this value is still there afterwards.
    const UNSET: u32 = u32::MAX;
    let mut bus = vk::PhysicalDevicePCIBusInfoPropertiesEXT::default().pci_bus(UNSET);
    let mut storage =
        vk::PhysicalDevice16BitStorageFeatures { storage_buffer16_bit_access: UNSET, ..Default::default() };
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut bus);
    // SAFETY: the handle is this instance's, and the chained structures outlive the calls.
    unsafe {
        instance.get_physical_device_properties2(handle, &mut properties);
        instance.get_physical_device_features2(
            handle,
            &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut storage),
        );
    }
    let properties = properties.properties;
    let (version, software) = (properties.api_version, properties.device_type == vk::PhysicalDeviceType::CPU);
    let version = [vk::api_version_major, vk::api_version_minor, vk::api_version_patch]
        .map(|part| part(version).to_string());
    let address = PciAddress {
        domain: bus.pci_domain,
        bus: bus.pci_bus,
        device: bus.pci_device,
        function: bus.pci_function,
    };
    ListedDevice {
        name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().trim().to_owned(),
        device_type: if software { DeviceType::Cpu } else { DeviceType::Gpu },
        vendor_id: Some(properties.vendor_id),
        product_id: properties.device_id.try_into().ok(),
        address: (bus.pci_bus != UNSET && !software).then_some(address),
        version: Some(version.join(".")),
        storage_buffer_16bit: Some(storage.storage_buffer16_bit_access)
            .filter(|flag| *flag != UNSET)
            .map(|flag| flag != 0),
        ..ListedDevice::default()
    }
}
