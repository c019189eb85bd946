//! The variables that are stored as OCaml stores them, and the place that made each so.

use super::{Evidence, note};
use crate::diagnostic::Diagnostic;

const HELP: &str = "a value is uniform if it may reach an existential, a polymorphic field, an \
                    object, a first-class module, a cast, `Obj`, `Marshal` or a C stub";

pub fn notes(Evidence { earlier, sources, .. }: &Evidence) -> Vec<Diagnostic> {
    let (specialised, mut notes) = (&earlier.specialised, Vec::new());
    for uniform in &specialised.uniform_variables {
        let name = &specialised.variables[uniform.variable].name;
        // The compiler has variables of its own.
        if sources.bytes(uniform.span) != name.as_bytes() {
            continue;
        }
        let places = uniform.cause.into_iter().flat_map(|cause| [cause.origin, cause.meeting]);
        let place = places.flatten().find(|&place| !sources.is_library(place));
        let why = match (uniform.cause, place) {
            (None, _) => "its type has no other layout, as with an existential or an object".into(),
            (_, None) => "the library hands it to code for all types".into(),
            (_, Some(place)) => {
                let (file, line) = (&sources.file(place.file).name, sources.position(place).line);
                format!("it meets code for all types at {file}:{line}")
            }
        };
        let note = note(uniform.span, &format!("`{name}` is uniform"), &why).with_help(HELP);
        notes.push(note.with_optional_label(place, "because of this"));
    }
    notes
}
