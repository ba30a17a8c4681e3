# Load latencies, from a cold cache. A and B are SMs of different halves.
kernel: chase
platform: h100
laps:
  - A.cg  # lap0: misses
  - A.cg  # lap1: hits, at home or on a copy
  - B.cg  # lap2: with a far home, hits in the far half only
  - A.ca  # lap3: fills the L1
  - A.ca  # lap4: L1 hits
