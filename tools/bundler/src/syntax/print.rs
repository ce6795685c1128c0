//! Tokens back to text, with their edits made.

use super::grammar::Fragment;
use super::{Edits, Overlap, Span, Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Every blank and comment as it was typed.
    AsTyped,
    /// The same lines, indented anew with tabs. Indentation is a sixth of a typical library, and judges count bytes.
    Indented,
    /// That, without comments.
    Bare,
}

pub struct Printer {
    pub text: String,
    /// Where each token starts in the text, and where it came from.
    pub origins: Vec<(usize, Span)>,
    pub style: Style,
    /// The indentation of a line that starts an item or a statement here.
    pub depth: usize,
    /// The blanks that go before each line, besides its own indentation.
    pub margin: usize,
    line_indent: usize,
    /// Whether the line ends in a `//` comment.
    is_in_comment: bool,
    previous: Option<Span>,
    /// The source text that the last replacement stands for.
    replaced: Option<Span>,
}

/// The tokens on one line, for a message or a comparison.
pub fn plain_text(tokens: &[Token]) -> String {
    let mut printer = Printer::new(Style::Bare);
    printer.tokens(tokens, &[]).ok();
    printer.text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Printer {
    pub fn new(style: Style) -> Self {
        let (text, origins) = Default::default();
        Self {
            text,
            origins,
            style,
            depth: 0,
            margin: 0,
            line_indent: 0,
            is_in_comment: false,
            previous: None,
            replaced: None,
        }
    }

    /// Writes text of the bundler's own, on a new line.
    pub fn line(&mut self, text: &str) {
        self.start_line();
        self.text += text;
        (self.is_in_comment, self.previous) = (text.contains("//"), None);
    }

    /// Starts a new line, unless this one is still empty.
    pub fn start_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n(' ', self.margin));
        self.text.extend(std::iter::repeat_n('\t', self.depth));
        (self.line_indent, self.is_in_comment) = (self.depth, false);
    }

    /// Opens a body whose items are printed one by one. A module from a file has no braces of its own.
    pub fn open(&mut self, braces: Option<&Token>) {
        match braces {
            Some(braces) if self.style == Style::AsTyped || self.is_in_comment => {
                self.trivia(&braces.trivia, self.depth)
            }
            Some(braces) if braces.trivia.text().contains('\n') => self.start_line(),
            _ => self.text.push(' '),
        }
        self.text.push('{');
    }

    pub fn close(&mut self) {
        if self.is_in_comment {
            self.start_line();
        }
        self.text.push('}');
    }

    pub fn tokens(&mut self, tokens: &[Token], edits: &[&Edits]) -> Result<(), Overlap> {
        self.replaced = None;
        self.run(tokens, edits, None)
    }

    /// Prints tokens of one group. The first takes `first_trivia`, if there is one.
    fn run(&mut self, tokens: &[Token], edits: &[&Edits], mut first_trivia: Option<&Span>) -> Result<(), Overlap> {
        let mut is_in_where_clause = false;
        for (index, token) in tokens.iter().enumerate() {
            let before = tokens[..index].last();
            is_in_where_clause &= !token.is("{") && !before.is_some_and(|before| before.is(";"));
            let is_continuation = is_in_where_clause || before.is_some_and(|before| continues_line(before, token));
            let trivia = first_trivia.take().unwrap_or(&token.trivia);
            if !self.is_replaced(&token.span.with(token.span.start..token.span.start + 1)) {
                self.trivia(trivia, self.depth + usize::from(is_continuation));
            }
            is_in_where_clause |= token.is("where");
            match token.kind {
                TokenKind::Group(_) => self.group(token, edits)?,
                TokenKind::Fragment(fragment) => {
                    self.fragment(token, delimiters(fragment, token, before, tokens.get(index + 1)), edits)?;
                }
                _ => self.piece(&token.span, edits)?,
            }
            self.is_in_comment |= token.kind == TokenKind::Doc && token.text().starts_with("//");
            if self.style != Style::Bare && token.remark_end > token.span.end && !self.is_in_comment {
                self.text += &token.span.source.text[token.span.end..token.remark_end];
                self.is_in_comment = true;
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Token, edits: &[&Edits]) -> Result<(), Overlap> {
        let Span { start, end, .. } = group.span;
        self.piece(&group.span.with(start..start + 1), edits)?;
        let (outer, opening_indent) = (self.depth, self.line_indent);
        self.depth = opening_indent + 1;
        self.run(group.inner(), edits, None)?;
        self.depth = outer;
        let closing = group.span.with(end - 1..end);
        if !self.is_replaced(&closing) {
            self.trivia(&group.span.with(group.closing_trivia..end - 1), opening_indent);
        }
        self.piece(&closing, edits)
    }

    fn fragment(&mut self, fragment: &Token, delimiters: [&str; 2], edits: &[&Edits]) -> Result<(), Overlap> {
        self.insertions(&fragment.span, fragment.span.start, edits);
        self.text += delimiters[0];
        let no_gap = fragment.span.with(0..0);
        self.run(fragment.inner(), edits, Some(&no_gap))?;
        if self.is_in_comment {
            self.start_line();
        }
        self.text += delimiters[1];
        self.insertions(&fragment.span, fragment.span.end, edits);
        self.previous = Some(fragment.span.clone()).filter(|_| !fragment.inner().is_empty());
        Ok(())
    }

    /// Prints a token or a delimiter, or what replaces it.
    fn piece(&mut self, span: &Span, edits: &[&Edits]) -> Result<(), Overlap> {
        let mut replacements = edits.iter().flat_map(|edits| edits.replacements(span));
        let replacement = replacements.next();
        let is_replaced = self.is_replaced(span);
        if replacement.is_some() && (is_replaced || replacements.next().is_some()) {
            return Err(Overlap(span.clone()));
        }
        let follows = self.previous.as_ref().is_some_and(|previous| previous.touches(span));
        if !is_replaced {
            self.replaced = replacement.as_ref().map(|replacement| span.with(span.start..replacement.end));
            if !follows {
                self.insertions(span, span.start, edits);
            }
            let text = replacement.map_or(span.text(), |replacement| replacement.text);
            if !follows && would_merge(&self.text, text) {
                self.text.push(' ');
            }
            self.origins.push((self.text.len(), span.clone()));
            self.text += text;
        }
        self.insertions(span, span.end, edits);
        self.previous = Some(span.clone());
        Ok(())
    }

    fn insertions(&mut self, span: &Span, at: usize, edits: &[&Edits]) {
        self.text.extend(edits.iter().flat_map(|edits| edits.insertions(&span.source, at)).map(String::as_str));
    }

    fn is_replaced(&self, span: &Span) -> bool {
        let is_inside = |replaced: &Span| replaced.start < span.start && span.start < replaced.end;
        self.replaced.as_ref().is_some_and(|replaced| replaced.is_in_file_of(span) && is_inside(replaced))
    }

    /// Prints the blanks and comments between two tokens. A new line gets this indentation.
    pub fn trivia(&mut self, trivia: &Span, indent: usize) {
        let text = trivia.text();
        if self.is_in_comment && !text.trim_start_matches([' ', '\t']).starts_with('\n') {
            self.start_line();
        }
        let is_line_empty = self.text.trim_end_matches('\t').ends_with('\n');
        match text.split_once('\n') {
            _ if self.style == Style::AsTyped => self.as_typed(text),
            Some((first, rest)) => self.new_lines(first, rest, indent),
            None if self.style == Style::Indented && !text.trim().is_empty() => self.text += text,
            None if !text.is_empty() && !is_line_empty && !self.text.ends_with(' ') => self.text.push(' '),
            None => {}
        }
        self.is_in_comment = false;
    }

    fn as_typed(&mut self, trivia: &str) {
        for (number, line) in trivia.split('\n').enumerate() {
            if number > 0 {
                if self.margin > 0 {
                    self.text.truncate(self.text.trim_end_matches(' ').len());
                }
                self.text.push('\n');
                self.text.extend(std::iter::repeat_n(' ', self.margin));
            }
            self.text += line;
        }
    }

    fn new_lines(&mut self, first: &str, rest: &str, indent: usize) {
        let keeps_comments = self.style == Style::Indented;
        if keeps_comments {
            self.text += first;
        }
        let outer = std::mem::replace(&mut self.depth, indent);
        let mut lines = rest.split('\n').map(str::trim).peekable();
        while let Some(line) = lines.next() {
            self.start_line();
            let kept = self.text.trim_end_matches('\t');
            if keeps_comments && !line.is_empty() {
                self.text += line;
            } else if line.is_empty() && lines.peek().is_some() && !kept.ends_with("\n\n") && !kept.ends_with("{\n") {
                self.text.insert(kept.len(), '\n');
            }
        }
        self.depth = outer;
    }
}

/// Whether a line that starts with `token` goes on with what the line before began.
fn continues_line(before: &Token, token: &Token) -> bool {
    let ends_element = matches!(before.text(), ";" | "," | "{" | "[" | "") || before.kind == TokenKind::Doc;
    token.is(".") || !ends_element && !matches!(token.text(), "{" | "where" | "$") && !before.is("*")
}

/// Whether two texts that were not typed together need a blank between them.
fn would_merge(before: &str, after: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '"' | '\'' | '$');
    let is_operator = |c: char| "+-*/%^!&|=<>.:#".contains(c);
    match (before.chars().next_back(), after.chars().next()) {
        (Some('<'), Some('&' | '*' | ':')) | (Some('>'), Some('>' | ':')) | (_, None) | (None, _) => false,
        (Some(',' | ';'), Some(next)) => !matches!(next, ')' | ']' | '>'),
        (Some(last), Some(next)) => is_word(last) && is_word(next) || is_operator(last) && is_operator(next),
    }
}

