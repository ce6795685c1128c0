//! The common syntax that is newer than Rust 1.73, the oldest among the judges.

use rustc_hash::FxHashSet;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Token};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    /// What a message calls it.
    pub name: &'static str,
    /// The 88 of Rust 1.88.
    pub since: u32,
}

const fn feature(name: &'static str, since: u32) -> Feature {
    Feature { name, since }
}

const IMPL_IN_TRAIT: Feature = feature("a trait's method that returns `impl Trait` or is `async`", 75);
const C_STRING: Feature = feature("a C string literal", 77);
const INLINE_CONST: Feature = feature("an inline `const` block", 79);
const ASSOCIATED_BOUND: Feature = feature("a bound on an associated type", 79);
const EXCLUSIVE_PATTERN: Feature = feature("an exclusive range pattern", 80);
const SIZE_IN_PRELUDE: Feature = feature("`size_of` or `align_of` without an import", 80);
const LINT_REASON: Feature = feature("`expect` or `reason` in a lint attribute", 81);
const RAW_BORROW: Feature = feature("`&raw`", 82);
const UNSAFE_EXTERN: Feature = feature("`unsafe extern`", 82);
const UNSAFE_ATTRIBUTE: Feature = feature("an `unsafe` attribute", 82);
const PRECISE_CAPTURE: Feature = feature("`use<..>`", 82);
const MUT_IN_CONST_FN: Feature = feature("`&mut` in a `const fn`", 83);
const ASYNC_CLOSURE: Feature = feature("an `async` closure", 85);
const LET_CHAIN: Feature = feature("a let chain", 88);
const BOOLEAN_CFG: Feature = feature("`cfg(true)` or `cfg(false)`", 88);
const INFERRED_LENGTH: Feature = feature("`_` as an array's length", 89);
const IF_LET_GUARD: Feature = feature("an `if let` guard", 95);

const SIZE_FUNCTIONS: [&str; 4] = ["size_of", "size_of_val", "align_of", "align_of_val"];

pub struct Found {
    pub feature: Feature,
    pub offset: usize,
}

/// What a file holds.
#[derive(Default)]
pub struct Survey {
    pub features: Vec<Found>,
    /// The names of the methods of its own traits.
    pub trait_methods: FxHashSet<String>,
    /// Whether it imports or defines one of [`SIZE_FUNCTIONS`].
    names_size_function: bool,
}

/// A file that `syn` cannot parse has no findings.
pub fn survey(text: &str) -> Survey {
    let mut survey = Survey::default();
    if let Ok(file) = syn::parse_str(text) {
        survey.visit_file(&file);
    }
    if survey.names_size_function {
        survey.features.retain(|found| found.feature != SIZE_IN_PRELUDE);
    }
    survey
}

impl Survey {
    fn note(&mut self, feature: Feature, node: &impl Spanned) {
        self.features.push(Found { feature, offset: node.span().byte_range().start });
    }
}

fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Let(_) => true,
        Expr::Binary(binary) => matches!(binary.op, BinOp::And(_)) && (has_let(&binary.left) || has_let(&binary.right)),
        _ => false,
    }
}

impl Visit<'_> for Survey {
    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Binary(_) if has_let(expression) => self.note(LET_CHAIN, expression),
            Expr::Const(_) => self.note(INLINE_CONST, expression),
            Expr::RawAddr(_) => self.note(RAW_BORROW, expression),
            Expr::Closure(closure) if closure.asyncness.is_some() => self.note(ASYNC_CLOSURE, expression),
            Expr::Repeat(array) if matches!(*array.len, Expr::Infer(_)) => self.note(INFERRED_LENGTH, expression),
            Expr::Call(call) => {
                if let Expr::Path(function) = &*call.func
                    && function.path.segments.len() == 1
                    && SIZE_FUNCTIONS.iter().any(|name| function.path.segments[0].ident == name)
                {
                    self.note(SIZE_IN_PRELUDE, expression);
                }
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Range(range) if matches!(range.limits, syn::RangeLimits::HalfOpen(_)) && range.end.is_some() => {
                self.note(EXCLUSIVE_PATTERN, pattern);
            }
            syn::Pat::Guard(guarded) if has_let(&guarded.guard) => self.note(IF_LET_GUARD, &guarded.guard),
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_lit_cstr(&mut self, literal: &syn::LitCStr) {
        self.note(C_STRING, literal);
    }

    fn visit_type_array(&mut self, array: &syn::TypeArray) {
        if let Expr::Infer(_) = array.len {
            self.note(INFERRED_LENGTH, array);
        }
        visit::visit_type_array(self, array);
    }

    fn visit_constraint(&mut self, constraint: &syn::Constraint) {
        self.note(ASSOCIATED_BOUND, constraint);
        visit::visit_constraint(self, constraint);
    }

    fn visit_precise_capture(&mut self, capture: &syn::PreciseCapture) {
        self.note(PRECISE_CAPTURE, capture);
    }

    fn visit_item_foreign_mod(&mut self, block: &syn::ItemForeignMod) {
        if let Some(keyword) = &block.unsafety {
            self.note(UNSAFE_EXTERN, keyword);
        }
        visit::visit_item_foreign_mod(self, block);
    }

    fn visit_signature(&mut self, signature: &syn::Signature) {
        self.names_size_function |= SIZE_FUNCTIONS.iter().any(|name| signature.ident == name);
        if signature.constness.is_some() {
            for parameter in &signature.inputs {
                if quote::ToTokens::to_token_stream(parameter).to_string().contains("& mut ") {
                    self.note(MUT_IN_CONST_FN, parameter);
                }
            }
        }
        visit::visit_signature(self, signature);
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        let signature = &method.sig;
        self.trait_methods.insert(signature.ident.to_string());
        let returns_impl =
            matches!(&signature.output, syn::ReturnType::Type(_, it) if matches!(**it, syn::Type::ImplTrait(_)));
        if returns_impl || signature.asyncness.is_some() {
            self.note(IMPL_IN_TRAIT, signature);
        }
        visit::visit_trait_item_fn(self, method);
    }

    fn visit_use_tree(&mut self, tree: &syn::UseTree) {
        self.names_size_function |= match tree {
            syn::UseTree::Name(name) => SIZE_FUNCTIONS.iter().any(|function| name.ident == function),
            syn::UseTree::Path(path) => path.ident == "mem" && matches!(*path.tree, syn::UseTree::Glob(_)),
            _ => false,
        };
        visit::visit_use_tree(self, tree);
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        let syn::Meta::List(list) = &attribute.meta else { return };
        let name = list.path.get_ident().map(ToString::to_string).unwrap_or_default();
        let arguments = list.tokens.to_string();
        match name.as_str() {
            "unsafe" => self.note(UNSAFE_ATTRIBUTE, attribute),
            "expect" => self.note(LINT_REASON, attribute),
            "allow" | "warn" | "deny" | "forbid" if arguments.contains("reason =") => self.note(LINT_REASON, attribute),
            "cfg" if arguments == "true" || arguments == "false" => self.note(BOOLEAN_CFG, attribute),
            _ => {}
        }
    }

    /// Only std's macros are known to take expressions as they are. `thread_local!` has had its `const` for longer.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let takes_expressions = ["assert", "print", "write", "format", "panic"].iter().any(|word| name.contains(word));
        if takes_expressions
            && let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            for argument in &arguments {
                self.visit_expr(argument);
            }
        }
    }
}
