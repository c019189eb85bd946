//! Prints objects, classes and class types.

use super::*;

pub fn object(object: &ObjectExpr) -> Node {
    match object {
        ObjectExpr::Immediate(inner) => body(inner),
        ObjectExpr::New(path) => node("new", [atom(path)]),
        ObjectExpr::Send(receiver, name) => node("send", [expr(receiver), atom(name)]),
        ObjectExpr::Assign(name, value) => node("<-", [atom(name), expr(value)]),
        ObjectExpr::Copy(fields) => {
            node("copy", fields.iter().map(|(name, value)| node("=", [atom(name), expr(value)])))
        }
    }
}

pub fn group<T>(head: &str, group: &[ClassDeclaration<T>], definition: fn(&T) -> Node) -> Node {
    let declaration = |it: &ClassDeclaration<T>| {
        let name = type_head(&it.name, &it.parameters);
        node("=", chain(flag("virtual", it.is_virtual), [name, definition(&it.definition)]))
    };
    node(head, group.iter().map(declaration))
}

pub fn class(whole: &ClassExpr) -> Node {
    use ClassExprKind::*;
    match &whole.kind {
        Path(path, arguments) => applied(path, arguments.iter().map(ty)),
        Body(inner) => body(inner),
        Function(first, rest) => node("fun", [parameter(first), class(rest)]),
        Apply(function, arguments) => application(class(function), arguments),
        Let(group, rest) => node("block", [bindings(group), class(rest)]),
        Open(path, rest) => node("open", [atom(path), class(rest)]),
        Constraint(inner, annotation) => node(":", [class(inner), class_type(annotation)]),
    }
}

fn body(ClassBody { this, fields }: &ClassBody) -> Node {
    node("object", chain(this.iter().map(pattern), fields.iter().map(field)))
}

fn field(field: &ClassField) -> Node {
    use ClassFieldKind::*;
    let keyword = |word| format!("{word}{}", if field.overrides { "!" } else { "" });
    match &field.kind {
        Inherit(parent, name) => {
            node(keyword("inherit"), chain([class(parent)], name.iter().map(atom)))
        }
        Variable { name, is_mutable, value } => {
            node(keyword("val"), chain(flag("mutable", *is_mutable), [atom(name), expr(value)]))
        }
        VirtualVariable { name, is_mutable, ty } => variable_type(name, *is_mutable, true, ty),
        Method { name, is_private, annotation: scheme, value } => {
            let (private, scheme) = (flag("private", *is_private), scheme.iter().map(annotation));
            node(keyword("method"), chain!(private, [atom(name)], scheme, [expr(value)]))
        }
        VirtualMethod { name, is_private, ty } => method_type(name, *is_private, true, ty),
        Constraint(left, right) => node("constraint", [ty(left), ty(right)]),
        Initializer(action) => node("initializer", [expr(action)]),
    }
}

pub fn class_type(whole: &ClassType) -> Node {
    use ClassTypeKind::*;
    match &whole.kind {
        Path(path, arguments) => applied(path, arguments.iter().map(ty)),
        Body(this, fields) => {
            node("object", chain(this.as_deref().map(ty), fields.iter().map(specification)))
        }
        Arrow(label, from, to) => node("->", [labelled(label, ty(from)), class_type(to)]),
        Open(path, rest) => node("open", [atom(path), class_type(rest)]),
    }
}

fn specification(specification: &ClassSpecification) -> Node {
    use ClassSpecificationKind::*;
    match &specification.kind {
        Inherit(parent) => node("inherit", [class_type(parent)]),
        Variable { name, is_mutable, is_virtual, ty } => {
            variable_type(name, *is_mutable, *is_virtual, ty)
        }
        Method { name, is_private, is_virtual, ty } => {
            method_type(name, *is_private, *is_virtual, ty)
        }
        Constraint(left, right) => node("constraint", [ty(left), ty(right)]),
    }
}

fn variable_type(name: &Ident, is_mutable: bool, is_virtual: bool, written: &Type) -> Node {
    let flags = chain(flag("mutable", is_mutable), flag("virtual", is_virtual));
    node("val", chain(flags, [atom(name), ty(written)]))
}

fn method_type(name: &Ident, is_private: bool, is_virtual: bool, written: &Scheme) -> Node {
    let flags = chain(flag("private", is_private), flag("virtual", is_virtual));
    node("method", chain(flags, [atom(name), scheme(written)]))
}
