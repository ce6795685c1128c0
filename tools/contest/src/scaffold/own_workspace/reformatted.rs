//! Recognising a released file that `cargo fmt` has been over. Newer workspaces keep rustfmt out of our folders.

use super::record::hash;

/// The [`shape`] of each Rust file that `init` wrote without doing so.
const RELEASED: &str = include_str!("../../../workspace/released-shapes.txt");

pub fn is_released(source: &str) -> bool {
    let shape = shape(source);
    RELEASED.split_whitespace().any(|released| released == shape)
}

/// A hash of all that rustfmt leaves alone. It moves blanks, adds and drops `,`, `;` and braces, and sorts imports.
fn shape(source: &str) -> String {
    let mut code = String::new();
    let mut imported = Vec::new();
    let mut is_in_import = false;
    for line in source.lines() {
        is_in_import |=
            ["use ", "pub use ", "pub(crate) use "].iter().any(|start| line.trim_start().starts_with(start));
        let parts = line.split(|c: char| c.is_whitespace() || ",;{}".contains(c)).filter(|part| !part.is_empty());
        if is_in_import {
            imported.extend(parts);
            is_in_import = !line.contains(';');
        } else {
            code.extend(parts);
        }
    }
    imported.sort_unstable();
    hash(&(code + &imported.join(" ")))[..16].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_keeps_the_shape_and_an_edit_does_not() {
        let ours = "use a::{B, c};\nfn f() { g(|x| x + 1, 2) }";
        assert_eq!(shape(ours), shape("use a::{\n    c, B,\n};\nfn f() {\n    g(\n|x| { x + 1 },\n2,\n)\n}\n"));
        for edit in
            [ours.replace('1', "3"), ours.replace("x + 1", "1 + x"), ours.replace('B', "D"), format!("{ours} // mine")]
        {
            assert_ne!(shape(ours), shape(&edit), "{edit}");
        }
    }
}
