# A profile that repeats the allowances of the frozen manifests.
allow:
  - claims/sell/assert-61f6b9
  - claims/divide/assert-0ca79f
  - range-safety/divide/division-b6df88
