//! The outline of a type, from source code or from what rustc prints, for telling impls apart.

use super::Path;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A type parameter, or anything that has no simple outline.
    Any,
    /// A named type or trait with its type arguments. `&`, `&mut`, `()` and `[]` count as names too.
    Named(Path, Vec<Shape>),
    /// A constant argument, as in `Width<8>`.
    Number(u128),
}

impl Shape {
    pub fn named(name: &str, arguments: Vec<Self>) -> Self {
        Self::Named(Path::of_name(name), arguments)
    }

    /// A type or a trait without arguments.
    pub fn plain(name: &str) -> Self {
        Self::named(name, Vec::new())
    }

    fn of_constant(value: &syn::Expr) -> Self {
        match value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) => {
                number.base10_parse().map_or(Self::Any, Self::Number)
            }
            _ => Self::Any,
        }
    }

    pub(super) fn of_type(ty: &syn::Type, parameters: &[String]) -> Self {
        let of = |ty| Self::of_type(ty, parameters);
        match ty {
            syn::Type::Path(path) if path.qself.is_none() => Self::of_path(&path.path, parameters),
            syn::Type::Reference(to) if to.mutability.is_some() => Self::named("&mut", vec![of(&to.elem)]),
            syn::Type::Reference(to) => Self::named("&", vec![of(&to.elem)]),
            syn::Type::Ptr(to) => Self::named("*", vec![of(&to.elem)]),
            syn::Type::Slice(slice) => Self::named("[]", vec![of(&slice.elem)]),
            syn::Type::Array(array) => Self::named("[;]", vec![of(&array.elem)]),
            syn::Type::Tuple(tuple) => Self::named("()", tuple.elems.iter().map(of).collect()),
            syn::Type::Paren(inner) => of(&inner.elem),
            syn::Type::TraitObject(object) => {
                let traits = object.bounds.iter().filter_map(|bound| Self::of_bound(bound, parameters));
                Self::named("dyn", traits.take(1).collect())
            }
            _ => Self::Any,
        }
    }

    pub(super) fn of_bound(bound: &syn::TypeParamBound, parameters: &[String]) -> Option<Self> {
        match bound {
            syn::TypeParamBound::Trait(bound) if bound.maybe.is_none() => Some(Self::of_path(&bound.path, parameters)),
            _ => None,
        }
    }

    pub(super) fn of_path(path: &syn::Path, parameters: &[String]) -> Self {
        let segments: Vec<String> = path.segments.iter().map(|segment| super::item::name(&segment.ident)).collect();
        if segments[0] == "Self" && segments.len() > 1 || parameters.contains(&segments[0]) {
            return Self::Any;
        }
        let mut arguments = Vec::new();
        if let Some(syn::PathArguments::AngleBracketed(list)) = path.segments.last().map(|last| &last.arguments) {
            arguments.extend(list.args.iter().filter_map(|argument| match argument {
                syn::GenericArgument::Type(ty) => Some(Self::of_type(ty, parameters)),
                syn::GenericArgument::Const(value) => Some(Self::of_constant(value)),
                _ => None,
            }));
        }
        Self::Named(Path { is_global: path.leading_colon.is_some(), segments, author: None }, arguments)
    }

    /// Reads a type as rustc prints it in a symbol or a message, and leaves `text` at what follows.
    pub fn read(text: &mut &str) -> Self {
        *text = text.trim_start();
        if let Some((_lifetime, rest)) = text.strip_prefix("&'").and_then(|rest| rest.split_once(' ')) {
            let (name, rest) = rest.strip_prefix("mut ").map_or(("&", rest), |rest| ("&mut", rest));
            *text = rest;
            return Self::named(name, vec![Self::read(text)]);
        }
        for (prefix, name) in [("&mut ", "&mut"), ("&", "&"), ("*const ", "*"), ("*mut ", "*"), ("dyn ", "dyn")] {
            if let Some(rest) = text.strip_prefix(prefix) {
                *text = rest;
                return Self::named(name, vec![Self::read(text)]);
            }
        }
        if text.starts_with('(') {
            return Self::named("()", Self::read_list(text));
        }
        if text.starts_with('[') {
            let mut parts = Self::read_list(text);
            let name = if parts.len() > 1 { "[;]" } else { "[]" };
            parts.truncate(1);
            return Self::named(name, parts);
        }
        let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
        let path = text[..text.find(|c| !is_in_path(c)).unwrap_or(text.len())].trim_end_matches(':');
        *text = &text[path.len()..];
        let arguments = if text.starts_with('<') { Self::read_list(text) } else { Vec::new() };
        let name = path.rsplit("::").next().unwrap_or_default();
        if name.trim_start_matches('_').starts_with(char::is_alphabetic) {
            Self::named(name, arguments)
        } else {
            name.parse().map_or(Self::Any, Self::Number)
        }
    }

    /// Reads from an opening bracket of any kind to its closing one.
    pub fn read_list(text: &mut &str) -> Vec<Self> {
        let mut list = Vec::new();
        while text.starts_with(['<', '(', '[', ',', ';']) {
            *text = text[1..].trim_start();
            if !text.starts_with(['>', ')', ']', '\'']) {
                list.push(Self::read(text));
            }
            skip_element(text);
        }
        *text = text.get(1..).unwrap_or_default();
        list
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Any | Self::Number(_) => None,
            Self::Named(path, _) => Some(path.last()),
        }
    }

    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Any | Self::Number(_) => &[],
            Self::Named(_, arguments) => arguments,
        }
    }

    /// Whether both could be the same type. An argument that one leaves out has a default, and is not compared.
    pub fn overlaps(&self, other: &Self) -> bool {
        if let (Self::Number(ours), Self::Number(theirs)) = (self, other) {
            return ours == theirs;
        }
        let (Some(name), Some(other_name)) = (self.name(), other.name()) else { return true };
        let (ours, theirs) = (self.arguments(), other.arguments());
        name == other_name
            && (name != "()" || ours.len() == theirs.len())
            && ours.iter().zip(theirs).all(|(ours, theirs)| ours.overlaps(theirs))
    }

    /// The shape with `Self` replaced.
    pub fn with_self(&self, own: &Self) -> Self {
        match self {
            Self::Named(path, _) if path.as_name() == Some("Self") => own.clone(),
            Self::Named(path, arguments) => {
                Self::Named(path.clone(), arguments.iter().map(|it| it.with_self(own)).collect())
            }
            Self::Any | Self::Number(_) => self.clone(),
        }
    }

    /// Itself and every shape inside it.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.arguments().iter().flat_map(Self::parts)).collect()
    }
}

/// Passes over the rest of an element of a list, such as `::{closure#0}`.
fn skip_element(text: &mut &str) {
    let (mut depth, mut previous) = (0, ' ');
    let end = text.find(|character| {
        let is_arrow = previous == '-';
        previous = character;
        match character {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' if is_arrow => {}
            '>' | ')' | ']' | '}' | ',' | ';' if depth == 0 => return true,
            '>' | ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        false
    });
    *text = &text[end.unwrap_or(text.len())..];
}
