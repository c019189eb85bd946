//! What LLVM's optimiser says of its own work, for `--explain`.

use super::debug::Place;
use crate::source::Span;
use inkwell::context::Context;
use inkwell::llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMDisposeMessage, LLVMGetDiagInfoDescription,
};
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use std::ffi::{CStr, c_void};

/// The options with which LLVM's passes speak at all.
pub const OPTIONS: &[&CStr] = &[
    c"-pass-remarks=inline|loop-",
    c"-pass-remarks-missed=loop-vectorize",
    c"-pass-remarks-analysis=loop-vectorize",
];

#[derive(Clone, PartialEq)]
pub enum Remark {
    /// With the number of lanes.
    Vectorised(String),
    /// The loop became a call of this C function.
    Replaced(&'static str),
    Unrolled,
    Deleted,
    /// With the reason, in LLVM's words.
    NotVectorised(String),
    /// This one is about a call, and the others about a loop.
    Inlined,
}

impl Remark {
    /// The better an outcome for a loop, the lower.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Vectorised(_) => 0,
            Self::Replaced(_) => 1,
            Self::NotVectorised(_) => 2,
            Self::Unrolled | Self::Deleted | Self::Inlined => 3,
        }
    }
}

/// All that LLVM says during `work`.
pub fn overhear(context: &Context, work: impl FnOnce()) -> Vec<String> {
    extern "C" fn keep(diagnostic: LLVMDiagnosticInfoRef, messages: *mut c_void) {
        // SAFETY: LLVM passes back the pointer below, and a description is a C string of our own.
        unsafe {
            let text = LLVMGetDiagInfoDescription(diagnostic);
            (*messages.cast::<Vec<String>>()).push(CStr::from_ptr(text).to_string_lossy().into());
            LLVMDisposeMessage(text);
        }
    }
    let mut messages = Vec::new();
    // SAFETY: the handler is removed before `messages` moves.
    unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), Some(keep), (&raw mut messages).cast());
        work();
        LLVMContextSetDiagnosticHandler(context.raw(), None, std::ptr::null_mut());
    }
    messages
}

/// Reads `file:line:column: text`, where the line is the number of one of `places`.
pub fn understand(message: &str, places: &[Place]) -> Option<(Span, Remark)> {
    let (location, text) = message.split_once(":0: ")?;
    let number: usize = location.rsplit(':').next()?.parse().ok()?;
    let place = places.get(number.checked_sub(1)?)?;
    let remark = if let Some(rest) = text.strip_prefix("vectorized loop (vectorization width: ") {
        Remark::Vectorised(rest.split(',').next()?.into())
    } else if let Some(reason) = text.strip_prefix("loop not vectorized: ") {
        Remark::NotVectorised(reason.lines().next()?.split(". ").next()?.into())
    } else if text.starts_with("the cost-model indicates that vectorization is not") {
        Remark::NotVectorised("it would be no faster".into())
    } else if text.starts_with("Transformed loop-strided") || text.starts_with("Formed a call") {
        Remark::Replaced(["memset", "memcpy", "memmove"].into_iter().find(|it| text.contains(it))?)
    } else if text.starts_with("completely unrolled") {
        Remark::Unrolled
    } else if text.starts_with("Loop deleted") {
        Remark::Deleted
    } else if text.contains("' inlined into '") && !text.starts_with("'mlc.") {
        return Some((place.operation, Remark::Inlined));
    } else {
        return None;
    };
    Some((place.around?, remark))
}
