//! An event that writes one entry among many is written out once for each, so that no rule holds them all.

use proof_manifest_dsl::contract::{Contract, Domain, EnumId, EventId, ExprKind, Owner, Type};
use proof_manifest_dsl::obligation::owners_reached;

use crate::translation::Case;

/// A choice among no more than these stays inside one rule. It is a part of the format.
const FEW: usize = 8;

/// Together they cover every call of the event.
pub(super) fn cases_of(contract: &Contract, id: EventId) -> Vec<Option<Case>> {
    let mut wide = vec![(None, EnumId::PARTY, contract[id].senders.clone())];
    for (position, parameter) in contract[id].parameters.iter().enumerate() {
        let Type::Enum(of) = parameter.ty else { continue };
        wide.push((Some(position), of, (0..contract[of].variants.len()).collect()));
    }
    wide.retain(|(.., values)| values.len() > FEW);
    let (mut written, mut reads_sender) = (Vec::new(), false);
    for owner in wide.first().into_iter().flat_map(|_| owners_reached(contract, Owner::Event(id))) {
        contract.visit_statements(owner, &mut |statement| written.extend(statement.written()));
        contract.visit_expressions(owner, &mut |each| reads_sender |= matches!(each.kind, ExprKind::Sender));
    }
    written.retain(|entry| entry.key.as_ref().is_some_and(|key| !matches!(key.kind, ExprKind::Literal(_))));
    let is_a_key = |of| written.iter().any(|entry| contract[entry.place].key == Some(Domain::Enum(of)));
    wide.retain(|(parameter, of, _)| is_a_key(*of) && (parameter.is_some() || reads_sender));
    let [(parameter, _, values)] = &wide[..] else { return vec![None] };
    values.iter().map(|&variant| Some(Case { parameter: *parameter, variant })).collect()
}
