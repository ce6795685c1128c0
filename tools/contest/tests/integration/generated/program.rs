//! A whole workspace from one seed.

use super::module::Module;
use super::package::{self, Package};
use super::paths::{Export, Kind};
use super::{editions, macros, names, traits};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What every program prints once it has run all of its code.
pub const LAST_LINE: &str = "finished";

/// The text of each file, by its path in the workspace.
pub type Files = BTreeMap<String, String>;

/// Adds items to a module, and steps that use them to its `run` function. A module gets each at most once.
type Ingredient = fn(&mut Module);

const INGREDIENTS: [Ingredient; 25] = [
    macros::expression,
    macros::recursion,
    macros::method_maker,
    macros::callback,
    macros::shadowing,
    traits::implement,
    traits::call_through_trait,
    traits::deref,
    traits::call_through_deref,
    traits::operators,
    traits::marker,
    traits::destructor,
    names::globs,
    names::forward,
    names::root_constant,
    names::prelude_namesake,
    names::dependency_namesake,
    names::features,
    names::dead_code,
    editions::closure_capture,
    editions::into_iter,
    editions::panic_message,
    editions::if_let_temporary,
    editions::keywords,
    editions::own_syntax,
];
const INGREDIENTS_PER_MODULE: RangeInclusive<usize> = 4..=8;
const MODULES_PER_CRATE: RangeInclusive<usize> = 2..=3;
/// Every crate draws from the same few names, so that most items have namesakes.
const MODULES: [&str; 4] = ["tree", "math", "util", "search"];

pub fn generate(seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let mut files = Files::from([("Cargo.toml".into(), "[workspace]\nresolver = '2'\nmembers = ['app']\n".into())]);
    let mut exports = Vec::new();
    for package in package::draw(&mut rng) {
        files.insert(format!("{}/Cargo.toml", package.name), package.manifest());
        write_crate(&mut rng, &package, &mut exports, &mut files);
    }
    files
}

fn write_crate(rng: &mut Rng, package: &Package, exports: &mut Vec<Export>, files: &mut Files) {
    let folder = format!("{}/src", package.name);
    let mut root = format!("#![allow(warnings)]\n{}", package.extern_crates());
    root += &format!("pub const SEED: u64 = {};\n", rng.u64(2..100));

    let mut names = MODULES;
    rng.shuffle(&mut names);
    for name in &names[..rng.usize(MODULES_PER_CRATE)] {
        let text = write_module(Module::new(rng.fork(), package, name, exports));
        root += &format!("#[macro_use]\npub mod {name}");
        match rng.choice([None, Some(format!("{name}.rs")), Some(format!("{name}/mod.rs"))]).unwrap() {
            Some(file) => {
                root += ";\n";
                files.insert(format!("{folder}/{file}"), text);
            }
            None => root += &format!(" {{\n{text}}}\n"),
        }
    }

    if package.name == "app" {
        root += &write_main(Module::new(rng.fork(), package, "", exports));
        files.insert(format!("{folder}/main.rs"), root);
    } else {
        files.insert(format!("{folder}/lib.rs"), root);
    }
}

fn write_module(mut module: Module) -> String {
    let mut ingredients = INGREDIENTS;
    module.rng.shuffle(&mut ingredients);
    for ingredient in &ingredients[..module.rng.usize(INGREDIENTS_PER_MODULE)] {
        ingredient(&mut module);
    }
    module.finish()
}

/// `main` runs every module of its own crate, and most of its dependencies'. The rest may be dead code.
fn write_main(mut root: Module) -> String {
    let mut body = format!("    let x: u64 = {};\n", root.rng.u64(..1000));
    for export in root.visible(Kind::Function) {
        if export.package == root.package.name || root.rng.u8(..5) > 0 {
            let function = root.refer(&export, "run");
            body += &format!("    let x = {function}(x);\n");
        }
    }
    body += &format!("    println!(\"{LAST_LINE}\");\n");
    body += root.pick(&["", "", "    ::std::process::exit((x % 5) as i32);\n", "    assert!(x % 2 == 0);\n"]);
    format!("{}fn main() {{\n{body}}}\n", root.into_items())
}
