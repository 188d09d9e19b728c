#!/bin/bash
# Splits a sweep over a Slurm job array. The arguments are those of `invar2d sweep`:
#
#   job=$(sbatch --parsable sweep.sbatch wave --seeds 1..100000 --input random)
#   sbatch --dependency="afterany:$job" --wrap 'invar2d merge runs/*.jsonl --junit sweep.xml'
#
# Flags before the script's name, such as --array=0-99 or --ntasks=4, change the number of shards.
# If time runs out, submit the same line again: each shard goes on where it stopped.
#
#SBATCH --job-name=invar2d-sweep
#SBATCH --array=0-7
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00
#SBATCH --requeue
set -euo pipefail

cpus=${SLURM_CPUS_PER_TASK:-1}
mkdir -p runs
# --wait=0 lets the other tasks finish when one has found a failure.
srun --cpus-per-task="$cpus" --kill-on-bad-exit=0 --wait=0 \
  invar2d sweep "$@" --threads "$cpus" --shard auto --out 'runs/{shard}.jsonl'
