//! Sound contracts of any size whose parts share a budget, a fund or a ceiling.

/// A name, its usual size, and its text at a size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

pub const SHAPES: [Shape; 5] = [
    ("catalogue", 6, catalogue),
    ("club", 6, club),
    ("instalments", 10, instalments),
    ("relay", 8, relay),
    ("cascade", 4, cascade),
];

fn listed(count: usize, between: &str, each: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(each)).join(between)
}

/// Each article has a price and a stock, and the ceiling is what all the stock is worth.
pub fn catalogue(articles: usize) -> String {
    format!(
        "contract catalogue party school unit GBP decimals 2
        enum Article {{ {} }}
        const price[Article] = {{ {} }}
        account school_bank: GBP account shop: GBP
        var bought[Article]: int[0 .. 40] = 0
        ceiling stock_value: shop <= {} GBP
        event buy(article: Article, count: int[1 .. 40]) {{
          require count <= 40 - bought[article]
          set bought[article] = bought[article] + count
          move count * price[article] from school_bank to shop
        }}\n",
        listed(articles, ", ", |number| format!("a{number}")),
        listed(articles, ", ", |number| format!("a{number} => {} GBP", 3 + number)),
        40 * (3..3 + articles).sum::<usize>(),
    )
}

/// Each member saves in one kitty.
pub fn club(members: usize) -> String {
    format!(
        "contract club {} unit GBP
        account purse[Party]: GBP
        var saved[Party]: GBP[0 .. 200] = 0
        pool kitty: GBP capacity {} GBP
        event save(amount: GBP[1 .. 200]) {{
          require amount <= 200 GBP - saved[sender]
          set saved[sender] = saved[sender] + amount
          move amount from purse[sender] to kitty
        }}
        event leave {{
          move saved[sender] from kitty to purse[sender]
          set saved[sender] = 0
        }}\n",
        listed(members, " ", |number| format!("party m{number}")),
        200 * members,
    )
}

/// Each follows the one before, out of one budget.
pub fn instalments(count: usize) -> String {
    let each = |number| {
        format!(
            "event pay{number} {{ require done == {number} set done = done + 1 move 70 GBP from grant to holder }}"
        )
    };
    format!(
        "contract instalments party funder unit GBP account holder: GBP
        pool grant: GBP = {0} GBP capacity {0} GBP
        var done: int[0 .. {count}] = 0\n{1}\n",
        70 * count,
        listed(count, "\n", each),
    )
}

/// One sum is handed from office to office.
pub fn relay(offices: usize) -> String {
    let each = |number| {
        format!(
            "pool desk{0}: GBP capacity 500 GBP
            event hand{number}(amount: GBP[1 .. 500]) {{ require amount <= desk{number} move amount from desk{number} to desk{0} }}",
            number + 1
        )
    };
    format!(
        "contract relay party clerk unit GBP pool desk0: GBP = 500 GBP capacity 500 GBP\n{}\n",
        listed(offices, "\n", each)
    )
}

/// One step fills each reserve in turn.
pub fn cascade(reserves: usize) -> String {
    format!(
        "contract cascade party trustee unit GBP account source: GBP pool income: GBP capacity 90_000 GBP\n{}
        event receive(amount: GBP[1 .. 90_000]) {{ require amount <= 90_000 GBP - income move amount from source to income }}
        event allot {{\n{}\n}}\n",
        listed(reserves, "\n", |number| format!("pool reserve{number}: GBP capacity 60 GBP")),
        listed(reserves, "\n", |number| format!("move min(income, 60 GBP - reserve{number}) from income to reserve{number}")),
    )
}
