proof-manifest:
  format: 1
  contract: fund
  parties:
    - name: funder
      legal-name: "The Town"
    - name: club
  source-sha256: "342f77ee3c09c6c7869a26b674deba907711609d1205fd6d37a6552751bbb4f0"
  sequence: 1
  previous: "2130f4808d0dec1aa58e179b67ce222a2cd59827c936bcd9db8665d439099b41"
  proven-from: "the opening"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted: []
  opening:
    date: "2027-04-15"
    log-sha256: b94c56f0e2165e9a96b8ad80a381c6d67a8622c60b6bb8cfd825f35e40bd5d20
    entries:
      - name: club_bank
        value: "31525.50"
        inflow: "31525.50"
        outflow: "0.00"
      - name: grant
        value: "8474.50"
        inflow: "0.00"
        outflow: "31525.50"
    registers: []
    joins: []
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
      summary: "place invariants; 1 pool, 1 boundary account"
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
      summary: "no claim declared"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 event, reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/grant/floor
      statement: "grant >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/grant/capacity
      statement: "grant <= 40_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: ceiling-safety/award
      statement: "club_bank <= 40_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 5]
    - id: range-safety/draw/amount-985e3f
      statement: "move amount from grant to club_bank"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/draw
      statement: "event draw"
      verdict: PROVEN
      method: replay
  invariants:
    - "club_bank + grant <= 40_000 EUR"
    - "club_bank + grant >= 40_000 EUR"
    - "grant >= 0 EUR"
    - "grant <= 40_000 EUR"
    - "club_bank <= 40_000 EUR"
  effect-matrix:
    rows:
      - club_bank
      - grant
    columns:
      - "draw.1: grant -> club_bank => club_bank +1, grant -1"
  source: |2+
    /// A club draws on a grant.
    contract fund
    term 2027-01-01 .. 2027-12-31

    party funder "The Town"
    party club

    unit EUR decimals 2

    account club_bank: EUR
    pool grant: EUR = 40_000 EUR capacity 40_000 EUR

    ceiling award: club_bank <= 40_000 EUR

    event draw(amount: EUR[1 .. 5_000]) by club {
      require amount <= grant
      move amount from grant to club_bank
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: dead-branches/draw
        log:
          - '{"event": "draw", "by": "club", "date": "2027-01-01", "args": {"amount": "4000.00"}}'
    certificates:
      - from: opening
        model-sha256: "2cd7d9d932e79eb0f071a1d30facbc9bd4db70fb8547b4a2bcb1f7bc74502ace"
        steps:
          - "lemma (4000000-1x0-1x1)"
          - "lemma (-4000000+1x0+1x1)"
          - "lemma (0+1x1)"
          - "rule 1 0+r2"
          - "lemma (4000000-1x0)"
          - "rule 1 l0+0+r2"
          - "lemma (4000000-1x1)"
          - "rule 1 r0+0+l4"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "hit 0 0+l3"
          - "target 4"
