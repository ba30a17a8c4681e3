// Ascend C for atlasim: the names that kernels for Atlas A2 and A3 use. docs/ascend-c.md lists them.
#pragma once

#include "ascendc_entry.h"
#include "ascendc_legacy.h"
#include "ascendc_sort.h"
