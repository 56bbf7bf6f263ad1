proof-manifest:
  format: 1
  contract: estate
  parties:
    - name: executor
  source-sha256: dcbddd53bb52f8d84eb83b036975a72ffbeb4473da79d2bdb5c140ed577bdc60
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed:
    - claims/divide/assert-0ca79f
    - range-safety/divide/division-b6df88
  accepted: []
  properties:
    - property: determinism
      verdict: PROVEN
      summary: grammar
    - property: totality
      verdict: PROVEN
      summary: "syntactic; document cap 5_000 lines (profile default)"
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
      verdict: PROVEN
      summary: "no ceiling declared"
    - property: range-safety
      verdict: UNSUPPORTED
      summary: "no method applies to divide"
    - property: claims
      verdict: UNSUPPORTED
      summary: "no method applies to divide"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 event, reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "1 / s.parts is not linear"
  obligations:
    - id: range-safety/divide/division-b6df88
      statement: "1 / s.parts"
      verdict: UNSUPPORTED
      method: none
    - id: claims/divide/assert-0ca79f
      statement: "assert sum(1 / s.parts for s in shares) >= 0"
      verdict: UNSUPPORTED
      method: none
    - id: dead-branches/divide
      statement: "event divide"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/divide/nonlinear-b6df88
      statement: "1 / s.parts is not linear"
      verdict: DECLARED
      method: static
  invariants: []
  effect-matrix:
    rows: []
    columns: []
  source: |2+
    /// Each heir's part is one over a whole number.
    contract estate
    party executor

    record Share { parts: int[1 .. 900] }

    event divide(shares: list[Share]) {
      assert sum(1 / s.parts for s in shares) >= 0
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: dead-branches/divide
        log:
          - '{"event": "divide", "by": "executor", "args": {"shares": []}}'
