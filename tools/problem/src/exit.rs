//! Saying how a program ended.

use std::process::ExitStatus;

/// The status that Windows ends a program with when its stack is used up.
pub const WINDOWS_STACK_OVERFLOW: u32 = 0xC000_00FD;

/// The usual NTSTATUS values that Windows ends a program with.
const WINDOWS_CRASHES: [(u32, &str); 12] = [
    (0x8000_0003, "breakpoint"),
    (0xC000_0005, "access violation"),
    (0xC000_0017, "out of memory"),
    (0xC000_001D, "illegal instruction"),
    (0xC000_008E, "floating-point division by zero"),
    (0xC000_0094, "integer division by zero"),
    (0xC000_0095, "integer overflow"),
    (WINDOWS_STACK_OVERFLOW, "stack overflow"),
    (0xC000_0135, "a DLL is missing"),
    (0xC000_013A, "Ctrl-C"),
    (0xC000_0374, "heap corruption"),
    (0xC000_0409, "abort"),
];

/// The status as std prints it, which names a signal, and with the name of a crash on Windows.
pub fn describe_exit(status: ExitStatus) -> String {
    match status.code().and_then(crash_name) {
        Some(name) => format!("{status} ({name})"),
        None => status.to_string(),
    }
}

fn crash_name(code: i32) -> Option<&'static str> {
    WINDOWS_CRASHES.iter().find(|(crash, _)| *crash == code as u32).map(|(_, name)| *name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_crash_is_named_by_the_number_that_cmd_shows() {
        assert_eq!(super::crash_name(-1_073_741_819), Some("access violation"));
        assert_eq!(super::crash_name(-1_073_741_571), Some("stack overflow"));
        assert_eq!(super::crash_name(101), None);
    }
}
