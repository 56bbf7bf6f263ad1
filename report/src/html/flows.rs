//! How money flows between pools and accounts: a diagram, and the same as a table.

use std::collections::{BTreeMap, BTreeSet};

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use maud::{Markup, html};
use proof_manifest_dsl::contract::{Contract, PlaceKind};
use proof_manifest_dsl::flows::effect_matrix;

/// More arrows than this make no picture.
const MOST_ARROWS: usize = 40;
const MOST_ROWS: usize = 300;
const FONT_SIZE: usize = 14;

/// Between two places, the steps that move value that way.
type Routes = BTreeMap<(String, String), BTreeSet<String>>;

fn routes(contract: &Contract) -> Routes {
    let matrix = effect_matrix(contract);
    let (mut routes, mut legs) = (Routes::new(), BTreeMap::<&str, [BTreeSet<&String>; 2]>::new());
    for flow in &matrix.columns {
        let step = flow
            .name
            .split_once(':')
            .and_then(|(numbered, _)| numbered.rsplit_once('.'))
            .map_or("", |(step, _)| step);
        let end = |sign| flow.effects.iter().find(|(_, by)| *by == sign).map(|(row, _)| &matrix.rows[*row]);
        match [end(-1), end(1)] {
            [Some(from), Some(to)] => {
                routes.entry((from.clone(), to.clone())).or_default().insert(step.into());
            }
            ends => {
                legs.entry(step).or_default().iter_mut().zip(ends).for_each(|(side, end)| side.extend(end))
            }
        }
    }
    // Within one step, any single debit may pay for any single credit.
    for (step, [debited, credited]) in legs {
        let pairs =
            debited.iter().flat_map(|from| credited.iter().map(move |to| ((*from).clone(), (*to).clone())));
        pairs
            .filter(|(from, to)| from != to)
            .take(MOST_ROWS)
            .for_each(|ends| _ = routes.entry(ends).or_default().insert(step.into()));
    }
    routes
}

pub fn section(contract: &Contract) -> Markup {
    let routes = routes(contract);
    html! {
        @if !routes.is_empty() {
            section #flows {
                h2 { "How money flows" }
                @if routes.len() <= MOST_ARROWS {
                    figure { (diagram(contract, &routes)) figcaption.quiet { "A box is a pool inside the contract. A rounded shape is an account outside it." } }
                }
                table.small {
                    thead { tr { th { "From" } th { "To" } th { "In" } } }
                    @for ((from, to), steps) in routes.iter().take(MOST_ROWS) {
                        tr { td { (from) } td { (to) } td { (steps.iter().cloned().collect::<Vec<_>>().join(", ")) } }
                    }
                }
                @if routes.len() > MOST_ROWS { p.quiet { "And " (routes.len() - MOST_ROWS) " more." } }
            }
        }
    }
}

fn diagram(contract: &Contract, routes: &Routes) -> Markup {
    let (mut graph, mut nodes) = (VisualGraph::new(Orientation::TopToBottom), BTreeMap::new());
    for ((from, to), steps) in routes {
        let [from, to] = [from, to].map(|name| {
            *nodes.entry(name).or_insert_with(|| {
                let is_account = contract
                    .places
                    .iter()
                    .any(|place| place.heading.name == *name && matches!(place.kind, PlaceKind::Account));
                let look = StyleAttr {
                    rounded: if is_account { 17 } else { 0 },
                    font_size: FONT_SIZE,
                    ..StyleAttr::simple()
                };
                let size = Point::new(28.0 + 8.0 * name.chars().count() as f64, 34.0);
                graph.add_node(Element::create(
                    ShapeKind::new_box(name),
                    look,
                    Orientation::TopToBottom,
                    size,
                ))
            })
        });
        let first = steps.first().cloned().unwrap_or_default();
        let mut arrow =
            Arrow::simple(&if steps.len() > 1 { format!("{first} +{}", steps.len() - 1) } else { first });
        arrow.look.font_size = FONT_SIZE - 4;
        graph.add_edge(arrow, from, to);
    }
    let mut canvas =
        Canvas { shapes: Vec::new(), labels: Vec::new(), corners: [Point::splat(f64::MAX), Point::zero()] };
    graph.do_it(false, false, false, &mut canvas);
    let (origin, size) = (
        canvas.corners[0].sub(Point::splat(8.0)),
        canvas.corners[1].sub(canvas.corners[0]).add(Point::splat(16.0)),
    );
    html! {
        svg.flows role="img" aria-label="The flows of the table below" width=(size.x.round()) viewBox=(format!("{:.0} {:.0} {:.0} {:.0}", origin.x, origin.y, size.x, size.y)) {
            marker #tip viewBox="0 0 10 8" refX="9" refY="4" markerWidth="9" markerHeight="8" orient="auto-start-reverse" { path.tip d="M0 0L10 4L0 8z" {} }
            @for part in canvas.shapes.iter().chain(&canvas.labels) { (part) }
        }
    }
}

/// Takes the layout's shapes, so that they are escaped and styled like the rest of the page.
struct Canvas {
    shapes: Vec<Markup>,
    labels: Vec<Markup>,
    corners: [Point; 2],
}

impl Canvas {
    fn cover(&mut self, points: impl IntoIterator<Item = Point>) {
        for point in points {
            let [low, high] = self.corners;
            self.corners = [
                Point::new(low.x.min(point.x), low.y.min(point.y)),
                Point::new(high.x.max(point.x), high.y.max(point.y)),
            ];
        }
    }
}

impl RenderBackend for Canvas {
    fn draw_rect(
        &mut self,
        corner: Point,
        size: Point,
        look: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
        self.cover([corner, corner.add(size)]);
        self.shapes.push(html! {
            rect.pool[look.rounded == 0] x=(corner.x.round()) y=(corner.y.round()) width=(size.x) height=(size.y) rx=(look.rounded) {}
        });
    }

    fn draw_text(&mut self, middle: Point, text: &str, look: &StyleAttr) {
        let half = Point::new(3.6 * text.chars().count() as f64, 8.0);
        self.cover([middle.sub(half), middle.add(half)]);
        self.labels.push(html! { text.step[look.font_size < FONT_SIZE] x=(middle.x.round()) y=(middle.y.round()) { (text) } });
    }

    /// The first pair is the start and its control point, and each other a control point and where the curve goes.
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        self.cover(path.iter().skip(1).map(|(_, point)| *point));
        let mut curve = String::new();
        for (position, (first, second)) in path.iter().enumerate() {
            let [first, second] = [first, second].map(|point| format!("{:.0} {:.0}", point.x, point.y));
            curve += &match position {
                0 => format!("M{first}C{second}"),
                1 => format!(" {first} {second}"),
                _ => format!("S{first} {second}"),
            };
        }
        self.shapes.push(html! { path d=(curve) marker-start=[heads.0.then_some("url(#tip)")] marker-end=[heads.1.then_some("url(#tip)")] {} });
    }

    // Boxes and arrows need none of these.
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
