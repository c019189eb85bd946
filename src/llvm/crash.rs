//! What happens when LLVM cannot go on. Built without assertions, it may simply crash.

use std::ffi::{CStr, c_char, c_int};
use std::sync::OnceLock;

static HANDLER: OnceLock<fn(&str) -> !> = OnceLock::new();

extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string that lives until the handler returns.
    HANDLER.wait()(&unsafe { CStr::from_ptr(reason) }.to_string_lossy())
}

extern "C" fn on_fault(_: c_int) {
    HANDLER.wait()("a bad memory access or a stack overflow")
}

/// Has `handler` told of a fatal error or a fault. A program under the JIT handles its own.
pub fn on_crash(handler: fn(&str) -> !) {
    if HANDLER.set(handler).is_err() {
        return;
    }
    // SAFETY: zero is a valid `sigaction`, and neither handler returns to the code that failed.
    unsafe {
        inkwell::support::error_handling::install_fatal_error_handler(on_fatal_error);
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
        libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut());
    }
}
