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
for platform in a800 fermi; do
  time_run "$platform, cold copy" stimuli/cold-copy.yaml --set 'workload.bytes=64 MiB' --platform "$platform"
  speed_target 5
done
time_run 'h100, walk' stimuli/walk.yaml --set workload.warmup_passes=0 --set workload.passes=8
speed_target 5
time_run 'h100, atomics' stimuli/atomic-conflicts.yaml
time_run 'h100, add, --waves' stimuli/evict-first.yaml --waves
time_run 'h100, add, --check-data' stimuli/evict-first.yaml --check-data
