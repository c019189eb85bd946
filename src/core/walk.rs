//! Small questions about the tree, and visits of the parts of a node.

use super::*;
use crate::source::Span;

impl Binding {
    /// The variable that it binds, if its pattern is no more than that.
    pub fn variable(&self) -> Option<VariableId> {
        if let PatternKind::Variable(variable) = self.pattern.kind { Some(variable) } else { None }
    }
}

impl Statement {
    pub fn bindings(&self) -> &[Binding] {
        match self {
            Self::Let(binding) => std::slice::from_ref(binding),
            Self::LetRec(bindings) => bindings,
            _ => &[],
        }
    }

    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Eval(value) => visit(value),
            Self::Module(_, module) => module.for_each_child(visit),
            Self::ModuleRec(group) => group.iter().for_each(|it| it.module.for_each_child(visit)),
            _ => {
                for binding in self.bindings() {
                    binding.pattern.for_each_view(visit);
                    visit(&binding.value);
                }
            }
        }
    }
}

impl Module {
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Path(_) => {}
            Self::Structure(statements, _) => {
                statements.iter().for_each(|it| it.for_each_child(visit))
            }
            Self::Functor(_, body) => body.for_each_child(visit),
            Self::Apply(functor, argument) => {
                functor.for_each_child(visit);
                argument.for_each_child(visit);
            }
            Self::Unpack(package, _) => visit(package),
        }
    }
}

impl Case {
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.pattern.for_each_view(visit);
        self.guard.iter().chain([&self.body]).for_each(visit);
    }
}

impl Expr {
    /// The expressions directly inside this one, in the order of the source.
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Variable(_) | Member(..) | External(_) | Slot(_) | AssertFailure => {}
            Block(statements, last) => {
                statements.iter().for_each(|statement| statement.for_each_child(visit));
                visit(last);
            }
            Function(function) => {
                function.parameters.iter().for_each(|parameter| parameter.for_each_view(visit));
                visit(&function.body);
            }
            Apply(function, arguments) => {
                [&**function].into_iter().chain(arguments).for_each(visit)
            }
            Match(matching) => {
                visit(&matching.scrutinee);
                let cases = matching.cases.iter().chain(&matching.exception_cases);
                cases.for_each(|case| case.for_each_child(visit));
            }
            Try(body, cases) => {
                visit(body);
                cases.iter().for_each(|case| case.for_each_child(visit));
            }
            If(test, yes, no) => [test, yes].into_iter().chain(no).for_each(|child| visit(child)),
            While(first, second) | SetField(first, _, _, second) => {
                visit(first);
                visit(second);
            }
            For(looping) => {
                [&looping.first, &looping.last, &looping.body].into_iter().for_each(visit)
            }
            Tuple(parts) | Array(parts) | List(parts) | Construct(_, parts) => {
                parts.iter().for_each(visit)
            }
            Field(inner, ..) | Copy(inner, _) | Cast(inner) => visit(inner),
            Pack(module, _) => module.for_each_child(visit),
        }
    }

    /// The number of expressions in it.
    pub fn size(&self) -> usize {
        let mut size = 1;
        self.for_each_child(&mut |child| size += child.size());
        size
    }

    pub fn external(&self) -> Option<&External> {
        if let ExprKind::External(external) = &self.kind { Some(external) } else { None }
    }

    /// Moves the node out, and leaves one that is meant to be overwritten.
    pub fn take(&mut self) -> Self {
        Self { kind: std::mem::replace(&mut self.kind, ExprKind::AssertFailure), ..*self }
    }
}

impl Pattern {
    pub fn parts(&self) -> &[Self] {
        use PatternKind::*;
        match &self.kind {
            Any | Variable(_) | Constant(_) | CharRange(..) => &[],
            Alias(inner, _) | View(_, inner) => std::slice::from_ref(inner),
            Tuple(parts) | Construct(_, parts) | Array(parts) | Or(parts) => parts,
        }
    }

    /// The variables that it binds.
    pub fn variables(&self) -> Vec<VariableId> {
        match &self.kind {
            PatternKind::Variable(variable) => vec![*variable],
            PatternKind::Alias(inner, variable) => [inner.variables(), vec![*variable]].concat(),
            PatternKind::Or(choices) => choices.first().map_or(Vec::new(), Self::variables),
            _ => self.parts().iter().flat_map(Self::variables).collect(),
        }
    }

    fn for_each_view<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        if let PatternKind::View(function, _) = &self.kind {
            visit(function);
        }
        self.parts().iter().for_each(|part| part.for_each_view(visit));
    }
}

impl External {
    pub fn primitive(symbol: &str, arity: usize, span: Span) -> Self {
        Self { symbol: symbol.into(), arity, purity: Purity::Impure, calling: Calling::Plain, span }
    }
}

impl Definition {
    pub fn constructors(&self) -> &[ConstructorId] {
        match self {
            Self::Variant(constructors) => constructors,
            Self::Record(constructor) => std::slice::from_ref(constructor),
            _ => &[],
        }
    }
}
