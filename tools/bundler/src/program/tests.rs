use super::{Namespace, Program, Resolver, Step};
use crate::syntax::{Path, written};
use crate::testing::{item, program};

/// The modules that hold what `path` means in the function `here`.
fn homes<'p>(program: &'p Program, path: &str, namespace: Namespace) -> Vec<&'p str> {
    let path = Path::parse(&written(path, None)).unwrap().0;
    let found = Resolver::new(program).path(program.items[item(program, "here")].site, &path, namespace);
    found.targets.iter().map(|&target| program.name(program.items[target].site.module)).collect()
}

#[test]
fn an_item_hides_a_glob_in_its_own_namespace_only() {
    let library = "mod a { pub fn x() {} pub mod y {} fn private() {} } mod b { use super::a::*; mod x {} mod y {} fn here() {} }";
    let program = program(library, "");
    assert_eq!(homes(&program, "x", Namespace::Value), ["a"]);
    assert_eq!(homes(&program, "y", Namespace::Type), ["b"]);
    assert_eq!(homes(&program, "private", Namespace::Value), [""; 0]);
}

#[test]
fn every_route_that_a_target_may_take_is_found() {
    let program =
        program("mod a { pub fn f() {} } #[cfg(windows)] use a::*; #[cfg(unix)] use self::a::*; fn here() {}", "");
    let root = program.crates[0].root;
    let found = Resolver::new(&program).name(root, "f", Namespace::Value);
    let is_glob = |step: &&Step| step.item().is_some_and(|item| program.name(item).is_empty() && item != root);
    assert_eq!(found.steps.iter().filter(is_glob).count(), 2);
}

#[test]
fn cycles_of_globs_end() {
    let module = |n: usize| {
        format!(
            "pub use m{n}::*; pub mod m{n} {{ pub use crate::*; pub use inner{}::*; pub mod inner{n} {{ pub fn f{n}() {{}} }} }}",
            (n + 1) % 60
        )
    };
    let program = program(&((0..60).map(module).collect::<String>() + "fn here() {}"), "");
    assert_eq!(homes(&program, "m3::f59", Namespace::Value), ["inner59"]);
}
