// An initiator of one's own, with plain generic payloads, on the L2 and DRAM of an Atlas A2.
#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>

#include "platforms/chip_gateway.h"
#include "platforms/platform.h"

using namespace sc_core;

struct Initiator : sc_module {
  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};

  explicit Initiator(const sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_bw(this, &Initiator::on_backward);
    sc_spawn([this] { run(); });
  }

  void run() {
    std::string text = "hello, memory";
    std::string seen(text.size(), '?');
    sc_time delay;
    socket->transport_dbg(payload(tlm::TLM_WRITE_COMMAND, 0x1001, text));

    for (const char* attempt : {"miss", "hit"}) {
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the time that it refers to moves on.
      const sc_time start = sc_time_stamp();
      socket->b_transport(payload(tlm::TLM_READ_COMMAND, 0x1001, seen), delay);
      std::cout << "b_transport read \"" << seen << "\", a " << attempt << ", in " << sc_time_stamp() - start << '\n';
    }

    text = "world";
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    if (socket->nb_transport_fw(payload(tlm::TLM_WRITE_COMMAND, 0x1001, text), phase, delay) != tlm::TLM_COMPLETED) {
      wait(answered);
    }
    std::cout << "nb_transport wrote: " << transaction.get_response_string() << '\n';

    socket->transport_dbg(payload(tlm::TLM_READ_COMMAND, 0x1001, seen));
    std::cout << "transport_dbg read \"" << seen << "\"\n";
  }

  tlm::tlm_sync_enum on_backward(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase, sc_time& delay) {
    if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    answered.notify(delay);
    return tlm::TLM_COMPLETED;
  }

  tlm::tlm_generic_payload& payload(tlm::tlm_command command, std::uint64_t address, std::string& data) {
    transaction.set_command(command);
    transaction.set_address(address);
    transaction.set_data_ptr(reinterpret_cast<unsigned char*>(data.data()));
    transaction.set_data_length(data.size());
    transaction.set_streaming_width(data.size());
    transaction.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    return transaction;
  }

  tlm::tlm_generic_payload transaction;
  sc_event answered;
};

int sc_main(int /*argc*/, char** /*argv*/) {
  sc_set_time_resolution(1, SC_FS);  // A period of 1.8 GHz is not a whole number of picoseconds.
  const atlasim::Platform platform("atlas-a2");
  atlasim::Chip chip("chip", platform.config(), {.carries_data = true, .has_cores = false});
  atlasim::ChipGateway gateway("gateway", chip);
  Initiator initiator("initiator");
  initiator.socket.bind(gateway.socket);
  sc_start();
  return 0;
}
