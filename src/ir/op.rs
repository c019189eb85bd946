//! The operations of the IR. Each comment gives the arguments.

use super::{ElementId, FunctionId, Kind, Program, Purity, ShapeId, StaticId, WatchedId};
use crate::source::Name;
use smallvec::SmallVec;
use std::cmp::Ordering;

index_vec::define_index_type! { pub struct ExternalId = u32; }

/// How many atoms each curried argument has: `[1, 2, 0]` for `int -> int * int -> unit -> _`.
pub type Groups = SmallVec<[u8; 8]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// One or two operands, whose kind chooses the instruction.
    Arithmetic(Arithmetic),
    Compare(Comparison),
    /// A number, to be converted to the kind of the result. A pointer is an int's uniform value.
    Convert(Kind),
    /// A float, to be read as an int64 or in single precision as an int32; or the reverse.
    Bits(Kind),
    /// An int64, whose bytes are to be reversed.
    SwapBytes,
    /// A condition, the value if it holds, and the value if not.
    Select,
    /// A condition, to be returned as it is. Choices on it are to take as few branches as they can.
    Unpredictable,
    /// A condition, to be returned as it is, which nearly always has this value.
    Usually(bool),
    /// A value, to be returned in a way that no optimiser sees through.
    Opaque,
    /// A value, to be returned as it is, but so that no pass merges or copies a closure.
    Hidden(Hidden),
    /// A pointer, whose object the processor may start to bring into its cache.
    Prefetch,
    Ownership(Ownership),
    /// Does nothing, but the call before it is no tail call, just as in `f x; ()`.
    KeepFrame,
    /// Gives whether a signal is waiting for its handler to run.
    IsPollRequested,
    /// In code that runs in lanes: gives the number of this one.
    Lane,
    Vector(Vector),
    /// In such code: gives whether it has run for less than it is allowed to.
    HasTime,
    /// A condition; raises this exception unless it holds.
    Check(StaticId),
    /// The value of a variable, for a debugger to show. With none, a place for a breakpoint.
    Watch(Option<WatchedId>),

    /// The fields.
    New(ShapeId, Placement),
    /// A specialised block; gives its shape's tag, as a byte if it is short and else as an int32.
    Tag(Kind),
    /// A uniform value; tells whether it is an int.
    IsImmediate,
    /// Any object; gives OCaml's tag for it as a byte.
    UniformTag,
    /// Any object; gives its number of words.
    UniformSize,
    /// A block.
    Load(ShapeId, u32),
    /// A block and a value.
    Store(ShapeId, u32),
    /// A block, the value that it must hold, and another. Gives whether it stored that one. To other
    /// domains this is one step, and orders all accesses.
    Swap(ShapeId, u32),
    /// Keeps later accesses after the loads that come before it.
    Fence,

    /// A length, and for uniform values perhaps a tag as an int. Those start as `()`, other
    /// pointers start as 0, and other contents are unspecified.
    NewArray(ElementId, Placement),
    /// An array.
    Length(ElementId),
    /// An array; gives the address of its elements, which only a call of C may use.
    FirstElement(ElementId),
    /// An array and an index; gives one atom of that element.
    Get(ElementId, u32),
    /// An array, an index and a value.
    Set(ElementId, u32),
    /// The source and an index, the destination and an index, and a count.
    Blit(ElementId),

    /// A custom block and the index of a word in it that never changes; gives that word as an int.
    CustomWord,
    /// A string and an index; gives some of its bytes, as an unsigned int64.
    GetBytes(Access),
    /// A Bigarray and an index; gives some bytes of its elements, as an unsigned int64.
    GetOutside(Access),
    /// A Bigarray, an index and an int64, whose low bytes are stored.
    SetOutside(Access),

    /// The first arguments of the function, which waits for these groups of further ones.
    Closure(FunctionId, Groups),
    /// A closure, and these groups of arguments: fewer, as many or more than it waits for.
    Apply(Groups),
    /// Whether a closure waits only for a continuation, and its function `resumes_last`.
    ResumesLast,
    Call(FunctionId),
    /// A closure of [`super::Format::Code`], and this many groups of arguments: one, or all that it
    /// waits for. This is always a tail call, in a [`super::Role::Gate`].
    Enter(u32),
    /// Gives the address at which C can call a function of one uniform value, on a stack of its own.
    Entry(FunctionId),
    External(ExternalId),
    /// An index into an array that C defines; with a second argument, the value to store there.
    /// With none, gives the address of its elements.
    ExternalElement(ExternalId),
}

