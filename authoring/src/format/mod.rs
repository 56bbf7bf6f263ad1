//! The formatter: one layout for every contract.
//!
//! It only ever chooses the space between tokens, and trailing commas, so it cannot change the meaning. The tree
//! says where declarations, statements and blocks are; `phrase` breaks what lies between them where it is too long.

mod phrase;
mod printer;

use printer::Printer;

use proof_manifest_dsl::calendar::WEEKDAYS;
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::syntax::token::Kind;
use proof_manifest_dsl::syntax::tree::{Block, Declaration, DeclarationKind, Statement, StatementKind, Step};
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
    printer.declarations(&file.declarations, 0);
    Ok(printer.finish())
}

fn has_block(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::If { .. } | StatementKind::Match { .. } | StatementKind::For { .. }
    )
}

impl Printer<'_> {
    fn declarations(&mut self, declarations: &[Declaration], indent: usize) {
        let mut follows_block = false;
        for (position, declaration) in declarations.iter().enumerate() {
            let (body, clause) = (declaration.body(), declaration.clause());
            let steps = match &declaration.kind {
                DeclarationKind::Example(steps) => &steps[..],
                DeclarationKind::WayOut(way_out) => &way_out.steps,
                _ => &[],
            };
            let is_calendar = matches!(declaration.kind, DeclarationKind::Calendar(_));
            let is_tall = !steps.is_empty()
                || is_calendar
                || clause.is_some()
                || body.is_some_and(|body| !self.is_one_line(declaration.span, body, indent));
            self.next_item(indent, (is_tall || follows_block) && (indent == 0 || position > 0));
            match (body, clause) {
                (Some(body), _) => self.headed_block(body, indent, !is_tall),
                (_, Some(clause)) => {
                    self.up_to(clause.body.start, " {".len());
                    self.token();
                    self.declarations(&clause.declarations, indent + 1);
                    self.close(indent);
                }
                _ if is_calendar => self.calendar(declaration.span, indent),
                _ if is_tall => self.script(steps, indent),
                _ => self.up_to(declaration.span.end, 0),
            }
            follows_block = is_tall;
        }
    }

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
            self.statement(statement, indent + 1);
        }
        self.close(indent);
    }

    /// A head, and then each step on a line of its own.
    fn script(&mut self, steps: &[Step], indent: usize) {
        let brace = self.tokens[self.position_of(steps[0].span.start) - 1];
        self.up_to(brace.span.start, " {".len());
        self.token();
        for step in steps {
            self.next_item(indent + 1, false);
            self.up_to(step.span.end, 0);
        }
        self.close(indent);
    }

    /// Each clause starts a line, and holidays fill theirs.
    fn calendar(&mut self, whole: Span, indent: usize) {
        (0..3).for_each(|_| self.token());
        while self.next + 1 < self.position_of(whole.end) {
            let is_listed = self.next_kind() == Kind::Date || WEEKDAYS.contains(&self.next_text());
            if self.next_kind() != Kind::Comma && !is_listed {
                self.next_item(indent + 1, false);
            } else if is_listed && (self.has_comment_next() || self.cursor().1 + "2027-01-31,".len() > WIDTH)
            {
                self.next_line(indent + 2);
            }
            self.token();
        }
        self.close(indent);
    }

    fn statement(&mut self, statement: &Statement, indent: usize) {
        match &statement.kind {
            StatementKind::For { body, .. } => {
                self.headed_block(body, indent, self.is_one_line(statement.span, body, indent))
            }
            StatementKind::If { cases, otherwise: None } if let [only] = &cases[..] => {
                self.headed_block(&only.then, indent, self.is_one_line(statement.span, &only.then, indent));
            }
            StatementKind::If { cases, otherwise } => {
                for (position, case) in cases.iter().enumerate() {
                    if position > 0 {
                        self.token();
                    }
                    self.headed_block(&case.then, indent, false);
                }
                otherwise.iter().for_each(|block| self.headed_block(block, indent, false));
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
