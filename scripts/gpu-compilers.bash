# shellcheck shell=bash
# Offline compilers for GPUs, for scripts that run in the project's folder and source this. Call
# choose_kernels, and then each compile_ function writes into $work.
scripts/install-packages clang-15 libclc-15 rocm-device-libs intel-opencl-icd
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
scripts/kernel-source >"$work/all.cl"
mapfile -t every_feature < <(grep -oP '\bHAS_\K[A-Z_]+\b' "$work/all.cl" | sort -u | grep -vx LIGHTS)

# PACKAGE=VERSION. Prints its prefix.
conda_package() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/cltrace-${1/=/-}
  [[ -d $prefix/bin ]] || micromamba create -q -y -p "$prefix" -c conda-forge "$1" >&2
  echo "$prefix"
}

# ENTRY NODE_WIDTH LEAF_WIDTH COMPRESSED AOVS FEATURE...
choose_kernels() {
  options=(-cl-std=CL1.2 -cl-denorms-are-zero "-D$1" "-DNODE_WIDTH=$2" "-DLEAF_WIDTH=$3"
    "-DCOMPRESSED_NODES=$4" "-DAOV_COUNT=$5" -DPATH_WIDTH=1 -DCOUNT_VISITS=0 -DFEW_SHAPES=0)
  shift 5
  for feature in "${every_feature[@]}"; do
    options+=("-DHAS_$feature=$([[ " $* " == *" $feature "* ]] && echo 1 || echo 0)")
  done
}

# CLANG OPTION...
run_clang() {
  "$@" -x cl -O3 -S -w -Xclang -finclude-default-header "${options[@]}" "$work/all.cl"
}

# As the front end of some drivers.
compile_with_clang_5() {
  run_clang "$(conda_package clangdev=5.0.0)/bin/clang" -target nvptx64--nvidiacl -emit-llvm \
    -o "$work/old.ll"
}

compile_for_nvidia() {
  run_clang clang-15 -target nvptx64--nvidiacl -march=sm_80 -o "$work/nvidia.ptx" \
    -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc
}

# PROCESSOR
compile_for_amd() {
  run_clang clang-15 -target amdgcn-amd-amdhsa "-mcpu=$1" -o "$work/amd.s" \
    --rocm-device-lib-path="$(echo /usr/lib/*/amdgcn/bitcode)"
}

# DEVICE. It prints what spills.
compile_for_intel() {
  ocloc compile -file "$work/all.cl" -device "$1" -out_dir "$work/intel" -options "${options[*]}"
}
