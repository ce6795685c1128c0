//! Takes demangled names apart.
//!
//! Older compilers ship std with legacy names (`core::fmt::Arguments::new_v1`), while the code that they generate here
//! has v0 names (`<core::fmt::Arguments>::new_v1::<1, 1>`). [`path`] gives both the same form.

/// The name without generic arguments or a trait: `<a::B<u8> as c::D>::f::<u8>` becomes `a::B::f`.
pub fn path(name: &str) -> String {
    let name = name.replace("->", "");
    let outer_depth = usize::from(name.starts_with('<'));
    let mut path = String::new();
    let mut depth = 0_usize;
    let mut visible_depth = outer_depth;
    for (position, character) in name.char_indices() {
        match character {
            '<' => depth += 1,
            '>' => {
                depth = depth.saturating_sub(1);
                visible_depth = visible_depth.min(depth);
            }
            ' ' if depth == outer_depth && name[position..].starts_with(" as ") => visible_depth = 0,
            _ if depth <= visible_depth => path.push(character),
            _ => {}
        }
    }
    path.replace("::::", "::").trim_end_matches(':').to_owned()
}

/// The name without its crates and modules, which bundling changes: `a::f::<b::C>` becomes `f::<C>`.
pub fn short_name(name: &str) -> String {
    let mut short = String::new();
    let mut pieces = name.split("::").peekable();
    while let Some(piece) = pieces.next() {
        let is_qualifier = pieces.peek().is_some_and(|next| !next.starts_with(['{', '<']));
        short.push_str(if is_qualifier { piece.trim_end_matches(is_identifier_part) } else { piece });
    }
    short
}

/// The paths of the types, traits and functions in a name.
pub fn paths_in(name: &str) -> impl Iterator<Item = &str> {
    let words = name.split(|character| !is_identifier_part(character) && character != ':');
    words
        .filter(|word| !word.starts_with(':'))
        .map(|word| word.trim_end_matches(':'))
        .filter(|word| word.contains("::"))
}

pub fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The `C` of `a::b::C`.
pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}
