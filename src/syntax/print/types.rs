//! Prints types, and their declarations.

use super::*;

pub fn ty(whole: &Type) -> Node {
    match &whole.kind {
        TypeKind::Any => atom("_"),
        TypeKind::Variable(name) => atom(format!("'{name}")),
        TypeKind::Arrow(label, from, to) => node("->", [labelled(label, ty(from)), ty(to)]),
        TypeKind::Tuple(parts) => node("*", parts.iter().map(ty)),
        TypeKind::Named(path, arguments) => applied(path, arguments.iter().map(ty)),
        TypeKind::Alias(inner, name) => node("as", [ty(inner), atom(format!("'{name}"))]),
        TypeKind::Object(fields, rest) => {
            let fields = fields.iter().map(|field| match field {
                ObjectField::Method(name, method) => node(":", [atom(name), scheme(method)]),
                ObjectField::Inherit(other) => ty(other),
            });
            node("object", chain(fields, flag("..", rest.is_some())))
        }
        TypeKind::Class(path, arguments) => applied(format!("#{path}"), arguments.iter().map(ty)),
        TypeKind::Variant(variant) => variant_type(variant),
        TypeKind::Package(package) => {
            let equations =
                package.constraints.iter().map(|(name, it)| node("=", [atom(name), ty(it)]));
            node("package", chain([atom(&package.path)], equations))
        }
        TypeKind::Open(path, inner) => node("open", [atom(path), ty(inner)]),
    }
}

fn variant_type(VariantType { fields, bound }: &VariantType) -> Node {
    let fields = fields.iter().map(|field| match field {
        VariantField::Tag { name, is_constant, arguments } => {
            let both = flag("&", *is_constant && !arguments.is_empty());
            applied(format!("`{name}"), chain(both, arguments.iter().map(ty)))
        }
        VariantField::Inherit(other) => ty(other),
    });
    match bound {
        VariantBound::Exactly => node("tags", fields),
        VariantBound::AtLeast => node("tags>", fields),
        VariantBound::AtMost(tags) => {
            node("tags<", chain(fields, [node(">", tags.iter().map(atom))]))
        }
    }
}

pub fn scheme(Scheme { variables, body, .. }: &Scheme) -> Node {
    if variables.is_empty() {
        return ty(body);
    }
    node("for-all", chain(variables.iter().map(atom), [ty(body)]))
}

pub fn type_group(group: &TypeGroup) -> Node {
    let head = if group.is_recursive { "type" } else { "type-nonrec" };
    node(head, group.declarations.iter().map(type_declaration))
}

pub fn type_declaration(declared: &TypeDeclaration) -> Node {
    let definition = match &declared.definition {
        TypeDefinition::Abstract => None,
        TypeDefinition::Variant(cases) => Some(node("variant", cases.iter().map(constructor))),
        TypeDefinition::Record(fields) => Some(record_type(fields)),
        TypeDefinition::Extensible => Some(atom("..")),
    };
    let constraints = declared.constraints.iter().map(|(a, b)| node("constraint", [ty(a), ty(b)]));
    let name = type_head(&declared.name, &declared.parameters);
    let private = flag("private", declared.is_private);
    node("=", chain!([name], private, declared.manifest.iter().map(ty), definition, constraints))
}

pub fn type_head(name: impl ToString, parameters: &[TypeParameter]) -> Node {
    let parameter = |parameter: &TypeParameter| {
        let sign = match parameter.variance {
            None => "",
            Some(Variance::Covariant) => "+",
            Some(Variance::Contravariant) => "-",
        };
        atom(parameter.name.as_ref().map_or(format!("{sign}_"), |name| format!("{sign}'{name}")))
    };
    applied(name, parameters.iter().map(parameter))
}

pub fn constructor(
    ConstructorDeclaration { name, arguments, result, .. }: &ConstructorDeclaration,
) -> Node {
    let built = match arguments {
        ConstructorArguments::Tuple(types) => applied(name, types.iter().map(ty)),
        ConstructorArguments::Record(fields) => node(name, [record_type(fields)]),
    };
    match result {
        Some(result) => node(":", [built, ty(result)]),
        None => built,
    }
}

fn record_type(fields: &[FieldDeclaration]) -> Node {
    let field = |field: &FieldDeclaration| {
        node(if field.is_mutable { "mutable" } else { ":" }, [atom(&field.name), scheme(&field.ty)])
    };
    node("record", fields.iter().map(field))
}

pub fn extension(extension: &Extension) -> Node {
    match extension {
        Extension::Declare(declared) => constructor(declared),
        Extension::Rebind(new, old) => node("=", [atom(new), atom(old)]),
    }
}

pub fn type_extension(added: &TypeExtension) -> Node {
    let name = type_head(&added.path, &added.parameters);
    let private = flag("private", added.is_private);
    node("extend", chain!([name], private, added.constructors.iter().map(extension)))
}
