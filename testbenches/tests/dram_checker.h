// Checks a log of DRAM commands against the JEDEC constraints. It shares nothing with the scheduler: that one
// works out the earliest legal times ahead, and this looks back at what has happened, rule by rule.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <istream>
#include <map>
#include <sstream>

#include "models/dram/dram_config.h"

namespace atlasim {

class DramChecker {
 public:
  struct Violation {
    std::string rule;
    std::string line;
    friend std::ostream& operator<<(std::ostream& out, const Violation& it) {
      return out << it.rule << " at " << it.line;
    }
  };

  DramChecker(const DramConfig& config, std::istream& log) : config_(config), t_(config.clocks) {
    while (std::getline(log, line_) && violations.size() < 10) {
      if (line_.starts_with('#')) continue;
      Count channel = 0;
      Entry entry;
      std::istringstream words(line_);
      require("syntax",
              !(words >> entry.clock >> channel >> entry.name >> entry.group >> entry.bank >> entry.row >> entry.column)
                   .fail());
      require("time order", entry.clock >= std::exchange(latest_, entry.clock));
      require("range", entry.group < config.bank_groups && entry.bank < config.banks_per_group &&
                           entry.row < config.rows && entry.column < config.row_size / config.burst_size);
      check(entry, channels_[channel]);
      ++commands[entry.name];
    }
  }

  std::vector<Violation> violations;
  std::map<std::string, Count> commands;

 private:
  struct Entry {
    Count clock = 0, group = 0, bank = 0, row = 0, column = 0;
    std::string name;
  };
  using BankId = std::pair<Count, Count>;
  struct Channel {
    std::map<std::string, std::map<BankId, Count>> last;  ///< The clock of each command's last use in each bank.
    std::map<BankId, Count> open_rows;
    std::map<BankId, Count> refreshes;
    std::deque<Count> activates;
  };
  enum class Scope : std::uint8_t { bank, group, other_banks, channel };

  void require(const std::string& rule, bool holds) {
    if (!holds) violations.push_back({rule, line_});
  }

  void check(const Entry& entry, Channel& channel) {
    const BankId bank{entry.group, entry.bank};
    const auto after = [&](const char* rule, const char* earlier, Scope scope, Count gap) {
      for (const auto& [other, clock] : channel.last[earlier]) {
        const bool applies = scope == Scope::channel || (scope == Scope::group && other.first == bank.first) ||
                             (scope == Scope::bank && other == bank) || (scope == Scope::other_banks && other != bank);
        if (applies && entry.clock < clock + gap) return require(rule, false);
      }
    };
    const Count write_data = t_.cwl + t_.burst;
    after("tRFC", "REF", Scope::channel, t_.rfc);
    after("tRFCpb", "REFPB", entry.name == "REF" ? Scope::channel : Scope::bank, t_.rfc_pb);
    if (entry.name == "ACT" || entry.name == "REFPB") {
      require("bank is closed", !channel.open_rows.contains(bank));
      after("tRP", "PRE", Scope::bank, t_.rp);
      after("tRC", "ACT", Scope::bank, t_.rc);
      after("tRRD_S", "ACT", Scope::channel, t_.rrd_s);
      after("tRRD_L", "ACT", Scope::group, t_.rrd_l);
      after("tRREFD", "REFPB", Scope::other_banks, t_.rrefd);
      channel.activates.push_back(entry.clock);
      if (channel.activates.size() == 5) {
        require("tFAW", entry.clock >= channel.activates.front() + t_.faw);
        channel.activates.pop_front();
      }
      if (entry.name == "ACT") channel.open_rows[bank] = entry.row;
      if (entry.name == "REFPB") ++channel.refreshes[bank];
    } else if (entry.name == "PRE") {
      require("bank is open", channel.open_rows.erase(bank) == 1);
      after("tRAS", "ACT", Scope::bank, t_.ras);
      after("tRTP", "RD", Scope::bank, t_.rtp);
      after("tWR", "WR", Scope::bank, write_data + t_.wr);
    } else if (entry.name == "RD" || entry.name == "WR") {
      require("row is open", channel.open_rows.contains(bank) && channel.open_rows[bank] == entry.row);
      for (const char* column : {"RD", "WR"}) {
        after("tCCD_S", column, Scope::channel, std::max(t_.ccd_s, t_.burst));
        after("tCCD_L", column, Scope::group, t_.ccd_l);
      }
      if (entry.name == "RD") {
        after("tRCDRD", "ACT", Scope::bank, t_.rcd_read);
        after("tWTR_S", "WR", Scope::channel, write_data + t_.wtr_s);
        after("tWTR_L", "WR", Scope::group, write_data + t_.wtr_l);
      } else {
        after("tRCDWR", "ACT", Scope::bank, t_.rcd_write);
        after("tRTW", "RD", Scope::channel, t_.rtw);
      }
      // JEDEC lets eight refreshes be put off.
      require("tREFI", config_.refresh == Refresh::none ||
                           entry.clock < (channel.refreshes[bank] + channel.refreshes[kAllBanks] + 9) * t_.refi);
    } else {
      require("known command", entry.name == "REF");
      require("all banks are closed", channel.open_rows.empty());
      after("tRP", "PRE", Scope::channel, t_.rp);
      after("tRC", "ACT", Scope::channel, t_.rc);
      ++channel.refreshes[kAllBanks];
    }
    channel.last[entry.name][bank] = entry.clock;
  }

  static constexpr BankId kAllBanks{kNever, kNever};

  DramConfig config_;
  BasicDramTiming<Count> t_;
  std::map<Count, Channel> channels_;
  std::string line_;
  Count latest_ = 0;
};

}  // namespace atlasim
