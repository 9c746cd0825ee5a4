//! This user, its groups, and its access to a node.
//!
//! For a `--root` folder, the user who runs the scan and that user's access normally do not count. The
//! exception is a node that this user may not even read. It counts as denied, so that a folder of real nodes
//! gives the same answer as a scan.

#[cfg(unix)]
pub use unix::{node, user};

#[cfg(not(unix))]
pub fn node(_root: &super::Root, path: String) -> crate::machine::Node {
    crate::machine::Node { path, ..Default::default() }
}

#[cfg(not(unix))]
pub fn user(
    _root: &super::Root,
    _nodes: &crate::machine::Nodes,
    _groups: &[String],
) -> crate::machine::Fact<crate::machine::User> {
    crate::machine::Fact::not_seen("a folder has no user")
}

#[cfg(unix)]
mod unix {
    use std::collections::BTreeSet;
    use std::ffi::{CStr, CString};
    use std::os::unix::ffi::OsStringExt;
    use std::os::unix::fs::MetadataExt;
    use std::ptr;

    use crate::machine::{Fact, Node, Nodes, User};
    use crate::probe::Root;

    pub fn node(root: &Root, path: String) -> Node {
        let metadata = root.metadata(&path);
        let accessible = if root.is_live() {
            Some(may(root, &path, libc::R_OK | libc::W_OK))
        } else {
            (!may(root, &path, libc::R_OK)).then_some(false)
        };
        // The owner of a plain file in a tree is whoever unpacked it, and means nothing by itself.
        let owner = metadata.as_ref().filter(|metadata| accessible.is_some() || !metadata.is_file());
        Node {
            group: owner.map(|metadata| group_name(root, metadata.gid())),
            group_id: owner.map(MetadataExt::gid),
            mode: owner.map(|metadata| metadata.mode() & 0o777),
            accessible,
            path,
        }
    }

    /// Asks the kernel, which also takes ACLs and device cgroups into account. Opening the node instead could
    /// wake the device.
    fn may(root: &Root, path: &str, rights: i32) -> bool {
        let path = root.locate(path).and_then(|path| CString::new(path.into_os_string().into_vec()).ok());
        // SAFETY: the path ends in a NUL and outlives the call.
        path.is_some_and(|path| unsafe { libc::access(path.as_ptr(), rights) } == 0)
    }

    pub fn user(root: &Root, nodes: &Nodes, usual_groups: &[String]) -> Fact<User> {
        if !root.is_live() && nodes.present.iter().all(|node| node.accessible.is_none()) {
            return Fact::not_seen("a folder has no user");
        }
        let matters = |name: &String| {
            usual_groups.contains(name) || nodes.present.iter().any(|node| node.group.as_ref() == Some(name))
        };
        let groups: BTreeSet<_> =
            group_ids().into_iter().map(|id| group_name(root, id)).filter(matters).collect();
        // SAFETY: a plain system call.
        Fact::Known(User { is_root: unsafe { libc::geteuid() } == 0, groups: groups.into_iter().collect() })
    }

    /// This process's groups. They do not include a group that the user has joined since logging in.
    fn group_ids() -> Vec<u32> {
        // SAFETY: the first call only counts, and the second is given the vector's length.
        unsafe {
            let count = libc::getgroups(0, ptr::null_mut()).max(0);
            let mut ids = vec![libc::getegid(); count as usize + 1];
            libc::getgroups(count, ids.as_mut_ptr());
            ids
        }
    }

    fn group_name(root: &Root, id: u32) -> String {
        let number = id.to_string();
        let in_file = root.text("/etc/group").and_then(|text| {
            let line = text.lines().find(|line| line.split(':').nth(2) == Some(&number))?;
            line.split(':').next().map(str::to_owned)
        });
        // A tree's files have this system's group ids, so if the tree has no `/etc/group`, use this system's
        // names too.
        let is_ours = root.is_live() || !root.exists("/etc/group");
        in_file.or_else(|| if is_ours { system_group_name(id) } else { None }).unwrap_or(number)
    }

    /// Finds groups that come from a directory service as well.
    fn system_group_name(id: u32) -> Option<String> {
        let (mut strings, mut found) = (vec![0; 1 << 16], ptr::null_mut());
        // SAFETY: zeros are a value of `group`; the buffer's length is given; and the name, which
        // points into that buffer, is read only if an entry was found.
        unsafe {
            let mut group: libc::group = std::mem::zeroed();
            libc::getgrgid_r(id, &raw mut group, strings.as_mut_ptr(), strings.len(), &raw mut found);
            (!found.is_null()).then(|| CStr::from_ptr(group.gr_name).to_string_lossy().into_owned())
        }
    }
}
