#include "testbenches/kernels/test_data.h"

#include <cstring>

namespace atlasim {
namespace {

constexpr Bytes kBatchBytes = 64 * kKiB;

std::vector<std::byte> encoded(const Tensor& tensor, Bytes offset, Bytes bytes, const Values& values) {
  std::vector<std::byte> result(bytes);
  make_bytes(tensor, offset, result, values);
  return result;
}

}  // namespace

Values test_values(const Tensor& tensor, int bits) {
  return [seed = random_at(0, tensor.id), bits](Count first, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<double>(static_cast<std::int64_t>(random_at(seed, first + i)) >> (64 - bits));
    }
  };
}

Values after_stores(const Tensor& tensor, Values values, Count times) {
  if (tensor.atomic == Atomic::none) return values;
  return [&tensor, stored = std::move(values), times](Count first, std::span<double> sums) {
    const Bytes element = size_of(tensor.type);
    const std::vector<std::byte> operand = encoded(tensor, first * element, sums.size() * element, stored);
    std::vector<std::byte> memory(operand.size());
    for (Count i = 0; i < times; ++i) combine(tensor.atomic, tensor.type, memory.data(), operand.data(), memory.size());
    decode(tensor.type, memory.data(), sums);
  };
}

void make_bytes(const Tensor& tensor, Bytes offset, std::span<std::byte> bytes, const Values& values) {
  std::vector<double> elements(bytes.size() / size_of(tensor.type));
  values(offset / size_of(tensor.type), elements);
  encode(tensor.type, elements, bytes.data());
}

void fill_tensor(Chip& chip, const Tensor& tensor, const Values& values) {
  for (Bytes offset = 0; offset < tensor.bytes; offset += kBatchBytes) {
    chip.write(tensor.address + offset, encoded(tensor, offset, std::min(kBatchBytes, tensor.bytes - offset), values));
  }
}

void compare_bytes(const Tensor& tensor, Bytes offset, std::span<const std::byte> found, const Values& expected) {
  const std::vector<std::byte> wanted = encoded(tensor, offset, found.size(), expected);
  if (std::memcmp(wanted.data(), found.data(), found.size()) == 0) return;
  const Bytes wrong =
      round_down(static_cast<Bytes>(std::ranges::mismatch(wanted, found).in1 - wanted.begin()), size_of(tensor.type));
  std::array<double, 2> values{};
  decode(tensor.type, &found[wrong], {values.data(), 1});
  decode(tensor.type, &wanted[wrong], {&values[1], 1});
  throw WorkloadFault("wrong data at address {:#x}: element {} of {} is {}, and should be {}",
                      tensor.address + offset + wrong, (offset + wrong) / size_of(tensor.type), tensor.name, values[0],
                      values[1]);
}

Bytes compare_tensor(Chip& chip, const Tensor& tensor, const Values& expected) {
  std::vector<std::byte> found;
  for (Bytes offset = 0; offset < tensor.bytes; offset += kBatchBytes) {
    found.resize(std::min(kBatchBytes, tensor.bytes - offset));
    chip.read(tensor.address + offset, found);
    compare_bytes(tensor, offset, found, expected);
  }
  return tensor.bytes;
}

}  // namespace atlasim
