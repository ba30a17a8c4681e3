// C = A x B on cube cores.
#include <numeric>

#include "testbenches/kernels/common_keys.h"
#include "testbenches/kernels/matmul/walk.h"
#include "testbenches/kernels/test_data.h"

namespace atlasim {
namespace {

constexpr std::array<std::string_view, 4> kTemplateNames{"mdl", "norm", "special_mdl", "manual"};
constexpr std::array<std::string_view, 3> kLayoutNames{"kn", "nk", "zn"};
constexpr std::array<std::string_view, 2> kAxisNames{"m", "n"};
constexpr std::array<std::string_view, 5> kPreloadNames{"none", "m", "n", "k", "k_across"};

struct TilingKey {
  const char* name;
  Count Tiling::*field;
  Count most;
  const char* help;
};
constexpr auto kTilingKeys = std::to_array<TilingKey>({
    {"tiling.singleCoreM", &Tiling::single_m, kMaxExtent, "Rows of the rectangle of C that a core takes at a time"},
    {"tiling.singleCoreN", &Tiling::single_n, kMaxExtent, "Columns of that rectangle"},
    {"tiling.baseM", &Tiling::base_m, 1 << 14, "Rows of a block, which L0C sums"},
    {"tiling.baseN", &Tiling::base_n, 1 << 14, "Columns of a block"},
    {"tiling.baseK", &Tiling::base_k, 1 << 14, "K of one step"},
    {"tiling.stepM", &Tiling::step_m, 1 << 14, "Block rows that one fetch of A spans"},
    {"tiling.stepN", &Tiling::step_n, 1 << 14, "Block columns that one fetch of B spans"},
    {"tiling.stepKa", &Tiling::step_ka, 1 << 14, "Steps in one fetch of A"},
    {"tiling.stepKb", &Tiling::step_kb, 1 << 14, "Steps in one fetch of B"},
    {"tiling.depthA1", &Tiling::depth_a, 1 << 14, "Slices of A that L1 holds"},
    {"tiling.depthB1", &Tiling::depth_b, 1 << 14, "Slices of B that L1 holds"},
    {"tiling.dbL0C", &Tiling::db_l0c, 2, "Blocks that L0C holds"},
});

/// Small enough that any sum over K is exact in fp32.
constexpr int kMatmulValueBits = 3;

class MatmulKernel : public Kernel {
 public:
  void declare(Schema& schema, const KernelSetting& setting) override {
    schema.count("shape.m", plan_.m, {1, kMaxExtent}, "Rows of A and C").required();
    schema.count("shape.n", plan_.n, {1, kMaxExtent}, "Columns of B and C").required();
    schema.count("shape.k", plan_.k, {1, kMaxExtent}, "Columns of A, rows of B").required();
    has_one_type_ = setting.settings.contains("dtype");
    if (has_one_type_) {
      schema.choice("dtype", plan_.a_type, kDataTypeNames, "Type of A, B and C");
    } else {
      schema.choice("dtype.a", plan_.a_type, kDataTypeNames, "Type of A; `dtype: TYPE` sets all three").required();
      schema.choice("dtype.b", b_type_, kDataTypeNames, "Type of B, which must be A's, as it is by default");
      schema.choice("dtype.c", plan_.c_type, kDataTypeNames, "Type of C; by default A's, or int32 for int8");
    }
    schema.choice("b_layout", plan_.b_layout, kLayoutNames, "B is row-major, transposed, or fractal already");
    declare_cores(schema, cores_);
    schema.flag("bias", plan_.has_bias, "Adds a row of n values");
    schema.choice("template", plan_.schedule, kTemplateNames,
                  "manual is mdl's order at a hand-written kernel's scalar cost");
    for (const TilingKey& key : kTilingKeys) schema.count(key.name, plan_.tiling.*key.field, {1, key.most}, key.help);
    schema.count("tiling.singleCoreK", single_k_, {1, kMaxExtent}, "If given, it must equal k");
    schema.choice(
        "order", plan_.order, kAxisNames,
        "In a rectangle, m walks down a column of blocks first, n along a row; by default the tiling decides");
    schema.choice("deal.along", deal_.along, kAxisNames, "The axis along which rectangles are numbered first");
    schema.count("deal.band", deal_.band, {1, kMaxExtent},
                 "Rectangles along that axis before the next line; by default all");
    schema.flag("deal.snake", deal_.snakes, "Odd bands run backwards");
    schema.choice("preload", plan_.preload, kPreloadNames,
                  "What is fetched ahead: the next block's A or B, or the next K chunk");
    schema.flag("unit_flag", plan_.unit_flag, "The store trails the last multiply; by default only under norm");
    schema.flag("constant_tiling", plan_.constant_tiling,
                "The tiling is known at compile time, which saves scalar work");
    schema.flag("k_stagger", plan_.k_stagger, "Core c starts each block at K chunk c");
  }

