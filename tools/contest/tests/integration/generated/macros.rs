//! Ingredients that define and call macros. The caller is often in another crate, of another edition.

use super::module::Module;
use super::paths::Kind;

/// The macro has a local `x` as its caller does, and the place of its argument decides the precedence.
pub fn expression(module: &mut Module) {
    let definition = module.pick(&[
        "#[macro_export] macro_rules! NAME { ($value:expr) => { $value * @num + $crate::HOME::SEED } }",
        "#[macro_export] macro_rules! NAME { ($value:expr) => {{ let x: u64 = @num; $value * x + $crate::SEED }} }",
        "#[macro_export] macro_rules! NAME { ($($token:tt)*) => { $($token)* * @num + $crate::HOME::SEED } }",
    ]);
    let name = exported(module, "mix", definition);
    module.step(&format!("@num * {name}!(x + @expr)"));
}

pub fn recursion(module: &mut Module) {
    let definition = module.pick(&[
        "#[macro_export] macro_rules! NAME {
    () => { $crate::SEED };
    ($head:expr $(, $rest:expr)*) => { ($head @op $crate::NAME!($($rest),*)) % 1009 };
}",
        "#[macro_export(local_inner_macros)] macro_rules! NAME {
    () => { @num };
    ($head:expr $(, $rest:expr)*) => {{ let x: u64 = $head; (x * 2 + NAME!($($rest),*)) % 1009 }};
}",
    ]);
    let name = exported(module, "fold", definition);
    let arguments = vec!["@expr"; module.rng.usize(1..=4)].join(", ");
    module.step(&format!("{name}!({arguments})"));
}

/// The macro gives the caller's type a method, and an impl that only `format!` uses.
pub fn method_maker(module: &mut Module) {
    let definition = "#[macro_export] macro_rules! NAME { ($owner:ident, $method:ident) => {
    impl $owner { @vis fn $method(&self) -> u64 { self.0 @op $crate::HOME::SEED } }
    impl ::std::fmt::Display for $owner {
        fn fmt(&self, f: &mut ::std::fmt::Formatter) -> ::std::fmt::Result { write!(f, \"{}\", self.0 * @num) }
    }
} }";
    let name = exported(module, "methods", definition);
    let method = module.pick(&["get", "run", "total"]);
    module.item(&format!("{name}!(Node, {method});"));
    module.step(&format!("Node(x).{method}() + Node(@expr).to_string().len() as u64"));
}

/// The macro calls back one of the caller's, whose name it learns only from its argument.
pub fn callback(module: &mut Module) {
    let definition = "#[macro_export] macro_rules! NAME {
    ($callback:ident) => { $callback! { first = @num, second = $crate::HOME::SEED } }
}";
    let name = exported(module, "table", definition);
    module.plain(
        "macro_rules! functions { ($($name:ident = $value:expr),*) => {
    $(@vis fn $name(x: u64) -> u64 { x @op $value })*
} }",
    );
    module.item(&format!("{name}!(functions);"));
    let call = module.pick(&["first(x)", "second(x)", "first(second(x))"]);
    module.step(call);
}

/// A later definition of a local macro hides an earlier one, but only from there on.
pub fn shadowing(module: &mut Module) {
    for function in ["early", "late"] {
        module.plain("macro_rules! scale { ($value:expr) => { ($value @op @num) + self::SEED } }");
        module.item(&format!("fn {function}(x: u64) -> u64 {{ scale!(@expr) }}"));
    }
    module.step("early(x) + 2 * late(x) + scale!(x + 1)");
}

/// Returns the name of a macro of this kind: an earlier module's, or else a new one from the definition.
pub fn exported(module: &mut Module, stem: &'static str, definition: &str) -> String {
    if let Some(earlier) = module.find(Kind::Macro(stem))
        && module.rng.u8(..4) > 0
    {
        return module.refer_to_macro(&earlier);
    }
    let export = module.export(Kind::Macro(stem));
    let name = module.refer_to_macro(&export);
    module.plain(&definition.replace("NAME", &name).replace("HOME", module.name));
    name
}
