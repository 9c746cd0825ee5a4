//! The devices that are present, from SetupAPI: what Device Manager shows.

use std::{io, ptr};

use windows_registry::LOCAL_MACHINE;
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_Get_DevNode_Status, CM_PROB_NEED_RESTART, CR_SUCCESS, DIGCF_ALLCLASSES, DIGCF_PRESENT, DN_HAS_PROBLEM,
    DN_NEED_RESTART, HDEVINFO, SP_DEVINFO_DATA, SPDRP_ADDRESS, SPDRP_BUSNUMBER, SPDRP_CLASS,
    SPDRP_COMPATIBLEIDS, SPDRP_DEVICEDESC, SPDRP_DRIVER, SPDRP_HARDWAREID, SPDRP_SERVICE,
    SetupDiDestroyDeviceInfoList, SetupDiEnumDeviceInfo, SetupDiGetClassDevsW,
    SetupDiGetDeviceRegistryPropertyW,
};
use windows_sys::Win32::Foundation::{ERROR_NO_MORE_ITEMS, INVALID_HANDLE_VALUE};

use crate::decode::windows::devices::DeviceRecord;

pub const CONTROL: &str = r"SYSTEM\CurrentControlSet\Control";

/// Twice Windows' limit for a list of ids (`REGSTR_VAL_MAX_HCID_LEN`), the longest property read here.
const MAX_PROPERTY_CHARS: usize = 2048;

pub struct Device {
    pub record: DeviceRecord,
    /// The registry key of its driver, below HKLM.
    pub driver_key: Option<String>,
}

pub fn present() -> io::Result<Vec<Device>> {
    let set = DeviceSet::present()?;
    (0..).map_while(|index| set.entry(index)).map(|entry| Ok(entry?.device())).collect()
}

struct DeviceSet(HDEVINFO);

impl DeviceSet {
    fn present() -> io::Result<Self> {
        let flags = DIGCF_ALLCLASSES | DIGCF_PRESENT;
        // SAFETY: with these flags all three pointers may be null.
        let handle = unsafe { SetupDiGetClassDevsW(ptr::null(), ptr::null(), ptr::null_mut(), flags) };
        if handle == INVALID_HANDLE_VALUE as HDEVINFO {
            Err(io::Error::last_os_error())
        } else {
            Ok(Self(handle))
        }
    }

    /// None after the last device. Any other failure is an error, so that a partial list is not taken for a
    /// complete one.
    fn entry(&self, index: u32) -> Option<io::Result<Entry<'_>>> {
        let mut data = SP_DEVINFO_DATA { cbSize: size_of::<SP_DEVINFO_DATA>() as u32, ..Default::default() };
        // SAFETY: the set is open, and `data` carries its own size.
        if unsafe { SetupDiEnumDeviceInfo(self.0, index, &mut data) } != 0 {
            return Some(Ok(Entry { set: self, data }));
        }
        let error = io::Error::last_os_error();
        (error.raw_os_error() != Some(ERROR_NO_MORE_ITEMS.cast_signed())).then_some(Err(error))
    }
}

impl Drop for DeviceSet {
    fn drop(&mut self) {
        // SAFETY: the set is open, and no entry outlives it.
        unsafe { SetupDiDestroyDeviceInfoList(self.0) };
    }
}

struct Entry<'a> {
    set: &'a DeviceSet,
    data: SP_DEVINFO_DATA,
}

impl Entry<'_> {
    fn device(&self) -> Device {
        let text = |property| self.strings(property).into_iter().next();
        let driver_key = text(SPDRP_DRIVER).map(|key| format!(r"{CONTROL}\Class\{key}"));
        let version =
            |key: &String| LOCAL_MACHINE.open(key).and_then(|key| key.get_string("DriverVersion")).ok();
        let record = DeviceRecord {
            ids: [self.strings(SPDRP_HARDWAREID), self.strings(SPDRP_COMPATIBLEIDS)].concat(),
            class: text(SPDRP_CLASS),
            description: text(SPDRP_DEVICEDESC),
            service: text(SPDRP_SERVICE),
            driver_version: driver_key.as_ref().and_then(version),
            problem_code: self.problem_code(),
            bus_number: self.number(SPDRP_BUSNUMBER),
            address: self.number(SPDRP_ADDRESS),
        };
        Device { record, driver_key }
    }

    /// A property's value in 16-bit units; none if the device does not have it.
    fn property(&self, property: u32) -> Option<Vec<u16>> {
        let mut units = vec![0_u16; MAX_PROPERTY_CHARS];
        let (buffer, capacity, mut bytes) = (units.as_mut_ptr().cast(), size_of_val(&units[..]) as u32, 0);
        let (set, no_type) = (self.set.0, ptr::null_mut());
        // SAFETY: `data` came from this open set, and `buffer` holds `capacity` bytes.
        let found = unsafe {
            SetupDiGetDeviceRegistryPropertyW(
                set, &self.data, property, no_type, buffer, capacity, &mut bytes,
            )
        };
        units.truncate(bytes as usize / 2);
        (found != 0).then_some(units)
    }

    fn strings(&self, property: u32) -> Vec<String> {
        let units = self.property(property).unwrap_or_default();
        units.split(|&unit| unit == 0).filter(|text| !text.is_empty()).map(String::from_utf16_lossy).collect()
    }

    fn number(&self, property: u32) -> Option<u32> {
        let [low, high] = self.property(property)?[..] else { return None };
        Some(u32::from(high) << 16 | u32::from(low))
    }

    fn problem_code(&self) -> Option<u32> {
        let (mut status, mut problem) = (0, 0);
        // SAFETY: both pointers are to live numbers.
        if unsafe { CM_Get_DevNode_Status(&mut status, &mut problem, self.data.DevInst, 0) } != CR_SUCCESS {
            return None;
        }
        // A device still running its old driver has no problem code, yet the OpenCL loader skips it.
        let awaits_restart = (status & DN_NEED_RESTART != 0).then_some(CM_PROB_NEED_RESTART);
        (status & DN_HAS_PROBLEM != 0).then_some(problem).or(awaits_restart)
    }
}
