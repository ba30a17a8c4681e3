# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# configure FOLDER [CMAKE_OPTION]...
configure() {
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B "$@" --log-level=WARNING
}

# build FOLDER [BUILD_OPTION]...
build() {
  cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# configure_tests FOLDER [CMAKE_OPTION]...
configure_tests() {
  configure "$@" -DATLASIM_TESTS=ON -DCMAKE_UNITY_BUILD=ON -DATLASIM_WERROR="${CI:-OFF}"
}
