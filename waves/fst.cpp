#include "waves/fst.h"

#include <algorithm>  // Boost.Process 1.74 uses it without including it.
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/search_path.hpp>

#include "models/common/errors.h"

namespace atlasim {
namespace {

boost::filesystem::path fst_converter() { return boost::process::search_path("vcd2fst"); }

}  // namespace

void require_fst_converter() {
  if (fst_converter().empty()) throw InputError("FST needs vcd2fst, which is not on the PATH; it comes with GTKWave");
}

void convert_to_fst(const std::filesystem::path& vcd, const std::filesystem::path& fst) {
  boost::process::child converter(fst_converter(), "--vcdname", vcd.string(), "--fstname", fst.string());
  converter.wait();
  if (converter.exit_code() != 0) throw std::runtime_error("vcd2fst could not write " + fst.string());
}

}  // namespace atlasim
