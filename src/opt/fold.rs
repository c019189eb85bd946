//! Constant folding, and what else follows from how an operation's arguments were made.

use super::simplify::Definitions;
use crate::ir::Arithmetic::*;
use crate::ir::*;
use smallvec::smallvec;

/// What x86-64 gives for 0 /. 0. OCaml prints its sign.
const INVALID_OPERATION_NAN: u64 = 0xfff8 << 48;

pub struct Closure {
    pub function: FunctionId,
    pub awaited: Groups,
    pub captured: Atoms,
}

fn definition(definitions: &Definitions, atom: Atom) -> Option<(&Op, &[Atom])> {
    definitions.get(&atom.var()?).map(|(op, args)| (op, &args[..]))
}

fn object(program: &Program, atom: Atom) -> Option<&Static> {
    if let Atom::Static(id) = atom { Some(&program.statics[id]) } else { None }
}

pub fn closure(program: &Program, definitions: &Definitions, atom: Atom) -> Option<Closure> {
    let (function, awaited, captured) = match (object(program, atom), definition(definitions, atom))
    {
        (Some(Static::Closure(function, awaited, captured)), _) => {
            (function, awaited, &captured[..])
        }
        (_, Some((Op::Closure(function, awaited), captured))) => (function, awaited, captured),
        _ => return None,
    };
    Some(Closure { function: *function, awaited: awaited.clone(), captured: captured.into() })
}

pub fn revealed(definitions: &Definitions, atom: Atom, sort: Hidden) -> Atom {
    match definition(definitions, atom) {
        Some((op, &[value])) if *op == Op::Hidden(sort) => revealed(definitions, value, sort),
        _ => atom,
    }
}

/// Whether a pointer is known not to be a constant constructor.
pub fn is_object(definitions: &Definitions, atom: Atom) -> bool {
    matches!(atom, Atom::Static(_))
        || matches!(
            definition(definitions, atom),
            Some((Op::New(..) | Op::NewArray(..) | Op::Closure(..), _))
        )
}

/// `c`, if this is `not c`.
pub fn negated(definitions: &Definitions, condition: Atom) -> Option<Atom> {
    match definition(definitions, condition)? {
        (Op::Arithmetic(Xor), &[inner, Atom::Constant(Kind::Bool, 1)]) => Some(inner),
        _ => None,
    }
}

