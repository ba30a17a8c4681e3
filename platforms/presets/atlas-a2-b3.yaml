description: "Ascend 910B3: as the B2, with 20 AI Cores"
base: atlas-a2-b2
core:
  count: !published 20
