//! Ingredients that implement traits for a module's `Node`, and call methods whose meaning depends on visibility.

use super::macros;
use super::module::Module;
use super::paths::{Export, Kind};

const TRAITS: &str = "pub mod traits {
    pub trait Base { fn base(&self) -> u64; }
    pub trait Score: Base {
        fn score(&self) -> u64 { self.base() @op @num }
        fn rank(&self) -> u64 { self.score() + @num }
    }
    pub trait Twice { fn twice(&self) -> u64; }
    impl<T: Score + ?Sized> Twice for T { fn twice(&self) -> u64 { self.score() * 2 + @num } }
    pub trait Measure {
        type Unit;
        const BONUS: u64 = @num;
        fn measure() -> u64 { Self::BONUS * ::std::mem::size_of::<Self::Unit>() as u64 }
    }
    impl Base for u64 { fn base(&self) -> u64 { *self + @num } }
    impl Score for u64 {}
}";

/// Implements this module's own traits or an earlier module's, with a random part of the defaults overridden.
pub fn implement(module: &mut Module) {
    match module.find(Kind::Traits) {
        Some(earlier) if module.rng.u8(..3) > 0 => {
            let path = module.module_path(&earlier);
            module.plain(&format!("pub use {path}::traits;"));
        }
        _ => module.item(TRAITS),
    }
    module.item("impl traits::Base for Node { fn base(&self) -> u64 { let x = self.0; @expr } }");

    let score = module.pick(&["", "fn score(&self) -> u64 { let x = self.0; @expr }"]);
    let rank = module.pick(&["", "fn rank(&self) -> u64 { self.0 + @num }"]);
    module.item(&format!("impl traits::Score for Node {{ {score} {rank} }}"));

    let unit = module.pick(&["u8", "u32", "[u16; 3]", "Node"]);
    let bonus = module.pick(&["", "const BONUS: u64 = SEED + @num;"]);
    module.item(&format!("impl traits::Measure for Node {{ type Unit = {unit}; {bonus} }}"));

    // Each of these hides the trait's method, but only from the callers that may see it.
    for method in ["score", "twice"] {
        if module.rng.bool() {
            module.item(&format!("impl Node {{ @vis fn {method}(&self) -> u64 {{ self.0 + @num }} }}"));
        }
    }
    let export = module.export(Kind::Traits);
    call_trait_methods(module, &export);
}

pub fn call_through_trait(module: &mut Module) {
    if let Some(export) = module.find(Kind::Traits) {
        call_trait_methods(module, &export);
    }
}

fn call_trait_methods(module: &mut Module, export: &Export) {
    let traits = format!("{}::traits", module.module_path(export));
    let node = module.refer(export, "Node");
    for _ in 0..2 {
        let imports = module.pick(&["*", "{Measure, Score, Twice}", "{Measure as _, Score as _, Twice as _}"]);
        let call = module.pick(&[
            "node.score()",
            "node.twice() + node.rank()",
            "node.score() + x.twice()",
            "<NODE>::measure() + <NODE>::BONUS",
            "{ let object: &dyn Object = &node; object.rank() + object.base() }",
            "{ let all: [&dyn Object; 2] = [&node, &x]; all[(x % 2) as usize].twice() }",
        ]);
        let (name, call) = (module.fresh_name("methods"), call.replace("NODE", &node));
        module.item(&format!(
            "fn {name}(x: u64) -> u64 {{
    use {traits}::{imports};
    use {traits}::Score as Object;
    let node = {node}(x);
    let result = {call};
    result
}}"
        ));
        module.step(&format!("{name}(x)"));
    }
}

/// The inherent `len` hides the slice's, but only from the callers that may see it.
pub fn deref(module: &mut Module) {
    module.item(
        "impl @std::ops::Deref for Node {
    type Target = [u64];
    fn deref(&self) -> &[u64] { &[@num, @num, @num][(self.0 % 3) as usize..] }
}",
    );
    if module.rng.bool() {
        module.item("impl Node { @vis fn len(&self) -> usize { @num } }");
    } else {
        let definition = "#[macro_export] macro_rules! NAME { ($owner:ident) => {
    impl $owner { @vis fn len(&self) -> usize { @num } }
} }";
        let name = macros::exported(module, "length", definition);
        module.item(&format!("{name}!(Node);"));
    }
    module.export(Kind::Deref);
    module.step("Node(x).len() as u64");
    call_through_deref(module);
}

pub fn call_through_deref(module: &mut Module) {
    if let Some(export) = module.find(Kind::Deref) {
        let node = module.refer(&export, "Node");
        module.step(&format!("{node}(x).len() as u64 + {node}(x).iter().sum::<u64>()"));
    }
}

/// Nothing names these impls, and some of them are never used.
pub fn operators(module: &mut Module) {
    let impls_and_uses = [
        (
            "impl @std::ops::Add for Node {
    type Output = Node;
    fn add(self, other: Node) -> Node { Node(self.0 @op other.0) }
}",
            "(Node(x) + Node(@num)).0",
        ),
        (
            "impl @std::ops::Mul<Node> for u64 {
    type Output = u64;
    fn mul(self, node: Node) -> u64 { let x = self + node.0; @expr }
}",
            "x * Node(@num)",
        ),
        ("impl @std::ops::Not for Node { type Output = u64; fn not(self) -> u64 { self.0 @op @num } }", "!Node(x)"),
        ("impl From<u64> for Node { fn from(x: u64) -> Node { Node(@expr) } }", "Into::<Node>::into(x).0"),
    ];
    for (item, usage) in impls_and_uses {
        module.item(item);
        if module.rng.bool() {
            module.step(usage);
        }
    }
}

/// An impl that is never called still decides whether an inherent constant hides a trait's.
pub fn marker(module: &mut Module) {
    let (marker, method) = (module.fresh_name("Marker"), module.fresh_name("mark"));
    module.item(&format!("trait {marker} {{ fn {method}(&self) -> u64; }}"));
    module.item("struct Probe<T>(T);");
    module.item("trait Fallback { const KIND: u64 = @num; }");
    module.item("impl<T> Fallback for Probe<T> {}");
    module.item(&format!("impl<T: {marker}> Probe<T> {{ const KIND: u64 = 100 + @num; }}"));
    module.item(&format!("impl {marker} for u64 {{ fn {method}(&self) -> u64 {{ *self + @num }} }}"));
    if module.rng.u8(..4) > 0 {
        module.item(&format!("impl {marker} for Node {{ fn {method}(&self) -> u64 {{ self.0 }} }}"));
    }
    module.step(&format!("Probe::<Node>::KIND + x.{method}()"));
}

/// From here on, every `Node` of this module prints when it is dropped, in whichever ingredient that is.
pub fn destructor(module: &mut Module) {
    module.item("impl Drop for Node { fn drop(&mut self) { println!(\"dropped {}\", self.0 + @num); } }");
    module.step("Node(x).0 + vec![Node(@num), Node(@expr)].len() as u64");
}
