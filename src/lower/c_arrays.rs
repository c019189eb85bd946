//! Arrays that C defines, which have no header and no length, and hold their ints undoubled.
//!
//! One that is indexed by its own name is reached directly. One that is used as a value is
//! represented by an empty ML array, its stand-in, and every access to an array of that type first
//! tests for it. Only a program that uses such a value pays for those tests.

use super::{Lowerer, concatenate};
use crate::core::{Expr, ExprKind, External};
use crate::ir::{Atom, Atoms, Build, Comparison, End, Kind, Op, Purity, Static};
use crate::source::Name;
use crate::specialise::{Form, Ground, Grounds, Program};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub struct CArrays {
    /// The C arrays that are used as values, each with the type of its elements.
    values: IndexMap<Name, Ground>,
    stand_ins: FxHashMap<Name, Atom>,
}

impl CArrays {
    pub fn new(source: &Program, grounds: &Grounds) -> Self {
        let mut arrays = Self { values: IndexMap::new(), stand_ins: FxHashMap::default() };
        for statement in &source.statements {
            statement.for_each_child(&mut |expr| arrays.find_values(expr, grounds));
        }
        arrays
    }

    fn find_values(&mut self, expr: &Expr, grounds: &Grounds) {
        match &expr.kind {
            ExprKind::External(array) => {
                self.values.extend(c_element(grounds, expr.ty).map(|it| (array.symbol.clone(), it)))
            }
            ExprKind::Apply(function, args)
                if accessed_by_name(grounds, function, args).is_some() =>
            {
                args[1..].iter().for_each(|arg| self.find_values(arg, grounds))
            }
            _ => expr.for_each_child(&mut |child| self.find_values(child, grounds)),
        }
    }
}

/// The type of an array's elements, if C can define such an array.
fn c_element(grounds: &Grounds, array: Ground) -> Option<Ground> {
    let Form::Array(element) = grounds.form(array) else { return None };
    let is_number =
        matches!(grounds.form(element), Form::Primitive(_)) && element != Grounds::STRING;
    is_number.then_some(element)
}

/// The `a` of `a.(i)` or `a.(i) <- x`, if that is the name of a C array.
fn accessed_by_name<'e>(
    grounds: &Grounds,
    function: &Expr,
    args: &'e [Expr],
) -> Option<&'e External> {
    let is_access = is_access(&function.external()?.symbol, args.len());
    args[0].external().filter(|_| is_access && c_element(grounds, args[0].ty).is_some())
}

fn is_access(primitive: &str, arity: usize) -> bool {
    matches!(
        (primitive, arity),
        ("%array_safe_get" | "%array_unsafe_get", 2) | ("%array_safe_set" | "%array_unsafe_set", 3)
    )
}

impl<'a> Lowerer<'a> {
    pub(super) fn access_c_array_by_name(
        &mut self,
        function: &Expr,
        args: &'a [Expr],
        result: Ground,
    ) -> Option<Atoms> {
        let array = accessed_by_name(&self.grounds, function, args)?;
        let (operands, results) = (concatenate(&self.evaluate_all(&args[1..])), self.kinds(result));
        Some(self.c_array_operation(&array.symbol, &operands, &results))
    }

    /// The stand-in for `array`, if its type is one that C can define.
    pub(super) fn c_array_value(&mut self, array: &External, ty: Ground) -> Option<Atom> {
        self.stand_ins(ty)
            .into_iter()
            .find(|(symbol, _)| *symbol == array.symbol)
            .map(|(_, atom)| atom)
    }

    /// Expands a primitive on an array of type `ty` with `on_ml_array`, unless it is a stand-in.
    pub(super) fn on_either_array(
        &mut self,
        primitive: &str,
        (ty, result): (Ground, Ground),
        args: &[Atoms],
        on_ml_array: impl FnOnce(&mut Self) -> Option<Atoms>,
    ) -> Option<Atoms> {
        let stand_ins = self.stand_ins(ty);
        if stand_ins.is_empty() || !is_access(primitive, args.len()) {
            for (symbol, atom) in stand_ins {
                let is_other = self.compare(Comparison::NotEqual, args[0][0], atom);
                let exception = self.invalid_argument(&format!("{symbol} has no length"));
                self.check(is_other, exception);
            }
            return on_ml_array(self);
        }
        let (operands, results) = (concatenate(&args[1..]), self.kinds(result));
        Some(self.join(&results, |this, done| {
            for (symbol, atom) in stand_ins {
                let is_same = this.compare(Comparison::Equal, args[0][0], atom);
                this.exit_if(is_same, |this| {
                    End::Jump(done, this.c_array_operation(&symbol, &operands, &results))
                });
            }
            End::Jump(done, on_ml_array(this).expect("every array can be indexed"))
        }))
    }

    /// A value as an argument of a C function: an array gives the address of its elements, or of
    /// those that it stands in for.
    pub(super) fn c_argument(&mut self, ty: Ground, mut value: Atoms) -> Atoms {
        let Some(&ours) = value.first().filter(|&&it| self.program.kind(it) == Kind::Pointer)
        else {
            return value;
        };
        let element = self.storage(ty).element;
        value[0] = self.first_element(element, ours);
        for (symbol, atom) in self.stand_ins(ty) {
            let is_same = self.compare(Comparison::Equal, ours, atom);
            let array = self.c_array_operation(&symbol, &[], &[Kind::Pointer])[0];
            value[0] = self.select(is_same, array, value[0]);
        }
        value
    }

    fn c_array_operation(&mut self, symbol: &str, operands: &[Atom], results: &[Kind]) -> Atoms {
        let id = self.declare_external(symbol, Purity::Impure, &[], &[]);
        self.emit(Op::ExternalElement(id), operands, results)
    }

    /// The stand-ins that a value of type `ty` may be.
    fn stand_ins(&mut self, ty: Ground) -> Vec<(Name, Atom)> {
        let Some(item) = c_element(&self.grounds, ty) else { return Vec::new() };
        let element = self.element(item);
        let CArrays { values, stand_ins } = &mut self.c_arrays;
        let mut make = || Atom::Static(self.program.statics.push(Static::Array(element, 0)));
        let alike = values.iter().filter(|(_, held)| **held == item).map(|(symbol, _)| symbol);
        let with_stand_in = |symbol: &Name| {
            (symbol.clone(), *stand_ins.entry(symbol.clone()).or_insert_with(&mut make))
        };
        alike.map(with_stand_in).collect()
    }
}
