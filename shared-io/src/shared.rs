//! The buffer that `print!`, `println!` and `solve`'s `output` share while an entry point runs on this thread.
//!
//! `process::exit` drops the thread's `SHARED`, which sends what is left. std promises that only as far as the system
//! does it. glibc and macOS do, for the thread that ends the program, and Windows gets a hook of its own.

use super::Output;
use super::buffer::Buffer;
use std::cell::RefCell;
use std::panic;
use std::rc::Rc;

thread_local!(static SHARED: RefCell<Option<Output>> = const { RefCell::new(None) });

/// Makes this writer's buffer the shared one. A panic sends it at once, since it may abort the program.
pub(super) fn share(output: &Output) {
    SHARED.set(Some(Output(output.0.clone())));
    #[cfg(not(never_exits))]
    crate::windows_exit::send_at_exit();
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        flush_shared();
        report(panic);
    }));
}

/// Sends the shared buffer, and returns whether there was one.
pub(super) fn stop_sharing() -> bool {
    let output = SHARED.take();
    output.is_some()
}

#[inline]
pub(super) fn shared_buffer() -> Option<Rc<RefCell<Buffer>>> {
    SHARED.try_with(|shared| Some(shared.borrow().as_ref()?.0.clone())).ok()?
}

/// The buffer is in use only if its own sink has panicked.
pub(super) fn flush_shared() {
    let Some(shared) = shared_buffer() else { return };
    let Ok(mut buffer) = shared.try_borrow_mut() else { return };
    buffer.flush();
}
