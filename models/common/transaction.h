// The payload that travels between the models.
#pragma once

#include <array>
#include <string_view>
#include <tlm>
#include <vector>

#include "models/common/data_type.h"
#include "models/common/pool.h"
#include "models/common/prefetch.h"
#include "models/common/queue.h"
#include "models/common/wheel.h"

namespace atlasim {

/// Tensors are numbered from 1; 0 is traffic that belongs to none.
using TensorId = std::uint8_t;
inline constexpr std::size_t kTensorIds = 64;

/// No transaction is longer, or crosses a multiple of this size.
inline constexpr Bytes kMaxTransactionBytes = 4096;

enum class CacheMode : std::uint8_t { normal, disable, evict_first };
inline constexpr std::array<std::string_view, 3> kCacheModeNames{"normal", "disable", "evict_first"};

/// Where a read found its data.
enum class Served : std::uint8_t { near_hit, copy_hit, far_hit, miss, bypass };
inline constexpr std::array<std::string_view, 5> kServedNames{"near_hit", "copy_hit", "far_hit", "miss", "bypass"};
using BytesByServed = std::array<Bytes, kServedNames.size()>;

/// What an initiator says about an access, beyond address and length.
struct Attributes {
  TensorId tensor = 0;
  CacheMode cache = CacheMode::normal;
  Atomic atomic = Atomic::none;  ///< On a write: combine with memory in place of replacing it.
  DataType atomic_type = DataType::fp32;
  std::uint16_t prefetch_bytes = 0;  ///< On a miss, fetch at least this aligned range.
};

/// The number of a `Responder`.
using Entrance = std::uint16_t;

/// As a base, it fills the padding at the end of a payload, and so saves a line of the host's cache.
struct Scratch {
  std::uint32_t scratch = 0;  ///< For the module in which the transaction is waiting.
};

/// A generic payload with the models' own fields. Outside initiators send plain payloads to a `Gateway`.
struct alignas(kHostLine) Transaction : tlm::tlm_generic_payload, Scratch, Queued {
  Attributes attributes;
  Served served = Served::near_hit;
  std::uint8_t hops = 0;
  Cycle ready = 0;         ///< For the module in which the transaction is waiting.
  void* cookie = nullptr;  ///< For the initiator.
  std::array<Entrance, 8> way_back{};

  [[nodiscard]] Address address() const { return get_address(); }
  [[nodiscard]] Bytes bytes() const { return get_data_length(); }
  [[nodiscard]] std::byte* data() const { return reinterpret_cast<std::byte*>(get_data_ptr()); }
  void set_data(std::byte* data) { set_data_ptr(reinterpret_cast<unsigned char*>(data)); }
  [[nodiscard]] bool is_atomic() const { return attributes.atomic != Atomic::none; }
  [[nodiscard]] bool is_enabled(Bytes offset) const {
    return get_byte_enable_ptr() == nullptr || get_byte_enable_ptr()[offset] == TLM_BYTE_ENABLED;
  }
  /// The socket through which the transaction entered the module that now has it.
  [[nodiscard]] Entrance entrance() const { return way_back[hops - 1U]; }
  /// For initiators that have nowhere else to keep the data.
  std::vector<std::byte>& storage() {
    if (get_extension<Storage>() == nullptr) set_extension(new Storage);
    return get_extension<Storage>()->bytes;
  }

 private:
  struct Storage final : tlm::tlm_extension<Storage> {
    std::vector<std::byte> bytes;

    [[nodiscard]] tlm_extension_base* clone() const override { return new Storage(*this); }
    void copy_from(const tlm_extension_base& other) override { bytes = static_cast<const Storage&>(other).bytes; }
  };
};

/// The TLM memory manager of all transactions.
class TransactionPool : public tlm::tlm_mm_interface {
 public:
  /// The data pointer is a shared dummy until `set_data`, as a null one is illegal.
  [[gnu::noinline]] Transaction& make(tlm::tlm_command command, Address address, Bytes bytes,
                                      const Attributes& attributes) {
    Transaction& transaction = pool_.take();
    if (transaction.get_ref_count() == 0) [[unlikely]] {
      transaction.set_mm(this);
      transaction.acquire();
    }
    transaction.set_command(command);
    transaction.set_address(address);
    transaction.set_data(dummy_.data());
    transaction.set_data_length(static_cast<unsigned>(bytes));
    transaction.set_streaming_width(static_cast<unsigned>(bytes));
    transaction.set_byte_enable_ptr(nullptr);
    transaction.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    transaction.attributes = attributes;
    transaction.served = Served::near_hit;
    return transaction;
  }
  /// As `Transaction::release`, but the last user's reference stays for the next.
  void release(Transaction& transaction) {
    transaction.get_ref_count() == 1 ? pool_.give_back(transaction) : transaction.release();
  }
  void free(tlm::tlm_generic_payload* payload) override { pool_.give_back(*static_cast<Transaction*>(payload)); }
  [[nodiscard]] std::size_t in_use() const { return pool_.in_use(); }

 private:
  Pool<Transaction> pool_;
  std::array<std::byte, kMaxTransactionBytes> dummy_{};
};

}  // namespace atlasim
