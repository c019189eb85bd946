//! Finds the constructors and destructors of C's object files, for the JIT.
//!
//! A C compiler lists them in sections such as `.init_array` and `.fini_array.00101`. ORC loads
//! those, but says where things are only by symbol. So each table gets a symbol, in a longer copy
//! of the symbol table at the end of the file. It is weak, since ORC admits no other kind that the
//! index of an archive did not promise.

use object::elf::{self, FileHeader64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian, U16, U32, U64, pod};
use std::ffi::CString;

const ORDER: LittleEndian = LittleEndian;
const PREFIX: &str = "mlc.constructors.";

#[derive(Clone)]
pub struct Table {
    pub symbol: CString,
    /// How many functions it lists.
    pub length: usize,
    /// Lower numbers run first at the start, and last at exit.
    pub priority: u32,
    pub is_for_exit: bool,
}

/// Adds the tables of an ELF `object` to `tables`, and returns a copy in which they have symbols.
/// Gives `None` if there is nothing to do; ORC will say what is wrong with a damaged file.
pub fn label(object: &[u8], tables: &mut Vec<Table>) -> Option<Vec<u8>> {
    let header = FileHeader64::<LittleEndian>::parse(object).ok()?;
    let sections = header.sections(ORDER, object).ok()?;
    let symbol_table = sections.symbols(ORDER, object, elf::SHT_SYMTAB).ok()?;
    let (symbols_index, names_index) = (symbol_table.section(), symbol_table.string_section());
    let mut symbols = symbol_table.symbols().to_vec();
    let mut names = sections.section(names_index).ok()?.data(ORDER, object).ok()?.to_vec();
    if memchr::memmem::find(&names, PREFIX.as_bytes()).is_some() {
        return None;
    }
    for (index, section) in sections.enumerate() {
        let kind = section.sh_type(ORDER);
        if kind != elf::SHT_INIT_ARRAY && kind != elf::SHT_FINI_ARRAY {
            continue;
        }
        let table = Table {
            symbol: CString::new(format!("{PREFIX}{}", tables.len())).ok()?,
            length: section.sh_size(ORDER) as usize / size_of::<usize>(),
            priority: priority(sections.section_name(ORDER, section).ok()?).unwrap_or(u32::MAX),
            is_for_exit: kind == elf::SHT_FINI_ARRAY,
        };
        let mut symbol = Sym64 {
            st_name: U32::new(ORDER, names.len() as u32),
            st_shndx: U16::new(ORDER, elf::SymbolSection::new(index.0 as u32)),
            ..Sym64::default()
        };
        symbol.set_st_info(elf::STB_WEAK, elf::STT_OBJECT);
        symbols.push(symbol);
        names.extend(table.symbol.as_bytes_with_nul());
        tables.push(table);
    }
    if symbols.len() == symbol_table.len() {
        return None;
    }
    let (mut copy, headers) = (object.to_vec(), header.e_shoff(ORDER) as usize);
    replace_section(&mut copy, headers, symbols_index.0, pod::bytes_of_slice(&symbols))?;
    replace_section(&mut copy, headers, names_index.0, &names)?;
    Some(copy)
}

/// The 101 of `.init_array.00101`.
fn priority(section_name: &[u8]) -> Option<u32> {
    str::from_utf8(section_name).ok()?.rsplit('.').next()?.parse().ok()
}

/// Appends `contents` to the file, and makes the section at `index` of its `headers` mean them.
fn replace_section(
    file: &mut Vec<u8>,
    headers: usize,
    index: usize,
    contents: &[u8],
) -> Option<()> {
    type Header = SectionHeader64<LittleEndian>;
    let start = file.len().next_multiple_of(size_of::<u64>());
    file.resize(start, 0);
    file.extend(contents);
    let place = &mut file[headers + index * size_of::<Header>()..];
    let (header, _) = pod::from_bytes_mut::<Header>(place).ok()?;
    header.sh_offset = U64::new(ORDER, start as u64);
    header.sh_size = U64::new(ORDER, contents.len() as u64);
    Some(())
}
