//! What the user is told: each message names the place, the cause and what to do.

use super::advice::{self, Difference};
use super::blame::{Blamed, blame};
use crate::Edition;
use crate::migrate::items_at;
use crate::program::{Crate, CrateId, CrateKind, Item, Program};
use crate::prove::{Doubt, Place, Subject};
use crate::prune::Caution;
use crate::render::Rendered;
use crate::syntax::{Kind, Overlap, Span};
use crate::toolchain::{Report, locations};
use anyhow::{Error, anyhow};
use cargo_metadata::diagnostic::Diagnostic;
use std::path::Path;

/// How many errors or differences are listed.
const LISTED: usize = 5;

pub struct Messages<'m> {
    pub program: &'m Program,
    pub metadata: &'m cargo_metadata::Metadata,
}

impl Messages<'_> {
    fn shown<'p>(&self, path: &'p Path) -> std::path::Display<'p> {
        path.strip_prefix(&self.program.root_dir).unwrap_or(path).display()
    }

    pub fn place(&self, span: &Span) -> String {
        match (&span.source.path, span.source.krate) {
            (Some(path), Some(krate)) => {
                format!(
                    "{}:{}:{} (crate `{}`)",
                    self.shown(path),
                    span.line(),
                    span.column(),
                    self.program.crates[krate].package
                )
            }
            _ => "the bundle".into(),
        }
    }

    fn function(&self, place: &Place) -> String {
        let file = place.file.canonicalize().unwrap_or_else(|_| place.file.clone());
        format!("`{}` at {}:{}", place.function, self.shown(&file), place.line)
    }

    fn crate_at(&self, place: &Place) -> Option<CrateId> {
        let file = place.file.canonicalize().ok();
        self.program.sources.iter().find(|source| source.path == file)?.krate
    }

    pub fn refusal(&self, place: &Span, cause: &str, help: &str) -> Error {
        self.blamed(format!("cannot bundle {}: {cause}\nhelp: {help}", self.place(place)), place.source.krate)
    }

    fn blamed(&self, text: String, origin: Option<CrateId>) -> Error {
        Blamed::new(text + &self.blame(origin), self.program, origin).into()
    }

    fn blame(&self, origin: Option<CrateId>) -> String {
        origin.map(|origin| blame(self.program, self.metadata, origin)).unwrap_or_default()
    }

    pub fn overlap(&self, Overlap(place): &Overlap) -> Error {
        let cause = "linking and the change of edition both need to rewrite this code";
        let help = match place.source.krate {
            Some(krate) if self.program.crates[krate].kind == CrateKind::ThirdParty => {
                "use a version of that crate with the bundle's edition"
            }
            _ => "move that crate to the bundle's edition with `cargo fix --edition`",
        };
        self.refusal(place, cause, help)
    }

    pub fn edition_too_new(&self, krate: &Crate) -> Error {
        anyhow!(
            "cannot bundle {} (crate `{}`): it is in edition {}, and the judge offers only older ones\n\
             help: move that crate to an older edition, or, if the judge has changed, pass --force",
            self.shown(&krate.package_dir.join("Cargo.toml")),
            krate.package,
            krate.edition
        )
    }

    pub fn does_not_compile(&self, file: &Rendered, report: &Report, edition: Edition) -> Error {
        if let Some(refusal) = report.errors().find_map(|error| self.unexpanded_macro(file, error)) {
            return refusal;
        }
        let errors =
            report.errors().take(LISTED).map(|error| match locations(error).next().and_then(|at| file.origin(at)) {
                Some(span) => format!("\n{}: {}", self.place(span), error.message),
                None => format!("\n{}", error.rendered.as_deref().unwrap_or(&error.message).trim_end()),
            });
        let text = format!(
            "the program compiles with Cargo, but not as one file with the judge's compiler, in edition {edition}:{}\n{}\
             help: rewrite those places, or use another version of that crate",
            errors.collect::<String>(),
            report.other,
        );
        self.blamed(text, report.errors().find_map(|error| file.origin(locations(error).next()?)?.source.krate))
    }

    /// The refusal for an error at a procedural macro's name. Its place is the outermost call, which the user wrote.
    fn unexpanded_macro(&self, file: &Rendered, error: &Diagnostic) -> Option<Error> {
        let (innermost, outermost) = (locations(error).next()?, locations(error).last()?);
        let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
        let name = file.text[innermost..].split(|c| !is_in_path(c)).next()?.rsplit("::").next()?;
        let is_named = |item: &&Item| {
            matches!(item.syntax.kind, Kind::ProceduralMacro) && item.syntax.name.as_deref() == Some(name)
        };
        let package = &self.program.crates[self.program.items.iter().find(is_named)?.krate].package;
        let cause = format!("`{name}` is a procedural macro of `{package}`, which cannot be expanded here");
        Some(self.refusal(
            file.origin(outermost)?,
            &cause,
            "call it outside any other macro, or replace the call with the code that it generates",
        ))
    }

    pub fn differs(&self, places: &[Place], edition: Edition) -> Error {
        let mut list: String =
            places.iter().take(LISTED).map(|place| format!("\n  {}", self.function(place))).collect();
        list.extend((places.len() > LISTED).then(|| format!("\n  and {} more", places.len() - LISTED)));
        let mut differences = Vec::new();
        for place in places {
            if let Some(krate) = self.crate_at(place) {
                differences.push(Difference {
                    krate,
                    items: items_at(self.program, &place.file, place.line, &place.function),
                });
            }
        }
        let help = advice::for_differences(self.program, &differences, edition);
        anyhow!(
            "the bundle would not be the same program as the Cargo build. These functions differ:{list}\n\
             help: {help}{}\nhelp: --no-proof writes the file anyway",
            self.blame(places.first().and_then(|place| self.crate_at(place)))
        )
    }

    /// The reason why a file is not proved, if the differences at these places may be the proof's own mistake.
    pub fn seems_to_differ(&self, places: &[Place], cause: &str) -> String {
        match places {
            [] => cause.to_owned(),
            [only] => format!("{} seems to differ, but {cause}", self.function(only)),
            [first, rest @ ..] => {
                format!("{} and {} more seem to differ, but {cause}", self.function(first), rest.len())
            }
        }
    }

    pub fn lost_evidence(loss: &str) -> String {
        format!("kept more of the libraries than usual, because the compiler did not show what is used: {loss}")
    }

    pub fn kept_more_without_proof() -> String {
        "kept more of the libraries than usual, because there is no proof that the rest can be dropped".to_owned()
    }

    pub fn could_not_keep_more() -> String {
        "the libraries are pruned without a proof, because a file that keeps more of them cannot be made".to_owned()
    }

    /// Why a file with this doubt is not proved.
    pub fn doubt(&self, doubt: &Doubt) -> String {
        let what = match doubt.subject {
            Subject::TypeName => "uses the name of a type",
            Subject::SourcePosition => "uses a position in the source",
            Subject::TypeId => "uses the order or the hash of a `TypeId`",
            Subject::ConstructorOrder => "has its turn among several functions that run outside `main`",
            Subject::Allocator => "sees the moment at which a temporary value is freed",
        };
        format!("{} {what}", self.function(&doubt.place))
    }

    pub fn warning_of(&self, doubt: &Doubt) -> String {
        format!("{}, which is different in the bundle and may reach stdout", self.doubt(doubt))
    }

    /// The refusal for the values at these places that the file's edition drops earlier. There may be none.
    pub fn moved_drops(&self, places: &[Place], edition: Edition) -> Option<Error> {
        let is_older = |&krate: &CrateId| self.program.crates[krate].edition < Edition::E2024;
        let older_crate = |place: &Place| self.crate_at(place).filter(is_older);
        let krate = places.iter().find_map(older_crate).filter(|_| edition >= Edition::E2024)?;
        let mut list = String::new();
        for place in places.iter().filter(|place| older_crate(place).is_some()).take(LISTED) {
            list += &format!("\n  {}", self.function(place));
        }
        Some(anyhow!(
            "the bundle would not be the same program as the Cargo build. Edition 2024 drops a temporary value \
             earlier, where the program can notice it:{list}\nhelp: {}{}\nhelp: --no-proof writes the file anyway",
            advice::for_temporary(&self.program.crates[krate]),
            self.blame(Some(krate))
        ))
    }

    /// The refusal for a temporary value that edition 2024 ends while a pointer to it is still in use.
    pub fn dangling(&self, value: &Span, scope: &Span) -> Error {
        let cause = "edition 2024 ends this temporary value with its block, and a pointer into it is used after that";
        let krate = scope.source.krate.unwrap_or(self.program.solution());
        self.refusal(value, cause, &advice::for_temporary(&self.program.crates[krate]))
    }

    /// Says why the file is larger than usual.
    pub fn fallback(caution: Caution, failure: &Error) -> String {
        let failure = failure.to_string();
        let cause = failure.split("\nhelp:").next().unwrap_or_default();
        match caution {
            Caution::WholeCrates => format!("kept whole crates, because pruning them failed: {cause}"),
            _ => format!("kept every impl of the types in use, because a smaller file failed: {cause}"),
        }
    }

    pub fn build_script(krate: &Crate) -> String {
        format!(
            "the build script of `{}` ran on this machine, and the file keeps the results from this machine",
            krate.package
        )
    }
}
