//! Which payments an amendment can affect at all.
//!
//! A step is affected if it is altered or reads affected state, and state is affected if it is altered or an affected
//! step writes it. What is left reads and writes only what is left, so it has the same runs in both versions.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{
    Collection, Contract, EnumId, ExprKind, Owner, PlaceId, PlaceKind, RegisterId, StatementKind, Type,
};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::walk::Stored;

use crate::ids::{name_in, owner_id, stored_id, timer_ids};
use crate::routes::{Holder, Routes};

/// Stands for the refusals by the run time, which can meet any event.
pub const ENFORCEMENT: &str = "enforcement";
/// It affects every step.
const EVERYTHING: &str = "contract/term";
const PARTIES: &str = "parties";

/// One way in which money passes a pool or an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Pays,
    Receives,
}

#[derive(Clone, Debug, Default)]
pub struct Influence {
    /// For each version, the entries that some step takes from or adds to.
    pub flows: [BTreeSet<(Direction, Holder)>; 2],
    /// Those of either version whose step is affected.
    pub affected: BTreeSet<(Direction, Holder)>,
    /// Whether a parameter or some state has the type `Party`, or a loop or a sum ranges over it.
    pub has_parties_as_values: bool,
}

/// `altered` has the ids of the declarations that do not behave alike in both versions.
pub fn influence(versions: [&Contract; 2], altered: BTreeSet<String>) -> Influence {
    let mut graph = Graph::default();
    versions.iter().for_each(|contract| graph.add(contract, &altered));
    let affected = graph.reached_from(altered);

    let mut influence = Influence::default();
    for (side, contract) in versions.into_iter().enumerate() {
        let mut routes = Routes::new(contract);
        for step in
            contract.owners().filter(|owner| is_step(owner) || side == 1 && contract.is_opening_step(*owner))
        {
            let is_affected = affected.contains(&owner_id(contract, step));
            for route in routes.of(step).iter() {
                let ends = [(Direction::Pays, &route.from), (Direction::Receives, &route.to)];
                for flow in ends.into_iter().filter_map(|(way, end)| Some((way, end.clone()?))) {
                    influence.affected.extend(is_affected.then(|| flow.clone()));
                    influence.flows[side].insert(flow);
                }
            }
        }
    }
    Influence {
        has_parties_as_values: graph.0.contains_key(PARTIES) || ranges_over_parties(versions[1]),
        ..influence
    }
}

/// The enums, with `Party`, whose order a `for` statement or an `annuity_factor` follows.
pub fn looped_over(contract: &Contract) -> BTreeSet<EnumId> {
    let mut enums = contract.written_out_in_order.clone();
    for owner in contract.owners() {
        contract.visit_statements(owner, &mut |statement| {
            if let StatementKind::For { over: Collection::Enum(id), .. } = statement.kind {
                enums.insert(id);
            }
        });
    }
    enums
}

fn ranges_over_parties(contract: &Contract) -> bool {
    let mut does = looped_over(contract).contains(&EnumId::PARTY);
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |expression| {
            does |= matches!(&expression.kind, ExprKind::Aggregate(each) if matches!(each.over, Collection::Enum(EnumId::PARTY)));
        });
    }
    does
}

/// The ids of the state that matters to what was agreed, though its name may be new: what carries over, and what is read
/// by a step that pays or by a step or promise for which `is_agreed`.
pub fn relied_on(contract: &Contract, is_agreed: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let carried = contract.opening_step.iter().flat_map(|step| &step.carried);
    let carried = BTreeSet::from_iter(carried.map(|(_, name)| &**name));
    let places = (0..contract.places.len()).map(PlaceId).map(Stored::Place);
    let all = places.chain((0..contract.registers.len()).map(RegisterId).map(Stored::Register));
    let mut ids: BTreeSet<String> =
        all.map(|stored| stored_id(contract, stored)).filter(|id| carried.contains(name_in(id))).collect();
    let (mut reaches, mut routes) = (Reaches::new(contract), Routes::new(contract));
    for owner in contract.owners() {
        if is_agreed(&owner_id(contract, owner)) || is_step(&owner) && !routes.of(owner).is_empty() {
            ids.extend(reaches.of(owner).reads.iter().map(|read| stored_id(contract, *read)));
            if let Owner::Schedule(timer) = owner
                && let Some(variable) = contract[timer].due.variable()
            {
                ids.insert(stored_id(contract, Stored::Place(variable)));
            }
        }
    }
    ids
}

pub fn is_step(owner: &Owner) -> bool {
    matches!(owner, Owner::Event(_) | Owner::Join(_) | Owner::Schedule(_))
}

/// For each id, what it affects.
#[derive(Default)]
struct Graph(BTreeMap<String, Vec<String>>);

impl Graph {
    fn reached_from(&self, mut reached: BTreeSet<String>) -> BTreeSet<String> {
        let mut waiting = Vec::from_iter(reached.iter().cloned());
        while let Some(id) = waiting.pop() {
            waiting.extend(
                self.0.get(&id).into_iter().flatten().filter(|each| reached.insert((*each).clone())).cloned(),
            );
        }
        reached
    }

