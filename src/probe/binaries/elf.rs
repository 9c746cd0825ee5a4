//! Reads the headers of a Linux library.

use std::ffi::CStr;

use object::elf::{DT_NEEDED, DT_RPATH, DT_RUNPATH, FileHeader64, SHT_DYNAMIC};
use object::read::elf::{Dyn, FileHeader, SectionHeader};
use object::{Endianness, ReadRef};

use super::headers::Headers;

/// Real libraries have a few dozen sections and dynamic entries. A damaged header may claim billions.
const MAX_SECTIONS: u32 = 1000;
const MAX_DYNAMIC_BYTES: u64 = 64 << 10;
const MAX_NAME_BYTES: u64 = 1024;
/// TensorFlow's run path is 22 kB long.
const MAX_RUN_PATH_BYTES: u64 = 128 << 10;

/// `origin` is the folder that holds the library.
pub fn read<'data>(data: impl ReadRef<'data>, origin: &str) -> Option<Headers> {
    let header = FileHeader64::<Endianness>::parse(data).ok()?;
    let endian = header.endian().ok()?;
    header.shnum(endian, data).ok().filter(|&count| count <= MAX_SECTIONS)?;
    let sections = header.sections(endian, data).ok()?;
    let range_of = |name: &str| {
        let (start, length) = sections.section_by_name(endian, name.as_bytes())?.1.file_range(endian)?;
        Some(start..start.checked_add(length)?)
    };
    let dynamic = sections.iter().find(|section| section.sh_type(endian) == SHT_DYNAMIC)?;
    (dynamic.sh_size(endian) <= MAX_DYNAMIC_BYTES).then_some(())?;
    let (entries, names) = dynamic.dynamic(endian, data).ok()??;
    let (names, names_bytes) = sections.section(names).ok()?.file_range(endian)?;
    let (mut needed, mut folders) = (Vec::new(), Vec::new());
    for entry in entries {
        let tag = entry.d_tag(endian);
        // The crate's own table would read every symbol's name, which is 50 MB in TensorFlow.
        let text = || {
            let offset = entry.d_val(endian);
            let most = if tag == DT_NEEDED { MAX_NAME_BYTES } else { MAX_RUN_PATH_BYTES };
            let bytes =
                data.read_bytes_at(names.checked_add(offset)?, names_bytes.checked_sub(offset)?.min(most));
            Some(CStr::from_bytes_until_nul(bytes.ok()?).ok()?.to_string_lossy())
        };
        if tag == DT_NEEDED {
            needed.push(text()?.into_owned());
        } else if tag == DT_RUNPATH || (tag == DT_RPATH && folders.is_empty()) {
            let with_origin = |folder: &str| folder.replace("${ORIGIN}", origin).replace("$ORIGIN", origin);
            folders = text()?.split(':').filter(|folder| !folder.is_empty()).map(with_origin).collect();
        }
    }
    let (cuda_code, hip_code) = (range_of(".nv_fatbin"), range_of(".hip_fatbin"));
    Some(Headers { needed, folders, cuda_code, hip_code })
}
