//! Lets the JIT load stubs, which reach `caml_state` as a thread-local variable.
//!
//! ORC has no such variables. But this one belongs to mlc's own executable, so it lies at a fixed
//! distance from every thread's pointer. The JIT gives that distance as the symbol's address, and
//! each way of finding the variable becomes one that reads the distance from the symbol's GOT entry:
//!
//! ```text
//! lea caml_state@tlsgd(%rip), %rdi        =>     mov %fs:0, %rax
//! call __tls_get_addr                            add caml_state@gotpcrel(%rip), %rax
//! ```

use object::elf::{self, FileHeader64, Rela64};
use object::read::elf::{FileHeader, Rela, SectionHeader};
use object::{LittleEndian, U64, pod};
use std::ffi::CStr;

pub const SYMBOL: &CStr = c"caml_state";

const ORDER: LittleEndian = LittleEndian;

/// As long as the code that it replaces, less the last displacement.
const LOAD_AND_ADD: [u8; 12] = [0x64, 0x48, 0x8B, 0x04, 0x25, 0, 0, 0, 0, 0x48, 0x03, 0x05];
/// How far into the replaced code its first displacement is.
const FIRST_DISPLACEMENT: usize = 4;
const MOVE: u8 = 0x8B;
const TWO_BYTE_NOP: [u8; 2] = [0x66, 0x90];

/// A copy of an x86-64 ELF `object` that ORC can link, or `None` if it needs no change.
pub fn relocate(object: &[u8]) -> Option<Vec<u8>> {
    let header = FileHeader64::<LittleEndian>::parse(object).ok()?;
    let sections = header.sections(ORDER, object).ok()?;
    let symbols = sections.symbols(ORDER, object, elf::SHT_SYMTAB).ok()?;
    let is_state = |symbol| symbols.symbol_name(ORDER, symbol) == Ok(SYMBOL.to_bytes());
    let state = symbols.iter().position(is_state)? as u32;
    if header.e_machine(ORDER) != elf::EM_X86_64 {
        return None;
    }
    let mut copy = object.to_vec();
    for table in sections.iter() {
        let Some((relocations, _)) = table.rela(ORDER, object).ok()? else { continue };
        let code = sections.section(table.info_link(ORDER)).ok()?.sh_offset(ORDER) as usize;
        let mut relocations = relocations.to_vec();
        for index in 0..relocations.len() {
            if relocations[index].r_sym(ORDER, false) == state {
                rewrite(copy.get_mut(code..)?, &mut relocations[index..], state)?;
            }
        }
        let bytes = pod::bytes_of_slice(&relocations);
        copy[table.sh_offset(ORDER) as usize..][..bytes.len()].copy_from_slice(bytes);
    }
    Some(copy)
}

/// Rewrites the first relocation, and the code that it is for.
fn rewrite(code: &mut [u8], relocations: &mut [Rela64<LittleEndian>], state: u32) -> Option<()> {
    let place = relocations[0].r_offset(ORDER) as usize;
    let mut kind = elf::R_X86_64_GOTPCREL;
    match relocations[0].r_type(ORDER, false) {
        elf::R_X86_64_GOTTPOFF => {}
        elf::R_X86_64_TLSGD => {
            let start = place.checked_sub(FIRST_DISPLACEMENT)?;
            let end = start + LOAD_AND_ADD.len();
            code.get_mut(start..end)?.copy_from_slice(&LOAD_AND_ADD);
            relocations[0].r_offset = U64::new(ORDER, end as u64);
            // That of the call.
            relocations.get_mut(1)?.set_r_info(ORDER, false, 0, elf::R_X86_64_NONE);
        }
        // A `lea` of a descriptor, and then a call through it.
        elf::R_X86_64_GOTPC32_TLSDESC => *code.get_mut(place.checked_sub(2)?)? = MOVE,
        elf::R_X86_64_TLSDESC_CALL => {
            code.get_mut(place..place + TWO_BYTE_NOP.len())?.copy_from_slice(&TWO_BYTE_NOP);
            kind = elf::R_X86_64_NONE;
        }
        _ => return Some(()),
    }
    relocations[0].set_r_info(ORDER, false, state, kind);
    Some(())
}
