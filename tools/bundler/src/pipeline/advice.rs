//! What to do about functions that differ. That depends on whose code has an older edition than the file.

use crate::Edition;
use crate::program::{Crate, CrateId, CrateKind, ItemId, Program};
use crate::syntax::{Kind, all_tokens};

/// A function that differs.
pub struct Difference {
    pub krate: CrateId,
    /// The functions and macros at its line.
    pub items: Vec<ItemId>,
}

/// Code that means something else in the file's edition.
enum OlderCode<'p> {
    /// The functions of this crate.
    Functions(&'p Crate),
    /// What a macro of this crate writes.
    Macro(&'p Crate),
}

pub fn for_differences(program: &Program, differences: &[Difference], edition: Edition) -> String {
    let mut older = differences.iter().find_map(|difference| older_code(program, difference, edition));
    if older.is_none() {
        // One macro may call another.
        let mut exporters = program.item_ids().filter(|&item| program.is_exported_macro(item));
        older = exporters
            .find(|&item| program.crate_of(item).edition < edition)
            .map(|item| OlderCode::Macro(program.crate_of(item)));
    }
    let (krate, remedy) = match older {
        None => {
            return "look in those functions for a macro, a path or a `cfg` whose meaning depends on its crate".into();
        }
        Some(OlderCode::Functions(krate)) => (krate, for_crate(krate)),
        Some(OlderCode::Macro(krate)) => (
            krate,
            "A macro keeps its crate's edition only in the Cargo build, so write out by hand what its macro does there",
        ),
    };
    let mut help = format!(
        "`{}` is in edition {} and the bundle in {edition}, which can change what its code does. {remedy}",
        krate.package, krate.edition
    );
    if edition >= Edition::E2024
        && krate.kind != CrateKind::ThirdParty
        && matches!(older, Some(OlderCode::Functions(_)))
    {
        help += "\nhelp: edition 2024 drops the temporary values of a block's last expression earlier. If one has a \
                 destructor of your own, give it a name with `let`";
    }
    help
}

/// What to do about a temporary value in this crate, which edition 2024 drops too early.
pub fn for_temporary(krate: &Crate) -> String {
    let remedy = if krate.kind == CrateKind::ThirdParty {
        "Avoid that part of the crate, or use a version with a newer edition"
    } else {
        "For every edition to drop the value at the same moment, give it a name with `let`, before the block if it \
         must outlive that"
    };
    format!("`{}` is in edition {} and the bundle in 2024. {remedy}", krate.package, krate.edition)
}

/// How to get a crate that needs no change of edition.
fn for_crate(krate: &Crate) -> &'static str {
    if krate.kind == CrateKind::ThirdParty {
        "Use a version of that crate with a newer edition, or avoid that part of it"
    } else {
        "Move the crate to that edition with `cargo fix --edition`"
    }
}

fn older_code<'p>(program: &'p Program, difference: &Difference, edition: Edition) -> Option<OlderCode<'p>> {
    let krate = &program.crates[difference.krate];
    for &item in &difference.items {
        if let Some(owner) = older_macro_in(program, item) {
            return Some(OlderCode::Macro(owner));
        }
    }
    if krate.edition >= edition {
        return None;
    }
    let is_macro = difference.items.iter().any(|&item| matches!(program.kind(item), Kind::Macro(_)));
    Some(if is_macro { OlderCode::Macro(krate) } else { OlderCode::Functions(krate) })
}

/// The crate of a macro that the item calls or was written by, if its edition is older than the item's own.
fn older_macro_in(program: &Program, item: ItemId) -> Option<&Crate> {
    let own_edition = program.crate_of(item).edition;
    let tokens: Vec<_> = all_tokens(&program.items[item].syntax.tokens).collect();
    for (id, definition) in program.all_items() {
        let owner = program.crate_of(id);
        if owner.edition >= own_edition {
            continue;
        }
        let is_used = if matches!(definition.syntax.kind, Kind::ProceduralMacro) {
            tokens.iter().any(|token| token.span.source.path.is_none() && token.span.source.edition == owner.edition)
        } else {
            program.is_exported_macro(id) && tokens.windows(2).any(|it| it[0].is(program.name(id)) && it[1].is("!"))
        };
        if is_used {
            return Some(owner);
        }
    }
    None
}
