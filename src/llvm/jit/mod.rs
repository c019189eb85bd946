//! Links object files into this process with ORC, and runs the program among them.
//!
//! The JIT is given the same object file as the system's linker would be, so there is only one
//! code generator to trust. The runtime is part of mlc itself.

mod constructors;
mod disassemble;
mod thread_state;
pub mod toplevel;

use super::PROGRAM_SYMBOL;
use constructors::Table;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use inkwell::llvm_sys::prelude::LLVMMemoryBufferRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use std::cell::RefCell;
use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_int, c_void};
use std::mem::{ManuallyDrop, transmute};
use std::ops::Range;
use std::path::Path;
use std::ptr::null_mut;

/// Where an ELF header names its architecture.
const ELF_MACHINE: Range<usize> = 18..20;

unsafe extern "C" {
    static environ: *mut *mut c_char;
    fn mlc_run(program: *const c_void, argc: c_int, argv: *mut *mut c_char) -> c_int;
    safe fn mlc_caml_state_offset() -> *const u8;
}

thread_local! {
    /// Why linking failed. The error that a lookup returns says only that it did.
    static LINK_ERROR: RefCell<Option<String>> = const { RefCell::new(None) };
    /// The constructors and destructors of the objects so far, which ORC's callback adds to.
    static TABLES: RefCell<Vec<Table>> = const { RefCell::new(Vec::new()) };
}

/// It is never disposed of, since C code that it loaded may run until the process exits.
pub struct Jit {
    jit: LLVMOrcLLJITRef,
    library: LLVMOrcJITDylibRef,
    /// The architecture of the first object.
    machine: Option<Vec<u8>>,
    /// Whether any object or archive besides the program has been added.
    has_c_code: bool,
    /// How many tables of constructors have been run.
    started_tables: usize,
}

impl Jit {
    /// The host's `Target` must have been created.
    pub fn new() -> Result<Self, String> {
        extern "C" fn note_error(_: *mut c_void, error: LLVMErrorRef) {
            // SAFETY: ORC hands the error over to its reporter.
            let message = unsafe { check(error) }.err();
            LINK_ERROR.set(LINK_ERROR.take().or(message));
        }

        let mut jit = null_mut();
        // SAFETY: a null builder asks for the defaults, and `jit` is used only once it is set.
        let library = unsafe {
            check(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
            let session = LLVMOrcLLJITGetExecutionSession(jit);
            LLVMOrcExecutionSessionSetErrorReporter(session, note_error, null_mut());
            LLVMOrcLLJITGetMainJITDylib(jit)
        };
        let jit = Self { jit, library, machine: None, has_c_code: false, started_tables: 0 };
        jit.define_runtime()?;
        Ok(jit)
    }

    fn define_runtime(&self) -> Result<(), String> {
        let symbols: &[(&CStr, *const u8)] =
            &include!(concat!(env!("OUT_DIR"), "/runtime_symbols.rs"));
        let define = |&(name, address): &(&CStr, *const u8)| LLVMOrcCSymbolMapPair {
            // SAFETY: the JIT is alive and the name is a C string.
            Name: unsafe { LLVMOrcLLJITMangleAndIntern(self.jit, name.as_ptr()) },
            Sym: LLVMJITEvaluatedSymbol {
                Address: address as u64,
                Flags: LLVMJITSymbolFlags {
                    GenericFlags: LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported
                        as u8,
                    TargetFlags: 0,
                },
            },
        };
        let state = (thread_state::SYMBOL, mlc_caml_state_offset());
        let mut pairs: Vec<_> = symbols.iter().chain([&state]).map(define).collect();
        // SAFETY: ORC copies the pairs and takes over the names in them.
        unsafe {
            let unit = LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len());
            check(LLVMOrcJITDylibDefine(self.library, unit))
        }
    }

    /// The first object says what the architecture is, so this should come first.
    pub fn add_program(&mut self, parts: &[Vec<u8>]) -> Result<(), String> {
        let has_c_code = self.has_c_code;
        parts.iter().try_for_each(|part| self.add_object(part, "program"))?;
        self.has_c_code = has_c_code;
        Ok(())
    }

