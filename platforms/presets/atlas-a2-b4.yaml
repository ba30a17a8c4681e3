description: "Ascend 910B4: 20 AI Cores at 1650 MHz, 96 MiB of L2, 32 GiB of HBM2E"
base: atlas-a2-b3
clock: !published 1650 MHz  # the profiler's; the ini says 1500
l2:
  capacity: !published 96 MiB
  banks: !assumed 16  # half the capacity, at half the peak rate
dram:
  stacks: !assumed 2