/// The result of an operation, if it is known. If not, the operation may be put in a simpler form.
pub fn fold(
    program: &mut Program,
    definitions: &Definitions,
    op: &mut Op,
    args: &mut Atoms,
) -> Option<Atom> {
    let made_by = args.first().and_then(|&first| definition(definitions, first));
    match (&*op, &args[..]) {
        (&Op::Arithmetic(operator), [Atom::Constant(Kind::Float, _), ..]) => {
            float_arithmetic(operator, args)
        }
        (&Op::Arithmetic(operator), &[Atom::Constant(kind, left), Atom::Constant(_, right)]) => {
            integer_arithmetic(operator.plain(), kind, left, right)
                .map(|value| Atom::Constant(kind, wrap(kind, value)))
        }
        (Op::Arithmetic(_), &[left, _]) if program.kind(left) != Kind::Float => {
            identity(definitions, op, args)
        }
        (&Op::Compare(comparison), &[Atom::Constant(kind, left), Atom::Constant(_, right)]) => {
            Some(Atom::bool(match kind {
                Kind::Float => holds(comparison, float(left), float(right)),
                _ if comparison == Comparison::Below => (left as u64) < right as u64,
                _ => holds(comparison, left, right),
            }))
        }
        (Op::Compare(Comparison::NotEqual), &[_, Atom::Constant(Kind::Bool, 1)]) => {
            *op = Op::Arithmetic(Xor);
            identity(definitions, op, args)
        }
        (&Op::Compare(comparison), &[left, right]) if program.kind(left) != Kind::Float => {
            match right {
                _ if left == right => Some(Atom::bool(holds(comparison, 0, 0))),
                Atom::Constant(..) if is_object(definitions, left) => {
                    Some(Atom::bool(holds(comparison, 1, 0)))
                }
                _ if left.constant().is_some() && is_object(definitions, right) => {
                    Some(Atom::bool(holds(comparison, 0, 1)))
                }
                _ => None,
            }
        }
        (Op::Convert(Kind::Pointer), &[Atom::Constant(_, int)]) => Some(Atom::tagged(int)),
        (Op::Convert(_), &[Atom::Constant(Kind::Pointer, word)]) => Some(Atom::int(word >> 1)),
        (&Op::Convert(to), &[Atom::Constant(from, value)]) => {
            Some(Atom::Constant(to, convert(from, to, value)))
        }
        (&Op::Bits(to), &[Atom::Constant(from, bits)])
            if from != Kind::Int32 && to != Kind::Int32 =>
        {
            Some(Atom::Constant(to, bits))
        }
        (&Op::Convert(to), &[between]) => match made_by? {
            (Op::Convert(_), &[first]) if program.kind(first) == to => {
                holds_every(program.kind(between), to).then_some(first)
            }
            _ => None,
        },
        (Op::IsImmediate, &[value]) => match (value, made_by) {
            (Atom::Constant(_, word), _) => Some(Atom::bool(word & 1 == 1)),
            (_, Some((Op::Convert(_), _))) => Some(Atom::bool(true)),
            _ => is_object(definitions, value).then_some(Atom::bool(false)),
        },
        (Op::UniformTag, &[value]) => {
            let tag = uniform_tag(program, object(program, value), made_by)?;
            Some(Atom::Constant(Kind::Byte, tag as i64))
        }
        (Op::Unpredictable | Op::Usually(_), &[condition]) => {
            condition.is_known().then_some(condition)
        }
        (Op::Call(_), _) => {
            args.iter_mut().for_each(|it| *it = revealed(definitions, *it, Hidden::Capture));
            None
        }
        (Op::Select, &[_, if_true, if_false]) if if_true == if_false => Some(if_true),
        (Op::Select, &[Atom::Constant(_, holds), if_true, if_false]) => {
            Some(if holds != 0 { if_true } else { if_false })
        }
        (&Op::New(shape, Placement::Heap), fields) => match made_by {
            // A number has no identity, so the box that it came from will do.
            Some((&Op::Load(from, _), &[boxed]))
                if from == shape && matches!(program.shapes[shape].format, Format::Number(_)) =>
            {
                Some(boxed)
            }
            _ => program.constant_block(shape, fields),
        },
        // Each empty byte string is an object of its own.
        (&Op::NewArray(element, _), [Atom::Constant(_, 0)])
            if !program.elements[element].is_string() =>
        {
            Some(program.intern(Static::Table(element, 0, Vec::new())))
        }
        (Op::Closure(function, awaited), captured)
            if captured.iter().all(|atom| atom.is_known()) =>
        {
            Some(program.intern(Static::Closure(*function, awaited.clone(), captured.into())))
        }
        (&Op::Tag(kind), &[block]) => match (object(program, block), made_by) {
            (Some(&Static::Block(shape, _)), _) | (_, Some((&Op::New(shape, _), _))) => {
                Some(Atom::Constant(kind, program.shapes[shape].tag.into()))
            }
            _ => None,
        },
        (&Op::Load(shape, field), &[block]) if op.is_repeatable(program) => {
            match (object(program, block), made_by) {
                (Some(Static::Block(actual, fields)), _)
                    if reads(program, (shape, field), *actual) =>
                {
                    fields[field as usize]
                }
                (_, Some((Op::New(actual, Placement::Heap), fields)))
                    if reads(program, (shape, field), *actual) =>
                {
                    Some(fields[field as usize])
                }
                _ => None,
            }
        }
        (&Op::Get(element, part), &[array, Atom::Constant(_, index)]) => {
            let Static::Table(actual, length, items) = object(program, array)? else { return None };
            let kinds = &program.elements[*actual].kinds;
            let is_there =
                *kinds == program.elements[element].kinds && (0..*length).contains(&index);
            is_there.then(|| items[index as usize * kinds.len() + part as usize])
        }
        (Op::Length(_), &[array]) => match made_by {
            Some((Op::NewArray(..), &[length])) => Some(length),
            _ => object(program, array)?.length().map(Atom::int),
        },
        _ => None,
    }
}

/// Whether a load of an immutable field gives what a block of the `actual` shape was made with.
fn reads(program: &Program, (shape, field): (ShapeId, u32), actual: ShapeId) -> bool {
    let [read, made] = [shape, actual].map(|id| &program.shapes[id]);
    let are_uniform = read.format == Format::Uniform && made.format == Format::Uniform;
    (shape == actual || are_uniform)
        && made.fields.get(field as usize) == read.fields.get(field as usize)
}

/// Whether a number survives a conversion to the `wide` kind and back.
fn holds_every(wide: Kind, narrow: Kind) -> bool {
    use Kind::*;
    matches!((wide, narrow), (Pointer, Int) | (Int, Pointer | Int32 | Byte | Bool))
}

