//! `include!`. Among a module's items it is expanded like any macro call. Inside code there are no items to hold its
//! file, so the file's tokens take its place.

use super::Loader;
use crate::syntax::{self, Container, Kind, MacroCall, Token, all_tokens, written};
use anyhow::Result;
use std::path::PathBuf;

/// What a group of tokens holds.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Items,
    /// The rules or the arguments of a macro among items. They are looked at again once it is expanded.
    MacroInput,
    Code,
    /// The items of a module inside a function.
    ItemsInCode,
}

impl Contents {
    /// The contents of the group that comes after these tokens.
    fn of_group_after(self, before: &[Token]) -> Self {
        let is_module = matches!(before, [.., keyword, _] if keyword.is("mod"));
        let is_macro =
            matches!(before, [.., name, bang] | [.., name, bang, _] if bang.is("!") && name.ident().is_some());
        match self {
            Self::Items if is_module => Self::Items,
            Self::Items if is_macro => Self::MacroInput,
            Self::MacroInput => Self::MacroInput,
            Self::Code | Self::ItemsInCode if is_module => Self::ItemsInCode,
            Self::Items | Self::Code | Self::ItemsInCode => Self::Code,
        }
    }
}

impl Loader<'_> {
    /// The tokens of the file, if this is an `include!` and its file can be found.
    pub(super) fn included(&mut self, call: &MacroCall) -> Result<Option<Vec<Token>>> {
        match self.included_path(call) {
            Some(path) => Ok(Some(self.read(&path)?.tokens)),
            None => Ok(None),
        }
    }

    fn included_path(&self, call: &MacroCall) -> Option<PathBuf> {
        if call.std_name() != Some("include") {
            return None;
        }
        let relative = self.krate().constant(call.arguments.inner())?;
        let caller = call.name.span.source.path.clone().unwrap_or_default();
        let path = caller.with_file_name("").join(relative);
        if path.is_file() { Some(path) } else { None }
    }

    /// These items with each `include!` inside their code replaced by its file.
    pub(super) fn with_includes_in_code(&mut self, items: &[Token]) -> Result<Vec<Token>> {
        self.replace_includes(items, Contents::Items)
    }

    fn replace_includes(&mut self, mut tokens: &[Token], contents: Contents) -> Result<Vec<Token>> {
        if !all_tokens(tokens).any(|token| token.is("include")) {
            return Ok(tokens.into());
        }
        let mut replaced: Vec<Token> = Vec::new();
        while let Some(first) = tokens.first() {
            if let Some(call) = MacroCall::parse(tokens)
                && let Some(file) = self.file_to_put_in_place(&call, contents)?
            {
                tokens = &tokens[call.len..];
                if contents == Contents::ItemsInCode {
                    append_items(&mut replaced, &file);
                    if tokens.first().is_some_and(|next| next.is(";")) {
                        tokens = &tokens[1..];
                    }
                } else {
                    replaced.push(written("()", None)[0].with_inner(file).with_trivia_of(first));
                }
                continue;
            }
            if first.is_group() {
                let inner = self.replace_includes(first.inner(), contents.of_group_after(&replaced))?;
                replaced.push(first.with_inner(inner));
            } else {
                replaced.push(first.clone());
            }
            tokens = &tokens[1..];
        }
        Ok(replaced)
    }

    fn file_to_put_in_place(&mut self, call: &MacroCall, contents: Contents) -> Result<Option<Vec<Token>>> {
        let Some(path) = self.included_path(call) else { return Ok(None) };
        let tokens = self.read(&path)?.tokens;
        if contents != Contents::ItemsInCode && are_items(&tokens) {
            return Ok(None);
        }
        self.open_files.push(fs_err::canonicalize(path)?);
        let tokens = self.replace_includes(&tokens, contents)?;
        self.open_files.pop();
        Ok(Some(tokens))
    }
}

fn are_items(tokens: &[Token]) -> bool {
    syntax::parse_items(tokens, Container::Module).iter().all(|item| !matches!(item.kind, Kind::Unknown))
}

/// Appends a file's items. The attributes that `tokens` end with were the call's, so each item gets them.
fn append_items(tokens: &mut Vec<Token>, file: &[Token]) {
    let mut before = &tokens[..];
    while let [earlier @ .., hash, _brackets] = before
        && hash.is("#")
    {
        before = earlier;
    }
    let attributes = tokens.split_off(before.len());
    for item in syntax::parse_items(file, Container::Module) {
        tokens.extend_from_slice(&attributes);
        tokens.extend(item.tokens);
    }
}
