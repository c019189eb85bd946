//! The script with which gdb prints ML's values, and the table of types that it goes by. Both lie
//! in a section of the executable that gdb looks for, and that is never loaded.

use super::layout::{FIELDS_SHIFT, HEADER_OFFSET, HEADER_SPECIALISED, TAG_SHIFT};
use super::module::Unit;
use crate::ir::{Appearance, CaseLook, Discriminant, Holder, Kind, Look};
use itertools::Itertools;
use serde_json::{Value, json};

const SCRIPT: &str = include_str!("printers.py");
/// gdb's code for an entry that is the name of a Python script, and then its text.
const PYTHON_TEXT: u8 = 4;

impl Unit<'_, '_> {
    pub fn embed_printers(&self) {
        let types = self.program.appearances.iter().map(|it| self.describe(it)).collect_vec();
        let table = json!({
            "types": types,
            "header_offset": HEADER_OFFSET,
            "specialised": HEADER_SPECIALISED,
            "fields_shift": FIELDS_SHIFT,
            "tag_shift": TAG_SHIFT,
        });
        // A string of JSON is also one of Python.
        let entry = format!("mlc-printers\n{SCRIPT}\nregister({})\n", json!(table.to_string()));
        let bytes = [&[PYTHON_TEXT], entry.as_bytes(), &[0]].concat();
        let lines =
            bytes.chunks(64).map(|line| format!(".byte {}", line.iter().join(","))).join("\n");
        self.module.set_inline_assembly(&format!(
            ".pushsection .debug_gdb_scripts,\"MS\",%progbits,1\n{lines}\n.popsection"
        ));
    }

    fn describe(&self, Appearance { name, kinds, look }: &Appearance) -> Value {
        let mut description = match look {
            Look::Number => json!({ "look": "number" }),
            Look::String => json!({ "look": "string" }),
            Look::Function => json!({ "look": "function" }),
            Look::Uniform => json!({ "look": "uniform" }),
            &Look::Array(element, items) => {
                let layout = &self.elements[element];
                json!({
                    "look": if self.program.elements[element].is_string() { "bytes" } else { "array" },
                    "items": items.index(),
                    "first": layout.first_element(),
                    "stride": layout.element.size,
                    "offsets": layout.element.offsets,
                })
            }
            Look::Cases(discriminant, cases) => json!({
                "look": "cases",
                "key_atom": match discriminant {
                    Discriminant::Atom(place) => Some(place),
                    Discriminant::Tag(_) => None,
                },
                "has_short_tag": matches!(discriminant, Discriminant::Tag(Kind::Byte)),
                "cases": cases.iter().map(|it| self.describe_case(it)).collect_vec(),
            }),
        };
        description["name"] = json!(name);
        description["kinds"] = kinds.iter().copied().map(Kind::name).collect();
        description
    }

    fn describe_case(&self, case: &CaseLook) -> Value {
        let fields = case.fields.iter().map(|(label, ty, atoms)| {
            json!({ "label": label.as_deref(), "type": ty.index(), "atoms": atoms.clone().collect_vec() })
        });
        let mut description = match &case.holder {
            Holder::Value(places) => json!({ "places": places }),
            Holder::Word => json!({ "places": [0], "is_in_word": true }),
            &Holder::Block(shape) => json!({ "offsets": self.blocks[shape].fields.offsets }),
        };
        description["constructor"] = json!(case.constructor.as_deref());
        description["key"] = json!(case.key);
        description["fields"] = fields.collect();
        description
    }
}
