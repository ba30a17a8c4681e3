// The TLM-2.0 base protocol, watched on every socket of running platforms.
#include "platforms/yaml.h"
#include "testbenches/run/simulation.h"
#include "testbenches/tests/protocol_monitor.h"
#include "testbenches/tests/support.h"

namespace atlasim::test {
namespace {

/// Queues of one everywhere, and a cache so small that dirty lines leave all the time.
constexpr const char* kChoked =
    "l2: {capacity: 64 KiB, banks: 4, ways: 2, queue_depth: 1, misses: 1, far_requests: 1}, "
    "dram: {stacks: 1, channels: 1, read_queue: 1, write_queue: 1, write_response: written}";

Json simulate_text(const std::string& text, const Binder& bind) {
  const YamlFile file = YamlFile::parse(text, "workload");
  return simulate(Experiment({file.flatten(file.root), "workload", "", "", {}}), {true, "", {}, bind});
}

void expect_lawful(const std::string& platform, const std::string& workload) {
  for (const bool is_choked : {false, true}) {
    const std::string text =
        fmt::format("{{platform: {{base: {}, {}}}, {}}}", platform, is_choked ? kChoked : "", workload);
    const std::string watched = in_child([&] {
      ProtocolMonitors monitors;
      const Json result = simulate_text(text, monitors.binder());
      const ProtocolReport& report = monitors.report;
      EXPECT_EQ(report.violations, 0) << report.first_violation;
      EXPECT_EQ(report.open, 0);
      EXPECT_GT(report.transactions, 1000);
      EXPECT_TRUE(!is_choked || report.held > report.transactions / 10) << report.held << " of " << report.transactions;
      return result.dump();
    });
    EXPECT_CONTAINS(watched, "compared_bytes");
    EXPECT_EQ(watched, in_child([&] { return simulate_text(text, bind_directly).dump(); }))
        << "monitors changed " << text;
  }
}

TEST(Protocol, AtlasA2Add) {
  expect_lawful("atlas-a2", "kernel: add, dtype: fp16, shape: [96, 1500], x_columns: 500, cache: {y: disable}");
}

TEST(Protocol, AtlasA2Matmul) {
  expect_lawful("atlas-a2", "kernel: matmul, shape: {m: 200, n: 300, k: 100}, dtype: {a: fp16, b: fp16, c: fp32}");
}

TEST(Protocol, AtlasA3AcrossDies) {
  expect_lawful("atlas-a3",
                "kernel: stream, op: copy, atomic: true, dtype: fp32, shape: [96, 1000], dies: 2, "
                "placement: {x: die1, z: die0}");
}

TEST(Protocol, GpuCopy) {
  expect_lawful("h100", "kernel: copy, bytes: 200 KiB, source_shift: 4, destination_shift: 12, prefetch: 256");
}

/// A target that never answers, and an initiator that does not wait for it.
struct Impatient : sc_core::sc_module {
  Impatient(const sc_core::sc_module_name& name, const Binder& bind) : sc_module(name) {
    bind(requester.socket, responder.socket);
  }
  Wheel wheel{"wheel", {}};
  Requester requester{"requester", wheel, [](Transaction&, Cycle) {}};
  Responder responder{"responder", wheel, [](Transaction&, Cycle&) { return Reception::held; }};
};

TEST(Protocol, MonitorSeesASecondRequestBeforeEndReq) {
  const std::string violation = in_child([] {
    ProtocolMonitors monitors;
    Impatient pair("pair", monitors.binder());
    pair.wheel.run();
    TransactionPool pool;
    for (const Address address : {0, 64}) {
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      sc_core::sc_time delay;
      pair.requester.socket->nb_transport_fw(pool.make(tlm::TLM_READ_COMMAND, address, 64, {}), phase, delay);
    }
    return monitors.report.first_violation;
  });
  EXPECT_EQ(violation, "pair.requester: the request exclusion rule was broken");
}

}  // namespace
}  // namespace atlasim::test
