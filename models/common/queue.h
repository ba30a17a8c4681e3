// A list that lives in its items, so that waiting allocates nothing.
#pragma once

#include <boost/intrusive/list.hpp>

namespace atlasim {

/// The base of something that can wait in one `Queue` at a time.
using Queued = boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

template <class Item>
using Queue = boost::intrusive::list<Item, boost::intrusive::constant_time_size<false>>;

}  // namespace atlasim
