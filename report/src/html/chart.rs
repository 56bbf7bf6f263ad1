//! One balance over time, under its ceiling. Floating point only places the lines; every figure shown is exact.

use maud::{Markup, html};
use proof_manifest_dsl::contract::{Comparison, Contract, Expr, ExprKind, PlaceId, PlaceKind, PromiseKind};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};

use super::figures;
use proof_manifest_dsl::text::printable;

const MOST_POINTS: usize = 2_000;
const WIDTH: f64 = 320.0;
const HEIGHT: f64 = 100.0;

pub struct Series {
    points: Vec<(i64, Number)>,
    /// It is drawn in place of the tightest fixed limit.
    pub broken_limit: Option<(Number, String)>,
}

impl Series {
    pub fn new(at: i64, first: &Value) -> Self {
        let mut series = Self { points: Vec::new(), broken_limit: None };
        series.push(at, first);
        series
    }

    /// A long series is thinned, but keeps its peaks, its troughs and its ends.
    pub fn push(&mut self, at: i64, value: &Value) {
        if self.points.len() >= MOST_POINTS {
            let extremes = self.points[1..].chunks(8).flat_map(|chunk| {
                let by_value = || chunk.iter().enumerate().map(|(position, (_, value))| (value, position));
                let kept = [by_value().min(), by_value().max()]
                    .map(|extreme| extreme.map_or(0, |(_, position)| position));
                [kept[0].min(kept[1]), kept[0].max(kept[1]), chunk.len() - 1]
                    .map(|position| chunk[position].clone())
            });
            self.points = self.points[..1].iter().cloned().chain(extremes).collect();
        }
        if let Value::Number(number) = value {
            self.points.push((at, number.clone()));
        }
    }

    /// Over days, or without a term over lines.
    pub fn chart(&self, contract: &Contract, place: PlaceId, key: Option<&Value>, span: [i64; 2]) -> Markup {
        let when = |at: i64| if contract.term.is_some() { show::date(at) } else { format!("line {at}") };
        self.chart_between(contract, place, key, span, span.map(when))
    }

    pub fn chart_between(
        &self,
        contract: &Contract,
        place: PlaceId,
        key: Option<&Value>,
        [first, last]: [i64; 2],
        [start, end]: [String; 2],
    ) -> Markup {
        let shown = |number: &Number| {
            figures(&show::value(contract, &Value::Number(number.clone()), &contract[place].ty))
        };
        let zero = Number::ZERO;
        let is_overdrawn = !matches!(contract[place].kind, PlaceKind::Account | PlaceKind::Variable)
            && self.points.iter().any(|(_, value)| *value < zero);
        let limit = if is_overdrawn {
            Some((Number::ZERO, "floor".into()))
        } else {
            self.broken_limit.clone().or_else(|| limit(contract, place, key))
        };
        let values = || self.points.iter().map(|(_, value)| value);
        let all = || values().chain(limit.iter().map(|(limit, _)| limit)).chain([&zero]);
        let (low, high) = (all().min().unwrap_or(&zero), all().max().unwrap_or(&zero));
        let y = |value: &Number| {
            if low == high { HEIGHT } else { (HEIGHT * ((high - value) / (high - low)).to_f64()).round() }
        };
        let x = |at: i64| (WIDTH * (at - first) as f64 / (last - first).max(1) as f64).round();
        let steps = self.points.iter().enumerate().map(|(position, (at, value))| match position {
            0 => format!("M0 {}", y(value)),
            _ => format!("H{}V{}", x(*at), y(value)),
        });
        let line = steps.collect::<String>() + &format!("H{WIDTH}");
        let name = show::entry(contract, place, key);
        html! {
            figure {
                figcaption { strong { bdi { (printable(&name)) } } }
                svg.chart role="img" aria-label="The balance over time" viewBox=(format!("-2 -18 {} {}", WIDTH + 4.0, HEIGHT + 36.0)) {
                    path.area d={ (line) "V" (y(&zero)) "H0z" } {}
                    path.axis d={ "M0 " (y(&zero)) "H" (WIDTH) } {}
                    path.balance d=(line) {}
                    @if let Some((limit, what)) = &limit {
                        path.limit d={ "M0 " (y(limit)) "H" (WIDTH) } {}
                        text x="0" y=(y(limit) - 5.0) { (what) ": " (shown(limit)) }
                    }
                    text x="0" y=(HEIGHT + 14.0) { (start) }
                    text x=(WIDTH) y=(HEIGHT + 14.0) text-anchor="end" { (end) }
                }
                p.quiet.small { "Lowest " (values().min().map(shown).unwrap_or_default()) ", highest " (values().max().map(shown).unwrap_or_default()) "." }
            }
        }
    }
}

/// The tightest fixed figure that the entry is promised to stay under, and what promises that.
fn limit(contract: &Contract, place: PlaceId, key: Option<&Value>) -> Option<(Number, String)> {
    let capacity = match &contract[place].kind {
        PlaceKind::Pool { capacity, .. } => capacity.clone(),
        PlaceKind::Bucket { capacity, .. } => Some(capacity.clone()),
        _ => None,
    };
    let ceilings = contract
        .promises
        .iter()
        .filter(|promise| promise.kind == PromiseKind::Ceiling)
        .filter_map(|promise| {
            let condition = if let ExprKind::Aggregate(all) = &promise.condition.kind {
                all.filter.is_none().then_some(&all.body)?
            } else {
                &promise.condition
            };
            let ExprKind::Compare(Comparison::AtMost, held, figure) = &condition.kind else { return None };
            let ExprKind::Literal(Value::Number(figure)) = &figure.kind else { return None };
            let is_whole = is_part(held, place, key)?;
            Some((
                figure.clone(),
                format!("{}ceiling {}", if is_whole { "" } else { "shared " }, promise.heading.name),
            ))
        });
    ceilings
        .chain(capacity.map(|capacity| (capacity.at(key).clone(), "capacity".into())))
        .min_by(|one, other| one.0.cmp(&other.0))
}

/// `Some` if the entry counts toward `held`, and then whether it is all of it.
fn is_part(held: &Expr, place: PlaceId, key: Option<&Value>) -> Option<bool> {
    match &held.kind {
        ExprKind::Read(entry) if entry.place == place => match entry.key.as_ref().map(|key| &key.kind) {
            Some(ExprKind::Literal(own)) => (Some(own) == key).then_some(true),
            Some(ExprKind::Local(_)) | None => Some(true),
            Some(_) => None,
        },
        ExprKind::Add(terms) => terms.iter().find_map(|term| is_part(term, place, key)).map(|_| false),
        ExprKind::Aggregate(sum) if sum.filter.is_none() => is_part(&sum.body, place, key).map(|_| false),
        _ => None,
    }
}
