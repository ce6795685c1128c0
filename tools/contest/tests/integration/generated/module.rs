//! One module, while ingredients are added to it.
//!
//! Every module has a constant `SEED`, a type `Node(pub u64)` and a function `run(x: u64) -> u64`, which takes `x`
//! through a series of steps and prints it after each. Code is written as templates with these placeholders:
//!
//! ```text
//! @num       a small number
//! @op        an operator that cannot overflow on small numbers
//! @expr      an expression in `x`, which may call an earlier module
//! @vis       any visibility, or none
//! @feature   the name of a feature
//! @std       the standard library, as this edition names it
//! ```

use super::package::{Edition, FEATURES, Package};
use super::paths::{Export, Kind};
use fastrand::Rng;

pub struct Module<'p> {
    pub rng: Rng,
    pub package: &'p Package,
    pub name: &'static str,
    /// What the modules so far offer, in every package.
    pub exports: &'p mut Vec<Export>,
    items: String,
    steps: Vec<String>,
    names_made: usize,
}

impl<'p> Module<'p> {
    pub fn new(rng: Rng, package: &'p Package, name: &'static str, exports: &'p mut Vec<Export>) -> Self {
        Self { rng, package, name, exports, items: String::new(), steps: Vec::new(), names_made: 0 }
    }

    /// Adds one item: as it is, under a feature, or through a macro.
    pub fn item(&mut self, template: &str) {
        let maker = self.fresh_name("make");
        match self.rng.u8(..8) {
            0 => self.plain(&format!("macro_rules! {maker} {{ () => {{ {template} }} }}\n{maker}!();")),
            1 => {
                let caller = self.fresh_name("call");
                self.plain(&format!("macro_rules! {caller} {{ ($callback:ident) => {{ $callback!(); }} }}"));
                self.plain(&format!("macro_rules! {maker} {{ () => {{ {template} }} }}\n{caller}!({maker});"));
            }
            2 if template.starts_with("impl") => self.plain(&format!("const _: () = {{ {template} }};")),
            _ => self.item_outside_macro_body(template),
        }
    }

    /// Adds one item that may be a macro's argument, but is never in its body, where a change of edition cannot
    /// always be made good.
    pub fn item_outside_macro_body(&mut self, template: &str) {
        match self.rng.u8(..5) {
            0 => {
                let feature = self.pick(&FEATURES);
                self.plain(&format!("#[cfg(feature = \"{feature}\")]\n{template}"));
                self.plain(&format!("#[cfg(not(feature = \"{feature}\"))]\n{template}"));
            }
            1 => {
                let (name, fragment) = (self.fresh_name("pass"), self.pick(&["item", "tt"]));
                self.plain(&format!("macro_rules! {name} {{ ($($part:{fragment})*) => {{ $($part)* }} }}"));
                self.plain(&format!("{name}! {{ {template} }}"));
            }
            _ => self.plain(template),
        }
    }

    /// Adds items as they are.
    pub fn plain(&mut self, template: &str) {
        let text = self.fill(template);
        self.items += &format!("{text}\n");
    }

    /// Adds a step to `run`. The expression is never the tail of a block, whose temporaries Rust 2024 drops earlier.
    pub fn step(&mut self, template: &str) {
        let expression = self.fill(template);
        let label = format!("{}/{} step {}:", self.package.name, self.name, self.steps.len() + 1);
        self.steps.push(format!("    let x: u64 = (x + ({expression})) % 1009;\n    println!(\"{label} {{}}\", x);\n"));
    }

    pub fn pick<'t>(&mut self, choices: &[&'t str]) -> &'t str {
        choices[self.rng.usize(..choices.len())]
    }

    /// A name that is new in this module. Half of them are new in the program too, since a used namesake could
    /// save an item from being pruned by mistake.
    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.names_made += 1;
        let name = format!("{stem}{}", self.names_made);
        if self.rng.bool() { format!("{name}_{}_{}", self.package.name, self.name) } else { name }
    }

    /// Adds what every module has, and returns the module's text.
    pub fn finish(mut self) -> String {
        self.item("pub const SEED: u64 = @num;");
        self.item("#[derive(Clone, Debug, Default, PartialEq)]\npub struct Node(pub u64);");
        self.step("@expr");
        self.items += &format!("pub fn run(x: u64) -> u64 {{\n{}    x\n}}\n", self.steps.concat());
        self.export(Kind::Function);
        self.into_items()
    }

    pub fn into_items(self) -> String {
        self.items
    }

    fn fill(&mut self, template: &str) -> String {
        let mut pieces = template.split('@');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(piece.len());
            text += &self.expand(&piece[..end]);
            text += &piece[end..];
        }
        text
    }

    fn expand(&mut self, placeholder: &str) -> String {
        match placeholder {
            "num" => self.rng.u64(2..100).to_string(),
            "op" => self.pick(&["+", "*", "^", "|"]).into(),
            "expr" => self.expression(),
            "vis" => self.pick(&["", "pub(self)", "pub(super)", "pub(crate)", "pub(crate)", "pub"]).into(),
            "feature" => format!("{:?}", self.pick(&FEATURES)),
            "std" if self.package.edition == Edition::Rust2015 => "::std".into(),
            "std" => self.pick(&["std", "::std"]).into(),
            _ => panic!("`@{placeholder}` is not a placeholder"),
        }
    }

    fn expression(&mut self) -> String {
        if self.rng.u8(..5) == 0
            && let Some(callee) = self.find(Kind::Function)
        {
            return format!("{}(x % 1009)", self.refer(&callee, "run"));
        }
        let template = self.pick(&["((x @op @num) % 1009)", "((x @op SEED) % 1009)", "(x / 2 + @num)"]);
        self.fill(template)
    }
}
