//! A program and all its descendants, in a Job Object.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr;
use std::time::Duration;
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ, ResumeThread,
    THREAD_SUSPEND_RESUME, WaitForSingleObject,
};

/// Windows ends the job's processes when its handle closes, so also when this process is killed.
pub struct Job {
    handle: OwnedHandle,
    program: Child,
}

/// A `JOBOBJECT_BASIC_PROCESS_ID_LIST` with room for some ids.
#[repr(C)]
#[derive(Default)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; 32],
}

impl Job {
    pub fn start(mut command: Command) -> io::Result<Self> {
        // SAFETY: both pointers may be null.
        let handle = owned(unsafe { CreateJobObjectW(ptr::null(), ptr::null()) })?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag makes a crash end the program without a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the pointer is to a local of the type that the class names.
        check(unsafe { SetInformationJobObject(handle.as_raw_handle(), class, (&raw const limits).cast(), size) })?;

        // It starts suspended, so that it has no child before it is in the job.
        let mut program = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        // SAFETY: both handles are open.
        let assigned = check(unsafe { AssignProcessToJobObject(handle.as_raw_handle(), program.as_raw_handle()) });
        if let Err(error) = assigned.and_then(|()| resume(program.id())) {
            program.kill()?;
            return Err(error);
        }
        Ok(Self { handle, program })
    }

    /// Waits for the program itself, for at most this long.
    pub fn ends_within(&self, longest: Duration) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.program.as_raw_handle(), longest.as_millis().max(1) as u32) != WAIT_TIMEOUT }
    }

    /// The time of all its processes, also those that have ended. Wine keeps no accounts, not even of page faults.
    pub fn processor_time(&self) -> Option<Duration> {
        let accounts: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION = self.query(JobObjectBasicAccountingInformation);
        if accounts.TotalPageFaultCount == 0 {
            return None;
        }
        Some(Duration::from_nanos((accounts.TotalUserTime + accounts.TotalKernelTime) as u64 * 100))
    }

    /// Resident memory: the highest peak of one process, or the present sum of all if that is more.
    ///
    /// The job's own peak is of committed memory, which would count an array that is never touched.
    pub fn memory(&self) -> u64 {
        let own = memory_of(self.program.as_raw_handle());
        let mut peak = own.PeakWorkingSetSize;
        let mut sum = own.WorkingSetSize;
        let processes: ProcessIds = self.query(JobObjectBasicProcessIdList);
        for &id in processes.ids.iter().take(processes.listed as usize) {
            if id as u32 == self.program.id() {
                continue;
            }
            // SAFETY: it takes no pointers.
            let process = unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, 0, id as u32) };
            if let Ok(process) = owned(process) {
                let counters = memory_of(process.as_raw_handle());
                peak = peak.max(counters.PeakWorkingSetSize);
                sum += counters.WorkingSetSize;
            }
        }
        peak.max(sum) as u64
    }

    /// Ends every process that is left, and returns the program's status.
    pub fn finish(&mut self) -> io::Result<ExitStatus> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.handle.as_raw_handle(), 1) })?;
        self.program.wait()
    }

    /// `T` is the plain data that `class` names. What Windows does not fill in stays zero.
    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut answer = T::default();
        let (job, size) = (self.handle.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: it writes at most `size` bytes to a local, for which any bytes are valid.
        unsafe { QueryInformationJobObject(job, class, (&raw mut answer).cast(), size, ptr::null_mut()) };
        answer
    }
}

/// Resumes the only thread of a new process. std does not give out its handle.
fn resume(process: u32) -> io::Result<()> {
    // SAFETY: it takes no pointers.
    let threads = owned(unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0) })?;
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: the handle is open, and the pointer is to a local that states its size.
    check(unsafe { Thread32First(threads.as_raw_handle(), &raw mut entry) })?;
    while entry.th32OwnerProcessID != process {
        // SAFETY: as for the first.
        check(unsafe { Thread32Next(threads.as_raw_handle(), &raw mut entry) })?;
    }
    // SAFETY: it takes no pointers.
    let thread = owned(unsafe { OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID) })?;
    // SAFETY: the handle is open.
    match unsafe { ResumeThread(thread.as_raw_handle()) } {
        u32::MAX => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// The counters are zero if they cannot be read.
fn memory_of(process: HANDLE) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: it writes at most that many bytes to a local.
    unsafe { K32GetProcessMemoryInfo(process, &raw mut counters, size_of_val(&counters) as u32) };
    counters
}

/// Takes a handle that a call has just returned.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
