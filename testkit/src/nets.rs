//! Petri nets whose answers are known, written as contracts.

use std::fmt::Write;

use fastrand::Rng;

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

    /// A small net, and some tokens that it may or may not get all at once. Most transitions keep the count of tokens.
    pub fn random(seed: u64) -> (Self, Vec<String>) {
        let mut random = Rng::with_seed(seed);
        let size = random.usize(3..=8);
        let some =
            |random: &mut Rng, tokens| (0..tokens).map(|_| format!("p{}", random.usize(..size))).collect();
        let places =
            (0..size).map(|place| (format!("p{place}"), random.u32(..4).saturating_sub(1))).collect();
        let transitions = (0..random.usize(3..=10)).map(|_| {
            let takes = random.usize(1..=3);
            let puts = if random.u8(..4) == 0 { random.usize(..=4) } else { takes };
            (some(&mut random, takes), some(&mut random, puts))
        });
        let transitions = transitions.collect();
        let tokens = random.usize(2..=5);
        (Self { places, transitions }, some(&mut random, tokens))
    }

    /// Whether some run gets these tokens all at once. It searches backward from them, which always ends.
    pub fn can_cover(&self, tokens: &[String]) -> bool {
        let marking =
            |tokens: &[String]| Vec::from_iter(self.places.iter().map(|(name, _)| count(tokens, name)));
        let is_within = |less: &[u32], more: &[u32]| less.iter().zip(more).all(|(less, more)| less <= more);
        let start: Vec<u32> = self.places.iter().map(|(_, tokens)| *tokens).collect();
        let (mut enough, mut next) = (vec![marking(tokens)], 0);
        while let Some(after) = enough.get(next).cloned() {
            if is_within(&after, &start) {
                return true;
            }
            for (takes, puts) in &self.transitions {
                let lacking = after.iter().zip(marking(puts)).map(|(needed, put)| needed.saturating_sub(put));
                let before: Vec<u32> =
                    lacking.zip(marking(takes)).map(|(lacks, taken)| lacks + taken).collect();
                if !enough.iter().any(|known| is_within(known, &before)) {
                    enough.push(before);
                }
            }
            next += 1;
        }
        false
    }

    fn tokens(&self) -> (String, u32) {
        let names: Vec<&str> = self.places.iter().map(|(name, _)| name.as_str()).collect();
        (names.join(" + "), self.places.iter().map(|(_, tokens)| tokens).sum())
    }

    /// Its one promise is that the net never gains a token.
    pub fn contract(&self) -> String {
        let (sum, most) = self.tokens();
        self.promising(&format!("{sum} <= {most} token"))
    }

    /// Its one promise is that the net never has these tokens all at once.
    pub fn contract_never_covering(&self, tokens: &[String]) -> String {
        let too_few = tokens.iter().map(|place| format!("{place} < {} token", count(tokens, place)));
        self.promising(&too_few.collect::<Vec<_>>().join(" or "))
    }

    /// Its one promise is a random formula that compares places, and that holds at the start.
    pub fn contract_with_a_formula(&self, seed: u64) -> String {
        let (formula, holds) = self.formula(&mut Rng::with_seed(!seed), 3);
        self.promising(&if holds { formula } else { format!("not {formula}") })
    }

    /// With whether it holds at the start.
    fn formula(&self, random: &mut Rng, depth: u32) -> (String, bool) {
        if depth > 0 && random.u8(..4) > 0 {
            let [(left, one), (right, other)] = [(); 2].map(|()| self.formula(random, depth - 1));
            return if random.bool() {
                (format!("({left} and {right})"), one && other)
            } else {
                (format!("({left} or {right})"), one || other)
            };
        }
        let [(left, one), (right, other)] = [(); 2].map(|()| &self.places[random.usize(..self.places.len())]);
        match random.u32(..6) {
            least @ 1..4 => (format!("({left} >= {least} token)"), *one >= least),
            0 => (format!("({left} == {right})"), one == other),
            _ => (format!("({left} <= {right})"), one <= other),
        }
    }

    fn promising(&self, promise: &str) -> String {
        let mut text = String::from("contract net\nparty anyone\nunit token\naccount world: token\n");
        for (name, tokens) in &self.places {
            let _ = writeln!(text, "pool {name}: token = {tokens} token capacity unlimited");
        }
        let _ = writeln!(text, "invariant bounded: {promise}");
        for (number, (takes, puts)) in self.transitions.iter().enumerate() {
            let guards =
                takes.iter().map(|place| format!("require {place} >= {} token", count(takes, place)));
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
            let guard: Vec<String> =
                takes.iter().map(|place| format!("{place} >= {}", count(takes, place))).collect();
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

fn count(tokens: &[String], place: &str) -> u32 {
    tokens.iter().filter(|each| *each == place).count() as u32
}
