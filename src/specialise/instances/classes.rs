//! Classes, built while the program is compiled. Each class that makes objects gets its own copy of
//! every method that it inherits, so a call on `self` is direct, and at the class's own types.
//!
//! ```text
//! class virtual ['a] twice = object (self)          let rec step (self, x : float) = x *. 2.
//!   method virtual step : 'a -> 'a            =>    and run (self, x : float) =
//!   method run x = self#step (self#step x) end        step (self, step (self, x))
//! class d = object inherit [float] twice
//!   method step x = x *. 2. end
//! ```
//!
//! This follows the calls of `Mlc_object` that a class has become. If some parent is known only at
//! run time, or the copies grow too large, the next attempt leaves all those calls as they are.

use super::definitions::{DefinitionId, Kind};
use super::members::{Builder, Layout, Method};
use super::scope::{FrameId, Meaning};
use super::{Instantiator, Usage};
use crate::core::*;
use crate::source::Name;
use crate::specialise::{Form, Ground, Grounds};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

index_vec::define_index_type! { pub struct LayoutId = u32; }

/// In the copies of inherited methods.
const MOST_NODES: usize = 100_000;
/// A method that calls itself at ever larger types would have no end of instances.
const MOST_INSTANCES: usize = 8;

#[derive(Default)]
pub struct Classes<'a> {
    pub need_run_time: bool,
    /// Each `define` so far, by the variable that holds its class.
    defined: FxHashMap<VariableId, (Source<'a>, DefinitionId)>,
    /// The classes that something besides `inherit` has mentioned.
    wanted: FxHashSet<VariableId>,
    layouts: IndexVec<LayoutId, Layout<'a>>,
    nodes: usize,
}

/// A class's definition, `fun builder -> ..`, and the list of its public methods.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    frame: FrameId,
    definition: &'a Function,
    public: &'a Expr,
}

/// A variable of the source, in one copy of its scope.
type Local = (FrameId, VariableId);

/// The makers of the classes in one layout, parents first, and the variables that name builders.
#[derive(Default)]
struct Makers<'a> {
    values: Vec<(FrameId, &'a Expr, Option<Local>)>,
    builders: Vec<Local>,
}

fn items(list: &Expr) -> &[Expr] {
    if let ExprKind::List(items) = &list.kind { items } else { &[] }
}

fn text(expr: &Expr) -> Name {
    match &expr.kind {
        ExprKind::Constant(Constant::String(bytes)) => String::from_utf8_lossy(bytes).into(),
        _ => unreachable!("a member is named by a constant"),
    }
}

fn operands(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        ExprKind::Apply(_, operands) | ExprKind::Tuple(operands) => operands,
        _ => &[],
    }
}

impl<'a> Instantiator<'a> {
    /// The copy of an application, if it defines a class or an object, or calls a method of `self`.
    pub(super) fn class_call(&mut self, call: &'a Expr, ty: Ground) -> Option<Expr> {
        let ExprKind::Apply(function, arguments) = &call.kind else { return None };
        if function.external().is_some_and(|it| it.symbol == OF_METHOD) {
            return self.own_method(&arguments[1], ty);
        }
        let name = self.hook_called(call)?;
        if self.plan.has_bare_methods || self.plan.builds_classes_late || self.has_stubs() {
            return None;
        }
        Some(match (name, &arguments[..]) {
            ("define", [class, public, definition]) => {
                let (class, source) = (self.class_in(class)?, self.source_of(definition, public));
                let id = self.add_definition(Kind::Class(class), false);
                self.classes.defined.insert(class, (source, id));
                if self.classes.wanted.contains(&class) {
                    self.want(id);
                }
                self.unit()
            }
            ("make_object", [memo, public, definition]) => self.block(|this| {
                let (memo, source) = (this.expr(memo), this.source_of(definition, public));
                let (maker, no_heir) = (this.build_class(source, Some(memo)), this.int(0));
                this.apply(maker, vec![no_heir], Grounds::UNIFORM)
            }),
            _ => return None,
        })
    }

    /// Notes a mention of a variable, which may hold a class.
    pub(super) fn want_class(&mut self, variable: VariableId) {
        if self.variables[variable].name.starts_with(CLASS_PREFIX)
            && self.classes.wanted.insert(variable)
            && let Some(&(_, id)) = self.classes.defined.get(&variable)
        {
            self.want(id);
        }
    }

    /// The statement that gives a class its maker.
    pub(super) fn define_class(&mut self, class: VariableId) -> Statement {
        Statement::Eval(self.block(|this| {
            let maker = this.build_class(this.classes.defined[&class].0, None);
            let arguments = vec![this.variable(class), maker];
            this.call_hook("set_maker", arguments)
        }))
    }