/// What must surround a fragment for it to stay one expression, one type or one statement among its neighbours.
fn delimiters(kind: Fragment, token: &Token, before: Option<&Token>, after: Option<&Token>) -> [&'static str; 2] {
    let is_operator = |token: &Token| {
        token.is_keyword() || token.kind == TokenKind::Punct && !matches!(token.text(), "::" | "." | "!" | "?")
    };
    let inner = super::without_fragments(token.inner());
    if kind == Fragment::Statement && after.is_some_and(|after| !matches!(after.text(), ";" | "," | "=>")) {
        return ["", ";"];
    }
    let is_needed = match kind {
        Fragment::Expression => {
            let stands_alone = before.is_none_or(|before| matches!(before.text(), "," | ";" | "=" | "=>" | ":"))
                && after.is_none_or(|after| matches!(after.text(), "," | ";" | "=>"));
            let is_negated = inner.first().is_some_and(|first| first.is("!"));
            !stands_alone && (is_negated || inner.iter().any(is_operator))
        }
        Fragment::Type => match before.map(Token::text) {
            Some("&") => inner.iter().any(|token| token.is("+")),
            Some("as") => after.is_some_and(|after| after.is("<") || after.is("<<")),
            _ => false,
        },
        _ => false,
    };
    if is_needed { ["(", ")"] } else { ["", ""] }
}
