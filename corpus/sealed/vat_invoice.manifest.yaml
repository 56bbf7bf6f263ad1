proof-manifest:
  format: 1
  contract: vat_invoice
  parties:
    - name: buyer
      legal-name: "Southmere Library Service"
    - name: seller
      legal-name: "Paperbark Supplies BV"
  source-sha256: cff3c9d542578692921fbe87dfa43762ed6e9b7089438be2b4e0f892d8eb0288
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted: []
  properties:
    - property: determinism
      verdict: PROVEN
      summary: grammar
    - property: totality
      verdict: PROVEN
      summary: syntactic
    - property: exhaustiveness
      verdict: PROVEN
      summary: "1 match, all covered"
    - property: type-physics
      verdict: PROVEN
      summary: "units, kinds and grain agree"
    - property: linearity
      verdict: PROVEN
      summary: "ownership check clean"
    - property: conservation
      verdict: PROVEN
      summary: "place invariants; 1 pool, 2 boundary accounts"
    - property: pool-safety
      verdict: PROVEN
      summary: "invariant method"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "invariant method"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: PROVEN
      summary: "1 invariant, 1 assert, 1 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 event, reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "2 exits, in invoices and invoice"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/budget/floor
      statement: "budget >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/budget/capacity
      statement: "budget <= 250_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: ceiling-safety/gross_value
      statement: "sum(seller_net[c] + seller_vat[c] for c in Vat) <= 250_000 EUR"
      prose: "Clause 3: the budget includes VAT."
      verdict: PROVEN
      method: invariant
      invariants: [1, 5]
    - id: ceiling-safety/rounding_drift
      statement: "seller_vat[standard] <= 25% of seller_net[standard] + issued * 0.01 EUR / 2"
      prose: "Clause 9.2: rounding adds at most half a cent an invoice."
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: range-safety/invoice/amount-592a7c
      statement: "move base from budget to seller_net[category]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/amount-1992e5
      statement: "move tax from budget to seller_vat[category]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/set-29703d
      statement: "set issued = issued + 1"
      verdict: PROVEN
      method: invariant
    - id: claims/exempt_is_exempt
      statement: "seller_vat[exempt] == 0"
      verdict: PROVEN
      method: invariant
      invariants: [7, 8]
    - id: claims/rounded_upwards
      statement: "seller_vat[standard] > 25% of seller_net[standard]"
      verdict: PROVEN
      method: replay
    - id: claims/invoice/ensures-e510a6
      statement: "ensures budget <= old(budget)"
      verdict: PROVEN
      method: invariant
    - id: claims/invoice/vat_on/assert-e8acd7
      statement: "assert base >= 0"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/invoice
      statement: "event invoice"
      prose: "Clause 9.1: freight is charged at the standard rate. A category that ends below zero needs a credit note instead."
      verdict: PROVEN
      method: replay
    - id: fragment-exits/invoices/register
      statement: "register invoices is unbounded"
      verdict: DECLARED
      method: static
    - id: fragment-exits/invoice/nonlinear-7089b1
      statement: "l.quantity * l.price is not linear"
      verdict: DECLARED
      method: static
  invariants:
    - "seller_net[standard] + seller_net[reduced] + seller_net[exempt] + seller_vat[standard] + seller_vat[reduced] + seller_vat[exempt] + budget <= 250_000 EUR"
    - "seller_net[standard] + seller_net[reduced] + seller_net[exempt] + seller_vat[standard] + seller_vat[reduced] + seller_vat[exempt] + budget >= 250_000 EUR"
    - "budget >= 0 EUR"
    - "budget <= 250_000 EUR"
    - "seller_net[standard] + seller_net[reduced] + seller_net[exempt] + seller_vat[standard] + seller_vat[reduced] + seller_vat[exempt] <= 250_000 EUR"
    - "4 * seller_vat[standard] <= 0.02 EUR * issued + seller_net[standard]"
    - "seller_vat[exempt] <= 0 EUR"
    - "seller_vat[exempt] >= 0 EUR"
  effect-matrix:
    rows:
      - seller_net
      - seller_vat
      - budget
    columns:
      - "invoice.1: budget -> seller_net => seller_net +1, budget -1"
      - "invoice.2: budget -> seller_vat => seller_vat +1, budget -1"
  source: |2+
    // expect fragment-exits DECLARED
    /// Electronic invoices with lines. A line may be negative. VAT is rounded once for each category.
    contract vat_invoice

    party buyer "Southmere Library Service"
    party seller "Paperbark Supplies BV"

    unit EUR decimals 2
    unit item decimals 3
    id InvoiceNo
    enum Vat { standard, reduced, exempt }
    record Line { quantity: item[-10_000 .. 10_000], price: EUR per item[0 .. 50_000], vat: Vat }

    account seller_net[Vat]: EUR
    account seller_vat[Vat]: EUR
    pool budget: EUR = 250_000 EUR capacity 250_000 EUR
    register invoices: InvoiceNo
    var issued: int[0 .. 1_000] = 0

    fn vat_on(base: EUR, category: Vat) -> EUR {
      assert base >= 0
      return match category {
        standard => round_half_up(25% of base),
        reduced => round_half_up(12% of base),
        exempt => 0,
      }
    }

    /// Clause 3: the budget includes VAT.
    ceiling gross_value: sum(seller_net[c] + seller_vat[c] for c in Vat) <= 250_000 EUR
    /// Clause 9.2: rounding adds at most half a cent an invoice.
    ceiling rounding_drift: seller_vat[standard] <= 25% of seller_net[standard] + issued * 0.01 EUR / 2
    invariant exempt_is_exempt: seller_vat[exempt] == 0
    possible rounded_upwards: seller_vat[standard] > 25% of seller_net[standard]

    /// Clause 9.1: freight is charged at the standard rate. A category that ends below zero needs a credit note instead.
    event invoice(no: InvoiceNo, lines: list[Line] max 200, freight: EUR[0 .. 5_000]) by seller {
      require no not in invoices else "this invoice is already paid"
      require issued < 1_000 and count(lines) > 0
      for category in Vat {
        let goods = sum(round_half_up(l.quantity * l.price) for l in lines where l.vat == category)
        let base = goods + (if category == standard then freight else 0)
        require base >= 0 else "send a credit note"
        let tax = vat_on(base, category)
        require base + tax <= budget else "the budget is spent"
        move base from budget to seller_net[category]
        move tax from budget to seller_vat[category]
      }
      append no to invoices
      set issued = issued + 1
      ensures budget <= old(budget)
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/rounded_upwards
        log:
          - '{"event": "invoice", "by": "seller", "args": {"no": "invoiceno-1", "lines": [{"quantity": "1.000", "price": "900.00", "vat": "reduced"}], "freight": "4862.74"}}'
      - obligation: dead-branches/invoice
        log:
          - '{"event": "invoice", "by": "seller", "args": {"no": "invoiceno-1", "lines": [{"quantity": "0.000", "price": "100.00", "vat": "reduced"}], "freight": "0.00"}}'
    certificates:
      - from: first-state
        model-sha256: e5846a10ed294abd923978e83d55230d50f3a8dc4ab120051f36da8d4e484901
        steps:
          - "lemma (25000000-1x0-1x1-1x2-1x3-1x4-1x5-1x6)"
          - "lemma (0+1x0-4x3+2x7)"
          - "rule 1 r83+0+l1"
          - "lemma (-25000000+1x0+1x1+1x2+1x3+1x4+1x5+1x6)"
          - "lemma (0+1x6)"
          - "rule 1 0+r159"
          - "lemma (25000000-1x0-1x1-1x2-1x3-1x4-1x5)"
          - "rule 1 l0+0+r159"
          - "lemma (25000000-1x6)"
          - "rule 1 r88+l5+r122+r132+r157+0+r78"
          - "lemma (0-1x5)"
          - "lemma (0+1x5)"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l2"
          - "target 1"
          - "hit 0 0+l3"
          - "target 2"
          - "hit 0 0+l5"
          - "target 3"
          - "hit 0 0+l4"
          - "target 4"
          - "hit 0 0+l1"
          - "target 5"
          - "hit 0 0+r78"
          - "hit 1 0+r122"
          - "hit 2 0+r157"
          - "target 6"
          - "hit 0 ?r84 0+r78 r78+4*1+0"
          - "hit 1 3*r122+25*0+r126"
          - "target 7"
          - "hit 0 0+r16"
          - "target 8"
          - "hit 0 0+l6"
          - "hit 1 0+l7"
          - "target 10"
          - "hit 0 r78+r88+r122+r132+0+r157"
          - "target 11"
          - "hit 0 0+r78"
          - "hit 1 0+r122"
          - "hit 2 0+r157"
