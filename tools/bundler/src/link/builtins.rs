//! The parts of std that ask the compiler where they are, such as `env!`, `include_str!` and `line!`. Each is replaced
//! by the value that it has in its crate. What only this machine has is refused.

use super::paths::{Context, Rewriter};
use crate::finding::{Finding, Severity};
use crate::program::{CrateKind, ItemId, Namespace, Presence};
use crate::syntax::{Attribute, MacroCall, Span, Token, all_tokens, comma_separated};

/// The libraries that come with Unix systems, and the frameworks of macOS that std or `getrandom` links.
const UNIX_LIBRARIES: [&str; 9] = ["c", "m", "pthread", "dl", "rt", "util", "System", "Security", "CoreFoundation"];
/// The libraries that come with Windows, and that the linkers of both its toolchains know.
const WINDOWS_LIBRARIES: &str = "advapi32 bcrypt bcryptprimitives crypt32 dbghelp gdi32 kernel32 msvcrt ntdll ole32 \
     oleaut32 psapi secur32 shell32 synchronization user32 userenv winmm ws2_32";

fn is_system_library(name: &str) -> bool {
    let on_windows = name.to_ascii_lowercase();
    let on_windows = on_windows.trim_end_matches(".dll");
    UNIX_LIBRARIES.contains(&name)
        || WINDOWS_LIBRARIES.split(' ').any(|known| known == on_windows)
        || on_windows.starts_with("api-ms-win-")
}

/// The library in `#[link(kind = "dylib", name = "m")]`.
fn linked_library(attribute: &Attribute) -> Option<String> {
    for argument in comma_separated(attribute.arguments()) {
        if let [key, _, value] = argument
            && key.is("name")
        {
            return value.string();
        }
    }
    None
}