    fn hook_called(&self, call: &Expr) -> Option<&'a str> {
        let ExprKind::Apply(function, _) = &call.kind else { return None };
        let ExprKind::Variable(callee) = function.kind else { return None };
        let name = &self.source.variables[callee].name;
        (self.source.hooks.get(name) == Some(&callee)).then_some(name)
    }

    fn call_hook(&mut self, name: &str, arguments: Vec<Expr>) -> Expr {
        let ty = self.ground(self.source.variables[self.source.hooks[name]].ty);
        let (hook, result) = (
            self.hook_instance(name, Usage::Value),
            self.grounds.split_arrows(ty, arguments.len()).1,
        );
        let function = self.node(ExprKind::Variable(hook), ty);
        self.apply(function, arguments, result)
    }

    fn class_in(&mut self, class: &'a Expr) -> Option<VariableId> {
        let value = self.expr_for(class, Usage::Class);
        if let ExprKind::Variable(class) = value.kind { Some(class) } else { None }
    }

    /// Emits the `let`s that come before a definition, which all its heirs share.
    fn source_of(&mut self, definition: &'a Expr, public: &'a Expr) -> Source<'a> {
        match &definition.kind {
            ExprKind::Function(definition) => Source { frame: self.frame, definition, public },
            ExprKind::Block(statements, rest) => {
                self.statements(statements);
                self.source_of(rest, public)
            }
            _ => unreachable!("a definition is a function"),
        }
    }

    /// Emits a class's methods and table, and gives its maker.
    fn build_class(&mut self, source: Source<'a>, memo: Option<Expr>) -> Expr {
        let id = self.classes.layouts.push(Layout::default());
        let (mut builder, mut makers) = (Builder::default(), Makers::default());
        if self.lay_out(source, id, &mut builder, &mut makers, None).is_none() {
            self.classes.need_run_time = true;
            return self.node(ExprKind::AssertFailure, Grounds::UNIFORM);
        }
        let (places, mut table) = self.public_methods(source, id, &mut builder);
        let action = self.grounds.intern(Form::Arrow(Grounds::UNIFORM, Grounds::UNIT));
        let initializers = self.classes.layouts[id].initializers.clone();
        let initializers = initializers.into_iter().map(|it| self.method_instance(id, it, action));
        let initializers = initializers.collect();
        self.copy_methods(id);

        let (places, no_parent) = (self.list(places), self.int(0));
        let memo = memo.unwrap_or_else(|| self.call_hook("new_memo", vec![no_parent]));
        table.insert(0, self.call_hook("directory_once", vec![memo, places]));
        let (table, size) = (self.record(table), self.int(self.classes.layouts[id].size()));
        let initializers = self.list(initializers);
        let finished = self.call_hook("finished_builder", vec![table, size, initializers]);
        let finished = self.bind("builder", finished);
        for (frame, builder) in makers.builders {
            self.frames[frame].values.insert(builder, Meaning::Variable(finished));
        }
        let mut last = finished;
        for (frame, maker, name) in makers.values {
            let maker = self.in_frame(frame, |this| this.expr(maker));
            last = self.bind("maker", maker);
            if let Some((heir, variable)) = name {
                self.frames[heir].values.insert(variable, Meaning::Variable(last));
            }
        }
        self.variable(last)
    }

    /// Does what a definition asks of its builder. `name` is what an heir calls its maker.
    fn lay_out(
        &mut self,
        source: Source<'a>,
        id: LayoutId,
        first_builder: &mut Builder,
        makers: &mut Makers<'a>,
        name: Option<Local>,
    ) -> Option<()> {
        let (frame, body) = (self.frames.push(source.frame), &source.definition.body);
        let (setup, maker) = match &body.kind {
            ExprKind::Block(setup, maker) => (&setup[..], &**maker),
            _ => (&[][..], body),
        };
        let first = source.definition.parameters[0].variables()[0];
        let mut builders = FxHashMap::from_iter([(first, std::mem::take(first_builder))]);
        for statement in setup {
            let (call, bound) = match statement {
                Statement::Let(binding) => (&binding.value, binding.variable()),
                Statement::Eval(call) => (call, None),
                _ => return None,
            };
            let (request, arguments) = (self.hook_called(call)?, operands(call));
            let ExprKind::Variable(builder) = &arguments[0].kind else { return None };
            let place = arguments.get(1).and_then(|it| self.place_in(frame, it)).map(|(_, it)| it);
            let (builder, layout) = (builders.get_mut(builder)?, &mut self.classes.layouts[id]);
            let meaning = match request {
                "new_variable" => Meaning::Place(id, layout.new_variable()),
                "variable_offset" => {
                    Meaning::Place(id, builder.variable(layout, text(&arguments[1])))
                }
                "method_offset" => Meaning::Place(id, builder.method(layout, text(&arguments[1]))),
                "current_method" => Meaning::Place(id, layout.copy_place(place?)),
                "set_method" => {
                    builder.set_method(
                        layout,
                        place?,
                        Method { frame, code: &operands(&arguments[2])[1] },
                    );
                    continue;
                }
                "add_initializer" => {
                    layout.add_initializer(Method { frame, code: &arguments[1] });
                    continue;
                }
                _ => {
                    let shown =
                        [1, 2, 3].map(|it| items(&arguments[it]).iter().map(text).collect());
                    let mut narrowed = builder.narrow(layout, shown);
                    if request == "narrow" {
                        builders.insert(bound?, narrowed);
                    } else {
                        let parent = self.in_frame(frame, |this| this.class_in(&arguments[4]))?;
                        let parent = self.classes.defined.get(&parent)?.0;
                        self.lay_out(parent, id, &mut narrowed, makers, Some((frame, bound?)))?;
                    }
                    continue;
                }
            };
            self.frames[frame].values.insert(bound?, meaning);
        }
        makers.builders.extend(builders.keys().map(|&builder| (frame, builder)));
        makers.values.push((frame, maker, name));
        *first_builder = builders.remove(&first)?;
        (self.classes.layouts[id].cost() + self.classes.nodes <= MOST_NODES).then_some(())
    }

    fn place_in(&self, frame: FrameId, expr: &Expr) -> Option<(LayoutId, usize)> {
        let ExprKind::Variable(variable) = &expr.kind else { return None };
        match self.frames.find(frame, |it| it.values.get(variable).copied())? {
            (_, Meaning::Place(layout, place)) => Some((layout, place)),
            _ => None,
        }
    }

    /// The label and place of each method that is ever called from outside, and the table's fields.
    fn public_methods(
        &mut self,
        source: Source<'a>,
        id: LayoutId,
        builder: &mut Builder,
    ) -> (Vec<Expr>, Vec<Expr>) {
        let (mut places, mut table) = (Vec::new(), Vec::new());
        for method in items(source.public) {
            let [label, name] = operands(method) else { unreachable!("it is a pair") };
            let (ExprKind::Constant(hash), ExprKind::Cast(typed)) = (&label.kind, &name.kind)
            else {
                unreachable!("a name is cast from the type of its method")
            };
            let ExprKind::Cast(name) = &typed.kind else { unreachable!("and was a string") };
            if !self.source.sent_labels.contains(hash) {
                continue;
            }
            let place = builder.method(&mut self.classes.layouts[id], text(name));
            let ty = self.in_frame(source.frame, |this| this.ground(typed.ty));
            let ty = self.grounds.intern(Form::Arrow(Grounds::UNIFORM, ty));
            let arguments = vec![self.expr(label), self.method_instance(id, place, ty)];
            table.push(self.primitive(TO_METHOD, arguments, Grounds::UNIFORM));
            let pair = vec![self.expr(label), self.int(table.len())];
            places.push(self.tuple(pair));
        }
        (places, table)
    }

    /// The function for `self#m` or `super#m`, where the table would have given `held`.
    fn own_method(&mut self, held: &Expr, ty: Ground) -> Option<Expr> {
        let (id, place) = self.place_in(self.frame, operands(held).get(1).unwrap_or(held))?;
        Some(self.method_instance(id, place, ty))
    }

    fn method_instance(&mut self, id: LayoutId, place: usize, ty: Ground) -> Expr {
        let layout = &self.classes.layouts[id];
        let Some((method, name)) = layout.method_at(place) else {
            return self.node(ExprKind::AssertFailure, ty);
        };
        let instances = &layout.instances[method];
        let is_free = instances.len() < MOST_INSTANCES || instances.contains_key(&ty);
        let key = if is_free { ty } else { Grounds::UNIFORM };
        let variable = instances.get(&key).copied().unwrap_or_else(|| {
            let variable = self.new_variable(name, ty);
            self.classes.layouts[id].instances[method].insert(key, variable);
            self.classes.layouts[id].pending.push((method, key, variable));
            variable
        });
        self.node(ExprKind::Variable(variable), ty)
    }

    fn copy_methods(&mut self, id: LayoutId) {
        let mut group = Vec::new();
        while let Some((method, ty, variable)) = self.classes.layouts[id].pending.pop() {
            let Method { frame, code } = self.classes.layouts[id].methods[method];
            let inside = self.frame_matching(frame, &[code.ty], &[ty]);
            let value = self.in_frame(inside, |this| this.expr(code));
            self.classes.nodes += code.size();
            self.variables[variable].ty = value.ty;
            group.push(self.at(code.span, |this| this.binding(variable, value)));
        }
        if !group.is_empty() {
            self.emit(Statement::LetRec(group));
        }
    }
}
