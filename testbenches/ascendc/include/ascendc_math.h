// The library's functions, which a chip builds from several vector instructions. Each is timed as one
// instruction of as many cycles a repeat as its formula would take, an estimate. Scratch tensors are not used.
#pragma once

#include "ascendc_vector.h"

namespace AscendC {

// `cycles` is for 64 elements: all of these work in fp32.
#define ATLASIM_FUNCTION(Name, cycles, value)                                                                          \
  template <class T, auto... options>                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, Sim::At at = {}) {                   \
    Sim::map_first(                                                                                                    \
        at, #Name, Sim::formula<T>(cycles), count, [](auto, double a) { return value; }, dst, src);                    \
  }                                                                                                                    \
  template <class T, auto... options>                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, uint32_t count,         \
            Sim::At at = {}) {                                                                                         \
    Name(dst, src, count, at);                                                                                         \
  }                                                                                                                    \
  template <class T, auto... options>                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& = {}, Sim::At at = {}) { \
    Name(dst, src, src.GetSize(), at);                                                                                 \
  }
#define ATLASIM_FUNCTION_OF_TWO(Name, cycles, value)                                                             \
  template <class T, auto... options>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count,   \
            Sim::At at = {}) {                                                                                   \
    Sim::map_first(                                                                                              \
        at, #Name, Sim::formula<T>(cycles), count, [](auto, auto a, auto b) { return value; }, dst, src0, src1); \
  }                                                                                                              \
  template <class T, auto... options>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                   \
            const LocalTensor<uint8_t>&, uint32_t count, Sim::At at = {}) {                                      \
    Name(dst, src0, src1, count, at);                                                                            \
  }                                                                                                              \
  template <class T, auto... options>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                   \
            const LocalTensor<uint8_t>& = {}, Sim::At at = {}) {                                                 \
    Name(dst, src0, src1, src0.GetSize(), at);                                                                   \
  }
#define ATLASIM_FUNCTION_WITH_SCALAR(Name, cycles, value)                                                           \
  template <class T, auto... options>                                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Sim::Same<T> scalar, uint32_t count,              \
            Sim::At at = {}) {                                                                                      \
    Sim::map_first(                                                                                                 \
        at, #Name, Sim::formula<T>(cycles), count, [b = Sim::Wide<T>(scalar)](auto, auto a) { return value; }, dst, \
        src);                                                                                                       \
  }                                                                                                                 \
  template <class T, auto... options>                                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Sim::Same<T> scalar, const LocalTensor<uint8_t>&, \
            uint32_t count, Sim::At at = {}) {                                                                      \
    Name(dst, src, scalar, count, at);                                                                              \
  }                                                                                                                 \
  template <class T, auto... options>                                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, Sim::Same<T> scalar, \
            uint32_t count, Sim::At at = {}) {                                                                      \
    Name(dst, src, scalar, count, at);                                                                              \
  }

namespace Sim {
/// Each step of a formula waits for the last, so each pays a plain operation's latency.
template <class T>
constexpr Cost formula(Size cycles) {
  return {cycles * 4.0 / sizeof(T), cycles * 16};
}
template <class T>
inline constexpr T kDefault{};
inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
inline double faster_gelu_factor(double x) {
  const double clipped = std::fmin(std::fabs(0.7071 * x), 1.769) - 1.769;
  return (x + 1e-12) / std::fabs(x + 1e-12) * (0.5 - 0.1444 * clipped * clipped) + 0.5;
}
inline double gelu(double x) { return x * sigmoid(1.5957691216057308 * (x + 0.044715 * x * x * x)); }
}  // namespace Sim

