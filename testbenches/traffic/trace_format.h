// The trace formats of DRAMsim3, Ramulator and DRAMSys.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace atlasim {

enum class TraceFormat : std::uint8_t { dramsim3, ramulator, dramsys };
inline constexpr std::array<std::string_view, 3> kTraceFormatNames{"dramsim3", "ramulator", "dramsys"};

}  // namespace atlasim