  void resolve(const Schema& schema, const PlatformConfig& platform) override {
    resolve_cores(schema, platform, dies, CoreKind::cube, cores_);
    resolve_types(schema);
    for (const auto& shape : {std::vector{plan_.m, plan_.k}, {plan_.k, plan_.n}, {plan_.m, plan_.n}}) {
      resolve_extent(schema, "shape", shape);
    }
    if (single_k_ != 0 && single_k_ != plan_.k) {
      schema.refuse("tiling.singleCoreK", "must equal k = {}; K is not split between cores", plan_.k);
    }
    if (!schema.is_given("unit_flag")) plan_.unit_flag = plan_.schedule == MatmulTemplate::norm;
    plan_.choose_tiling(platform.core, cores_);
    if (const auto objection = plan_.objection(platform.core)) schema.refuse(objection->key, "{}", objection->reason);
    if (!schema.is_given("order")) plan_.order = plan_.default_order();

    const Count strip = strip_width(plan_.a_type);
    if (plan_.b_layout == Layout::zn &&
        std::gcd(plan_.tiling.base_n, std::min(plan_.tiling.single_n, round_up(plan_.n, kStripBytes))) % strip != 0) {
      schema.refuse("b_layout", "zn needs baseN and singleCoreN to be multiples of its {} columns a strip", strip);
    }
    const auto size = [](Tensor& tensor, DataType type, Count elements) {
      std::tie(tensor.type, tensor.bytes) = std::pair(type, elements * size_of(type));
    };
    size(a_, plan_.a_type, plan_.m * plan_.k);
    size(b_, plan_.a_type, plan_.k * (plan_.b_layout == Layout::zn ? round_up(plan_.n, strip) : plan_.n));
    size(c_, plan_.c_type, plan_.m * plan_.n);
    size(bias_, plan_.bias_type, plan_.has_bias ? plan_.n : 0);
    planned_writes = c_.bytes;
  }

  [[nodiscard]] std::vector<std::string> choosable_keys() const override {
    std::vector<std::string> keys{"order"};
    for (const TilingKey& key : kTilingKeys) {
      if (plan_.tiling.*key.field != 1) keys.emplace_back(key.name);
    }

    return keys;
  }

  void load_inputs(Chip& chip) override {
    for (const Tensor* tensor : {&a_, &b_, &bias_}) fill_tensor(chip, *tensor, test_values(*tensor, kMatmulValueBits));
  }

  void launch(Chip& chip, bool /*is_warmup*/) override {
    const auto matrix = [](const Tensor& tensor, Count row) {
      return MatrixInMemory{tensor.address, row * size_of(tensor.type), tensor.attributes()};
    };
    const Count b_row = plan_.b_layout == Layout::kn   ? plan_.n
                        : plan_.b_layout == Layout::nk ? plan_.k
                                                       : plan_.k * strip_width(b_.type);
    const MatmulOperands operands{matrix(a_, plan_.k), matrix(b_, b_row), matrix(c_, plan_.n), matrix(bias_, plan_.n)};
    chip.launch(CoreKind::cube, cores_, [this, operands](Program& program, Count core) {
      blame_workload(program, *this);
      start_matmul(program, plan_);
      Count taken = 0;
      issue_matmul(program, plan_, operands, core, [&] { return deal_.rectangle(plan_, core + taken++ * cores_); });
    });
  }

  Bytes check_outputs(Chip& chip) override {
    const auto all_of = [](const Tensor& tensor) {
      std::vector<double> values(tensor.bytes / size_of(tensor.type));
      test_values(tensor, kMatmulValueBits)(0, values);
      return values;
    };
    std::vector<double> c(plan_.m * plan_.n);
    const std::vector<double> bias = all_of(bias_);
    for (Count i = 0; plan_.has_bias && i < c.size(); ++i) c[i] = bias[i % plan_.n];
    multiply_add(c, all_of(a_), row_major_b(all_of(b_)), plan_.k);
    return compare_tensor(chip, c_, [&](Count first, std::span<double> values) {
      std::copy_n(&c[first], values.size(), values.begin());
    });
  }

 private:
  void resolve_types(const Schema& schema) {
    const bool is_whole = is_integer(plan_.a_type);
    if (is_whole && plan_.a_type != DataType::int8) {
      schema.refuse(has_one_type_ ? "dtype" : "dtype.a", "the cube takes fp16, bf16, fp32 or int8");
    }
    if (schema.is_given("dtype.b") && b_type_ != plan_.a_type) schema.refuse("dtype.b", "must be the same as dtype.a");
    b_type_ = plan_.a_type;
    if (!schema.is_given("dtype.c")) plan_.c_type = is_whole && !has_one_type_ ? DataType::int32 : plan_.a_type;
    plan_.bias_type = is_whole ? DataType::int32 : DataType::fp32;
  }

  [[nodiscard]] std::vector<double> row_major_b(std::vector<double> stored) const {
    if (plan_.b_layout == Layout::kn) return stored;
    // A transposed matrix is a fractal one with strips of one column.
    const Count strip = plan_.b_layout == Layout::zn ? strip_width(b_.type) : 1;
    std::vector<double> b(plan_.k * plan_.n);
    for (Count k = 0; k < plan_.k; ++k) {
      for (Count n = 0; n < plan_.n; ++n) b[k * plan_.n + n] = stored[(n / strip * plan_.k + k) * strip + n % strip];
    }
    return b;
  }

  Tensor& a_ = add_tensor("a");
  Tensor& b_ = add_tensor("b");
  Tensor& c_ = add_tensor("c");
  Tensor& bias_ = add_tensor("bias");
  MatmulPlan plan_;
  DataType b_type_{};
  bool has_one_type_ = false;
  Count single_k_ = 0;
  Count cores_ = 0;
  Deal deal_;
};

const Kernels::Registration<MatmulKernel> kMatmulKernel("matmul");

}  // namespace
}  // namespace atlasim