ATLASIM_FUNCTION(Sigmoid, 7, Sim::sigmoid(a))
ATLASIM_FUNCTION(Silu, 6, a* Sim::sigmoid(a))
ATLASIM_FUNCTION(Tanh, 9, std::tanh(a))
ATLASIM_FUNCTION(Gelu, 13, Sim::gelu(a))
ATLASIM_FUNCTION(FasterGelu, 11, a* Sim::sigmoid(1.702 * a))
ATLASIM_FUNCTION(FasterGeluV2, 12, a* Sim::faster_gelu_factor(a))
ATLASIM_FUNCTION(Erf, 26, std::erf(a))
ATLASIM_FUNCTION(Erfc, 30, std::erfc(a))
ATLASIM_FUNCTION(Sin, 24, std::sin(a))
ATLASIM_FUNCTION(Cos, 24, std::cos(a))
ATLASIM_FUNCTION(Tan, 28, std::tan(a))
ATLASIM_FUNCTION(Asin, 32, std::asin(a))
ATLASIM_FUNCTION(Acos, 32, std::acos(a))
ATLASIM_FUNCTION(Atan, 32, std::atan(a))
ATLASIM_FUNCTION(Sinh, 8, std::sinh(a))
ATLASIM_FUNCTION(Cosh, 8, std::cosh(a))
ATLASIM_FUNCTION(Asinh, 10, std::asinh(a))
ATLASIM_FUNCTION(Acosh, 8, std::acosh(a))
ATLASIM_FUNCTION(Atanh, 8, std::atanh(a))
ATLASIM_FUNCTION(Lgamma, 60, std::lgamma(a))
ATLASIM_FUNCTION(Log, 2, std::log(a))
ATLASIM_FUNCTION(Log2, 3, std::log2(a))
ATLASIM_FUNCTION(Log10, 3, std::log10(a))
ATLASIM_FUNCTION(Floor, 1, std::floor(a))
ATLASIM_FUNCTION(Ceil, 1, std::ceil(a))
ATLASIM_FUNCTION(Round, 1, std::nearbyint(a))
ATLASIM_FUNCTION(Trunc, 1, std::trunc(a))
ATLASIM_FUNCTION(Frac, 2, a - std::trunc(a))
ATLASIM_FUNCTION(Sign, 5, (a > 0) - (a < 0))
ATLASIM_FUNCTION_OF_TWO(Power, 16, std::pow(double(a), double(b)))
ATLASIM_FUNCTION_OF_TWO(Fmod, 6, std::fmod(a, b))
ATLASIM_FUNCTION_OF_TWO(Xor, 2, a ^ b)
ATLASIM_FUNCTION_OF_TWO(GeGLU, 14, a* Sim::gelu(b))
ATLASIM_FUNCTION_OF_TWO(ReGlu, 2, b > 0 ? a * b : 0)
ATLASIM_FUNCTION_WITH_SCALAR(Power, 16, std::pow(double(a), double(b)))
ATLASIM_FUNCTION_WITH_SCALAR(ClampMax, 1, a < b ? a : b)
ATLASIM_FUNCTION_WITH_SCALAR(ClampMin, 1, a > b ? a : b)

template <class T, class U, bool = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, Sim::Same<U> scalar, const LocalTensor<uint8_t>&,
          uint32_t count, Sim::At at = {}) {
  Axpy(dst, src, scalar, count, at);
}
/// The form that sums a Taylor series, for precision.
template <class T, uint8_t terms, bool = false, class = std::enable_if_t<(terms > 1)>>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, Sim::At at = {}) {
  Sim::map_first(
      at, "Exp", Sim::formula<T>(3 * terms), count, [](auto, double a) { return std::exp(a); }, dst, src);
}
template <class T, uint8_t terms, bool = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, uint32_t count,
         Sim::At at = {}) {
  Exp<T, terms>(dst, src, count, at);
}
template <class T, bool = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, Sim::Same<T> beta, Sim::At at = {}) {
  Sim::map_first(
      at, "Swish", Sim::formula<T>(6), count, [b = float(beta)](auto, double a) { return a * Sim::sigmoid(a * b); },
      dst, src);
}
template <class T, bool = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            uint32_t count, Sim::At at = {}) {
  Sim::map_first(
      at, "SwiGLU", Sim::formula<T>(7), count,
      [beta](auto, double a, double b) { return a * b * Sim::sigmoid(b * beta); }, dst, src0, src1);
}
template <class T, bool = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            const LocalTensor<uint8_t>&, uint32_t count, Sim::At at = {}) {
  SwiGLU(dst, src0, src1, beta, count, at);
}

template <class T, bool = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
            const LocalTensor<uint8_t>& = {}, Sim::At at = {}) {
  SwiGLU(dst, src0, src1, beta, src0.GetSize(), at);
}

}  // namespace AscendC
