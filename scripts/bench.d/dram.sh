# shellcheck shell=bash disable=SC2154
# The bare DRAM controller on each pattern, and DRAMsim3 on the same requests.

for pattern in stimuli/dram/*.yaml; do
  section "hbm2-stack, $(basename "$pattern" .yaml)"
  "$atlasim" run "$pattern" --dram-trace dramsim3 --out "$scratch/export" >/dev/null
  time_run 'as a trace' "$(workload "{platform: hbm2-stack, kernel: trace, file: $scratch/export/dram.trace}")"
  time_run 'generated' "$pattern"
  if ((${#dramsim3[@]})); then
    ours=$mb_per_s
    timed "${dramsim3[@]}" --trace "$scratch/export/dram.trace" --cycles 200000 --output-dir "$scratch"
    row 'DRAMsim3, first 200 us' "$(jq '[.[] | .num_reads_done + .num_writes_done] | add * 64' "$scratch/dramsim3.json")"
    target 'times DRAMsim3 on this pattern' "$ours / $mb_per_s" '>= 10'
  fi
done

section 'traffic at scale'
time_run 'hbm2-stack, 10 x seq-read' stimuli/dram/seq-read.yaml --set workload.requests=5242880
time_run 'hbm2-stack, seq-read with the command log' stimuli/dram/seq-read.yaml --dram-commands
time_run 'atlas-a2, random-512' stimuli/dram/random-512.yaml --platform atlas-a2 --set workload.requests=655360
