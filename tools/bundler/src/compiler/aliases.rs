//! Translates one compiler's paths in std to those that `std_symbols` knows.

use super::names::is_identifier_part;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each path that this compiler uses, such as `core::ptr::drop_glue`, the known one.
#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq)]
pub struct Aliases(BTreeMap<String, String>);

impl Aliases {
    pub fn insert(&mut self, actual: &str, known: &str) {
        if actual != known {
            self.0.insert(actual.to_owned(), known.to_owned());
        }
    }

    /// Rewrites the paths in a demangled name.
    pub fn translate(&self, mut name: String) -> String {
        for (actual, known) in &self.0 {
            let starts: Vec<usize> = name.rmatch_indices(actual.as_str()).map(|(start, _)| start).collect();
            for start in starts {
                let end = start + actual.len();
                let is_inside_path = name[..start].ends_with(|before| is_identifier_part(before) || before == ':');
                if !is_inside_path && !name[end..].starts_with(is_identifier_part) {
                    name.replace_range(start..end, known);
                }
            }
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::Aliases;

    #[test]
    fn only_whole_paths_are_translated() {
        let mut aliases = Aliases::default();
        aliases.insert("alloc::rcs::Rc", "alloc::rc::Rc");
        let name = "<alloc::rcs::Rc<(alloc::rcs::RcInner, my::alloc::rcs::Rc, alloc::rcs::Rc<u8>)>>::new";
        let expected = "<alloc::rc::Rc<(alloc::rcs::RcInner, my::alloc::rcs::Rc, alloc::rc::Rc<u8>)>>::new";
        assert_eq!(aliases.translate(name.to_owned()), expected);
    }
}
