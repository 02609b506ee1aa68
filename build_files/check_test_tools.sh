#!/usr/bin/env bash
# The tests need a few system programs that conda-forge cannot supply, or that must be independent of it.
# As root on Debian or Ubuntu they are installed; elsewhere they are named.
set -euo pipefail

missing=()
need_program() { PATH=/usr/bin:/bin:/usr/local/bin command -v "$1" >/dev/null || missing+=("$2"); }
need_file() { compgen -G "$1" >/dev/null || missing+=("$2"); }

need_program Xvfb xvfb
need_program blender blender
need_program sbatch slurm-client
need_file /usr/sbin/slurmctld slurmctld
need_file /usr/sbin/slurmd slurmd
need_file /usr/sbin/munged munge
need_file /usr/lib/python3/dist-packages/numpy python3-numpy
need_file /usr/share/i18n/locales/de_DE locales
need_program exiftool libimage-exiftool-perl
need_file '/usr/share/glvnd/egl_vendor.d/*mesa*.json' libegl-mesa0
need_file '/usr/lib*/**/libGLX_mesa.so*' libglx-mesa0
need_file '/usr/lib*/**/dri/swrast_dri.so' libgl1-mesa-dri

[ ${#missing[@]} -eq 0 ] && exit 0
if ! command -v apt-get >/dev/null; then
  echo "Tests may fail without the programs that Debian calls: ${missing[*]}" >&2
elif [ "$(id -u)" -eq 0 ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
else
  echo "The tests need: sudo apt-get install ${missing[*]}" >&2
  exit 1
fi
