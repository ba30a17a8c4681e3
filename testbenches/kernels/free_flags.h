// Flags by which the last user of a buffer tells the next that it is free.
#pragma once

#include <bitset>

#include "models/core/program.h"

namespace atlasim {

/// A buffer starts out free, so the first claim waits for nothing.
class FreeFlags {
 public:
  FreeFlags(Program& program, Pipe from, Pipe to) : program_(program), from_(from), to_(to) {}

  void claim(Count id) {
    if (is_set_[id]) program_.wait_flag(from_, to_, id);
    is_set_[id] = false;
  }
  void release(Count id) {
    program_.set_flag(from_, to_, id);
    is_set_[id] = true;
  }
  /// Waits for the last releases, so that the flags balance.
  void finish() {
    for (Count id = 0; id < kFlagIds; ++id) claim(id);
  }

 private:
  Program& program_;
  Pipe from_;
  Pipe to_;
  std::bitset<kFlagIds> is_set_;
};

/// `to` waits for all that `from` has been given so far.
inline void hand_over(Program& program, Pipe from, Pipe to, Count id) {
  program.set_flag(from, to, id);
  program.wait_flag(from, to, id);
}

}  // namespace atlasim
