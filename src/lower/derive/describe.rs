//! The text of an exception, as in `Failure("text")`.

use crate::core::Primitive;
use crate::ir::contract::{DOUBLE_TAG, STRING_TAG};
use crate::ir::{Arithmetic, Atom, Build, End, Kind, Purity};
use crate::lower::layout::CaseLayout;
use crate::lower::{Lowerer, jump};
use crate::specialise::{Form, Ground, Grounds};
use smallvec::smallvec;

impl Lowerer<'_> {
    pub(super) fn case_name(&mut self, case: &CaseLayout) -> Atom {
        self.string(&self.grounds.case(case.case).name.clone())
    }

    pub(super) fn define_exception_text(&mut self, exception: &[Atom]) -> End {
        self.join(&[], |this, done| {
            this.exit_if_foreign(exception[0], |this, block| {
                this.describe_foreign(block);
                jump(done)
            });
            this.each_case(Grounds::EXTENSIBLE, exception, |this, case| {
                let name = this.case_name(case);
                this.describe("name", &[name]);
                // The predefined exceptions that carry a position show its three parts.
                let is_predefined =
                    this.source.predefined_exceptions.values().any(|&it| it == case.case);
                match case.fields[..] {
                    [(position, _)] if is_predefined && position != Grounds::STRING => {
                        let triple = this.grounds.tuple_case(3);
                        let (parts, value) =
                            (this.case_layout(position, triple), this.project(case, exception, 0));
                        this.describe_fields(&parts, &value);
                    }
                    _ => this.describe_fields(case, exception),
                }
                jump(done)
            })
        });
        End::Return(self.call_runtime("mlc_describe_finish", Purity::Impure, &[], &[Kind::Pointer]))
    }

    pub(super) fn define_exception_name(&mut self, exception: &[Atom]) -> End {
        self.exit_if_foreign(exception[0], |this, block| {
            End::Return(smallvec![this.foreign_name(block)])
        });
        self.each_case(Grounds::EXTENSIBLE, exception, |this, case| {
            End::Return(smallvec![this.case_name(case)])
        })
    }

    fn describe_foreign(&mut self, exception: Atom) {
        let name = self.foreign_name(exception);
        self.describe("name", &[name]);
        let (words, count) = (self.uniform_storage(false), self.foreign_arity(exception));
        self.fold_indices(count, &[], |this, index, _| {
            let field = this.arithmetic(Arithmetic::Add, index, Atom::int(1));
            let argument = this.get(words.element, exception, field)[0];
            this.describe_uniform(argument);
            smallvec![]
        });
    }

    fn describe(&mut self, what: &str, args: &[Atom]) {
        self.call_runtime(&format!("mlc_describe_{what}"), Purity::Impure, args, &[]);
    }

    fn describe_fields(&mut self, case: &CaseLayout, value: &[Atom]) {
        for (field, &(ty, _)) in case.fields.iter().enumerate() {
            let value = self.project(case, value, field);
            self.describe_value(ty, &value);
        }
    }

    fn describe_value(&mut self, ty: Ground, value: &[Atom]) {
        match self.grounds.form(ty) {
            Form::Primitive(Primitive::Int | Primitive::Char) => {
                let number = self.convert(value[0], Kind::Int);
                self.describe("int", &[number]);
            }
            Form::Primitive(Primitive::Float) => self.describe("float", value),
            Form::Primitive(Primitive::String) => self.describe("string", value),
            Form::Uniform => self.describe_uniform(value[0]),
            // `type t = T of t [@@unboxed]` has no field to end at.
            Form::Data(..) if self.is_unboxed(ty) && !self.grounds.is_recursive(ty) => {
                self.join(&[], |this, done| {
                    this.each_case(ty, value, |this, case| {
                        this.describe_fields(case, value);
                        jump(done)
                    })
                });
            }
            Form::Data(..) => self.describe_variant(ty, value),
            _ => self.describe("other", &[]),
        }
    }

    fn describe_uniform(&mut self, value: Atom) {
        self.join(&[], |this, done| {
            let describe_as = |this: &mut Self, what, ty| {
                let value = this.cast(Grounds::UNIFORM, ty, &[value]);
                this.describe(what, &value);
                jump(done)
            };
            let is_immediate = this.is_immediate(value);
            this.exit_if(is_immediate, |this| describe_as(this, "int", Grounds::INT));
            for (tag, what, ty) in
                [(STRING_TAG, "string", Grounds::STRING), (DOUBLE_TAG, "float", Grounds::FLOAT)]
            {
                let is_one = this.has_tag(value, tag);
                this.exit_if(is_one, |this| describe_as(this, what, ty));
            }
            this.describe("other", &[]);
            jump(done)
        });
    }

    /// OCaml shows a constant constructor as its number.
    fn describe_variant(&mut self, ty: Ground, value: &[Atom]) {
        let mut constants = 0..;
        self.join(&[], |this, done| {
            this.each_case(ty, value, |this, case| {
                let hash = this.grounds.case(case.case).hash().map(i64::from);
                match case.fields.is_empty().then(|| hash.or(constants.next())).flatten() {
                    Some(number) => this.describe("int", &[Atom::int(number)]),
                    None => this.describe("other", &[]),
                }
                jump(done)
            })
        });
    }
}
