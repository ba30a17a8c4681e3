# shellcheck shell=bash disable=SC2154
# GPUs move 128 B a request, a quarter of what Atlas does, and keep many more requests in flight.

section 'GPUs'
time_run 'h100, chase' stimuli/chase.yaml
time_run 'h100, repeated read from L2' stimuli/repeated-read.yaml --platform h100 --set workload.passes=64
speed_target 5
time_run 'h100, add' stimuli/evict-first.yaml
speed_target 5
time_run 'rtx-4060ti, cold copy' stimuli/cold-copy.yaml --set 'workload.bytes=64 MiB'
speed_target 5
