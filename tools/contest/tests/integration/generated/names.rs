//! Ingredients in which one name has several meanings: through globs, re-exports, features and dead code.

use super::module::Module;
use super::paths::{Export, Kind};

/// A chain of modules. Each takes the names of the one before it by a glob, and hides some of them.
pub fn globs(module: &mut Module) {
    module.item(
        "pub mod layer0 {
    pub const LIMIT: u64 = @num;
    pub fn weight(x: u64) -> u64 { x @op LIMIT }
    pub fn max(x: u64, y: u64) -> u64 { x + y + @num }
}",
    );
    let depth = module.rng.usize(1..=3);
    for layer in 1..=depth {
        let hiding = module.pick(&[
            "",
            "pub const LIMIT: u64 = @num;",
            "pub fn weight(x: u64) -> u64 { max(x, LIMIT) + @num }",
            "pub use @std::cmp::max;",
            "pub use @std::cmp::min as max;",
            "pub mod weight { pub const LIMIT: u64 = @num; }",
        ]);
        module.item(&format!("pub mod layer{layer} {{ pub use super::layer{}::*; {hiding} }}", layer - 1));
    }
    module.plain(&format!("use self::layer{depth}::*;"));
    if module.rng.bool() {
        module.plain("fn weight(x: u64) -> u64 { @expr }");
    }
    module.step("weight(x) + max(x, @num) + LIMIT");
}

/// Re-exports an earlier module, which later ones may then reach without depending on its crate.
pub fn forward(module: &mut Module) {
    let kind = module.rng.choice([Kind::Function, Kind::Traits, Kind::Deref]).unwrap();
    let Some(earlier) = module.find(kind) else { return };
    let template =
        module.pick(&["pub use PATH as forwarded;", "pub mod forwarded { pub use PATH::*; pub const SEED: u64 = 1; }"]);
    let path = module.module_path(&earlier);
    module.plain(&template.replace("PATH", &path));
    module.step("forwarded::SEED");
    module.exports.push(Export { kind, package: module.package.name, module: format!("{}::forwarded", module.name) });
}

/// The root of every crate has its own `SEED`.
pub fn root_constant(module: &mut Module) {
    let package = module.package;
    let own = module.crate_path(package.name);
    module.item(&format!("fn from_root(x: u64) -> u64 {{ x * {own}::SEED + super::SEED + self::SEED }}"));
    module.step("from_root(x)");
    for dependency in &package.dependencies {
        // A local variable does not hide a crate of the same name.
        let (root, local) = (module.crate_path(dependency.package), &dependency.alias);
        module.step(&format!("{{ let {local} = @expr; {local} + {root}::SEED }}"));
    }
}

/// An item hides a name of the prelude, so the code still compiles if that item is lost.
pub fn prelude_namesake(module: &mut Module) {
    let (item, usage) = module
        .rng
        .choice([
            ("type u16 = u8;", "(x + 256) as u16 as u64"),
            ("fn drop(x: u64) { println!(\"kept {}\", x + @num); }", "{ drop(x); @num }"),
            ("struct String([u8; @num]);", "@std::mem::size_of::<String>() as u64"),
        ])
        .unwrap();
    // The item gets a module of its own, so that the other ingredients still see the prelude.
    let definition = match module.rng.u8(..3) {
        0 => item.to_owned(),
        1 => format!("macro_rules! define {{ () => {{ {item} }} }} define!();"),
        _ => format!("mod inner {{ pub {item} }} use self::inner::*;"),
    };
    module.item(&format!("mod hidden {{ {definition} pub fn run(x: u64) -> u64 {{ {usage} }} }}"));
    module.step("hidden::run(x)");
}

/// A function is named like a dependency, and a child module imports the function and uses both.
pub fn dependency_namesake(module: &mut Module) {
    let Some(dependency) = module.rng.choice(&module.package.dependencies) else { return };
    let (name, root) = (&dependency.alias, module.crate_path(dependency.package));
    module.item(&format!("fn {name}(x: u64) -> u64 {{ @expr }}"));
    module
        .item(&format!("mod child {{ use super::{name}; pub fn run(x: u64) -> u64 {{ {name}(x) + {root}::SEED }} }}"));
    module.step("child::run(x)");
}

/// Every package has features of the same names, but not the same ones are on.
pub fn features(module: &mut Module) {
    let condition = module.pick(&[
        "feature = @feature",
        "not(feature = @feature)",
        "any(feature = @feature, test)",
        "all(feature = @feature, not(feature = @feature))",
    ]);
    module.item(&format!("#[cfg_attr({condition}, repr(align(32)))]\nstruct Padded(u8);"));
    module.item(&format!(
        "fn configured(mut x: u64) -> u64 {{
    #[cfg({condition})]
    {{ x += @num; }}
    if cfg!({condition}) {{ @expr }} else {{ x + @num }}
}}"
    ));
    module.step("configured(x) + @std::mem::size_of::<Padded>() as u64");
}

/// Unused items that are named like used ones, around a single item that is used.
pub fn dead_code(module: &mut Module) {
    let mut items = vec![
        "pub struct Node(pub u64); impl Drop for Node { fn drop(&mut self) { println!(\"spare\"); } }",
        "pub fn run(x: u64) -> u64 { x + @num }",
        "pub trait Score { fn score(&self) -> u64 { @num } } impl Score for u64 {}",
        "pub enum Base { Node, Score } impl Base { pub fn len(&self) -> usize { @num } }",
        "macro_rules! scale { ($value:expr) => { @num } }",
        "#[cfg(test)] mod tests { #[test] fn run() { missing(); } }",
    ];
    module.rng.shuffle(&mut items);
    items.truncate(module.rng.usize(2..=items.len()));
    module.plain(&format!("pub mod spare {{\n    pub static SEED: u64 = @num;\n    {}\n}}", items.join("\n    ")));
    module.step("spare::SEED");
}
