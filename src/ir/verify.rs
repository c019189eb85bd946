//! Checks that each variable is bound once and used in its scope, that each jump is inside its
//! label, and that jumps, returns, calls and memory operations have atoms of the right kinds.

use super::*;
use Kind::{Bool, Byte, Int, Pointer};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

pub fn verify(program: &Program) -> Result<(), String> {
    let mut bound = FxHashSet::default();
    for id in CallGraph::new(program).functions() {
        let function = &program.functions[id];
        let mut verifier = Verifier {
            program,
            function,
            bound: &mut bound,
            scope: FxHashSet::default(),
            labels: FxHashMap::default(),
        };
        let outcome = verifier.bind(&function.params).and_then(|()| verifier.block(&function.body));
        outcome.map_err(|fault| format!("in function {}: {fault}", function.name))?;
    }
    Ok(())
}

/// Whether a header can describe a block in the heap.
fn check_new_block(shape: &Shape) -> Result<(), String> {
    let all_are = |kind| shape.fields.iter().all(|field| field.kind == kind);
    let is_valid = match shape.format {
        Format::Uniform if shape.fields.is_empty() => false,
        Format::Uniform if shape.uniform_tag() == contract::DOUBLE_ARRAY_TAG => {
            all_are(Kind::Float)
        }
        Format::Uniform => shape.uniform_tag() < contract::ABSTRACT_TAG && all_are(Pointer),
        _ => true,
    };
    if is_valid { Ok(()) } else { Err(format!("no header describes a new {}", shape.name)) }
}

struct Verifier<'a> {
    program: &'a Program,
    function: &'a Function,
    bound: &'a mut FxHashSet<Var>,
    scope: FxHashSet<Var>,
    labels: FxHashMap<Label, Kinds>,
}

