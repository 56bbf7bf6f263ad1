//! The formatter: one layout for every contract.
//!
//! It only ever chooses the space between tokens, and trailing commas, so it cannot change the meaning. The tree
//! says where declarations, statements and blocks are; `phrase` breaks what lies between them where it is too long.

mod phrase;
mod printer;

use printer::Printer;

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::syntax::token::Kind;
use proof_manifest_dsl::syntax::tree::{Block, DeclarationKind, Else, Statement, StatementKind};
use proof_manifest_dsl::syntax::{lex::lex, normalise, oversized, parse};

const WIDTH: usize = 110;

/// The source in the standard layout, or its syntax errors. Other errors do not matter here.
pub fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    if let Some(error) = oversized(source) {
        return Err(vec![error]);
    }
    let source = normalise(source);
    let lexed = lex(&source);
    let (file, mut errors) = parse(&lexed);
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.span.start);
        return Err(errors);
    }
    let mut printer = Printer::new(&lexed);
    printer.up_to(file.span.start, 0);
    printer.next_item(0, false);
    printer.up_to(file.span.end, 0);
    let mut follows_block = false;
    for declaration in &file.declarations {
        let body = match &declaration.kind {
            DeclarationKind::Function { body, .. }
            | DeclarationKind::Action { body, .. }
            | DeclarationKind::Event { body, .. }
            | DeclarationKind::Join { body, .. }
            | DeclarationKind::Schedule { body, .. }
            | DeclarationKind::Opening { body, .. } => Some(body),
            _ => None,
        };
        let is_tall = body.is_some_and(|body| !printer.is_one_line(declaration.span, body, 0));
        printer.next_item(0, is_tall || follows_block);
        match body {
            Some(body) => printer.headed_block(body, 0, !is_tall),
            None => printer.up_to(declaration.span.end, 0),
        }
        follows_block = is_tall;
    }
    Ok(printer.finish())
}

fn has_block(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::If { .. } | StatementKind::Match { .. } | StatementKind::For { .. }
    )
}

impl Printer<'_> {
    /// Whether `whole`, which ends with `block`, goes on one line: it holds at most one plain statement, and fits.
    fn is_one_line(&self, whole: Span, block: &Block, indent: usize) -> bool {
        let is_plain = block.statements.len() <= 1 && !block.statements.iter().any(has_block);
        is_plain && self.flat_width(self.tokens_in(whole)).is_some_and(|width| 2 * indent + width <= WIDTH)
    }

    /// The tokens before the block, and the block.
    fn headed_block(&mut self, block: &Block, indent: usize, is_one_line: bool) {
        if is_one_line {
            return self.flat_up_to(block.span.end);
        }
        self.up_to(block.span.start, " {".len());
        self.token();
        if block.statements.is_empty() && !self.has_comment_next() {
            return self.token();
        }
        for statement in &block.statements {
            self.next_item(indent + 1, false);
            self.statement(statement, indent + 1, true);
        }
        self.close(indent);
    }

    fn statement(&mut self, statement: &Statement, indent: usize, starts_line: bool) {
        match &statement.kind {
            StatementKind::If { then: body, otherwise: None, .. } | StatementKind::For { body, .. } => {
                self.headed_block(
                    body,
                    indent,
                    starts_line && self.is_one_line(statement.span, body, indent),
                );
            }
            StatementKind::If { then, otherwise: Some(otherwise), .. } => {
                self.headed_block(then, indent, false);
                match otherwise {
                    Else::Block(block) => self.headed_block(block, indent, false),
                    Else::If(inner) => {
                        self.token();
                        self.statement(inner, indent, false);
                    }
                }
            }
            StatementKind::Match { subject, arms } => {
                self.up_to(subject.span.end, " {".len());
                self.token();
                for arm in arms {
                    self.next_item(indent + 1, false);
                    let is_one_line = self.is_one_line(arm.pattern.to(arm.body.span), &arm.body, indent + 1);
                    self.headed_block(&arm.body, indent + 1, is_one_line);
                    if self.next_kind() == Kind::Comma {
                        self.token();
                    }
                }
                self.close(indent);
            }
            _ => self.up_to(statement.span.end, 0),
        }
    }
}
