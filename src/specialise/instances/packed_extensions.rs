//! An extension among the members of a first-class module. It is a record of the functions that make
//! and match it, so the exception itself keeps its own layout.
//!
//! ```text
//! raise (M.Stop 1)               =>    raise (m.stop.make (1))
//! with M.Stop n -> ..            =>    with (m.stop.match -> `Found (n)) -> ..
//! ```

use super::Instantiator;
use super::modules::ConstructorValue;
use super::packages::Packed;
use crate::core::*;
use crate::specialise::{Ground, Grounds};

/// The fields of a packed extension. `MAKE` takes a record of the arguments, and `MATCH` gives one
/// under a tag. `SETTERS` has a function for each mutable field.
const MAKE: usize = 0;
const MATCH: usize = 1;
const SLOT: usize = 2;
const SETTERS: usize = 3;
const EXTENSION_SIZE: usize = 4;

impl Instantiator<'_> {
    pub(super) fn pack_extension(&mut self, extension: &ConstructorValue) -> Expr {
        match *extension {
            ConstructorValue::Packed(ref packed) => self.read_packed(packed),
            ConstructorValue::Known(case) => {
                let (make, matcher) = (self.maker(case), self.matcher(case));
                let fields = vec![make, matcher, self.slot(extension), self.setters(case)];
                self.record(fields)
            }
        }
    }

    fn maker(&mut self, case: ConstructorId) -> Expr {
        let (arity, arguments) =
            (self.grounds.case(case).arity(), self.temporaries(&[Grounds::UNIFORM]));
        let record = Packed::new(arguments[0]);
        let fields =
            (0..arity).map(|index| self.read_packed(&record.field(index, arity))).collect();
        let body = self.node(ExprKind::Construct(case, fields), Grounds::EXTENSIBLE);
        self.function(&arguments, body, Inline::Auto)
    }

    fn matcher(&mut self, case: ConstructorId) -> Expr {
        let value = self.temporaries(&[Grounds::EXTENSIBLE]);
        let fields = self.temporaries(&self.grounds.fields(Grounds::EXTENSIBLE, case));
        let binders = fields.iter().map(|&it| self.binder(it)).collect();
        let fields = self.variable_all(&fields);
        let (found, other) = (self.found_tag(), self.grounds.tag_case("Other", 1, 0));
        let found = ExprKind::Construct(found, vec![self.record(fields)]);
        let arms = [
            (PatternKind::Construct(case, binders), found),
            (PatternKind::Any, ExprKind::Construct(other, Vec::new())),
        ];
        let arms = arms.map(|(pattern, body)| {
            (self.uniform_pattern(pattern), self.node(body, Grounds::UNIFORM))
        });
        let scrutinee = self.variable(value[0]);
        let body = self.matching(scrutinee, arms.into(), Grounds::UNIFORM);
        self.function(&value, body, Inline::Auto)
    }

    fn found_tag(&mut self) -> ConstructorId {
        self.grounds.tag_case("Found", 0, 1)
    }

    fn setters(&mut self, case: ConstructorId) -> Expr {
        let mut setters = Vec::new();
        for (field, &is_mutable) in self.grounds.case(case).is_mutable.clone().iter().enumerate() {
            if !is_mutable {
                setters.push(self.unit());
                continue;
            }
            let parameters = self.temporaries(&[Grounds::EXTENSIBLE, Grounds::UNIFORM]);
            let [owner, value] = [0, 1].map(|it| Box::new(self.variable(parameters[it])));
            let body = self.node(ExprKind::SetField(owner, case, field, value), Grounds::UNIT);
            setters.push(self.function(&parameters, body, Inline::Auto));
        }
        self.record(setters)
    }

    pub(super) fn construct_packed(&mut self, extension: &Packed, fields: Vec<Expr>) -> Expr {
        let (make, arguments) =
            (self.read_packed(&extension.field(MAKE, EXTENSION_SIZE)), self.record(fields));
        self.apply(make, vec![arguments], Grounds::EXTENSIBLE)
    }

    pub(super) fn packed_pattern(
        &mut self,
        extension: &Packed,
        fields: Vec<Pattern>,
    ) -> PatternKind {
        let matcher = self.read_packed(&extension.field(MATCH, EXTENSION_SIZE));
        let (record, found) = (self.grounds.tuple_case(fields.len()), self.found_tag());
        let record = self.uniform_pattern(PatternKind::Construct(record, fields));
        let found = self.uniform_pattern(PatternKind::Construct(found, vec![record]));
        PatternKind::View(Box::new(matcher), Box::new(found))
    }

    pub(super) fn packed_field(
        &mut self,
        extension: &Packed,
        owner: Expr,
        (field, arity): (usize, usize),
        ty: Ground,
    ) -> Expr {
        let variable = self.temporaries(&[ty])[0];
        let mut fields: Vec<_> =
            (0..arity).map(|_| self.uniform_pattern(PatternKind::Any)).collect();
        fields[field] = self.binder(variable);
        let pattern = self.packed_pattern(extension, fields);
        let arm = (self.uniform_pattern(pattern), self.variable(variable));
        self.matching(owner, vec![arm], ty)
    }

    pub(super) fn set_packed_field(
        &mut self,
        extension: &Packed,
        owner: Expr,
        (field, arity): (usize, usize),
        value: Expr,
    ) -> Expr {
        let setters = extension.field(SETTERS, EXTENSION_SIZE);
        let setter = self.read_packed(&setters.field(field, arity));
        self.apply(setter, vec![owner, value], Grounds::UNIT)
    }

    pub(super) fn packed_slot(&mut self, extension: &Packed) -> Expr {
        self.read_packed(&extension.field(SLOT, EXTENSION_SIZE))
    }
}