impl Verifier<'_> {
    fn describe(&self, var: Var) -> String {
        format!("variable {}/{}", self.program.variables[var].name, var.index())
    }

    fn bind(&mut self, vars: &[Var]) -> Result<(), String> {
        self.scope.extend(vars);
        match vars.iter().find(|&&var| !self.bound.insert(var)) {
            Some(&var) => Err(format!("{} is bound twice", self.describe(var))),
            None => Ok(()),
        }
    }

    fn unbind(&mut self, vars: &[Var]) {
        vars.iter().for_each(|var| _ = self.scope.remove(var));
    }

    fn in_scope(&self, atoms: &[Atom]) -> Result<(), String> {
        match atoms.iter().filter_map(|atom| atom.var()).find(|var| !self.scope.contains(var)) {
            Some(var) => Err(format!("{} is used outside its scope", self.describe(var))),
            None => Ok(()),
        }
    }

    fn expect(&self, what: &str, atoms: &[Atom], expected: &[Kind]) -> Result<(), String> {
        let found = self.program.kinds(atoms);
        if *found == *expected {
            Ok(())
        } else {
            Err(format!("{what} has {found:?} in place of {expected:?}"))
        }
    }

    fn labelled(&mut self, label: Label, params: &[Var], body: &Block) -> Result<(), String> {
        self.labels.insert(label, self.program.var_kinds(params));
        self.block(body)?;
        self.labels.remove(&label);
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<(), String> {
        for statement in &block.statements {
            match statement {
                Statement::Let(binding @ Let { op: Op::Enter(_), .. })
                    if self.function.role != Role::Gate
                        || !block.tail_let().is_some_and(|last| std::ptr::eq(last, binding)) =>
                {
                    return Err("a call through a code pointer is not a gate's tail call".into());
                }
                Statement::Let(binding) => self.operation(binding)?,
                Statement::Join(join)
                    if join.catches.is_some() && join.body.jumps_to(&[join.label]) =>
                {
                    return Err("a jump leads to a handler".into());
                }
                Statement::Join(join) => self.labelled(join.label, &join.params, &join.body)?,
            }
            self.bind(statement.bound())?;
        }
        self.in_scope(block.end.operands())?;
        match &block.end {
            End::Return(values) => self.expect("a return", values, &self.function.results)?,
            End::Jump(label, values) => {
                let kinds = self.labels.get(label).ok_or("a jump is outside its label")?;
                self.expect("a jump", values, kinds)?;
            }
            End::Raise(exception, _) => self.expect("a raise", &[*exception], &[Pointer])?,
            End::Switch(_) => block.end.blocks().try_for_each(|case| self.block(case))?,
            End::Loop(repeat) => {
                self.expect("a loop", &repeat.initial, &self.program.var_kinds(&repeat.params))?;
                self.bind(&repeat.params)?;
                self.labelled(repeat.label, &repeat.params, &repeat.body)?;
                self.unbind(&repeat.params);
            }
            End::Unreachable => {}
        }
        block.statements.iter().for_each(|statement| self.unbind(statement.bound()));
        Ok(())
    }

    fn operation(&self, binding: &Let) -> Result<(), String> {
        self.in_scope(&binding.args)?;
        match binding.op {
            Op::New(shape, _) => check_new_block(&self.program.shapes[shape])?,
            Op::NewArray(element, Placement::Heap)
                if self.program.elements[element].kinds.len() as u64 > contract::SIZE_MASK / 8 =>
            {
                return Err("no header describes an array of such wide elements".into());
            }
            _ => {}
        }
        let Some((args, results)) = self.signature(binding) else { return Ok(()) };
        self.expect("the arguments", &binding.args, &args)
            .and_then(|()| self.expect("the results", &atoms(&binding.results), &results))
            .map_err(|fault| format!("in {:?}, {fault}", binding.op))
    }

    /// The kinds that an operation takes and gives, where the operation fixes them.
    fn signature(&self, binding: &Let) -> Option<(Kinds, Kinds)> {
        use Arithmetic::{ShiftLeft, ShiftRight, ShiftRightLogical};
        let program = self.program;
        let last = binding.args.last().map_or(Int, |&atom| program.kind(atom));
        let field = |shape: ShapeId, index: u32| program.shapes[shape].fields[index as usize].kind;
        let part = |element: ElementId, index: u32| program.elements[element].kinds[index as usize];
        Some(match binding.op {
            Op::Arithmetic(ShiftLeft | ShiftRight | ShiftRightLogical) => {
                let kind = program.kind(binding.args[0]);
                (smallvec![kind, Int], smallvec![kind])
            }
            Op::Arithmetic(_) | Op::Opaque | Op::Hidden(_) | Op::Unpredictable | Op::Usually(_) => {
                (smallvec![last; binding.args.len()], smallvec![last])
            }
            Op::Compare(_) => (smallvec![last, last], smallvec![Bool]),
            Op::Convert(Pointer) => (smallvec![Int], smallvec![Pointer]),
            Op::Convert(_) if last == Pointer => (smallvec![Pointer], smallvec![Int]),
            Op::Convert(kind) => (smallvec![last], smallvec![kind]),
            Op::Select => (smallvec![Bool, last, last], smallvec![last]),

            Op::Check(_) => (smallvec![Bool], smallvec![]),
            Op::New(shape, _) => (program.shapes[shape].kinds(), smallvec![Pointer]),
            Op::Entry(_) => (smallvec![], smallvec![Kind::Int64]),
            Op::IsPollRequested
            | Op::HasTime
            | Op::Vector(Vector::IsAvailable | Vector::HasMasks) => (smallvec![], smallvec![Bool]),
            Op::Vector(Vector::Address) => (smallvec![Pointer], smallvec![Int]),
            Op::Vector(_) => (smallvec![last; binding.args.len()], smallvec![last]),
            Op::Lane => (smallvec![], smallvec![Int]),
            Op::Swap(shape, index) => {
                (smallvec![Pointer, field(shape, index), field(shape, index)], smallvec![Bool])
            }
            Op::KeepFrame | Op::Fence => (smallvec![], smallvec![]),
            Op::ResumesLast => (smallvec![Pointer], smallvec![Bool]),
            Op::Prefetch => (smallvec![Pointer], smallvec![]),
            Op::Ownership(Ownership::IsUnique) => (smallvec![Pointer], smallvec![Bool]),
            Op::Ownership(_) => (smallvec![Pointer, Pointer], smallvec![Pointer]),
            Op::Tag(kind) => (smallvec![Pointer], smallvec![kind]),
            Op::Load(shape, index) => (smallvec![Pointer], smallvec![field(shape, index)]),
            Op::Store(shape, index) => (smallvec![Pointer, field(shape, index)], smallvec![]),
            Op::IsImmediate => (smallvec![Pointer], smallvec![Bool]),
            Op::UniformTag => (smallvec![Pointer], smallvec![Byte]),
            Op::NewArray(element, Placement::Heap)
                if binding.args.len() == 2 && program.elements[element].holds_values() =>
            {
                (smallvec![Int, Int], smallvec![Pointer])
            }
            Op::FirstElement(_) => (smallvec![Pointer], smallvec![Pointer]),
            Op::NewArray(..) => (smallvec![Int], smallvec![Pointer]),
            Op::Length(_) | Op::UniformSize => (smallvec![Pointer], smallvec![Int]),
            Op::Get(element, index) => (smallvec![Pointer, Int], smallvec![part(element, index)]),
            Op::Set(element, index) => (smallvec![Pointer, Int, part(element, index)], smallvec![]),
            Op::CustomWord => (smallvec![Pointer, Int], smallvec![Int]),
            Op::SwapBytes => (smallvec![Kind::Int64], smallvec![Kind::Int64]),
            Op::GetOutside(_) | Op::GetBytes(_) => {
                (smallvec![Pointer, Int], smallvec![Kind::Int64])
            }
            Op::SetOutside(_) => (smallvec![Pointer, Int, Kind::Int64], smallvec![]),
            Op::Blit(_) => (smallvec![Pointer, Int, Pointer, Int, Int], smallvec![]),
            Op::Call(id) => {
                let callee = &program.functions[id];
                (program.var_kinds(&callee.params), callee.results.clone())
            }
            Op::Closure(id, ref groups) => {
                let params = &program.functions[id].params;
                let awaited = atom_count(groups);
                (
                    program.var_kinds(&params[..params.len().saturating_sub(awaited)]),
                    smallvec![Pointer],
                )
            }
            Op::Bits(_)
            | Op::Watch(_)
            | Op::Apply(_)
            | Op::Enter(_)
            | Op::External(_)
            | Op::ExternalElement(_) => {
                return None;
            }
        })
    }
}
