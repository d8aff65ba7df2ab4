# shellcheck shell=bash
# What the release scripts share: the checkout, a scratch folder outside it, and a game's project.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Makes $scratch/game, whose programs are two of the runtime's examples. $1 says where the runtime comes from.
new_game() {
    mkdir -p "$scratch/game/src/bin"
    cp "$root"/runtime/examples/{first_flight,quick_start}.rs "$scratch/game/src/bin"
    cat >"$scratch/game/Cargo.toml" <<END
[package]
name = "game"
edition = "2024"

[dependencies]
navbake-runtime = { $1 }

[workspace]
END
}
