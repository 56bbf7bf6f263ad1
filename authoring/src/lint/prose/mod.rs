//! A figure, date or percentage in a clause's prose that its code does not have.
//!
//! Its code is its own text, and the declaration of each constant, type, place, function and action that it names,
//! however indirectly. That a figure is there does not show that it is used as the prose says.

mod cursor;
mod figures;

use std::collections::{BTreeMap, BTreeSet};

use figures::{Stated, decimal, stated};
use proof_manifest_dsl::calendar::{Day, date_of};
use proof_manifest_dsl::contract::{Contract, Measure, Period, Span, Type};
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::syntax::lex::{Lexed, day_in, lex, nfc};
use proof_manifest_dsl::syntax::parse;
use proof_manifest_dsl::syntax::token::Kind;
use proof_manifest_dsl::syntax::tree::{Declaration, DeclarationKind};
use proof_manifest_dsl::value::{Number, Value};

use super::codes;
use super::context::Context;

/// The declarations that are followed from one clause.
const MOST_FOLLOWED: usize = 2_000;

/// What some prose states, and its code does not have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StrayFigure {
    /// As the prose has it.
    pub text: String,
    /// Where that stands.
    pub span: Span,
    /// The declaration that the prose belongs to.
    pub declaration: Span,
}

/// The figures of some code.
#[derive(Default)]
struct Code {
    numbers: BTreeSet<Number>,
    shares: BTreeSet<Number>,
    days: BTreeSet<Day>,
    /// The positions of the declarations that it names.
    names: BTreeSet<usize>,
}

impl Code {
    fn has(&self, stated: &Stated) -> bool {
        let dates = || self.days.iter().filter_map(|day| date_of(*day));
        // To keep 10% back is to pay 90%, and to add 10% is to pay 110%.
        let has_share = |share: &Number| {
            [share.clone(), Number::ONE - share, Number::ONE + share]
                .iter()
                .any(|each| self.shares.contains(each))
                || (!share.is_int() && self.numbers.contains(share))
                || [100, 10_000]
                    .map(Number::from)
                    .iter()
                    .any(|whole| self.numbers.contains(whole) && self.numbers.contains(&(share * whole)))
        };
        match stated {
            Stated::Number(readings) => readings.iter().any(|number| {
                self.numbers.contains(number)
                    || dates().any(|date| Number::from(i32::from(date.year())) == *number)
            }),
            Stated::Points(readings) => readings
                .iter()
                .any(|points| self.numbers.contains(points) || has_share(&(points / Number::from(100)))),
            Stated::Share(readings) => readings.iter().any(has_share),
            Stated::Fraction(above, below) => {
                has_share(&(above / below))
                    || (self.numbers.contains(below) && (above.is_one() || self.numbers.contains(above)))
            }
            Stated::Date(readings) => readings.iter().any(|day| self.days.contains(day)),
            Stated::DayOfYear(month, day) => dates().any(|date| (date.month(), date.day()) == (*month, *day)),
        }
    }

    fn add(&mut self, other: &Self) {
        self.numbers.extend(other.numbers.iter().cloned());
        self.shares.extend(other.shares.iter().cloned());
        self.days.extend(&other.days);
    }
}

struct Survey<'s> {
    contract: &'s Contract,
    lexed: &'s Lexed<'s>,
    declarations: &'s [Declaration<'s>],
    by_name: BTreeMap<&'s str, Vec<usize>>,
    constants: BTreeMap<&'s str, (&'s Value, Option<Measure>)>,
    /// For the start of each `use`, the declarations that it brings in.
    brought_in: BTreeMap<usize, Vec<usize>>,
    codes: BTreeMap<usize, Code>,
}

