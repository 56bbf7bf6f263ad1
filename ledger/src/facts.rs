//! A state, fact by fact.

use proof_manifest_dsl::contract::{Contract, Domain, JoinId, PlaceId, RegisterId};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};

use proof_manifest_dsl::text::{counted, listed};

/// One thing that an opening says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpeningFact {
    /// As `date`, `budget`, `committed[hardware]` or `join payout`.
    pub subject: String,
    /// What the previous version hands over. What is kept for each id is summed up.
    pub carried: String,
    /// What the opening step leaves, if that differs.
    pub after_step: Option<String>,
}

/// What was `carried` over, and what the opening step left. No fact holds an id.
pub fn of_opening(
    contract: &Contract,
    carried: &Moment,
    after_step: &State,
    refused_lines: usize,
) -> Vec<OpeningFact> {
    let date = carried.date().map(|day| ("date".to_owned(), show::date(day)));
    let refused = Some(refused_lines).filter(|lines| *lines > 0);
    let refused = refused.map(|lines| ("left out of its log".to_owned(), counted(lines, "refused line")));
    let general = date.into_iter().chain(refused).map(|(subject, carried)| OpeningFact {
        subject,
        carried,
        after_step: None,
    });
    let pairs = in_brief(contract, &carried.state).into_iter().zip(in_brief(contract, after_step));
    let held = pairs.map(|((subject, carried), (_, after))| OpeningFact {
        subject,
        after_step: Some(after).filter(|after| *after != carried),
        carried,
    });
    general.chain(held).collect()
}

fn in_brief(contract: &Contract, state: &State) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
        let (keys, text) = (state.keys(id), |value: &Value| show::value(contract, value, &place.ty));
        let Some(Domain::Id(kind)) = place.key else {
            facts.extend(
                keys.iter()
                    .map(|key| (show::entry(contract, id, key.as_ref()), text(state.get(id, key.as_ref())))),
            );
            continue;
        };
        let amounts = keys.iter().filter_map(|key| match state.get(id, key.as_ref()) {
            Value::Number(amount) if place.holds_value() => Some(amount.clone()),
            _ => None,
        });
        let total = amounts
            .reduce(|sum, amount| sum + amount)
            .map(|sum| format!(", {} in all", text(&Value::Number(sum))));
        let subject = format!("{}[{}]", place.heading.name, contract[kind].heading.name);
        facts.push((subject, counted(keys.len(), "id") + &total.unwrap_or_default()));
    }
    let or_nothing = |text: String| if text.is_empty() { "nothing".into() } else { text };
    for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
        let members = match register.members {
            Domain::Id(_) if register.holds_one => {
                facts.push((
                    register.heading.name.clone(),
                    if state.count(id) == 0 { "none" } else { "an id" }.into(),
                ));
                continue;
            }
            Domain::Id(_) => counted(state.count(id), "id"),
            of => {
                or_nothing(listed(state.members(id).iter().map(|each| show::value(contract, each, &of.ty()))))
            }
        };
        facts.push((format!("register {}", register.heading.name), members));
    }
    for (id, join) in (0..).map(JoinId).zip(&contract.joins) {
        facts.push((
            format!("join {}", join.heading.name),
            or_nothing(listed(remembered(contract, state, id))),
        ));
    }
    facts
}

fn remembered<'c>(
    contract: &'c Contract,
    state: &'c State,
    join: JoinId,
) -> impl Iterator<Item = &'c String> {
    let events = contract[join].events.iter().enumerate().filter(move |(at, _)| state.remembers(join, *at));
    events.map(|(_, event)| &contract[*event].heading.name)
}

/// The first fact in which two moments differ, as each has it.
pub fn first_difference(contract: &Contract, moments: [&Moment; 2]) -> [String; 2] {
    let [one, other] = moments.map(|moment| all(contract, moment));
    let position = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    [one, other].map(|facts| facts.into_iter().nth(position).unwrap_or_else(|| "nothing more".into()))
}

fn all(contract: &Contract, moment: &Moment) -> Vec<String> {
    let (state, date) = (&moment.state, moment.date().map(|day| format!("the date {}", show::date(day))));
    let mut facts = vec![date.unwrap_or_else(|| "no date".into())];
    for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
        for key in state.keys(id) {
            let (name, cell) = (show::entry(contract, id, key.as_ref()), state.cell(id, key.as_ref()));
            let total =
                |total: &Number| show::logged_value(contract, &Value::Number(total.clone()), &place.ty);
            facts.push(format!("{name} = {}", show::logged_value(contract, &cell.value, &place.ty)));
            if place.holds_value() {
                facts.push(format!("inflow({name}) = {}", total(&cell.inflow)));
                facts.push(format!("outflow({name}) = {}", total(&cell.outflow)));
            }
        }
    }
    for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
        let members =
            state.members(id).into_iter().map(|each| show::value(contract, &each, &register.members.ty()));
        facts.extend(members.map(|member| format!("{member} in the register {}", register.heading.name)));
    }
    for (id, join) in (0..).map(JoinId).zip(&contract.joins) {
        facts.extend(
            remembered(contract, state, id).map(|event| format!("{event} in the join {}", join.heading.name)),
        );
    }
    facts
}
