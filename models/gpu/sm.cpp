#include "models/gpu/sm.h"

namespace atlasim {

Sm::Sm(const sc_core::sc_module_name& name, Context& context, const GpuConfig& config, CacheCommons& l1s)
    : sc_module(name),
      cached_loads("cached_loads", context, config.load_unit(), {l1s.config.line_size, l1s.config.line_size}),
      loads("loads", context, config.load_unit(), {l1s.config.line_size, l1s.config.line_size}),
      stores("stores", context, config.store_unit(), {l1s.config.line_size, l1s.config.line_size}),
      context_(context),
      pipeline_cycles_(context.cycles(config.l1_latency)),
      l1_("l1", l1s, {.half = CacheBank::kNoHome, .lines = l1s.config.capacity / l1s.config.line_size}) {
  context.connect(cached_loads.port, l1_.from_cores);
  for (CopyEngine* engine : {&cached_loads, &loads, &stores}) {
    engine->on_sent = [this](Copy& copy) { advance(*static_cast<Access&>(copy).warp); };
    engine->on_done = [this](Copy& copy) { finish(static_cast<Access&>(copy)); };
  }
}

void Sm::begin(Cycle at) {
  start_ = end_ = at;
  l1_.drop_copies();
  for (CopyEngine* engine : {&cached_loads, &loads, &stores}) engine->reset_counters();
}

void Sm::start_block(const Grid& grid, Count block, Cycle at) {
  // Hardware gives no order among a block's warps, and which of two neighbours goes first decides who hits.
  std::array<Count, kMaxBlockWarps> order{};
  for (Count i = 0; i < grid.warps_per_block; ++i) {
    order[i] = i;
    std::swap(order[i], order[random_at(block, i) % (i + 1)]);
  }
  Block& resident = blocks_.take();
  resident.running_warps = grid.warps_per_block;
  for (Count i = 0; i < grid.warps_per_block; ++i) {
    Warp& warp = warps_.take();
    warp.program = grid.kernel(block, order[i]);
    warp.block = &resident;
    context_.wheel.schedule<&Sm::advance>(this, warp, at);
  }
  warps_signal_.set(context_.wheel.now(), resident_warps());
}

void Sm::advance(Warp& warp) {
  warp.op = warp.program.next();
  const bool is_access =
      warp.op != nullptr && (warp.op->kind == WarpOp::Kind::load || warp.op->kind == WarpOp::Kind::store);
  is_access ? submit(warp) : stall(warp);
}

void Sm::submit(Warp& warp) {
  const WarpOp& op = *warp.op;
  Access& access = accesses_.take();
  access.warp = &warp;
  access.transfer = op.transfer;
  access.is_write = op.kind == WarpOp::Kind::store;
  access.data = op.data;
  if (access.is_write && op.data != nullptr) {
    // A store outlives the warp's registers.
    access.stored.assign(op.data, op.data + op.transfer.bytes());
    access.data = access.stored.data();
  }
  ++(access.is_awaited() ? warp.open_accesses : open_stores_);
  CopyEngine& load_unit = op.path == LoadPath::ca ? cached_loads : loads;
  (access.is_write ? stores : load_unit).submit(access);
}

void Sm::finish(Access& access) {
  const Cycle now = context_.wheel.now();
  if (access.is_awaited()) {
    Warp& warp = *access.warp;
    warp.answered = now + pipeline_cycles_;
    if (--warp.open_accesses == 0 && warp.is_stalled) stall(warp);
  } else {
    --open_stores_;
    end_ = now;
    report_arrivals();
  }
  accesses_.give_back(access);
}

/// A wait, a barrier and the warp's end all start by waiting for its answers.
void Sm::stall(Warp& warp) {
  warp.is_stalled = warp.open_accesses > 0;
  if (warp.is_stalled) return;
  warp.program.expect();
  context_.wheel.schedule<&Sm::leave_stall>(this, warp, warp.answered);
}

void Sm::leave_stall(Warp& warp) {
  if (warp.op == nullptr) {
    retire(warp);
  } else if (warp.op->kind == WarpOp::Kind::barrier) {
    at_barrier_.push_back(warp);
    ++unreported_arrivals_;
    report_arrivals();
  } else {
    advance(warp);
  }
}

void Sm::report_arrivals() {
  for (; open_stores_ == 0 && unreported_arrivals_ > 0; --unreported_arrivals_) on_barrier();
}

void Sm::release_barrier(Cycle at) {
  at_barrier_.clear_and_dispose([&](Warp* warp) { context_.wheel.schedule<&Sm::advance>(this, *warp, at); });
}

void Sm::retire(Warp& warp) {
  end_ = context_.wheel.now();
  Block& block = *warp.block;
  warp.program = {};
  warps_.give_back(warp);
  if (--block.running_warps > 0) return;
  blocks_.give_back(block);
  warps_signal_.set(end_, resident_warps());
  on_block_end();
}

void Sm::expose(Probes& probes, const std::string& name) {
  probes.signals.push_back({name + ".warps", &warps_signal_, Probes::Kind::level, Probes::Detail::instruction});
  cached_loads.expose(probes, name + ".cached_loads");
  loads.expose(probes, name + ".loads");
  stores.expose(probes, name + ".stores");
}

}  // namespace atlasim
