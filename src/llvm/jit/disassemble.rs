//! Lists machine code that is in memory.
//!
//! ```text
//! Gcd.gcd:
//!   0x7f3a1c2e9000  48 85 ff                       testq %rdi, %rdi
//! ```

use inkwell::llvm_sys::disassembler::{
    LLVMCreateDisasmCPU, LLVMDisasmContextRef, LLVMDisasmDispose, LLVMDisasmInstruction,
    LLVMDisassembler_ReferenceType_InOut_None,
};
use inkwell::targets::TargetMachine;
use itertools::Itertools;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null;

/// The name and code of each function.
type Functions<'a> = &'a [(&'a CStr, &'a [u8])];

/// The address, bytes and text of each instruction. The host's `Target` must have been created.
pub fn list(triple: &CStr, functions: Functions) -> String {
    let (cpu, names) = (TargetMachine::get_host_cpu_name(), (&raw const functions).cast_mut());
    // SAFETY: both names are C strings, and `functions` outlives the context.
    let context = unsafe {
        LLVMCreateDisasmCPU(triple.as_ptr(), cpu.as_ptr(), names.cast(), 0, None, Some(name_at))
    };
    assert!(!context.is_null(), "the host has a disassembler");
    let mut listing = String::new();
    for &(name, mut code) in functions {
        listing += &format!("{}:\n", name.to_string_lossy());
        while !code.is_empty() {
            let (size, text) = first_instruction(context, code).unwrap_or((1, "(data)".into()));
            let bytes = code[..size].iter().map(|byte| format!("{byte:02x}")).join(" ");
            listing += &format!("  {:p}  {bytes:<30} {text}\n", code.as_ptr());
            code = &code[size..];
        }
        listing.push('\n');
    }
    // SAFETY: the context is ours, and is not used again.
    unsafe { LLVMDisasmDispose(context) };
    listing
}

/// The function that starts at `address`. Given none, LLVM prints a branch's target as an address.
extern "C" fn name_at(
    functions: *mut c_void,
    address: u64,
    reference_type: *mut u64,
    _: u64,
    _: *mut *const c_char,
) -> *const c_char {
    // SAFETY: LLVM passes back the pointer that `list` gave it, and a place for the type.
    let functions = unsafe {
        *reference_type = LLVMDisassembler_ReferenceType_InOut_None;
        *functions.cast::<Functions>()
    };
    let found = functions.iter().find(|(_, code)| code.as_ptr() as u64 == address);
    found.map_or(null(), |(name, _)| name.as_ptr())
}

fn first_instruction(context: LLVMDisasmContextRef, code: &[u8]) -> Option<(usize, String)> {
    let mut text = [0u8; 256];
    let (start, length) = (code.as_ptr().cast_mut(), code.len() as u64);
    let (buffer, room) = (text.as_mut_ptr().cast(), text.len());
    // SAFETY: LLVM only reads the code, and stays within the two lengths that it is given.
    let size = unsafe { LLVMDisasmInstruction(context, start, length, start as u64, buffer, room) };
    let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
    (size > 0).then(|| (size, text.split_whitespace().join(" ")))
}
