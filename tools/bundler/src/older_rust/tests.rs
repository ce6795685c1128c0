//! Each sample's version is checked against the compiler that `RUSTC` names, so run these with several.

use super::{Candidate, Witness, Witnesses, syntax};
use crate::Edition;
use crate::toolchain::{Compile, Rustc};
use std::path::Path;

/// The body of a function, with the first release that compiles it.
const SYNTAX: [(u32, &str); 22] = [
    (73, "let _ = match 1 { 0..=4 => 1, 5.. => 2, _ => 3 }; let [_, _rest @ ..] = [1, 2];"),
    (73, "use std::mem::size_of; thread_local!(static A: u8 = const { 1 }); size_of::<u8>();"),
    (73, "let Some(_) = Some(1) else { return }; if let Some(_) = Some(true && false) {}"),
    (75, "trait T { fn all() -> impl Iterator<Item = u8>; }"),
    (77, "let _ = c\"text\";"),
    (79, "let _ = [const { Vec::<u8>::new() }; 3];"),
    (79, "println!(\"{}\", const { 1 + 1 });"),
    (79, "fn f(_: impl Iterator<Item: Copy>) {}"),
    (80, "match 1 { 0..5 => {} _ => {} }"),
    (80, "size_of::<u8>();"),
    (81, "#[expect(unused)] let a = 1;"),
    (81, "#[allow(unused, reason = \"none\")] let a = 1;"),
    (82, "let a = 1; let _ = &raw const a;"),
    (82, "unsafe extern \"C\" {}"),
    (82, "#[unsafe(no_mangle)] fn exported() {}"),
    (82, "fn f() -> impl Sized + use<> {}"),
    (83, "const fn bump(n: &mut u8) { *n += 1 }"),
    (85, "let _ = async || 1;"),
    (88, "if let Some(a) = Some(1) && a > 0 {}"),
    (88, "#[cfg(false)] let _ = 1;"),
    (89, "let _: [u8; _] = [1, 2];"),
    (95, "match 1 { a if let Some(_) = Some(a) => {} _ => {} }"),
];

const LIBRARY: [(u32, &str); 10] = [
    (73, "let _ = 7_u32.div_ceil(2);"),
    (73, "trait Root { fn isqrt(self) -> u64; } impl Root for u64 { fn isqrt(self) -> u64 { self } } 4_u64.isqrt();"),
    (76, "let _ = Ok::<u8, u8>(1).inspect(|_| ());"),
    (77, "let _ = [1, 1].chunk_by(|a, b| a == b);"),
    (80, "let _ = std::sync::LazyLock::new(|| 1);"),
    (82, "let _ = [1, 2].is_sorted();"),
    (82, "let _ = std::iter::repeat_n(1, 2);"),
    (84, "let _ = 9_u64.isqrt();"),
    (87, "let _ = 9_u64.is_multiple_of(3);"),
    (94, "let _ = [1, 2].array_windows::<2>();"),
];

fn rustc() -> Rustc {
    Rustc::of_project(Path::new(".")).unwrap()
}

fn program(body: &str) -> String {
    format!("fn main() {{ {body} }}")
}

#[test]
fn the_real_compiler_agrees_with_each_version() {
    let (rustc, dir) = (rustc(), tempfile::tempdir().unwrap());
    let edition = if rustc.minor_version() >= 85 { Edition::E2024 } else { Edition::E2021 };
    for (since, body) in SYNTAX.into_iter().chain(LIBRARY) {
        let report = rustc.compile(dir.path(), &program(body), edition, &["--emit=metadata".into()]).unwrap();
        assert_eq!(report.compiled, rustc.minor_version() >= since, "{body}\n{}", report.rendered());
    }
}

#[test]
fn syntax_is_dated() {
    for (since, body) in SYNTAX {
        let newest = syntax::survey(&program(body)).features.iter().map(|found| found.feature.since).max();
        assert_eq!(newest.unwrap_or(73), since, "{body}");
    }
}

#[test]
fn clippy_dates_the_items_of_std() {
    let rustc = rustc();
    let clippy = rustc.clippy();
    let witnesses = Witnesses { own: u32::MAX, judges: Some(73), declared: None, judges_compiler: None, clippy };
    for (since, body) in LIBRARY.into_iter().filter(|(since, _)| *since <= rustc.minor_version()) {
        let text = &program(body);
        let file = Candidate { text, edition: Edition::E2021, flags: &[], imports: &[], older_imports: None };
        let findings = witnesses.check(&file).unwrap().unwrap();
        assert_eq!(findings.witness, Witness::Clippy, "this test needs `rustup component add clippy`");
        if since == 73 {
            assert_eq!(findings.too_new, [], "{body}");
        } else {
            assert!(findings.too_new[0].message.ends_with(&format!("needs Rust 1.{since}")), "{body}");
        }
    }
}
