//! On Windows, `process::exit` may skip a thread's destructors, as it does under Wine. It does call those of fiber-local
//! storage. `contest bundle` leaves this out of a program that never calls `exit`, with the `cfg` `never_exits`.
#![cfg_attr(not(windows), allow(dead_code))]

use super::Output;
use super::shared::shared_buffer;

// This is declared on every system, so that a change of edition reaches it wherever the file is made.
extern "system" {
    fn FlsAlloc(destructor: extern "system" fn(usize)) -> u32;
    fn FlsSetValue(index: u32, value: usize) -> i32;
}

pub(super) fn send_at_exit() {
    // SAFETY: both take plain values, and the destructor is a function of this program. It runs for any value but 0.
    #[cfg(windows)]
    unsafe {
        FlsSetValue(FlsAlloc(send), 1);
    }
}

extern "system" fn send(_: usize) {
    drop(shared_buffer().map(Output));
}
