proof-manifest:
  format: 1
  contract: squares
  parties:
    - name: club
  source-sha256: "04dcd130fbb23a2bb38937226b3b829611224857d7f9cded67f44887d478ea30"
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 7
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
      summary: "no match written"
    - property: type-physics
      verdict: PROVEN
      summary: "units, kinds and grain agree"
    - property: linearity
      verdict: PROVEN
      summary: "ownership check clean"
    - property: conservation
      verdict: PROVEN
      summary: "no pool or account declared"
    - property: pool-safety
      verdict: PROVEN
      summary: "no pool declared"
    - property: ceiling-safety
      verdict: BOUNDED
      summary: "model-checked to depth 7 events"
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
      verdict: DECLARED
      summary: "2 exits, in total and add"
  obligations:
    - id: ceiling-safety/small
      statement: "total <= 9_455"
      verdict: BOUNDED
      method: bounded-events
      depth: 7
    - id: range-safety/add/set-bab8cd
      statement: "set n = n + 1"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/add
      statement: "event add"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/total/variable
      statement: "var total is unbounded"
      verdict: DECLARED
      method: static
    - id: fragment-exits/add/nonlinear-a4190d
      statement: "n * n is not linear"
      verdict: DECLARED
      method: static
  invariants: []
  effect-matrix:
    rows: []
    columns: []
  source: |2+
    /// Each round adds the square of its number, and the thirtieth just reaches the ceiling.
    contract squares
    party club

    var n: int[0 .. 99] = 0
    var total: int = 0

    ceiling small: total <= 9_455

    event add {
      require n < 30
      set n = n + 1
      set total = total + n * n
    }
  evidence:
    model-version: 1
    searches:
      - depth: 7
        enforcement: false
        obligations:
          - ceiling-safety/small
    witnesses:
      - obligation: dead-branches/add
        log:
          - '{"event": "add", "by": "club"}'
    certificates:
      - from: first-state
        model-sha256: bfdcca289c66b3664f67e5666036e7a7ce412afb0f2807bd23874e9203ee0778
        steps:
          - "target 1"
          - "hit 0 0+r0"
