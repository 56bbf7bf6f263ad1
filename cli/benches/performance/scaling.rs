//! A usual contract, with one of its sizes at a time made 10 and 100 times larger.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::Outcome;
use crate::measure::{manifest, side_by_side, table_head};

/// A framework agreement. Each lot has two pools, an account, a ceiling and two events.
#[derive(Clone, Copy)]
struct Framework {
    lots: u64,
    list_cap: u64,
    years: u64,
    lot_value: u64,
}

const USUAL: Framework = Framework { lots: 4, list_cap: 200, years: 3, lot_value: 1_000_000 };

impl Framework {
    /// Returns the size of the source.
    fn save(self, path: &Path) -> Outcome<u64> {
        let Self { lots, list_cap, years, lot_value } = self;
        let (mut out, last_year) = (BufWriter::new(File::create(path)?), 2026 + years);
        writeln!(
            out,
            "contract framework
term 2027-01-01 .. {last_year}-12-31
party buyer
party supplier
unit EUR decimals 2
const lot_value = {lot_value} EUR
const monthly_fee = lot_value / 1_000
record Line {{ net: EUR[0.01 .. lot_value] }}
account buyer_bank: EUR
account fees: EUR
account expenses: EUR
pool reserve: EUR = lot_value capacity lot_value
ceiling all_fees: fees <= {years} * 12 * monthly_fee
ceiling all_expenses: expenses <= lot_value
schedule fee every month {{ move monthly_fee from buyer_bank to fees }}
event claim(lines: list[Line] max {list_cap}) by supplier {{
  require sum(line.net for line in lines) <= reserve
  for line in lines {{ move line.net from reserve to expenses }}
}}"
        )?;
        for lot in 0..lots {
            writeln!(
                out,
                "pool budget_{lot}: EUR = lot_value capacity lot_value
pool retention_{lot}: EUR capacity 10% of lot_value
account paid_{lot}: EUR
ceiling value_{lot}: paid_{lot} <= lot_value
event invoice_{lot}(amount: EUR[0.01 .. lot_value]) by supplier {{
  require amount <= budget_{lot}
  let funds = take amount from budget_{lot}
  let held, due = split funds at round_down(10% of amount)
  give held to retention_{lot}
  give due to paid_{lot}
}}
event release_{lot} by buyer {{ move retention_{lot} from retention_{lot} to paid_{lot} }}"
            )?;
        }
        Ok(out.into_inner()?.metadata()?.len())
    }
}

pub fn genesis(folder: &Path) -> Outcome {
    let mut cases = vec![("usual".to_owned(), USUAL)];
    for times in [10, 100] {
        cases.extend([
            (format!("pools and events × {times}"), Framework { lots: USUAL.lots * times, ..USUAL }),
            (format!("list cap × {times}"), Framework { list_cap: USUAL.list_cap * times, ..USUAL }),
            (format!("term × {times}"), Framework { years: USUAL.years * times, ..USUAL }),
            (format!("amounts × {times}"), Framework { lot_value: USUAL.lot_value * times, ..USUAL }),
        ]);
    }
    cases[1..].sort_by(|(one, _), (other, _)| one.cmp(other));
    let mut commands = Vec::new();
    for (number, (_, case)) in cases.iter().enumerate() {
        case.save(&folder.join(format!("{number}.contract")))?;
        commands.push(manifest(folder, &format!("genesis {number}.contract --strict")));
    }
    let costs = side_by_side(commands)?;
    table_head(&["Contract", "CPU ms", "× usual", "Resident MB", "× usual"]);
    for ((name, _), cost) in cases.iter().zip(&costs) {
        let (time, memory) =
            (cost.cpu_seconds / costs[0].cpu_seconds, cost.megabytes() / costs[0].megabytes());
        println!(
            "| {name} | {:.0} | {time:.1} | {:.1} | {memory:.1} |",
            cost.cpu_seconds * 1e3,
            cost.megabytes()
        );
    }
    Ok(())
}

pub fn front_end(folder: &Path) -> Outcome {
    let (mut sizes, mut commands) = (Vec::new(), Vec::new());
    for lots in [700, 7_000, 70_000] {
        sizes.push(Framework { lots, ..USUAL }.save(&folder.join(format!("{lots}.contract")))? as f64 / 1e6);
        commands.push(manifest(folder, &format!("check {lots}.contract --only determinism")));
    }
    table_head(&["Source, MB", "CPU ms", "CPU ms for each MB", "Resident MB"]);
    for (size, cost) in sizes.iter().zip(side_by_side(commands)?) {
        let time = cost.cpu_seconds * 1e3;
        println!("| {size:.1} | {time:.0} | {:.0} | {:.0} |", time / size, cost.megabytes());
    }
    Ok(())
}

/// So many uses of the standard retention, which share one budget and one ceiling.
fn with_uses(count: usize) -> String {
    let mut source = format!(
        "contract lots party buyer party seller unit EUR decimals 2 const value = {count} * 100_000 EUR
        pool budget: EUR = value capacity value account bank: EUR ceiling total: bank <= value\n"
    );
    source.extend((1..=count).map(|lot| {
        format!(
            "use retention(rate: 5%, cap: 3_000 EUR, from: budget, to: bank) as held{lot}
            event pay{lot}(amount: EUR[1 .. 50_000]) by buyer {{ require amount <= budget do held{lot}.pay(amount) }}
            event release{lot} by buyer {{ do held{lot}.release(held{lot}) }}\n"
        )
    }));
    source
}

pub fn uses(folder: &Path) -> Outcome {
    let counts = [5, 50];
    counts
        .iter()
        .try_for_each(|count| std::fs::write(folder.join(format!("{count}.contract")), with_uses(*count)))?;
    let costs = side_by_side(
        counts.map(|count| manifest(folder, &format!("genesis {count}.contract -o {count}.yaml"))),
    )?;
    table_head(&["Uses", "`genesis`, ms", "× the first"]);
    for (count, cost) in counts.iter().zip(&costs) {
        println!("| {count} | {:.0} | {:.1} |", 1e3 * cost.seconds, cost.seconds / costs[0].seconds);
    }
    Ok(())
}
