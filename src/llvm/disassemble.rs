//! Lists machine code that is in memory.
//!
//! ```text
//! gcd:
//!   7f3a1c2e9000  48 85 ff                       testq %rdi, %rdi
//! ```

use inkwell::llvm_sys::disassembler::{
    LLVMCreateDisasmCPU, LLVMDisasmContextRef, LLVMDisasmDispose, LLVMDisasmInstruction,
};
use inkwell::targets::TargetMachine;
use itertools::Itertools;
use std::ffi::CStr;
use std::ptr::null_mut;

pub struct Disassembler(LLVMDisasmContextRef);

impl Disassembler {
    /// For the host's CPU, whose `Target` must have been created.
    pub fn new(triple: &CStr) -> Self {
        let cpu = TargetMachine::get_host_cpu_name();
        // SAFETY: both names are C strings, and the callbacks are optional.
        let context = unsafe {
            LLVMCreateDisasmCPU(triple.as_ptr(), cpu.as_ptr(), null_mut(), 0, None, None)
        };
        assert!(!context.is_null(), "the host has a disassembler");
        Self(context)
    }

    /// The address, bytes and text of each instruction of each named function.
    pub fn list(&self, functions: &[(&CStr, &[u8])]) -> String {
        let mut listing = String::new();
        for &(name, mut code) in functions {
            listing += &format!("{}:\n", name.to_string_lossy());
            while !code.is_empty() {
                let (size, text) = self.first_instruction(code).unwrap_or((1, "(data)".into()));
                let bytes = code[..size].iter().map(|byte| format!("{byte:02x}")).join(" ");
                listing += &format!("  {:p}  {bytes:<30} {text}\n", code.as_ptr());
                code = &code[size..];
            }
            listing.push('\n');
        }
        listing
    }

    fn first_instruction(&self, code: &[u8]) -> Option<(usize, String)> {
        let mut text = [0u8; 256];
        // SAFETY: LLVM only reads the code, and stays within the two lengths that it is given.
        let size = unsafe {
            let (start, length) = (code.as_ptr().cast_mut(), code.len() as u64);
            LLVMDisasmInstruction(
                self.0,
                start,
                length,
                start as u64,
                text.as_mut_ptr().cast(),
                text.len(),
            )
        };
        let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
        (size > 0).then(|| (size, text.split_whitespace().join(" ")))
    }
}

impl Drop for Disassembler {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and is not used again.
        unsafe { LLVMDisasmDispose(self.0) }
    }
}
