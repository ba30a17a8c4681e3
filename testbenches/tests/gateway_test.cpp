// Plain generic payloads, against a plain array; and the library's examples, built outside the tree.
#include <tlm_utils/simple_initiator_socket.h>

#include <random>

#include "platforms/chip_gateway.h"
#include "platforms/platform.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// Runs `script` in a thread of an initiator, and answers each response late.
class OutsideInitiator : public sc_core::sc_module {
 public:
  using Payload = tlm::tlm_generic_payload;

  OutsideInitiator(const sc_core::sc_module_name& name, const std::function<void(OutsideInitiator&)>& script)
      : sc_module(name) {
    socket.register_nb_transport_bw(this, &OutsideInitiator::on_backward);
    sc_core::sc_spawn([this, script] {
      script(*this);
      has_finished = true;
    });
    sc_core::sc_spawn([this] { end_responses(); });
  }

  /// Returns once the request has been taken.
  void begin(Payload& payload) {
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay(3, sc_core::SC_NS);
    if (socket->nb_transport_fw(payload, phase, delay) == tlm::TLM_COMPLETED) return;
    ++open_;
    wait(taken_);
  }
  void drain() {
    while (open_ > 0) wait(ended_);
  }
  void expect(bool condition, const std::string& what) {
    if (!condition && faults.size() < 200) faults += what + "; ";
  }

  tlm_utils::simple_initiator_socket<OutsideInitiator> socket{"socket"};
  std::string faults;
  bool has_finished = false;

 private:
  tlm::tlm_sync_enum on_backward(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    if (phase == tlm::BEGIN_RESP) expect(std::exchange(response_, &payload) == nullptr, "two responses are open");
    (phase == tlm::END_REQ ? taken_ : answered_).notify(delay);
    return tlm::TLM_ACCEPTED;
  }
  void end_responses() {
    for (;;) {
      wait(answered_);
      wait(7, sc_core::SC_NS);
      tlm::tlm_phase phase = tlm::END_RESP;
      sc_core::sc_time delay;
      socket->nb_transport_fw(*std::exchange(response_, nullptr), phase, delay);
      --open_;
      ended_.notify();
    }
  }

  int open_ = 0;
  Payload* response_ = nullptr;
  sc_core::sc_event taken_, answered_, ended_;
};

std::string faults_on(const std::string& preset, const std::function<void(OutsideInitiator&, Bytes memory)>& script) {
  return in_child([&] {
    const Platform platform(preset);
    Chip chip("chip", platform.config(), {.carries_data = true, .has_cores = false});
    ChipGateway gateway("gateway", chip);
    OutsideInitiator initiator("initiator", [&](OutsideInitiator& self) {
      script(self, platform.config().dies * platform.config().dram.capacity());
    });
    initiator.socket.bind(gateway.socket);
    sc_core::sc_start();
    initiator.expect(initiator.has_finished && chip.context.transactions.in_use() == 0, "it hung");
    return initiator.faults;
  });
}

void aim(tlm::tlm_generic_payload& payload, bool is_write, Address address, std::vector<unsigned char>& data) {
  payload.set_command(is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload.set_address(address);
  payload.set_data_ptr(data.data());
  payload.set_data_length(data.size());
  payload.set_streaming_width(data.size());
}

void access_at_random(OutsideInitiator& initiator, Bytes memory) {
  constexpr Bytes kWindow = 16 * kKiB;
  const Address base = memory / 2 - kWindow / 2;  // With two dies, across the border between them.
  std::vector<unsigned char> model(kWindow);
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    std::vector<unsigned char> data(1 + random() % 1500);
    std::vector<unsigned char> enables(1 + random() % 9);
    for (unsigned char& byte : data) byte = random();
    for (unsigned char& byte : enables) byte = random() % 3 == 0 ? TLM_BYTE_DISABLED : TLM_BYTE_ENABLED;
    const Bytes offset = random() % (kWindow - data.size());
    const bool is_write = random() % 2 == 0;
    const bool is_debug = round % 3 == 0;
    tlm::tlm_generic_payload payload;
    aim(payload, is_write, base + offset, data);
    if (!is_debug && random() % 4 == 0) payload.set_streaming_width(1 + random() % data.size());
    if (!is_debug && random() % 4 == 0) {
      payload.set_byte_enable_ptr(enables.data());
      payload.set_byte_enable_length(enables.size());
    }

    std::vector<unsigned char> wanted = data;
    for (Bytes i = 0; i < data.size(); ++i) {
      if (payload.get_byte_enable_ptr() != nullptr && enables[i % enables.size()] == TLM_BYTE_DISABLED) continue;
      unsigned char& held = model[offset + i % payload.get_streaming_width()];
      is_write ? held = data[i] : wanted[i] = held;
    }
    sc_core::sc_time delay;
    if (is_debug) {
      initiator.expect(initiator.socket->transport_dbg(payload) == data.size(), "a short debug access");
    } else {
      round % 3 == 1 ? initiator.socket->b_transport(payload, delay) : initiator.begin(payload);
      initiator.drain();
      initiator.expect(payload.is_response_ok(), "an error");
    }
    initiator.expect(data == wanted, fmt::format("wrong data in round {}", round));
  }
}

