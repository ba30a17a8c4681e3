// The API on which GPU kernels are written: a warp is a coroutine that yields its operations.
#pragma once

#include <coroutine>
#include <utility>

#include "models/mte/copy_engine.h"

namespace atlasim {

inline constexpr Count kWarpLanes = 32;
inline constexpr Count kMaxBlockWarps = 32;

/// PTX's cache operators: cache at all levels, or only globally, in L2.
enum class LoadPath : std::uint8_t { ca, cg };
inline constexpr std::array<std::string_view, 2> kLoadPathNames{"ca", "cg"};

/// A warp goes on as soon as an access has been sent, and stalls only at `wait`.
struct WarpOp {
  enum class Kind : std::uint8_t { load, store, wait, barrier };

  Kind kind{};
  LoadPath path{};
  Transfer transfer{};
  std::byte* data = nullptr;  ///< The rows, packed; null when no real bytes move.

  /// `data` must last until the next `wait`.
  static WarpOp load(const Transfer& from, LoadPath path, std::byte* data = nullptr) {
    return {Kind::load, path, from, data};
  }
  /// `data` is free again at once. With `Attributes::atomic`, the store is an atomic.
  static WarpOp store(const Transfer& to, std::byte* data = nullptr) { return {Kind::store, {}, to, data}; }
  /// Until the warp's loads and atomics have their answers.
  static WarpOp wait() { return {Kind::wait}; }
  /// Until every warp of the grid is here with all its accesses done. The whole grid must be resident.
  static WarpOp barrier() { return {Kind::barrier}; }
};

/// What the lanes of a warp ask for together, when lane i takes `element` bytes at `first + i * stride`.
/// Lanes in the same or neighbouring sectors merge into one range, and so into one request a line.
inline Transfer coalesce(Address first, Count lanes, Bytes element, Bytes stride, Bytes sector, Attributes attributes) {
  if (stride <= sector) {
    return {.address = first, .row_bytes = (lanes - 1) * stride + element, .attributes = attributes};
  }
  return {.address = first, .row_bytes = element, .rows = lanes, .pitch = stride, .attributes = attributes};
}

/// The code between two operations runs at the simulated time of the first one's end, so it may read the clock.
class WarpProgram {
 public:
  struct promise_type {          // NOLINT(readability-identifier-naming): the language fixes the name.
    const WarpOp* op = nullptr;  ///< What was yielded lasts until the warp goes on.

    WarpProgram get_return_object() { return WarpProgram(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const WarpOp& next) {
      op = &next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { throw; }
  };

  WarpProgram() = default;
  WarpProgram(WarpProgram&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  WarpProgram& operator=(WarpProgram&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~WarpProgram() {
    if (handle_) handle_.destroy();
  }

  /// Starts to bring the warp's variables into the host's cache.
  void expect() const { prefetch<8>(handle_.address()); }
  /// The next operation, or null at the end.
  const WarpOp* next() {
    handle_.resume();
    return handle_.done() ? nullptr : handle_.promise().op;
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit WarpProgram(Handle handle) : handle_(handle) {}

  Handle handle_;
};

/// A launch. Blocks are dealt to the SMs in turn, so with no more blocks than SMs, block i runs on SM i.
struct Grid {
  Count blocks = 0;
  Count warps_per_block = 0;
  std::function<WarpProgram(Count block, Count warp)> kernel;
};

}  // namespace atlasim
