//! Ties a child, and whatever it starts, to the life of its parent.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// A child that is killed, with its descendants, when this is dropped.
pub struct Tethered(pub Child, Option<system::Family>);

impl Tethered {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (child, family) = system::spawn(command)?;
        Ok(Self(child, family))
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        drop(self.1.take());
        let _ = self.0.kill();
        // A child stuck inside a kernel driver cannot die, so the wait for it is bounded.
        for _ in 0..200 {
            if !matches!(self.0.try_wait(), Ok(None)) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }
}

/// `signal: 6 (SIGABRT)`, `exit status: 3` or `exit code: 0xc0000005 (access violation)`.
pub fn describe(status: ExitStatus) -> String {
    // Windows reports a crash as an NTSTATUS. No Unix status is this large.
    let crash = match status.code().map(i32::cast_unsigned) {
        Some(0xc000_0005) => "access violation",
        Some(0xc000_001d) => "illegal instruction",
        Some(0xc000_00fd) => "stack overflow",
        Some(0xc000_0135) => "a DLL was not found",
        Some(0xc000_0409) => "aborted",
        _ => return status.to_string(),
    };
    format!("{status} ({crash})")
}

/// Ends a child without running exit handlers, in which drivers are slow and sometimes crash.
pub fn exit_now() -> ! {
    system::exit_now()
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    pub fn spawn(command: &mut Command) -> io::Result<(Child, Option<Family>)> {
        // The guard is a shell that waits on a pipe from this program. If this program is killed, the pipe
        // closes and the guard kills the whole process group, grandchildren included.
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", "read line; kill -9 0"]).env_clear().process_group(0);
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        // Without a shell the child leads a group of its own.
        let mut family = Family { group: guard.as_ref().map_or(0, |guard| guard.id().cast_signed()), guard };
        if family.guard.is_some() {
            // Under qemu-user, `spawn` can return before the guard has made its group, which the child could
            // then not join.
            // SAFETY: a plain system call on this process's own child. It fails harmlessly if the group is
            // already made.
            unsafe { libc::setpgid(family.group, family.group) };
        }
        #[cfg(target_os = "linux")]
        if family.guard.is_none() {
            // SAFETY: between fork and exec the closure makes one system call and allocates nothing.
            unsafe {
                command.pre_exec(|| {
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                    Ok(())
                });
            }
        }
        let child = command.process_group(family.group).spawn()?;
        let id = child.id().cast_signed();
        if family.guard.is_none() {
            family.group = id;
        }
        // A crash is an expected answer here, and dumping a driver's memory takes seconds.
        #[cfg(target_os = "linux")]
        // SAFETY: a plain system call, whose pointer for the old limit may be null.
        unsafe {
            libc::prlimit(
                id,
                libc::RLIMIT_CORE,
                &libc::rlimit { rlim_cur: 0, rlim_max: 0 },
                std::ptr::null_mut(),
            );
        }
        Ok((child, Some(family)))
    }

    /// A child's process group, which is killed when this is dropped.
    pub struct Family {
        group: libc::pid_t,
        guard: Option<Child>,
    }

    impl Drop for Family {
        fn drop(&mut self) {
            if self.group > 0 {
                // SAFETY: a plain system call; the group is the one that `spawn` made.
                unsafe { libc::killpg(self.group, libc::SIGKILL) };
            }
            let _ = self.guard.as_mut().map(Child::wait);
        }
    }

    pub fn exit_now() -> ! {
        // SAFETY: a plain system call; every reply has been flushed by its line break.
        unsafe { libc::_exit(0) }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::ptr;

    use windows_sys::Win32::System::Diagnostics::Debug::{
        SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    };
    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
        JobObjectExtendedLimitInformation, SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, GetCurrentProcess, TerminateProcess};

    pub fn spawn(command: &mut Command) -> std::io::Result<(Child, Option<Family>)> {
        command.creation_flags(CREATE_NO_WINDOW);
        // Children inherit the mode, so a crash or a missing DLL ends them instead of opening a dialog.
        // SAFETY: a plain system call.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        let child = command.spawn()?;
        let family = Family::of(&child);
        Ok((child, family))
    }

    /// A job object. Windows kills its processes when the handle closes, as it does if this process dies.
    pub struct Family {
        _job: OwnedHandle,
    }

    impl Family {
        /// None where a sandbox forbids jobs; the child itself is still killed then.
        fn of(child: &Child) -> Option<Self> {
            // SAFETY: both arguments may be null, and the result is null or a handle that nobody else owns.
            let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
            let job = OwnedHandle::try_from(job).ok()?;
            let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
            limits.BasicLimitInformation.LimitFlags =
                JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            // SAFETY: both handles are open, and `limits` is the structure of that class and size.
            let joined = unsafe {
                SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) != 0
                    && AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) != 0
            };
            joined.then_some(Self { _job: job })
        }
    }

    pub fn exit_now() -> ! {
        // SAFETY: a plain system call; every reply has been flushed by its line break.
        unsafe { TerminateProcess(GetCurrentProcess(), 0) };
        std::process::exit(0)
    }
}
