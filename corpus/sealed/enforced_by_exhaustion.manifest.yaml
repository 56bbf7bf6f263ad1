proof-manifest:
  format: 1
  contract: squares
  parties:
    - name: club
  source-sha256: "1cffbee9a5e0c273a53278349e068780f0c075f68eeb79702194ae71b0a3e63c"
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
      verdict: ENFORCED
      summary: "the run time refuses what would break small"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: PROVEN
      summary: "1 invariant"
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
      statement: "total <= 5_000"
      verdict: ENFORCED
      method: invariant
      assumptions:
        - ceiling-safety/small
      invariants: [1]
    - id: range-safety/add/set-bab8cd
      statement: "set n = n + 1"
      verdict: PROVEN
      method: invariant
    - id: claims/few
      statement: "n <= 24"
      verdict: PROVEN
      method: exhaustion
      assumptions:
        - ceiling-safety/small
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
  invariants:
    - "total <= 5_000"
  effect-matrix:
    rows: []
    columns: []
  source: |2+
    /// Each round adds the square of its number, until the run time refuses one.
    contract squares
    party club

    var n: int[0 .. 99] = 0
    var total: int = 0

    enforced ceiling small: total <= 5_000

    event add {
      require n < 30
      set n = n + 1
      set total = total + n * n
    }
    invariant few: n <= 24
  evidence:
    model-version: 1
    searches:
      - enforcement: true
        obligations:
          - claims/few
    witnesses:
      - obligation: dead-branches/add
        log:
          - '{"event": "add", "by": "club"}'
    certificates:
      - from: first-state
        model-sha256: "23cf0d587486d034cb36f7989f77c868a5be58f3769ed490f7482b8681f3706d"
        steps:
          - "lemma (5000-1x1)"
          - "rule 1 0+e0"
          - "target 0"
          - "hit 0 0+l0"
          - "target 1"
          - "hit 0 0+r0"
