# HBM2 at 2.0 Gb/s a pin with 64-bit pseudo-channels: 8 GiB and 256 GB/s a stack.
# Source: presets HBM2_4Gb and HBM2_2000Mbps of Ramulator 2.1 (CMU-SAFARI/ramulator2, commit c5b1c3a).
dram:
  channels: !published 8
  pseudo_channels: !published 2
  bank_groups: !published 4
  banks_per_group: !published 4
  rows: !published 32768
  row_size: !published 1 KiB
  burst_size: !published 32 B
  clock: !published 1000 MHz
  timing:
    burst: !published 2
    CL: !published 14
    CWL: !published 5
    # An activate takes two clocks. Ramulator counts from the second, and the next four from the first.
    tRCDRD: !published 15
    tRCDWR: !published 13
    tRP: !published 13
    tRAS: !published 35
    tRC: !published 48
    tRRD_S: !published 4
    tRRD_L: !published 4
    tCCD_S: !published 2
    tCCD_L: !published 4
    tFAW: !published 15
    tWR: !published 16
    tWTR_S: !published 6
    tWTR_L: !published 8
    tRTP: !published 5
    tRTW: !published 13
    tREFI: !published 3900
    tRFC: !published 260
    tRFCpb: !published 160
    tRREFD: !published 8
  energy:  # Half of hbm2's: a pseudo-channel is half as wide.
    activate: !assumed 414 pJ
    read: !assumed 402 pJ
    write: !assumed 534 pJ
    refresh: !assumed 30420 pJ
    background: !assumed 33 mW
