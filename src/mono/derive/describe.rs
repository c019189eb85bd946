//! The text of an exception, as in `Failure("text")`.

use crate::ir::{Atom, Build, End, Kind, Purity};
use crate::mono::ground::{Form, Ground};
use crate::mono::layout::CaseLayout;
use crate::mono::{Lowerer, jump};
use crate::typing::types::Primitive;

impl Lowerer<'_> {
    pub(super) fn case_name(&mut self, case: &CaseLayout) -> Atom {
        self.string(case.case.map_or("", |it| &self.source.types.constructors[it].name))
    }

    pub(super) fn define_exception_text(&mut self, ty: Ground, exception: &[Atom]) -> End {
        self.join(&[], |this, done| {
            this.each_case(ty, exception, |this, case| {
                let name = this.case_name(case);
                this.describe("name", &[name]);
                // The predefined exceptions that carry a position show its three parts.
                let is_predefined =
                    this.source.predefined_exceptions.values().any(|&it| Some(it) == case.case);
                match case.fields[..] {
                    [(position, _)]
                        if is_predefined
                            && matches!(this.grounds.form(position), Form::Tuple(_)) =>
                    {
                        let (parts, value) =
                            (this.case_layout(position, None), this.project(case, exception, 0));
                        this.describe_fields(&parts, &value);
                    }
                    _ => this.describe_fields(case, exception),
                }
                jump(done)
            })
        });
        End::Return(self.call_runtime("mlc_describe_finish", Purity::Impure, &[], &[Kind::Pointer]))
    }

    fn describe(&mut self, what: &str, args: &[Atom]) {
        self.call_runtime(&format!("mlc_describe_{what}"), Purity::Impure, args, &[]);
    }

    fn describe_fields(&mut self, case: &CaseLayout, value: &[Atom]) {
        for (field, &(ty, _)) in case.fields.iter().enumerate() {
            let value = self.project(case, value, field);
            match self.grounds.form(ty) {
                Form::Primitive(Primitive::Int | Primitive::Char) => {
                    let number = self.convert(value[0], Kind::Int);
                    self.describe("int", &[number]);
                }
                Form::Primitive(Primitive::Float) => self.describe("float", &value),
                Form::Primitive(Primitive::String) => self.describe("string", &value),
                Form::Data(..) if !self.grounds.is_extensible(ty) => {
                    self.describe_variant(ty, &value)
                }
                _ => self.describe("other", &[]),
            }
        }
    }

    /// OCaml shows a constant constructor as its number.
    fn describe_variant(&mut self, ty: Ground, value: &[Atom]) {
        let mut constants = 0..;
        self.join(&[], |this, done| {
            this.each_case(ty, value, |this, case| {
                match case.fields.is_empty().then(|| constants.next()).flatten() {
                    Some(number) => this.describe("int", &[Atom::int(number)]),
                    None => this.describe("other", &[]),
                }
                jump(done)
            })
        });
    }
}
