#!/bin/bash
# Makes a range of tiles on a Slurm cluster. Its arguments are those of `pfl tiles`, and the folder must be one that all
# nodes share:
#     sbatch --ntasks 64 examples/tiles.sbatch examples/endless.pfl --range -50,-50,49,49 -o world
# A job that runs out of time, or is requeued, goes on where it stopped.
#SBATCH --job-name=pfl-tiles
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=1
#SBATCH --time=4:00:00
#SBATCH --requeue
set -euo pipefail
pfl=${PFL:-pfl}

# Each task takes its share from Slurm's variables.
srun "$pfl" tiles "$@" --threads "${SLURM_CPUS_PER_TASK:-1}"
"$pfl" tiles "$@" --join
