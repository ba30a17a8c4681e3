// Inputs for `--check-data`, and the comparison of outputs with a reference.
#pragma once

#include "testbenches/kernels/kernel.h"

namespace atlasim {

/// Fills its second argument with the values of a tensor's elements, from the first argument on.
using Values = std::function<void(Count, std::span<double>)>;

/// Seeded integers of `bits` bits. Sums of them are exact in every type and in any order, so outputs
/// can be compared bit for bit.
Values test_values(const Tensor& tensor, int bits = 6);

/// What an output that starts as zeros holds once `values` has been stored to it `times` times.
/// Atomic adds of one operand round alike in any order.
Values after_stores(const Tensor& tensor, Values values, Count times);

/// Fills `bytes`, which stands for the tensor's bytes from `offset` on.
void make_bytes(const Tensor& tensor, Bytes offset, std::span<std::byte> bytes, const Values& values);
void fill_tensor(Chip& chip, const Tensor& tensor, const Values& values);
/// Compares `found`, which stands for the tensor's bytes from `offset` on. Throws `WorkloadFault`.
void compare_bytes(const Tensor& tensor, Bytes offset, std::span<const std::byte> found, const Values& expected);
/// Compares the whole tensor, as the memory system now holds it, and returns its size.
Bytes compare_tensor(Chip& chip, const Tensor& tensor, const Values& expected);

}  // namespace atlasim