/// What makes vectors and takes them apart. Other operations work on each lane by itself, and take a
/// number to be in every lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vector {
    /// Gives whether the processor has vector instructions. This and the next may stand in any function.
    IsAvailable,
    /// Gives whether it can also read and write only some lanes at little cost.
    HasMasks,
    /// A pointer; gives its address as an int.
    Address,
    /// An int for the first lane, to which each later lane adds this step. As an index it may have a
    /// count too, and then only that many lanes touch memory.
    Row(i8),
    /// A number for each lane.
    Pack,
    /// A vector; gives what this lane holds.
    Pick(u8),
    /// A filler and a vector, whose values move up by this many lanes.
    Shift(u8),
    /// A condition; gives whether it holds in every lane.
    All,
}

/// How the library changes a tree in place, where `opt/reuse` finds that nothing else reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ownership {
    /// A tree; gives whether it is unique. No is always a safe answer.
    IsUnique,
    /// A new node, to be returned, and one of a unique tree in whose place it may be built.
    Replace,
    /// A tree, to be returned, and the one that it was made from. Its nodes are that one's or new,
    /// and nothing else has kept them.
    Inherit,
}

/// How many bytes are read or written, and how many each step of the index stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub bytes: u8,
    pub stride: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hidden {
    /// The value is a closure that must not be made again. It may still be called directly.
    Closure,
    /// A closure that captures the value is like no other. To a call, that does not matter.
    Capture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placement {
    Heap,
    /// On the heap, with immutable fields that hold fillers until a `Store` replaces them.
    Unfinished,
    /// In the frame of a function that lets no one else see it.
    Stack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// The divisor of an integer is not zero.
    Divide,
    Remainder,
    /// These three are known not to wrap around.
    AddExact,
    SubtractExact,
    MultiplyExact,
    /// These two are known to have no negative operand.
    DivideExact,
    RemainderExact,
    And,
    Or,
    Xor,
    /// The count of a shift is an int, and only its low bits matter.
    ShiftLeft,
    ShiftRight,
    ShiftRightLogical,
    /// This one and the rest take one float.
    Negate,
    Sqrt,
    Abs,
    Floor,
    Ceil,
    Trunc,
}

impl Arithmetic {
    const PLAIN_AND_EXACT: [(Self, Self); 5] = [
        (Self::Add, Self::AddExact),
        (Self::Subtract, Self::SubtractExact),
        (Self::Multiply, Self::MultiplyExact),
        (Self::Divide, Self::DivideExact),
        (Self::Remainder, Self::RemainderExact),
    ];

    pub fn plain(self) -> Self {
        let pair = Self::PLAIN_AND_EXACT.into_iter().find(|&(_, exact)| exact == self);
        pair.map_or(self, |(plain, _)| plain)
    }

    pub fn exact(self) -> Self {
        let pair = Self::PLAIN_AND_EXACT.into_iter().find(|&(plain, _)| plain == self);
        pair.map_or(self, |(_, exact)| exact)
    }
}

/// Only `NotEqual` holds of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    /// Less, with both sides read as unsigned, as an index is compared with a length.
    Below,
}

/// A function or array that C defines.
pub struct External {
    pub symbol: Name,
    pub purity: Purity,
    pub is_runtime: bool,
    /// Whether its pointers are uniform values, which it may read, change or keep. If not, they are
    /// arrays of numbers, and one that it returns is a new string.
    pub takes_values: bool,
    pub allocates: bool,
    /// Whether it is a stub that may raise or call back. Its first result is its exception, or null.
    pub raises: bool,
}

/// The runtime's functions whose names start with these touch only their arguments, and what belongs
/// to their thread.
const UNLOCKED: [&str; 11] = [
    "mlc_own_",
    "mlc_text_",
    "mlc_parse_",
    "mlc_string_of_",
    "mlc_ints_",
    "mlc_io_cause",
    "mlc_bytes_",
    "mlc_digest_",
    "mlc_value_hash",
    "mlc_value_bigarray_blit",
    "mlc_value_bigarray_spread",
];

impl External {
    /// Whether it may run ML code, fail or ask for the stack, so that a backtrace can show its call.
    pub fn may_see_frames(&self) -> bool {
        self.raises || self.allocates
    }

