//! Petri nets whose state spaces are known, written as contracts.

use std::fmt::Write;

/// A transition takes one token from each of its first places, and puts one in each of its second.
type Transition = (Vec<String>, Vec<String>);

pub struct Net {
    pub places: Vec<(String, u32)>,
    pub transitions: Vec<Transition>,
}

impl Net {
    /// Ciardo and Tilgner's Kanban system of four cells. With 1 to 5 cards it has 160, 4,600, 58,400, 454,475
    /// and 2,546,432 states.
    pub fn kanban(cards: u32) -> Self {
        let at = |stage: &str, cells: &[u32]| {
            cells.iter().map(|cell| format!("{stage}{cell}")).collect::<Vec<_>>()
        };
        let pass = |from: &[u32], to: &[u32]| {
            ([at("done", from), at("card", to)].concat(), [at("card", from), at("busy", to)].concat())
        };
        let mut transitions =
            vec![pass(&[], &[1]), pass(&[1], &[2, 3]), pass(&[2, 3], &[4]), pass(&[4], &[])];
        let mut places = Vec::new();
        for cell in 1..=4 {
            let stages = [("card", cards), ("busy", 0), ("redo", 0), ("done", 0)];
            places.extend(stages.map(|(stage, tokens)| (format!("{stage}{cell}"), tokens)));
            let moves = [("busy", "redo"), ("redo", "busy"), ("busy", "done")];
            transitions.extend(moves.map(|(from, to)| (at(from, &[cell]), at(to, &[cell]))));
        }
        Self { places, transitions }
    }

    fn tokens(&self) -> (String, u32) {
        let names: Vec<&str> = self.places.iter().map(|(name, _)| name.as_str()).collect();
        (names.join(" + "), self.places.iter().map(|(_, tokens)| tokens).sum())
    }

    /// Its one promise is that the net never gains a token.
    pub fn contract(&self) -> String {
        let mut text = String::from("contract net\nparty anyone\nunit token\naccount world: token\n");
        for (name, tokens) in &self.places {
            let _ = writeln!(text, "pool {name}: token = {tokens} token capacity unlimited");
        }
        let (sum, most) = self.tokens();
        let _ = writeln!(text, "invariant bounded: {sum} <= {most} token");
        for (number, (takes, puts)) in self.transitions.iter().enumerate() {
            let guards = takes.iter().map(|place| format!("require {place} >= 1 token"));
            let takes = takes.iter().map(|place| format!("move 1 token from {place} to world"));
            let puts = puts.iter().map(|place| format!("move 1 token from world to {place}"));
            let body: Vec<String> = guards.chain(takes).chain(puts).collect();
            let _ = writeln!(text, "event t{number} {{ {} }}", body.join(" "));
        }
        text
    }

    /// The same net and promise for SPIN, with one atomic step for each transition.
    pub fn promela(&self) -> String {
        let mut text = String::new();
        for (name, tokens) in &self.places {
            let _ = writeln!(text, "byte {name} = {tokens};");
        }
        text += "active proctype net() {\n  do\n";
        let (sum, most) = self.tokens();
        for (takes, puts) in &self.transitions {
            let guard: Vec<String> = takes.iter().map(|place| format!("{place} > 0")).collect();
            let takes = takes.iter().map(|place| format!("{place}--; "));
            let effects: String = takes.chain(puts.iter().map(|place| format!("{place}++; "))).collect();
            let _ = writeln!(
                text,
                "  :: d_step {{ {} -> {effects}assert({sum} <= {most}) }}",
                guard.join(" && ")
            );
        }
        text + "  od\n}\n"
    }
}