impl Survey<'_> {
    fn own_code(&self, declaration: &Declaration) -> Code {
        let (mut code, tokens, span) = (Code::default(), &self.lexed.tokens, declaration.span);
        let tokens = &tokens[tokens.partition_point(|token| token.span.start < span.start)
            ..tokens.partition_point(|token| token.span.start < span.end)];
        let mut is_in_points = false;
        for (position, token) in tokens.iter().enumerate() {
            let (text, next) = (self.lexed.text(token.span), tokens.get(position + 1).map(|next| next.kind));
            match token.kind {
                Kind::Number if is_in_points || next == Some(Kind::Percent) => {
                    code.shares.extend(decimal(text).map(|points| points / Number::from(100)))
                }
                Kind::Number => code.numbers.extend(decimal(text)),
                Kind::Date => code.days.extend(day_in(text)),
                Kind::CloseBracket => is_in_points = false,
                Kind::Every | Kind::Name if text == "every" || text == "any" => {
                    code.numbers.extend((next == Some(Kind::Name)).then_some(Number::ONE))
                }
                Kind::Name => {
                    is_in_points |= text == "percent" && next == Some(Kind::OpenBracket);
                    let name = nfc(text);
                    let mut wholes =
                        std::iter::successors(Some(&*name), |name| Some(name.rsplit_once('.')?.0));
                    code.names.extend(wholes.find_map(|name| self.by_name.get(name)).into_iter().flatten());
                }
                _ => {}
            }
        }
        match (&declaration.kind, self.constants.get(&*declaration.name.text)) {
            (DeclarationKind::Const { .. }, Some((day, Some(Measure::Date)))) => {
                code.days.extend(day.as_day())
            }
            (DeclarationKind::Const { .. }, Some((Value::Number(share), Some(Measure::Percent)))) => {
                _ = code.shares.insert(share.clone())
            }
            (DeclarationKind::Const { .. }, Some((Value::Number(number), _))) => {
                _ = code.numbers.insert(number.clone())
            }
            (DeclarationKind::Enum { variants }, _) => _ = code.numbers.insert(variants.len().into()),
            (DeclarationKind::Join { events, .. }, _) => _ = code.numbers.insert(events.len().into()),
            (DeclarationKind::Term { first, last: Some(last) }, _) => {
                let months = (1..=12 * 200).find(|months| {
                    Period::Months(1).after(first.day, *months).is_some_and(|end| end >= last.day)
                });
                code.numbers.extend(months.into_iter().chain([last.day - first.day + 1]).map(Number::from));
            }
            _ => {}
        }
        code.names.extend(self.brought_in.get(&span.start).into_iter().flatten());
        code
    }

    /// That of these declarations, and of all that they name.
    fn code_from(&mut self, first: Vec<usize>) -> Code {
        let (mut all, most) = (Code::default(), MOST_FOLLOWED.max(first.len()));
        let (mut seen, mut waiting) = (BTreeSet::from_iter(first.iter().copied()), first);
        while let Some(position) = waiting.pop() {
            let code =
                self.codes.remove(&position).unwrap_or_else(|| self.own_code(&self.declarations[position]));
            all.add(&code);
            waiting
                .extend(code.names.iter().copied().filter(|named| seen.len() < most && seen.insert(*named)));
            self.codes.insert(position, code);
        }
        all
    }

    /// `code` are the positions of the declarations that the prose is about.
    fn strays(
        &mut self,
        prose: Option<&str>,
        declaration: Span,
        code: impl FnOnce() -> Vec<usize>,
    ) -> Vec<StrayFigure> {
        let (prose, mut figures) = (prose.unwrap_or_default(), stated(prose.unwrap_or_default()));
        if !figures.is_empty() {
            let code = self.code_from(code());
            figures.retain(|(_, stated)| !code.has(stated));
        }
        let before = &self.contract.source[..declaration.start];
        let above =
            before.floor_char_boundary(before.len().saturating_sub(prose.len() + 40 * prose.lines().count()));
        let each = figures.into_iter().map(|(range, _)| {
            let (text, later) = (&prose[range.clone()], prose[range.end..].matches(&prose[range]).count());
            let start = before[above..].rmatch_indices(text).nth(later).map(|(offset, _)| above + offset);
            let span =
                start.map_or(Span::at(declaration.start), |start| Span { start, end: start + text.len() });
            StrayFigure { text: text.replace('\n', " "), span, declaration }
        });
        each.collect()
    }
}

/// Also in the prose that a `use` brings in.
pub fn stray_figures(contract: &Contract) -> Vec<StrayFigure> {
    if !contract.source.contains("///") {
        return Vec::new();
    }
    let lexed = lex(&contract.source);
    let file = parse(&lexed).0;
    let measure =
        |ty: &Option<Type>| if let Some(Type::Number(numeric)) = ty { Some(numeric.measure) } else { None };
    let constants = contract
        .constants
        .iter()
        .map(|each| (&*each.heading.name, (&each.value, measure(&each.ty))))
        .collect();
    let (by_name, brought_in, codes) = Default::default();
    let mut survey = Survey {
        contract,
        lexed: &lexed,
        declarations: &file.declarations,
        by_name,
        constants,
        brought_in,
        codes,
    };
    for (position, declaration) in file.declarations.iter().enumerate() {
        use DeclarationKind::*;
        if !matches!(
            declaration.kind,
            Event { .. } | Promise { .. } | Example(_) | Schedule { .. } | Unit { .. } | Term { .. }
        ) {
            survey.by_name.entry(&declaration.name.text).or_default().push(position);
        }
        if let Some(usage) = contract.origins.use_at(declaration.span) {
            survey.brought_in.entry(usage.home.start).or_default().push(position);
        }
    }
    let mut strays =
        survey.strays(file.prose.as_deref(), file.span, || (0..file.declarations.len()).collect());
    // An example's prose works its figures out, and a clause has its own only where it is used.
    let others = file
        .declarations
        .iter()
        .enumerate()
        .filter(|(_, each)| !matches!(each.kind, DeclarationKind::Example(_)) && each.clause().is_none());
    for (position, declaration) in others {
        strays.append(&mut survey.strays(declaration.prose.as_deref(), declaration.span, || vec![position]));
    }
    strays
}

pub(super) fn strays(context: &Context) -> Vec<Diagnostic> {
    let strays = stray_figures(context.contract).into_iter().filter(|_| !context.contract.origins.is_library);
    let each = strays.map(|stray| {
        let warning = codes::PROSE_FIGURE
            .at(stray.span, format!("the prose says “{}”, and its code has no such figure", stray.text));
        warning.help("mend the one that is wrong, or move the prose to the code that it is about")
    });
    each.collect()
}