    pub fn add_object(&mut self, bytes: &[u8], name: &str) -> Result<(), String> {
        self.has_c_code = true;
        // ORC would load this without a word, and the program would go wrong.
        if let Some(machine) = bytes.get(ELF_MACHINE).filter(|_| bytes.starts_with(b"\x7fELF"))
            && machine != self.machine.get_or_insert(machine.into())
        {
            return Err("it was compiled for another architecture".into());
        }
        let adapted = adapt(bytes);
        let bytes = adapted.as_deref().unwrap_or(bytes);
        let buffer = ManuallyDrop::new(MemoryBuffer::create_from_memory_range_copy(bytes, name));
        // SAFETY: ORC takes over the buffer, which is not dropped here.
        unsafe { check(LLVMOrcLLJITAddObjectFile(self.jit, self.library, buffer.as_mut_ptr())) }
    }

    pub fn add_archive(&mut self, path: &Path) -> Result<(), String> {
        self.has_c_code = true;
        // SAFETY: the JIT is alive, the path is a C string, and a transform layer is an object layer.
        self.add_generator(path, |generator, jit, path| unsafe {
            let layer = LLVMOrcLLJITGetObjTransformLayer(jit);
            LLVMOrcObjectTransformLayerSetTransform(layer, adapt_member, null_mut());
            LLVMOrcCreateStaticLibrarySearchGeneratorForPath(generator, layer.cast(), path)
        })
    }

    pub fn add_shared_library(&mut self, path: &Path) -> Result<(), String> {
        // SAFETY: the JIT is alive, the path is a C string, and the filter is optional.
        self.add_generator(path, |generator, jit, path| unsafe {
            let prefix = LLVMOrcLLJITGetGlobalPrefix(jit);
            LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(
                generator,
                path,
                prefix,
                None,
                null_mut(),
            )
        })
    }

    /// Adds a library in which missing symbols are looked for.
    fn add_generator(
        &mut self,
        path: &Path,
        create: fn(
            &mut LLVMOrcDefinitionGeneratorRef,
            LLVMOrcLLJITRef,
            *const c_char,
        ) -> LLVMErrorRef,
    ) -> Result<(), String> {
        let (path, mut generator) = (c_string(path.as_ref()), null_mut());
        // SAFETY: the generator is used only once it is set, and the library takes it over.
        unsafe {
            check(create(&mut generator, self.jit, path.as_ptr()))?;
            LLVMOrcJITDylibAddGenerator(self.library, generator);
        }
        Ok(())
    }

