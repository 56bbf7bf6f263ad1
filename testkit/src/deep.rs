//! Contracts that are nested as deeply as the limit allows, in each way that the language has.

use proof_manifest_dsl::source_limits::NESTING;
use proof_manifest_dsl::{DEFAULT_LIST_CAP, compile};

const HEAD: &str = "contract deep party p unit EUR account paid: EUR pool fund: EUR = 9 EUR capacity 9 EUR \
    var n: int[0 .. 9] = 0 ceiling most: paid <= 9 EUR event step { require n < 9 set n = n + 1 }\n";
const PAY: &str = "require x <= fund move x from fund to paid";

fn wrapped(depth: usize, before: &str, core: &str, after: &str) -> String {
    before.repeat(depth) + core + &after.repeat(depth)
}

fn event(body: &str) -> String {
    format!("event e(x: EUR[0 .. 3], k: int[0 .. 3]) {{ {body} }}")
}

fn chain(depth: usize, link: impl Fn(usize) -> String) -> String {
    (1..=depth).map(link).collect()
}

#[expect(clippy::panic, reason = "a shape that tests nothing fails the test")]
pub fn deepest_sources() -> Vec<String> {
    let shapes: [fn(usize) -> String; 12] = [
        |depth| event(&format!("require {} >= 0 {PAY}", wrapped(depth, "(", "k", ")"))),
        |depth| event(&format!("require {} or k > 0 {PAY}", wrapped(depth, "not ", "k > n", ""))),
        |depth| event(&format!("require {} >= 0 {PAY}", wrapped(depth, "min(n, ", "k", ")"))),
        |depth| event(&format!("require {} >= 0 {PAY}", wrapped(depth, "(n + ", "k", ")"))),
        |depth| event(&format!("require {} >= 0 {PAY}", wrapped(depth, "(if k > 0 then ", "n", " else k)"))),
        |depth| event(&wrapped(depth, "if k > 0 { ", PAY, " }")),
        |depth| {
            event(&format!(
                "{} {{ {PAY} }}",
                chain(3 * depth, |n| format!("if k + n == {} {{}} else ", n + 1))
            ))
        },
        |depth| {
            event(&format!("require {} >= 0 {PAY}", wrapped(depth, "t[", "k", "]")))
                + "const t[int] = { below 2 => 1, _ => 2 }"
        },
        |depth| {
            event(&wrapped(depth, "if k > 0 { ", PAY, " }"))
                + "way_out w: fund to paid when fund <= 3 EUR { p sends e(x: fund, k: 1) }"
        },
        |depth| format!("invariant low: {}", wrapped(depth / 2, "(n < 10 and (n > 20 or ", "n >= 0", "))")),
        |depth| {
            let calls = chain(depth, |n| format!("fn f{n}(k: int) -> int {{ return f{}(k) }}\n", n - 1));
            calls + "fn f0(k: int) -> int { return k }" + &event(&format!("require f{depth}(k) > n {PAY}"))
        },
        |depth| {
            let calls = chain(depth, |n| format!("action a{n}(x: EUR) {{ do a{}(x) }}\n", n - 1));
            format!("{calls} action a0(x: EUR) {{ {PAY} }} {}", event(&format!("do a{depth}(x)")))
        },
    ];
    let deepest = |shape: fn(usize) -> String| {
        let mut sources = (1..=NESTING).rev().map(|depth| HEAD.to_owned() + &shape(depth));
        let deepest =
            sources.by_ref().take(3 * NESTING / 4).find(|source| compile(source, DEFAULT_LIST_CAP).is_ok());
        deepest.unwrap_or_else(|| panic!("this is not valid at any great depth: {}", shape(2)))
    };
    shapes.map(deepest).into()
}
