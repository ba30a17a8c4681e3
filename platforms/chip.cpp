#include "platforms/chip.h"

#include "models/common/errors.h"

namespace atlasim {
namespace {

constexpr std::size_t kMaxListedCores = 4;

/// A core's requests never span lines, however small the lines are made.
CoreConfig fitted_to_lines(CoreConfig core, Bytes line_size) {
  core.request_sizes = {std::min(core.request_sizes.least, line_size), std::min(core.request_sizes.most, line_size)};
  return core;
}

}  // namespace

Chip::Chip(const sc_core::sc_module_name& name, const PlatformConfig& platform, const ChipOptions& options)
    : sc_module(name),
      config(platform),
      context(config.clock, PageTable(config.paging, config.dies, config.dram.capacity()), options.carries_data,
              options.bind),
      core_config_(fitted_to_lines(config.core, config.l2.line_size)),
      debug_port_("debug", context.wheel, [](Transaction&, Cycle) {}) {
  for (Count die = 0; die < config.dies; ++die) {
    dies.emplace_back(fmt::format("die{}", die).c_str(), context, config, die);
  }
  dies[0].attach(debug_port_, Die::kHomeHalf);
  if (config.dies == 2) {
    die_link.emplace("die_link", context, config.die_link_rate / config.clock.hertz,
                     context.cycles(config.die_link_latency));
    for (Count die = 0; die < 2; ++die) {
      Link::Lane& lane = die_link->add_lane(die);
      context.connect(dies[die].fabric->add_output(), lane.entrance);
      dies[1 - die].attach(lane.exit, Die::kHomeHalf);
    }
  }
  if (options.has_cores && config.family == Family::atlas) {
    add_cores(CoreKind::cube);
    add_cores(CoreKind::vector);
  }
  if (options.has_cores && config.family == Family::gpu) {
    gpu.emplace("gpu", context, config.gpu, config.l2, config.launch.latency);
    for (Count sm = 0; sm < gpu->sms.size(); ++sm) {
      for (Requester* port : gpu->sms[sm].ports()) dies[0].attach(*port, gpu->half_of(sm));
    }
  }
}

void Chip::add_cores(CoreKind kind) {
  const Count per_die = config.core.cores(kind);
  for (Count number = 0; number < config.dies * per_die; ++number) {
    const AiCore& core =
        cores(kind).emplace_back(fmt::format("{}{}", name_of(kind), number).c_str(), context, core_config_, kind);
    for (const Pipe pipe : kAllPipes) {
      if (CopyEngine* engine = core.engine(pipe)) dies[number / per_die].attach(engine->port, half_of(kind, number));
    }
  }
}

Count Chip::half_of(CoreKind kind, Count core) const {
  return core / (kind == CoreKind::cube ? 1 : config.core.vectors_per_core) % config.core.ai_cores % config.l2.halves;
}

void Chip::launch(CoreKind kind, Count count, const std::function<void(Program&, Count)>& kernel) {
  const auto times = [](Count n, Duration each) {
    return Duration{static_cast<double>(n) * each.value, each.in_cycles};
  };
  // Each die starts its own cores.
  const Count per_die = config.core.cores(kind);
  const Count others = std::min(count, per_die) - 1;
  const Cycle first = context.wheel.now() + context.cycles(config.launch.latency) +
                      context.cycles(times(others, config.launch.setup_per_core));
  for (Count core = 0; core < count; ++core) {
    const auto run = [this, kernel, core, crowding = times(others, config.launch.start_per_core)](Program& program) {
      program.work(config.core.start_times[static_cast<std::size_t>(program.kind())]);
      program.work(crowding);
      kernel(program, core);
    };
    cores(kind).at(core).launch(run, first + context.cycles(times(core % per_die, config.launch.per_core)));
  }
}

void Chip::read(Address address, std::span<std::byte> bytes) {
  debug(tlm::TLM_READ_COMMAND, address, bytes.data(), bytes.size());
}

void Chip::write(Address address, std::span<const std::byte> bytes) {
  // A generic payload has no pointer to constant data; a write only reads through it.
  debug(tlm::TLM_WRITE_COMMAND, address, const_cast<std::byte*>(bytes.data()), bytes.size());
}

void Chip::debug(tlm::tlm_command command, Address address, std::byte* data, Bytes bytes) {
  const Bytes unit = config.has_l2() ? config.l2.line_size : kMaxTransactionBytes;
  for (Bytes done = 0; done < bytes;) {
    const Bytes piece = std::min(bytes - done, unit - (address + done) % unit);
    Transaction& transaction = context.transactions.make(command, context.pages.translate(address + done), piece, {});
    transaction.set_data(data + done);
    debug_port_.debug(transaction);
    transaction.release();
    done += piece;
  }
}

void Chip::run() {
  context.wheel.run();
  std::string waits;
  std::size_t stuck = 0;
  for (const auto& kind : cores_) {
    for (const AiCore& core : kind) {
      if (core.is_running() && ++stuck <= kMaxListedCores) waits += core.describe_waits();
    }
  }
  if (stuck > kMaxListedCores) waits += fmt::format("\n  and {} more cores", stuck - kMaxListedCores);
  if (stuck > 0) throw WorkloadFault("deadlock:{}", waits);
  if (gpu) gpu->check_finished();
  if (context.transactions.in_use() != 0) {
    throw std::logic_error(fmt::format("{} requests were never answered", context.transactions.in_use()));
  }
  settle();
}

void Chip::reset_counters() {
  epoch_ = context.wheel.now();
  for (Die& die : dies) {
    die.dram.reset_counters();
    if (die.l2) die.l2->reset_counters();
  }
  if (die_link) die_link->reset_counters();
}

void Chip::settle() {
  for (Die& die : dies) die.dram.settle();
}

}  // namespace atlasim