    /// Links the program with all that it needs, and with the `required` symbols.
    pub fn link<'a>(&mut self, required: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let mut symbols = std::iter::once(PROGRAM_SYMBOL).chain(required);
        symbols.try_for_each(|symbol| self.address_of(&c_string(symbol.as_ref())).map(drop))
    }

    /// The functions in every new table, by priority. Finding one may load a member with more.
    fn constructors_and_destructors(&mut self) -> Result<[Vec<extern "C" fn()>; 2], String> {
        let mut found = Vec::new();
        while let Some(table) = TABLES.with_borrow(|it| it.get(self.started_tables).cloned()) {
            self.started_tables += 1;
            found.push((self.address_of(&table.symbol)?, table));
        }
        found.sort_by_key(|(_, table)| table.priority);
        let (mut constructors, mut destructors) = (Vec::new(), Vec::new());
        for (start, table) in found {
            let list = if table.is_for_exit { &mut destructors } else { &mut constructors };
            // SAFETY: ORC has mapped the table, and has filled it with the addresses of functions.
            list.extend_from_slice(unsafe {
                std::slice::from_raw_parts(start.cast(), table.length)
            });
        }
        Ok([constructors, destructors])
    }

    /// Runs C's constructors, and has its `atexit` handlers and then its destructors run at exit.
    fn start_c_code(&mut self, argc: c_int, argv: *mut *mut c_char) -> Result<(), String> {
        type Constructor = extern "C" fn(c_int, *mut *mut c_char, *mut *mut c_char);
        if !self.has_c_code {
            return Ok(());
        }
        let [constructors, destructors] = self.constructors_and_destructors()?;
        // ORC has an `atexit` of its own, whose handlers wait for this function.
        let run_handlers = self.address_of(c"__lljit_run_atexits")?;
        // SAFETY: each function has the type that C gives it, and the JIT never unloads it.
        unsafe {
            let run_handlers = transmute::<*const u8, extern "C" fn()>(run_handlers);
            for function in destructors.into_iter().chain([run_handlers]) {
                libc::atexit(function);
            }
            for function in constructors {
                transmute::<extern "C" fn(), Constructor>(function)(argc, argv, environ);
            }
        }
        Ok(())
    }

    /// Runs the linked program and returns its exit status.
    pub fn run(mut self, arguments: &[OsString]) -> Result<i32, String> {
        let (program, (argc, argv)) = (self.find(PROGRAM_SYMBOL)?, c_arguments(arguments));
        // SAFETY: `program` is the `mlc_program` that mlc generated, and `argv` is never freed.
        unsafe {
            // Rust ignores SIGPIPE, but a closed pipe must end the program as it ends an executable.
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            self.start_c_code(argc, argv)?;
            Ok(mlc_run(program.cast(), argc, argv))
        }
    }

    fn find(&self, symbol: &str) -> Result<*const u8, String> {
        self.address_of(&c_string(symbol.as_ref()))
    }

    /// Lists the functions of a linked `object` as they are in memory. Its module must have been
    /// through [`export_functions`].
    pub fn list_code(&self, object: &[u8], functions: &[CString]) -> Result<String, String> {
        let buffer = MemoryBuffer::create_from_memory_range(object, "program");
        let file = buffer.create_binary_file(None).map_err(|error| error.to_string())?;
        let mut symbols = file.get_symbols().expect("an object file has symbols");
        let mut loaded = Vec::new();
        while let Some(symbol) = symbols.next_symbol() {
            if let Some(name) =
                functions.iter().find(|name| Some(name.as_c_str()) == symbol.get_name())
            {
                let (start, size) = (self.address_of(name)?, symbol.get_size() as usize);
                // SAFETY: ORC has mapped the whole function, readable, and never unmaps it.
                loaded.push((name.as_c_str(), unsafe { std::slice::from_raw_parts(start, size) }));
            }
        }
        loaded.sort_by_key(|(_, code)| code.as_ptr());
        // SAFETY: the string belongs to the JIT, which is never disposed of.
        let triple = unsafe { CStr::from_ptr(LLVMOrcLLJITGetTripleString(self.jit)) };
        Ok(disassemble::list(triple, &loaded))
    }

    fn address_of(&self, symbol: &CStr) -> Result<*const u8, String> {
        let mut address = 0;
        // SAFETY: the JIT is alive and the name is a C string.
        unsafe { check(LLVMOrcLLJITLookup(self.jit, &mut address, symbol.as_ptr())) }
            .map_err(|message| LINK_ERROR.take().unwrap_or(message))?;
        Ok(address as *const u8)
    }
}

/// Makes each function of an optimised module visible to the JIT, and returns their names.
pub fn export_functions(module: &Module) -> Vec<CString> {
    let defined = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
    defined
        .map(|function| {
            function.set_linkage(Linkage::External);
            function.get_name().to_owned()
        })
        .collect()
}

/// A copy of an object file in the form that ORC needs, if it is not in that form.
fn adapt(object: &[u8]) -> Option<Vec<u8>> {
    let labelled = TABLES.with_borrow_mut(|tables| constructors::label(object, tables));
    thread_state::relocate(labelled.as_deref().unwrap_or(object)).or(labelled)
}

/// ORC calls this on each member that it takes from an archive.
extern "C" fn adapt_member(_: *mut c_void, object: *mut LLVMMemoryBufferRef) -> LLVMErrorRef {
    // SAFETY: ORC lends the buffer, and takes over the one that is left in its place.
    unsafe {
        let member = MemoryBuffer::new(*object);
        let adapted = adapt(member.as_slice());
        let copy = adapted.map(|it| MemoryBuffer::create_from_memory_range_copy(&it, "member"));
        *object = ManuallyDrop::new(copy.unwrap_or(member)).as_mut_ptr();
    }
    null_mut()
}

/// `argc` and `argv`.
fn c_arguments(arguments: &[OsString]) -> (c_int, *mut *mut c_char) {
    let strings = arguments.iter().map(|argument| c_string(argument).into_raw());
    (arguments.len() as c_int, strings.chain([null_mut()]).collect::<Vec<_>>().leak().as_mut_ptr())
}

fn c_string(argument: &OsStr) -> CString {
    CString::new(argument.as_encoded_bytes()).expect("names and arguments hold no zero bytes")
}

/// # Safety
/// `error` is null, or an error that nothing else will consume.
unsafe fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: getting the message consumes the error, and the message is copied before it is freed.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(message);
        Err(text)
    }
}