fn uniform_tag(
    program: &Program,
    object: Option<&Static>,
    made_by: Option<(&Op, &[Atom])>,
) -> Option<u64> {
    Some(match (object, made_by) {
        (Some(Static::Block(shape, _)), _) | (_, Some((Op::New(shape, _), _))) => {
            program.shapes[*shape].uniform_tag()
        }
        (Some(Static::Array(element, length) | Static::Table(element, length, _)), _)
        | (_, Some((Op::NewArray(element, _), [Atom::Constant(_, length)]))) => {
            program.elements[*element].uniform_tag(*length == 0)
        }
        (Some(Static::String(_)), _) => contract::STRING_TAG,
        (Some(Static::Closure(..)), _) | (_, Some((Op::Closure(..), _))) => contract::CLOSURE_TAG,
        _ => return None,
    })
}

/// Rules such as `x + 0 = x` and `(x + 1) + 2 = x + 3`, for integers.
fn identity(definitions: &Definitions, op: &mut Op, args: &mut Atoms) -> Option<Atom> {
    if matches!(op.plain(), Op::Arithmetic(Add | Multiply | And | Or | Xor)) && args[0].is_known() {
        args.swap(0, 1);
    }
    let (&Op::Arithmetic(operator), &[left, Atom::Constant(kind, right)]) = (&*op, &args[..])
    else {
        return None;
    };
    let (left, step) = match (operator.plain(), right, definition(definitions, left)) {
        (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightLogical, 0, _)
        | (Multiply | Divide, 1, _) => return Some(left),
        (And, 1, _) if kind == Kind::Bool => return Some(left),
        (Xor, 1, _) if kind == Kind::Bool => return negated(definitions, left),
        (Subtract, ..) => (left, right.wrapping_neg()),
        (Add, _, Some((Op::Arithmetic(Add | AddExact), &[inner, Atom::Constant(_, first)])))
            if operator == Add =>
        {
            (inner, first.wrapping_add(right))
        }
        _ => return None,
    };
    (*op, *args) = (Op::Arithmetic(Add), smallvec![left, Atom::Constant(kind, wrap(kind, step))]);
    identity(definitions, op, args)
}

fn float(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

fn holds<T: PartialOrd>(comparison: Comparison, left: T, right: T) -> bool {
    match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less | Comparison::Below => left < right,
        Comparison::LessOrEqual => left <= right,
    }
}

fn wrap(kind: Kind, value: i64) -> i64 {
    match kind {
        Kind::Int => value << 1 >> 1,
        Kind::Int32 => (value as i32).into(),
        Kind::Byte => value & 0xff,
        Kind::Bool => value & 1,
        Kind::Pointer | Kind::Float | Kind::Int64 => value,
    }
}

fn convert(from: Kind, to: Kind, value: i64) -> i64 {
    match (from, to) {
        // Out of range, x86-64 gives the smallest int64.
        (Kind::Float, _) => wrap(
            to,
            if float(value).abs() < -(i64::MIN as f64) { float(value) as i64 } else { i64::MIN },
        ),
        (_, Kind::Float) => (value as f64).to_bits() as i64,
        _ => wrap(to, value),
    }
}

fn integer_arithmetic(operator: Arithmetic, kind: Kind, left: i64, right: i64) -> Option<i64> {
    let count = right & if kind == Kind::Int32 { 31 } else { 63 };
    Some(match operator {
        Add => left.wrapping_add(right),
        Subtract => left.wrapping_sub(right),
        Multiply => left.wrapping_mul(right),
        Divide if right != 0 => left.wrapping_div(right),
        Remainder if right != 0 => left.wrapping_rem(right),
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        ShiftLeft => left << count,
        ShiftRight => left >> count,
        ShiftRightLogical => match kind {
            Kind::Int => (left & i64::MAX) >> count,
            Kind::Int32 => (left as u32 >> count).into(),
            _ => (left as u64 >> count) as i64,
        },
        _ => return None,
    })
}

fn float_arithmetic(operator: Arithmetic, args: &[Atom]) -> Option<Atom> {
    let operands: Vec<_> = args
        .iter()
        .map(|atom| atom.constant().map(float).filter(|it| !it.is_nan()))
        .collect::<Option<_>>()?;
    let value = match (operator, &operands[..]) {
        (Add, [left, right]) => left + right,
        (Subtract, [left, right]) => left - right,
        (Multiply, [left, right]) => left * right,
        (Divide, [left, right]) => left / right,
        (Negate, [operand]) => -operand,
        (Sqrt, [operand]) => operand.sqrt(),
        _ => return None,
    };
    Some(Atom::Constant(
        Kind::Float,
        if value.is_nan() { INVALID_OPERATION_NAN } else { value.to_bits() } as i64,
    ))
}
