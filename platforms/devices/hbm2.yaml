# HBM2 at 2.0 Gb/s a pin with whole 128-bit channels: 8 GiB and 256 GB/s a stack.
# Source: configs/HBM2_8Gb_x128.ini of DRAMsim3 (umd-memsys/DRAMsim3, commit 2981759).
dram:
  channels: !published 8
  pseudo_channels: !published 1
  bank_groups: !published 4
  banks_per_group: !published 4
  rows: !published 32768
  row_size: !published 2 KiB
  burst_size: !published 64 B
  clock: !published 1000 MHz
  timing:
    burst: !published 2
    CL: !published 14
    CWL: !published 4
    tRCDRD: !published 14
    tRCDWR: !published 14
    tRP: !published 14
    tRAS: !published 34
    tRC: !published 48
    tRRD_S: !published 4
    tRRD_L: !published 6
    tCCD_S: !published 1
    tCCD_L: !published 2
    tFAW: !published 30
    tWR: !published 16
    tWTR_S: !published 6
    tWTR_L: !published 8
    tREFI: !published 3900
    tRFC: !published 260
    # Defaults in DRAMsim3's code.
    tRTP: !published 5
    tRTW: !published 14
    # As hbm2-pc.
    tRFCpb: !assumed 160
    tRREFD: !assumed 8
  energy:  # The same file's currents at 1.2 V, above active standby, as DRAMsim3 works them out.
    activate: !published 828 pJ
    read: !published 804 pJ
    write: !published 1068 pJ
    refresh: !published 60840 pJ
    background: !published 66 mW
