//! OCaml's primitives that take any block. They keep its layout if its type has only one.
//!
//! ```text
//! external get : 'a ref -> 'a = "%field0"        get r     =>    r.contents
//! external head : 'a list -> 'a = "%field0"      head l    =>    %obj_field l 0
//! ```

use super::Instantiator;
use crate::core::{ConstructorId, Expr, ExprKind, Packing};
use crate::specialise::{Form, Ground, Grounds};

impl Instantiator<'_> {
    /// Takes the operands if `symbol` is one of these primitives.
    pub(super) fn on_any_block(
        &mut self,
        symbol: &str,
        parameters: &[Ground],
        operands: &mut Vec<Expr>,
        result: Ground,
    ) -> Option<Expr> {
        let field = usize::from(symbol.ends_with('1'));
        Some(match (symbol, parameters) {
            ("%field0" | "%field1", &[ty]) => {
                let block = operands.remove(0);
                match self.only_case(ty).filter(|&it| field < self.grounds.case(it).arity()) {
                    Some(case) => self.node(ExprKind::Field(block.into(), case, field), result),
                    None => {
                        let operands = vec![block, self.int(field)];
                        self.primitive("%obj_field", operands, result)
                    }
                }
            }
            ("%setfield0" | "%setfield1", &[ty, _]) => {
                let (value, block) = (operands.remove(1), operands.remove(0));
                let case = self.only_case(ty);
                match case.filter(|&it| self.grounds.case(it).is_mutable.get(field) == Some(&true))
                {
                    Some(case) => {
                        let kind = ExprKind::SetField(block.into(), case, field, value.into());
                        self.node(kind, Grounds::UNIT)
                    }
                    None => {
                        let operands = vec![block, self.int(field), value];
                        self.primitive("%obj_set_field", operands, Grounds::UNIT)
                    }
                }
            }
            ("%makeblock" | "%makemutable", _) => {
                let (fields, case) = (std::mem::take(operands), self.only_case(result));
                match case.filter(|&it| self.grounds.case(it).arity() == fields.len()) {
                    Some(case) => self.node(ExprKind::Construct(case, fields), result),
                    // A uniform array is a block with tag 0 whose fields may change.
                    None => {
                        let element =
                            self.grounds.intern(Form::Tuple([Grounds::UNIFORM; 2].into()));
                        let ty = self.grounds.intern(Form::Array(element));
                        let block = self.node(ExprKind::Array(fields), ty);
                        self.primitive("%obj_dup", vec![block], Grounds::UNIFORM)
                    }
                }
            }
            _ => return None,
        })
    }

    /// The type of an array primitive that is declared with these parts. It sees any other block as
    /// a uniform array.
    pub(super) fn as_array_primitive(&mut self, parameters: &[Ground], result: Ground) -> Ground {
        let mut parameters = parameters.to_vec();
        if let Some(first) = parameters.first_mut()
            && matches!(self.grounds.form(*first), Form::Tuple(_) | Form::Data(_))
        {
            *first = Grounds::UNIFORM;
        }
        self.grounds.arrows(&parameters, result)
    }

    fn only_case(&mut self, ty: Ground) -> Option<ConstructorId> {
        match *self.grounds.cases_of(ty) {
            [case] if self.grounds.case(case).packing == Packing::Block => Some(case),
            _ => None,
        }
    }
}
