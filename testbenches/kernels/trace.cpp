// trace: a file of requests, straight into the memory system.
#include <fstream>

#include "testbenches/kernels/player_kernel.h"
#include "testbenches/traffic/trace_reader.h"

namespace atlasim {
namespace {

class TraceKernel final : public PlayerKernel {
 public:
  void declare(Schema& schema, const KernelSetting& setting) override {
    PlayerKernel::declare(schema, setting);
    folder_ = setting.folder;
    schema.text("file", file_, "The trace, relative to the workload file").required();
    schema.choice("format", format_, kTraceFormatNames, "The tool whose trace format this is");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    file_ = std::filesystem::absolute(folder_ / file_).string();
    std::error_code error;
    if (!std::filesystem::is_regular_file(file_, error) || !std::ifstream(file_)) {
      schema.refuse("file", "cannot read {}: {}", file_, error ? error.message() : "it must be a plain, readable file");
    }
    // Reading it all now costs little beside the run, and a bad last line then wastes none.
    const AccessSource source = accesses(platform.dram);
    if (!source()) schema.refuse("file", "{} holds no requests", file_);
    while (source()) {
    }
  }

 private:
  [[nodiscard]] AccessSource accesses(const DramConfig& dram) const override {
    auto file = std::make_shared<std::ifstream>(file_, std::ios::binary);
    return [file, reader = TraceReader(*file, {file_, format_, request_bytes(), memory_size(dram)}, dram)]() mutable {
      return reader.next();
    };
  }

  std::filesystem::path folder_;
  std::string file_;
  TraceFormat format_{};
};

const Kernels::Registration<TraceKernel> kTraceKernel("trace");

}  // namespace
}  // namespace atlasim
