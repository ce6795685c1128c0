use super::macros::Rules;
use super::*;

fn printed(tokens: &[Token], style: Style, edits: &Edits) -> Result<String, Overlap> {
    let mut printer = Printer::new(style);
    printer.tokens(tokens, &[edits]).map(|()| printer.text)
}

fn expanded(rules: &str, arguments: &str) -> Option<(usize, String)> {
    let expansion = Rules::parse(&written(rules, None))?.expand(&written(arguments, None))?;
    Some((expansion.rule, plain_text(&expansion.tokens)))
}

#[test]
fn text_comes_back_as_it_was_typed() {
    let text = "/// 설명\nfn f<'a>(x: &'a u8) { // why\n    x <<= /* 별 */ r#\"a\n b\"#; }";
    assert_eq!(printed(&written(text, None), Style::AsTyped, &Edits::default()).unwrap(), text);
}

#[test]
fn a_library_is_indented_by_its_structure() {
    let tokens = written("f(\n        a // why\n            .b(),\n\n\n  c)", None);
    assert_eq!(printed(&tokens, Style::Bare, &Edits::default()).unwrap(), "f(\n\ta\n\t\t.b(),\n\n\tc)");
}

#[test]
fn items_end_where_rustc_ends_them() {
    let parts = [
        "#[inline] pub(crate) const unsafe extern \"C\" fn f() -> A<{ 1 }, fn() -> u8> {}",
        "const S: P = P { x: 1 }.twice();",
        "struct T<A>(A) where A: Copy;",
        "unsafe impl<'a> Send for T<Vec<&'a u8>> {}",
        "fn old(call: Box<Fn(u8) -> u8>) {}",
        "::a::m! { x }",
        "pub extern crate a as b;",
    ];
    let items = parse_items(&written(&parts.join("\n"), None), Container::Module);
    assert_eq!(items.iter().map(|item| plain_text(&item.tokens)).collect::<Vec<_>>(), parts);
    let names = [Some("f"), Some("S"), Some("T"), None, Some("old"), None, Some("b")];
    assert_eq!(items.iter().map(|item| item.name.as_deref()).collect::<Vec<_>>(), names);
}

#[test]
fn overlapping_edits_are_an_error() {
    let (tokens, mut edits) = (written("a + b + c", None), Edits::default());
    edits.replace(&tokens[0].span.with(0..5), "sum");
    edits.append(&tokens[4], "?");
    assert_eq!(printed(&tokens, Style::AsTyped, &edits).unwrap(), "sum + c?");
    edits.replace(&tokens[2].span, "other");
    assert_eq!(printed(&tokens, Style::AsTyped, &edits).unwrap_err().0.text(), "b");
}

#[test]
fn macros_expand_as_in_rustc() {
    let sum = "() => { 0 }; ($($x:expr),+ $(,)?) => { $($x * 2)-+ }";
    assert_eq!(expanded(sum, "a + 1, f::<A, B>(),").unwrap(), (1, "(a + 1) * 2-(f::<A, B>()) * 2".into()));
    assert_eq!(
        expanded("($($t:ty)*) => { $(size::<$t>();)* }", "u8 Vec<u8>").unwrap().1,
        "size::<u8>(); size::<Vec<u8>>();"
    );
    assert_eq!(expanded("($name:ident: $($v:literal)*) => { $(($name, $v))* }", "n: 1 -2").unwrap().1, "(n, 1)(n, -2)");
    assert_eq!(expanded("(<$t:ty>) => { $t }", "<Vec<u8>>").unwrap().1, "Vec<u8>");
    assert_eq!(expanded(sum, "a b"), None);
}

#[test]
fn shapes_are_read_from_symbols() {
    let shape = |mut text: &str| Shape::read(&mut text);
    let map = shape("core::iter::Map<&mut [u8; 3], a::f::{closure#0}>");
    assert_eq!(
        map.parts().iter().filter_map(|part| part.name()).collect::<Vec<_>>(),
        ["Map", "&mut", "[;]", "u8", "f"]
    );
    assert!(map.overlaps(&shape("Map<_, _>")) && !map.overlaps(&shape("Map<&[u8; 3]>")));
    assert!(!shape("(u8, u8)").overlaps(&shape("(u8,)")));
}