TEST(Gateway, BehavesAsAnArrayOfBytes) {
  for (const char* preset : {"atlas-a2", "atlas-a3", "h100", "hbm2-stack"}) {
    EXPECT_EQ(faults_on(preset, access_at_random), "") << preset;
  }
}

TEST(Gateway, OverlapsRequests) {
  const auto script = [](OutsideInitiator& initiator, Bytes /*memory*/) {
    std::vector<unsigned char> data(512);
    std::array<tlm::tlm_generic_payload, 40> payloads;
    sc_core::sc_time delay;
    aim(payloads[0], false, kGiB, data);
    initiator.socket->b_transport(payloads[0], delay);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the time that it refers to moves on.
    const sc_core::sc_time one = sc_core::sc_time_stamp();
    for (Count i = 0; i < payloads.size(); ++i) {
      aim(payloads[i], false, i * data.size(), data);
      initiator.begin(payloads[i]);
    }
    initiator.drain();
    initiator.expect(one > sc_core::sc_time(50, sc_core::SC_NS), "a miss is too quick");
    initiator.expect(sc_core::sc_time_stamp() < 10 * one, "misses do not overlap");
  };
  EXPECT_EQ(faults_on("atlas-a2", script), "");
}

TEST(Gateway, RefusesWhatLiesOutsideMemory) {
  const auto script = [](OutsideInitiator& initiator, Bytes memory) {
    std::vector<unsigned char> data(8);
    sc_core::sc_time delay;
    for (const Address address : {memory - 8, memory - 7, memory, ~Address{0} - 3}) {
      const auto status = address == memory - 8 ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE;
      std::array<tlm::tlm_generic_payload, 2> payloads;
      for (auto& payload : payloads) aim(payload, true, address, data);
      initiator.socket->b_transport(payloads[0], delay);
      initiator.begin(payloads[1]);
      initiator.drain();
      for (auto& payload : payloads) {
        initiator.expect(payload.get_response_status() == status, payload.get_response_string());
      }
      initiator.expect(initiator.socket->transport_dbg(payloads[0]) == (address < memory ? memory - address : 0),
                       "debug count");
    }
  };
  EXPECT_EQ(faults_on("atlas-a2", script), "");
}

TEST(Library, ExamplesBuildAgainstTheInstalledPackage) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the installed library would need the sanitizers too";
#endif
  const Scratch scratch;
  std::filesystem::copy(source_file("testbenches/examples"), scratch / "examples");
  for (const Arguments& command :
       {Arguments{"cmake", "--install", build_folder(), "--prefix", scratch / "prefix"},
        {"cmake", "-S", "examples", "-B", "build", "-DCMAKE_PREFIX_PATH=" + (scratch / "prefix").string()},
        {"cmake", "--build", "build"}}) {
    const Outcome outcome = scratch.execute(command);
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
  const std::string said = scratch.execute({"build/own_initiator"}).out;
  EXPECT_CONTAINS(said, "b_transport read \"hello, memory\", a hit");
  EXPECT_CONTAINS(said, "nb_transport wrote: TLM_OK_RESPONSE");
  EXPECT_CONTAINS(said, "transport_dbg read \"world, memory\"");

  // Of four passes, the last three can each find at most the half that fits.
  const auto hit_rate = [&](const char* policy) {
    const std::string out = scratch.execute({"build/own_policy", policy}).out;
    return std::stod(out.substr(out.find("hit rate ") + 9));
  };
  EXPECT_LT(hit_rate("lru"), 0.05);
  EXPECT_NEAR(hit_rate("most_recent"), 0.75 * 0.5, 0.05);
}

}  // namespace
}  // namespace atlasim::test
