//! Names that nothing uses, and state that nothing reads.

use foldhash::HashSet;
use proof_manifest_dsl::contract::{Heading, PlaceId, PlaceKind, RegisterId, Span, StatementKind, Type};
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::walk::Stored;
use proof_manifest_dsl::{Definition, DefinitionKind as Kind};

use super::codes;
use super::context::Context;

fn used(context: &Context) -> HashSet<Span> {
    context.usage.references.iter().map(|reference| reference.target).collect()
}

pub fn declarations(context: &Context) -> Vec<Diagnostic> {
    let (used, definitions) = (used(context), &context.usage.definitions);
    let used_variants =
        definitions.iter().filter(|each| each.kind == Kind::Variant && used.contains(&each.name_span));
    let enums_in_use: HashSet<Span> = used_variants.map(|variant| variant.declaration).collect();
    // An id that an event only carries is a reference for whoever reads the log.
    let parameters = context.contract.events.iter().flat_map(|event| &event.parameters);
    let references: HashSet<usize> =
        parameters.filter(|each| matches!(each.ty, Type::Id(_))).map(|each| each.span.start).collect();
    let is_idle = |each: &&Definition| match each.kind {
        _ if used.contains(&each.name_span) || context.text(each.name_span).starts_with('_') => false,
        Kind::Party
        | Kind::Variant
        | Kind::Field
        | Kind::Promise
        | Kind::Event
        | Kind::Join
        | Kind::Schedule
        | Kind::Duty
        | Kind::Example => false,
        Kind::Enum => !enums_in_use.contains(&each.declaration),
        Kind::Parameter if references.contains(&each.name_span.start) => false,
        // A loop has to name its element.
        Kind::Local | Kind::Parameter => {
            !context.contract.source[..each.name_span.start].trim_end().ends_with("for")
        }
        _ => true,
    };
    let warn = |each: &Definition| {
        let name = context.text(each.name_span);
        codes::UNUSED
            .at(each.name_span, format!("`{name}` is {} that nothing uses", each.kind.description()))
            .help(format!("remove it, or name it `_{name}` if it is there on purpose"))
    };
    definitions.iter().filter(is_idle).map(warn).collect()
}

pub fn state(context: &Context) -> Vec<Diagnostic> {
    let (contract, used) = (context.contract, used(context));
    let mut read = HashSet::default();
    for owner in contract.owners() {
        // `set n = n + 1` makes no use of `n`.
        let mut own_updates = HashSet::default();
        contract.visit_statements(owner, &mut |statement| {
            if let StatementKind::Set { variable, value, .. } = &statement.kind {
                let itself = Some(Stored::Place(variable.place));
                value.visit(&mut |part| {
                    own_updates.extend((Stored::read_by(part) == itself).then_some(part.span))
                });
            }
        });
        contract.visit_expressions(owner, &mut |part| {
            read.extend(Stored::read_by(part).filter(|_| !own_updates.contains(&part.span)));
        });
    }
    read.extend(contract.timers.iter().filter_map(|timer| timer.due.variable()).map(Stored::Place));
    // The author did not choose the places that a declaration brings with it.
    let is_a_part = |heading: &Heading| context.text(heading.name_span).len() < heading.name.len();
    let variables =
        contract.places.iter().enumerate().filter(|(_, each)| matches!(each.kind, PlaceKind::Variable));
    let variables = variables.map(|(index, each)| (Stored::Place(PlaceId(index)), &each.heading));
    // A capacity is a promise about the register.
    let registers = contract.registers.iter().enumerate().filter(|(_, each)| each.capacity.is_none());
    let registers = registers.map(|(index, each)| (Stored::Register(RegisterId(index)), &each.heading));
    variables
        .chain(registers)
        .filter(|(stored, each)| {
            !read.contains(stored)
                && used.contains(&each.name_span)
                && !is_a_part(each)
                && !each.name.starts_with('_')
        })
        .map(|(_, each)| {
            codes::NEVER_READ
                .at(each.name_span, format!("`{}` is written, but nothing depends on it", each.name))
                .help(format!(
                    "a guard or promise may be missing; if it is only a record, name it `_{}`",
                    each.name
                ))
        })
        .collect()
}

pub fn clauses(context: &Context) -> Vec<Diagnostic> {
    let origins = &context.contract.origins;
    let idle = origins.uses.iter().filter(|each| each.is_idle && each.within.is_none()).map(|each| {
        codes::IDLE_CLAUSE
            .at(each.home, format!("nothing runs `{}`, so it has no effect", each.name))
            .help(format!("run one of its actions from an event: `do {}.…`", each.name))
    });
    let used: HashSet<&str> = origins
        .uses
        .iter()
        .filter(|each| each.file.is_none())
        .filter_map(|each| each.of.as_deref())
        .collect();
    let unused = origins.clauses.iter().filter(|clause| !origins.is_library && !used.contains(&*clause.name));
    idle.chain(unused.map(|clause| {
        codes::IDLE_CLAUSE
            .at(clause.name_span, format!("nothing uses the clause `{}`, so it has no effect", clause.name))
    }))
    .collect()
}
