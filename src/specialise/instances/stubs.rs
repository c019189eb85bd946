//! What C stubs ask of layouts: all that they can see is uniform.
//!
//! ```text
//! external sum : int list -> (float [@unboxed]) = ..       =>       sum : uniform -> float
//! ```

use super::Instantiator;
use crate::core::{Calling, External, Passing};
use crate::specialise::{CALLBACK_HOOK, Form, Ground, Grounds};

impl Instantiator<'_> {
    /// Whether some stub may allocate, raise or call back.
    pub(super) fn has_stubs(&self) -> bool {
        self.source.hooks.contains_key(CALLBACK_HOOK)
    }

    /// The type at which C sees an external that is declared with `ty`.
    pub(super) fn type_in_c(&mut self, external: &External, ty: Ground) -> Ground {
        let Calling::Stub(stub) = &external.calling else { return ty };
        let ground = |passing: &Passing| match *passing {
            Passing::Value | Passing::Channel => Grounds::UNIFORM,
            Passing::Raw(number) => self.grounds.intern(Form::Primitive(number)),
        };
        let places: Vec<_> = stub.passing.iter().map(ground).collect();
        self.grounds.arrows(&places[..external.arity], places[external.arity])
    }
}
