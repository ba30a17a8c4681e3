description: "Ascend 910B1: as the B2, at 1850 MHz"
base: atlas-a2-b2
clock: !published 1850 MHz
