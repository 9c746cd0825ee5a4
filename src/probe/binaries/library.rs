//! Opens a library and reads only its headers, so a library of a gigabyte costs no more than a small one.

use std::fs::File;

use object::FileKind;
use object::read::ReadCache;

use super::headers::Headers;
use super::{elf, pe};
use crate::probe::Root;
use crate::probe::root::folder_of;

pub struct Library {
    pub file: File,
    pub headers: Headers,
}

impl Library {
    /// None if the file is no 64-bit library, is damaged or cannot be opened.
    pub fn open(root: &Root, path: &str) -> Option<Self> {
        let file = File::open(root.locate(path).filter(|path| path.is_file())?).ok()?;
        let data = &ReadCache::new(&file);
        let mut headers = match FileKind::parse(data).ok()? {
            FileKind::Elf64 => elf::read(data, folder_of(path))?,
            FileKind::Pe64 => pe::read(data)?,
            _ => return None,
        };
        // A build system can leave hundreds of its own folders here, each of which would be searched in vain.
        headers.folders.retain(|folder| folder.contains('$') || root.is_folder(folder));
        Some(Self { file, headers })
    }

    pub fn has_gpu_code(&self) -> bool {
        self.headers.cuda_code.is_some() || self.headers.hip_code.is_some()
    }
}