impl Rewriter<'_> {
    /// Handles a call of one of these macros, and returns whether its arguments need nothing more.
    pub fn builtin(&mut self, call: &MacroCall, tokens: &[Token], context: Context) -> bool {
        let Some(name) = call.std_name() else { return false };
        let (place, argument) = (&tokens[0].span, || self.krate().constant(call.arguments.inner()));
        let value = match name {
            "stringify" => return true,
            "cfg" => {
                self.predicate(comma_separated(call.arguments.inner()).next().unwrap_or_default());
                return true;
            }
            "env" | "option_env" | "include" | "include_str" | "include_bytes" | "line" | "column" | "file"
            | "module_path"
                if !self.definitions_of(call).is_empty() =>
            {
                None
            }
            "env" | "option_env" => self.environment(name, argument(), place),
            "include" | "include_str" | "include_bytes" => self.file_content(name, argument(), place),
            // In a macro's rules, these tell where the macro is called. The proof says if that can be seen.
            "line" | "column" | "file" | "module_path" if context != Context::Definition => self.position(name, place),
            _ => None,
        };
        let Some(value) = value else { return false };
        self.linked.edits.replace_tokens(tokens, value);
        true
    }

    pub fn definitions_of(&self, call: &MacroCall) -> Vec<ItemId> {
        self.linker.resolver.path(self.linker.program.items[self.item].site, &call.path, Namespace::Macro).targets
    }

    /// A `dbg!` costs time on the judge. One under a `cfg` or in a macro's rules is taken to be switched off there.
    pub fn check_for_dbg(&mut self, before: &[Token], call: &MacroCall, context: Context) {
        let has_attribute = matches!(before, [.., hash, _] if hash.is("#"));
        let is_always_there = self.linker.program.items[self.item].presence != Presence::Disabled
            && !has_attribute
            && context != Context::Definition;
        if call.std_name() == Some("dbg")
            && is_always_there
            && self.krate().kind == CrateKind::Solution
            && self.definitions_of(call).is_empty()
        {
            let message =
                "this `dbg!` prints on the judge too, which takes time; `shared_io::debug!` prints only with --debug"
                    .into();
            self.linked.findings.push(Finding { place: call.name.span.clone(), message, severity: Severity::Warning });
        }
    }

    pub fn check_attribute(&mut self, attribute: &Attribute) {
        let place = &attribute.tokens[0].span;
        match attribute.name() {
            "feature" if attribute.is_inner => {
                self.refuse(
                    place,
                    "`#![feature]` needs nightly Rust".into(),
                    "remove it, or turn off the Cargo feature that enables it",
                );
            }
            "link" if linked_library(attribute).is_some_and(|name| !is_system_library(&name)) => {
                self.native_code(place)
            }
            _ => {}
        }
    }

    pub fn check_extern_block(&mut self, keyword: &Token) {
        if self.krate().script.is_some_and(|script| script.links_native_code) {
            self.native_code(&keyword.span);
        }
    }

    fn refuse(&mut self, place: &Span, cause: String, help: &str) {
        self.linked.findings.push(Finding::refusal(place, cause, help));
    }

    fn native_code(&mut self, place: &Span) {
        let cause = "this is native code from a library or a build script, which the judge cannot link";
        self.refuse(place, cause.into(), "use code that is written only in Rust");
    }

    fn environment(&mut self, call: &str, name: Option<String>, place: &Span) -> Option<String> {
        let (name, variables) = (name.unwrap_or_else(|| "this variable".into()), &self.krate().variables);
        let local_folders = [variables.get("CARGO_MANIFEST_DIR"), variables.get("OUT_DIR")];
        let is_portable = |value: &&String| !local_folders.iter().flatten().any(|&folder| value.contains(folder));
        match variables.get(&name).filter(is_portable) {
            Some(value) if call == "env" => return Some(format!("{value:?}")),
            Some(value) => return Some(format!("::core::option::Option::Some({value:?})")),
            None if call == "option_env" && !name.starts_with("CARGO") && std::env::var_os(&name).is_none() => {
                self.linked
                    .findings
                    .push(Finding::note(place, format!("the judge's environment decides the value of {name}")));
            }
            None => {
                let cause =
                    format!("`{call}!` reads {name}, whose value on this machine may not be its value on the judge");
                self.refuse(place, cause, "write the value in the source, or use a `cfg`");
            }
        }
        None
    }

    fn file_content(&mut self, call: &str, path: Option<String>, place: &Span) -> Option<String> {
        let path = path.zip(place.source.path.as_ref()).map(|(path, beside)| beside.with_file_name("").join(path));
        let literal = path.and_then(|path| std::fs::read(path).ok()).and_then(|bytes| match call {
            "include_str" => String::from_utf8(bytes).ok().map(|text| format!("{text:?}")),
            "include_bytes" => Some(format!("b\"{}\"", bytes.escape_ascii())),
            _ => None,
        });
        if literal.is_none() {
            let cause = format!("the file that this `{call}!` names cannot be copied into the bundle");
            self.refuse(place, cause, "give its path as a string literal, outside any macro");
        }
        literal
    }

    fn position(&self, call: &str, own_place: &Span) -> Option<String> {
        let program = self.linker.program;
        // What a macro's rules wrote has the position of the outermost call.
        let outermost = program.calls_around(self.item).last().map(|call| program.items[call].syntax.core());
        let is_argument = |call: &[Token]| {
            all_tokens(call).any(|token| token.span.is_in_file_of(own_place) && token.span.start == own_place.start)
        };
        let place = outermost.filter(|call| !is_argument(call)).map_or(own_place, |call| &call[0].span);
        match call {
            "line" => Some(format!("{}u32", place.line())),
            "column" => Some(format!("{}u32", place.column())),
            "file" => {
                Some(format!("{:?}", place.source.path.as_ref()?.strip_prefix(&program.root_dir).ok()?.to_str()?))
            }
            _ => {
                let is_module = |&ancestor: &ItemId| matches!(program.kind(ancestor), crate::syntax::Kind::Module);
                let mut names: Vec<&str> =
                    program.ancestors(self.item).filter(is_module).map(|id| program.name(id)).collect();
                names.reverse();
                Some(format!("\"{}{}\"", self.krate().name, names.join("::")))
            }
        }
    }
}