    fn link(&mut self, cause: impl Into<String>, effect: &str) {
        self.0.entry(cause.into()).or_default().push(effect.into());
    }

    fn add(&mut self, contract: &Contract, altered: &BTreeSet<String>) {
        for record in &contract.records {
            let types = record.fields.iter().filter_map(|field| type_id(contract, &field.ty));
            types.for_each(|ty| self.link(ty, &format!("record/{}", record.heading.name)));
        }
        let (mut reaches, mut redeclared) = (Reaches::new(contract), BTreeSet::new());
        let places = (0..contract.places.len()).map(PlaceId).map(Stored::Place);
        for stored in places.chain((0..contract.registers.len()).map(RegisterId).map(Stored::Register)) {
            let id = stored_id(contract, stored);
            let types = match stored {
                Stored::Register(register) => vec![contract[register].members.ty()],
                Stored::Place(place) => {
                    let place = &contract[place];
                    if let PlaceKind::Pool { enforced: true, .. } | PlaceKind::Bucket { enforced: true, .. } =
                        place.kind
                    {
                        self.link(&id, ENFORCEMENT);
                    }
                    place.key.map(|domain| domain.ty()).into_iter().chain([place.ty.clone()]).collect()
                }
            };
            let types = Vec::from_iter(types.iter().filter_map(|ty| type_id(contract, ty)));
            types.iter().for_each(|ty| self.link(ty, &id));
            if altered.contains(&id) || types.iter().any(|ty| altered.contains(ty)) {
                redeclared.insert(stored);
            }
        }
        for owner in contract.owners() {
            let (id, reach) = (owner_id(contract, owner), reaches.of(owner));
            contract
                .called_by(owner)
                .into_iter()
                .for_each(|callee| self.link(owner_id(contract, callee), &id));
            match owner {
                Owner::Promise(promise) if contract[promise].enforced => {
                    reach.reads.iter().for_each(|read| self.link(stored_id(contract, *read), ENFORCEMENT));
                    continue;
                }
                Owner::Action(_) if contract.is_opening_step(owner) => {
                    // A `drop` may name a variant or an event, which any state could hold.
                    if contract.opening_step.as_ref().is_some_and(|step| !step.dropped.is_empty()) {
                        self.link(&id, EVERYTHING);
                    }
                    reach.writes.iter().for_each(|written| self.link(&id, &stored_id(contract, *written)));
                    continue;
                }
                Owner::Promise(_) | Owner::Action(_) | Owner::Function(_) => continue,
                Owner::Event(event) => {
                    self.link(ENFORCEMENT, &id);
                    let types =
                        contract[event].parameters.iter().filter_map(|each| type_id(contract, &each.ty));
                    types.for_each(|ty| self.link(ty, &id));
                }
                // A fault in a join undoes its event.
                Owner::Join(join) => {
                    self.link("order/joins", &id);
                    for event in
                        contract[join].events.iter().map(|event| owner_id(contract, Owner::Event(*event)))
                    {
                        self.link(&event, &id);
                        self.link(&id, &event);
                    }
                }
                Owner::Schedule(timer) => {
                    if let Some(variable) = contract[timer].due.variable() {
                        self.link(stored_id(contract, Stored::Place(variable)), &id);
                    }
                }
            }
            self.link(EVERYTHING, &id);
            // A write can fault where a range has changed.
            let felt = reach.reads.iter().chain(reach.writes.intersection(&redeclared));
            felt.for_each(|stored| self.link(stored_id(contract, *stored), &id));
            reach.writes.iter().for_each(|written| self.link(&id, &stored_id(contract, *written)));
        }
        timer_ids(contract).iter().for_each(|timer| self.link("order/timers", timer));
    }
}

/// The declaration that says which values a type has. Numbers have their range in place, and their step in `unit/`.
fn type_id(contract: &Contract, ty: &Type) -> Option<String> {
    Some(match ty {
        Type::Bool | Type::Number(_) => return None,
        Type::Enum(EnumId::PARTY) => PARTIES.into(),
        Type::Enum(id) => format!("enum/{}", contract[*id].heading.name),
        Type::Id(kind) => format!("id/{}", contract[*kind].heading.name),
        Type::Record(record) | Type::List { record, .. } => {
            format!("record/{}", contract[*record].heading.name)
        }
    })
}

/// What stands for a declaration that is new or gone, or else has another meaning, among the altered ids.
pub fn altered_by(id: &str, is_in_both: bool) -> Option<&str> {
    match id.strip_suffix(name_in(id)) {
        Some("party/") => (!is_in_both).then_some(PARTIES),
        Some("unit/") => is_in_both.then_some(EVERYTHING),
        // The meaning of what uses these has them expanded.
        Some("const/" | "calendar/" | "type/" | "fn/") => None,
        Some("example/" | "use/" | "clause/") => None,
        _ => Some(id),
    }
}
