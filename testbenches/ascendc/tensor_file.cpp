#include "testbenches/ascendc/tensor_file.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cstring>
#include <sstream>

#include "models/common/errors.h"
#include "testbenches/common/files.h"

namespace atlasim::ascendc {
namespace {

constexpr std::string_view kNumpyMagic = "\x93NUMPY";
constexpr Bytes kMaxNumpyHeader = 64 * kKiB;

bool is_numpy(const std::filesystem::path& path) { return boost::iequals(path.extension().string(), ".npy"); }

/// What lies between `open` and `close` after a key of NumPy's header.
std::string numpy_field(const std::string& header, const std::string& key, char open, char close) {
  const std::size_t at = header.find("'" + key + "'");
  const std::size_t start = at == std::string::npos ? at : header.find(open, at + key.size() + 2);
  return start == std::string::npos ? "" : header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

}  // namespace

TensorFile TensorFile::inspect(const std::filesystem::path& path) {
  std::error_code error;
  TensorFile file;
  file.bytes = std::filesystem::file_size(path, error);
  if (error) throw InputError("{} cannot be read: {}", path.string(), error.message());
  if (!is_numpy(path)) return file;

  std::string header(std::min(file.bytes, kMaxNumpyHeader), '\0');
  std::ifstream(path, std::ios::binary).read(header.data(), std::ssize(header));
  if (!header.starts_with(kNumpyMagic) || header.size() < 12) throw InputError("{} is not a NumPy file", path.string());
  const Bytes length_bytes = header[6] == 1 ? 2 : 4;
  std::memcpy(&file.start, &header[8], length_bytes);
  file.start += 8 + length_bytes;
  if (file.start > header.size()) throw InputError("{} is cut short", path.string());
  header.resize(file.start);
  file.bytes -= file.start;

  const std::string type = numpy_field(header, "descr", '\'', '\'');
  for (std::size_t i = 0; i < kTypeNames.size(); ++i) {
    if (type.size() == 3 && type[0] != '>' && type.ends_with(facts(static_cast<Type>(i)).in_numpy)) {
      file.type = static_cast<Type>(i);
    }
  }
  if (!file.type) {
    throw InputError("{} holds '{}'; allowed, little-endian: {}", path.string(), type, fmt::join(kTypeNames, ", "));
  }
  if (boost::contains(numpy_field(header, "fortran_order", ':', ','), "True")) {
    throw InputError("{} is in Fortran order; save it with numpy.ascontiguousarray", path.string());
  }
  std::istringstream sizes(boost::replace_all_copy(numpy_field(header, "shape", '(', ')'), ",", " "));
  for (Count size = 0; sizes >> size;) file.shape.push_back(size);
  if (file.shape.empty()) file.shape = {1};
  return file;
}

void TensorFile::read(const std::filesystem::path& path, std::span<char> elements) {
  std::ifstream stream(path, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(inspect(path).start));
  if (!stream.read(elements.data(), std::ssize(elements))) throw InputError("{} cannot be read", path.string());
}

void TensorFile::write(const std::filesystem::path& path, Type type, const std::vector<Count>& shape,
                       std::span<const char> elements) {
  std::ofstream stream = create_file(path);
  if (is_numpy(path)) {
    std::string header = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},), }}",
                                     facts(type).in_numpy, fmt::join(shape, ", "));
    header.resize(round_up(header.size() + 11, 64) - 11, ' ');
    header += '\n';
    stream << kNumpyMagic << '\1' << '\0' << static_cast<char>(header.size() % 256)
           << static_cast<char>(header.size() / 256) << header;
  }
  stream.write(elements.data(), std::ssize(elements));
  stream.close();
}

}  // namespace atlasim::ascendc
