proof-manifest:
  format: 1
  contract: discount
  parties:
    - name: shop
    - name: customer
  source-sha256: "1fee08ff677a989f023617f40738ed2d6fe990af4c7add8964d57d09f04f3885"
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed:
    - claims/sell/assert-61f6b9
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
      summary: "no match written"
    - property: type-physics
      verdict: PROVEN
      summary: "units, kinds and grain agree"
    - property: linearity
      verdict: PROVEN
      summary: "ownership check clean"
    - property: conservation
      verdict: PROVEN
      summary: "place invariants; 0 pools, 2 boundary accounts"
    - property: pool-safety
      verdict: PROVEN
      summary: "no pool declared"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "no ceiling declared"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: UNKNOWN
      summary: "not decided for sell"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 event, reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "2 exits, in sell"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: range-safety/sell/division-c9c06d
      statement: "price * points / out_of"
      verdict: PROVEN
      method: invariant
    - id: range-safety/sell/amount-500b54
      statement: "move price from customer_bank to shop_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/sell/assert-61f6b9
      statement: "assert discount <= price"
      verdict: UNKNOWN
      method: none
    - id: dead-branches/sell
      statement: "event sell"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/sell/nonlinear-97ec25
      statement: "price * points is not linear"
      verdict: DECLARED
      method: static
    - id: fragment-exits/sell/nonlinear-c9c06d
      statement: "price * points / out_of is not linear"
      verdict: DECLARED
      method: static
  invariants:
    - "customer_bank + shop_bank <= 0 EUR"
    - "customer_bank + shop_bank >= 0 EUR"
  effect-matrix:
    rows:
      - customer_bank
      - shop_bank
    columns:
      - "sell.1: customer_bank -> shop_bank => customer_bank -1, shop_bank +1"
  source: |2+
    /// A discount is a share of the price, so it is never more than the price.
    contract discount
    party shop
    party customer

    unit EUR decimals 2

    account customer_bank: EUR
    account shop_bank: EUR

    event sell(price: EUR[1 .. 900_000], points: int[0 .. 900_000], out_of: int[1 .. 900_000]) by shop {
      require points <= out_of
      let discount = round_down(price * points / out_of)
      assert discount <= price
      move price from customer_bank to shop_bank
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: dead-branches/sell
        log:
          - '{"event": "sell", "by": "shop", "args": {"price": "800000.00", "points": "900000", "out_of": "900000"}}'
    certificates:
      - from: first-state
        model-sha256: "0312097faedcfbd04bfe815cd3da96d71141ca8a261848b831552bdd3e6112b1"
        steps:
          - "lemma (0-1x0-1x1)"
          - "lemma (0+1x0+1x1)"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "target 2"
