# For the scripts that run real servers: a folder to work in, secrets, and servers that end with the script.
# shellcheck shell=bash

work=$(mktemp -d)
started=()
trap 'kill -KILL "${started[@]}" 2>/dev/null || true; wait 2>/dev/null; rm -rf "$work"' EXIT
RUNHOST_API_KEY=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
RUNHOST_ROOM_SECRET=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
export RUNHOST_API_KEY RUNHOST_ROOM_SECRET

# Sets RUNHOST to a release build of this checkout, unless it names a binary already.
build_runhost() {
  [ -n "${RUNHOST:-}" ] && return
  cargo build --release --locked -p runhost
  RUNHOST=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/release/runhost
}

# start NAME COMMAND...: runs a server on a free port, with its data in $work/NAME. Sets `url` and `pid`.
start() {
  local name=$1
  shift
  "$@" --port 0 --data "$work/$name" >"$work/$name.out" 2>"$work/$name.log" &
  pid=$!
  started+=("$pid")
  until url=$(sed -n 's/^listening on //p' "$work/$name.out" 2>/dev/null) && [ -n "$url" ]; do
    kill -0 "$pid" 2>/dev/null || { cat "$work/$name.log" >&2; return 1; }
    sleep 0.1
  done
}

# ask URL [CURL'S FLAGS]: a request with the API key.
ask() { curl --fail-with-body -sS -H "Authorization: Bearer $RUNHOST_API_KEY" "$@"; }

until_a_server_is_reachable() {
  until ask "$1/api/v1/servers" | jq -e '.servers | any(.reachable)' >/dev/null; do sleep 0.2; done
}

# check WHAT true|false: says which, and sets `failed` for the script to end with.
failed=0
# shellcheck disable=SC2034 # The scripts that source this read it.
check() { if [ "$2" = true ]; then echo "ok    $1"; else echo "FAIL  $1"; failed=1; fi; }