    /// Whether a call needs the runtime's lock, in a program that has threads. If so, another thread
    /// may collect during it.
    pub fn needs_lock(&self) -> bool {
        let is_unlocked = UNLOCKED.iter().any(|prefix| self.symbol.starts_with(prefix))
            && self.symbol != "mlc_text_send";
        self.raises
            || self.is_runtime && (self.allocates || self.purity == Purity::Impure) && !is_unlocked
    }
}

impl Op {
    /// An operation with the same result, and no promise attached.
    pub fn plain(&self) -> Self {
        if let Self::Arithmetic(operator) = self {
            Self::Arithmetic(operator.plain())
        } else {
            self.clone()
        }
    }

    /// The shape of the block that this makes, reads or writes.
    pub fn shape_mut(&mut self) -> Option<&mut ShapeId> {
        match self {
            Self::New(shape, _)
            | Self::Load(shape, _)
            | Self::Store(shape, _)
            | Self::Swap(shape, _) => Some(shape),
            _ => None,
        }
    }

    /// The operation that reads what this one writes. Any other stays as it is.
    pub fn as_read(&self) -> Self {
        match *self {
            Self::Set(element, part) => Self::Get(element, part),
            Self::Store(shape, field) => Self::Load(shape, field),
            Self::SetOutside(access) => Self::GetOutside(access),
            _ => self.clone(),
        }
    }

    /// The reverse of [`Self::as_read`].
    pub fn as_write(&self) -> Self {
        match *self {
            Self::Get(element, part) => Self::Set(element, part),
            Self::Load(shape, field) => Self::Store(shape, field),
            Self::GetOutside(access) => Self::SetOutside(access),
            _ => self.clone(),
        }
    }

    /// Whether the same arguments always give the same result, with no effect.
    pub fn is_repeatable(&self, program: &Program) -> bool {
        match self {
            Self::Arithmetic(_)
            | Self::Compare(_)
            | Self::Convert(_)
            | Self::Bits(_)
            | Self::SwapBytes
            | Self::Select
            | Self::Usually(_)
            | Self::Unpredictable => true,
            Self::Tag(_) | Self::Length(_) | Self::Closure(..) | Self::Vector(_) => true,
            Self::ResumesLast => true,
            Self::IsImmediate | Self::UniformTag | Self::UniformSize | Self::CustomWord => true,
            Self::Load(shape, field) => !program.shapes[*shape].fields[*field as usize].mutable,
            Self::External(id) => {
                let external = &program.externals[*id];
                external.purity == Purity::Pure && !external.allocates
            }
            _ => false,
        }
    }

    /// Whether the operation can be left out when nothing uses its result.
    pub fn is_removable(&self, program: &Program) -> bool {
        match self {
            Self::New(..) | Self::Load(..) | Self::Get(..) | Self::FirstElement(_) => true,
            Self::GetBytes(_) | Self::Hidden(_) | Self::Ownership(_) => true,
            Self::External(id) => program.externals[*id].purity != Purity::Impure,
            _ => self.is_repeatable(program),
        }
    }
}

pub fn atom_count(groups: &[u8]) -> usize {
    groups.iter().map(|&count| usize::from(count)).sum()
}

impl Program {
    /// Declares a function of the runtime that takes no uniform value and does not allocate.
    pub fn runtime_function(&mut self, symbol: &str) -> ExternalId {
        self.externals.push(External {
            symbol: symbol.into(),
            purity: Purity::Impure,
            is_runtime: true,
            takes_values: false,
            allocates: false,
            raises: false,
        })
    }

    pub fn calls_c(&self, binding: &super::Let, symbol: &str) -> bool {
        matches!(binding.op, Op::External(id) if self.externals[id].symbol == symbol)
    }

    /// Whether a closure has the type to be applied to `given` groups of `args`. The cases of a
    /// flat variant share their pointers, so code for one case can seem to get another's closure.
    pub fn can_apply(
        &self,
        function: FunctionId,
        awaited: &[u8],
        given: &[u8],
        args: &[Kind],
        results: &[Kind],
    ) -> bool {
        let function = &self.functions[function];
        let params =
            self.var_kinds(&function.params[function.params.len() - atom_count(awaited)..]);
        let (ours, theirs) = match given.len().cmp(&awaited.len()) {
            Ordering::Less => (&[Kind::Pointer][..], results),
            Ordering::Equal => (&function.results[..], results),
            Ordering::Greater => (&function.results[..], &[Kind::Pointer][..]),
        };
        ours == theirs
            && given.iter().zip(awaited).all(|(a, b)| a == b)
            && args.iter().zip(&params).all(|(a, b)| a == b)
    }
}
