//! Operations on values that vary. Those with no vector instruction run once for each lane.

use super::Widener;
use super::vectors::TWO_TO_THE_52;
use crate::ir::*;
use crate::llvm::builder::Value;
use crate::llvm::target::VectorSet;
use inkwell::IntPredicate;
use inkwell::types::BasicType;
use inkwell::values::InstructionOpcode::*;

/// Lanes may be for rounds that never come, and never end. They give up at this cost.
const LONGEST_RUN: i64 = 1 << 29;
/// Lanes have no safepoints, so other threads may be waiting for them.
const LONGEST_RUN_AMONG_THREADS: i64 = 1 << 21;

impl<'c> Widener<'_, 'c> {
    pub(super) fn vector(&self, atom: Atom) -> Value<'c> {
        self.vectors.spread(self.scalar.atom(atom))
    }

    fn varies(&self, atom: Atom) -> bool {
        self.family.divergence.varies(atom)
    }

    pub(super) fn operation(&mut self, binding: &Let) {
        let (build, Let { op, args, results, .. }) = (self.scalar.build, binding);
        let value = match *op {
            Op::Lane => build.binary(Add, self.vectors.numbers(), self.first_lane),
            Op::HasTime => {
                let spent = build.load(Kind::Int64, self.tallies[0], None);
                let longest = if self.scalar.unit.program.has_threads() {
                    LONGEST_RUN_AMONG_THREADS
                } else {
                    LONGEST_RUN
                };
                build.compare(IntPredicate::SLT, spent, build.word(longest))
            }
            Op::Check(_) => return self.check(args[0]),
            Op::Call(callee) => return self.call(callee, binding),
            Op::Set(element, _) => return self.export(element, args),
            Op::New(..) => self.new_private_block(args),
            Op::Store(_, field) => return self.store_private(self.field(args[0], field), args[1]),
            Op::Load(_, field) if self.family.divergence.is_private(op) => {
                let kind = self.scalar.program.variables[results[0]].kind;
                build.read(self.vectors.ty(kind), self.field(args[0], field))
            }
            _ if args.iter().any(|&arg| self.varies(arg)) => self.varying_operation(binding),
            _ => {
                let values = self.scalar.operation(binding, &[]);
                return self.scalar.bind(results, &values);
            }
        };
        self.scalar.bind(results, &[value]);
    }

    fn varying_operation(&mut self, binding: &Let) -> Value<'c> {
        let (scalar, vectors, args) = (&self.scalar, self.vectors, &binding.args);
        let (kind, operands) = (scalar.program.kind(args[0]), self.vectors_of(args));
        let divides = matches!(
            binding.op.plain(),
            Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)
        );
        let is_by_power_of_two =
            args.get(1).and_then(|it| it.constant()).is_some_and(|it| it.count_ones() == 1);
        match binding.op {
            _ if divides && kind == Kind::Int && !is_by_power_of_two => self.divide(binding),
            _ if divides && kind != Kind::Float && !args[1].is_known() => {
                self.in_each_lane(binding)
            }
            Op::Arithmetic(operator) => scalar.arithmetic(operator, kind, &operands),
            Op::Compare(comparison) => {
                vectors.mask(scalar.compare(comparison, kind, operands[0], operands[1]))
            }
            Op::IsImmediate => vectors.mask(scalar.is_immediate(operands[0])),
            Op::Select => vectors.blend(operands[0], operands[1], operands[2]),
            Op::Convert(Kind::Float) if kind == Kind::Int && vectors.set == VectorSet::Avx2 => {
                vectors.float_of_int(operands[0])
            }
            Op::Convert(to) if kind == Kind::Float && vectors.set == VectorSet::Avx512 => {
                scalar.convert(vectors.truncate_with_avx512(operands[0]), Kind::Int64, to)
            }
            Op::Convert(to) if kind != Kind::Float && to != Kind::Bool => {
                let operand =
                    if kind == Kind::Bool { vectors.bits(operands[0]) } else { operands[0] };
                scalar.convert(operand, kind, to)
            }
            Op::Get(element, _)
                if self.family.divergence.reads_in_a_row(scalar.program, binding) =>
            {
                self.read_row(element, args)
            }
            Op::Get(element, _)
                if self.family.divergence.may_read_in_a_row(scalar.program, binding) =>
            {
                let first = vectors.build.extract(operands[1], vectors.build.word(0));
                let row = vectors.build.binary(Add, vectors.numbers(), first);
                let is_in_row = scalar.compare(Comparison::Equal, Kind::Int, operands[1], row);
                self.mostly(binding, is_in_row, |this| this.read_row(element, args))
            }
            Op::External(_) => self.in_each_running_lane(binding),
            _ => self.in_each_lane(binding),
        }
    }

    fn vectors_of(&self, atoms: &[Atom]) -> Vec<Value<'c>> {
        atoms.iter().map(|&atom| self.vector(atom)).collect()
    }

    fn give_up_unless(&self, condition: Value<'c>, expected: bool) {
        let (build, usual) = (self.scalar.build, self.scalar.build.new_block());
        build.branch_rarely(condition, expected, usual, self.give_up);
        build.resume(usual);
    }

    fn check(&self, condition: Atom) {
        let holds = self.scalar.atom(condition);
        match self.varies(condition) {
            true => {
                self.give_up_unless(self.vectors.any(self.vectors.without(self.mask, holds)), false)
            }
            false => self.give_up_unless(holds, true),
        }
    }

    fn call(&mut self, callee: FunctionId, binding: &Let) {
        let (build, params) = (self.scalar.build, &self.scalar.program.functions[callee].params);
        let pass = |(&arg, &param): (&Atom, &Var)| match self.varies(Atom::Var(param)) {
            true => self.vector(arg),
            false => self.scalar.atom(arg),
        };
        let mut args = vec![self.mask, self.tallies[0], self.tallies[1]];
        args.extend(binding.args.iter().zip(params).map(pass));
        let results = build.results(build.call(self.family.functions[&callee], &args));
        self.give_up_unless(results[0], true);
        self.scalar.bind(&binding.results, &results[1..]);
    }

    /// Each field is a vector.
    fn new_private_block(&self, fields: &[Atom]) -> Value<'c> {
        let build = self.scalar.build;
        let block =
            build.local_of(self.vectors.ty(Kind::Int).array_type(fields.len() as u32).into());
        for (index, &value) in (0..).zip(fields) {
            build.assign(self.field_of(block, index), self.vector(value));
        }
        block
    }

    fn field_of(&self, block: Value<'c>, index: u32) -> Value<'c> {
        self.scalar.build.offset(block, i64::from(index * self.vectors.width) * 8)
    }

    fn field(&self, block: Atom, index: u32) -> Value<'c> {
        self.field_of(self.scalar.atom(block), index)
    }

    fn store_private(&self, field: Value<'c>, value: Atom) {
        let (build, value) = (self.scalar.build, self.vector(value));
        let old = build.read(value.get_type(), field);
        build.assign(field, self.vectors.blend(self.mask, value, old));
    }

    /// The address of the first lane's element, which lies outside the array if that lane is idle.
    fn row(&self, element: ElementId, args: &[Atom]) -> Value<'c> {
        let (build, unit) = (self.scalar.build, self.scalar.unit);
        let doubled = build.extract(self.vector(args[1]), build.word(0));
        let size = build.word(unit.elements[element].element.size as i64);
        let offset = build.binary(Mul, build.halve(AShr, doubled), size);
        build.displace(self.scalar.first_element(element, self.scalar.atom(args[0])), offset)
    }

    fn read_row(&self, element: ElementId, args: &[Atom]) -> Value<'c> {
        let kind = self.scalar.program.elements[element].kinds[0];
        self.vectors.load_row(kind, self.row(element, args), self.mask)
    }

    /// Lanes write only to the arrays that hold their results, a row at a time.
    fn export(&self, element: ElementId, args: &[Atom]) {
        let (build, vectors, value) = (self.scalar.build, self.vectors, self.vector(args[2]));
        let stored = match self.scalar.program.kind(args[2]) {
            Kind::Bool => build.resize(vectors.bits(value), Kind::Byte, false),
            // The collector reads these.
            Kind::Pointer => vectors.blend(self.mask, value, value.get_type().const_zero()),
            _ => value,
        };
        build.store_unaligned(self.row(element, args), stored, None);
    }

    /// The scalar operation, on what one lane has of these vectors.
    fn in_lane(
        &mut self,
        binding: &Let,
        operands: &[(Var, Value<'c>)],
        lane: Value<'c>,
    ) -> Value<'c> {
        let own: Vec<_> =
            operands.iter().map(|&(var, _)| self.scalar.atom(Atom::Var(var))).collect();
        let vars: Vec<_> = operands.iter().map(|&(var, _)| var).collect();
        let kind = |var: Var| self.scalar.program.variables[var].kind;
        let values: Vec<_> = operands
            .iter()
            .map(|&(var, vector)| self.vectors.get(vector, kind(var), lane))
            .collect();
        self.scalar.bind(&vars, &values);
        let result = self.scalar.operation(binding, &[])[0];
        self.scalar.bind(&vars, &own);
        result
    }

    fn varying_operands(&self, binding: &Let) -> Vec<(Var, Value<'c>)> {
        let varying = binding.args.iter().filter(|&&arg| self.varies(arg));
        varying.filter_map(|&arg| Some((arg.var()?, self.scalar.atom(arg)))).collect()
    }

    /// Idle lanes repeat the work of a running one, which is safe and needs no branch.
    fn in_each_lane(&mut self, binding: &Let) -> Value<'c> {
        let (build, vectors, result) = (self.scalar.build, self.vectors, binding.results[0]);
        let mut operands = self.varying_operands(binding);
        for (var, vector) in &mut operands {
            if self.filled.get(var) != Some(&self.mask) {
                let running = build.extract(*vector, vectors.first(vectors.packed(self.mask)));
                *vector = vectors.blend(self.mask, *vector, vectors.spread(running));
            }
        }
        let mut results = self.family.type_of(result).const_zero();
        for lane in (0..vectors.width).map(|lane| build.word(lane.into())) {
            results = vectors.set(results, lane, self.in_lane(binding, &operands, lane));
        }
        self.filled.insert(result, self.mask);
        results
    }

    /// For an operation that is too slow to repeat.
    fn in_each_running_lane(&mut self, binding: &Let) -> Value<'c> {
        let (build, vectors) = (self.scalar.build, self.vectors);
        let (operands, ty) =
            (self.varying_operands(binding), self.family.type_of(binding.results[0]));
        let (results, left) =
            (build.variable(ty.const_zero()), build.variable(vectors.packed(self.mask)));
        let (again, done) = (build.new_block(), build.new_block());
        build.go_to(again);
        build.resume(again);
        let lanes = build.load(Kind::Int64, left, None);
        let lane = vectors.first(lanes);
        let result = self.in_lane(binding, &operands, lane);
        build.assign(results, vectors.set(build.read(ty, results), lane, result));
        let others = build.binary(And, lanes, build.binary(Sub, lanes, build.word(1)));
        build.assign(left, others);
        build.branch(build.compare(IntPredicate::NE, others, build.word(0)), again, done);
        build.resume(done);
        build.read(ty, results)
    }

    /// Takes the `quick` way if it `applies` in all running lanes, and otherwise goes lane by lane.
    fn mostly(
        &mut self,
        binding: &Let,
        applies: Value<'c>,
        quick: impl FnOnce(&Self) -> Value<'c>,
    ) -> Value<'c> {
        let (build, vectors, ty) =
            (self.scalar.build, self.vectors, self.family.type_of(binding.results[0]));
        let (usual, rare, done) = (build.new_block(), build.new_block(), build.new_block());
        let (result, exceptions) =
            (build.local_of(ty), vectors.without(self.mask, vectors.mask(applies)));
        build.branch_rarely(vectors.any(exceptions), false, usual, rare);

        build.resume(usual);
        build.assign(result, quick(self));
        build.go_to(done);

        build.resume(rare);
        build.assign(result, self.in_each_lane(binding));
        self.filled.remove(&binding.results[0]);
        build.go_to(done);
        build.resume(done);
        build.read(ty, result)
    }

    /// No vector instruction divides ints, but floats hold naturals below 2^52 and their quotients exactly.
    fn divide(&mut self, binding: &Let) -> Value<'c> {
        let (build, vectors, operands) =
            (self.scalar.build, self.vectors, self.vectors_of(&binding.args));
        let excess = build.binary(LShr, build.binary(Or, operands[0], operands[1]), build.word(52));
        self.mostly(binding, build.compare(IntPredicate::EQ, excess, build.word(0)), |this| {
            let [dividend, divisor] =
                [0, 1].map(|side| this.vectors.in_fraction_of(TWO_TO_THE_52, operands[side]));
            let ratio = build.binary(FDiv, dividend, divisor);
            let quotient = this.scalar.arithmetic(Arithmetic::Floor, Kind::Float, &[ratio]);
            let doubled = match binding.op.plain() {
                Op::Arithmetic(Arithmetic::Divide) => build.binary(FAdd, quotient, quotient),
                _ => build.binary(FSub, dividend, build.binary(FMul, quotient, divisor)),
            };
            let shifted = build.binary(FAdd, doubled, build.constant(Kind::Float, TWO_TO_THE_52));
            build.binary(And, vectors.reinterpret(shifted, Kind::Int), build.word((1 << 52) - 2))
        })
    }
}
