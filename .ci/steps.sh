# shellcheck shell=bash
# Runs checks to the end, so that one run shows every failure.
failed_steps=()

# step NAME COMMAND...
step() {
  local name=$1 start=$SECONDS
  shift
  echo "== $name"
  "$@" || failed_steps+=("$name")
  echo "== $name took $((SECONDS - start)) s"
}

finish_steps() {
  ((${#failed_steps[@]} > 0)) || return 0
  printf 'FAILED: %s\n' "${failed_steps[@]}" >&2
  return 1
}

# install_node_packages FOLDER
install_node_packages() {
  npm --prefix "$1" ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel error
}
