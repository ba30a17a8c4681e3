// Ascend C for atlasim: the names that kernels for Atlas A2 and A3 use. docs/ascend-c-support.md lists them.
#pragma once

#include "ascendc_compare.h"
#include "ascendc_cube.h"
#include "ascendc_entry.h"
#include "ascendc_fixpipe.h"
#include "ascendc_legacy.h"
#include "ascendc_math.h"
#include "ascendc_matmul.h"
#include "ascendc_rearrange.h"
#include "ascendc_reduce.h"
#include "ascendc_softmax.h"
#include "ascendc_sort.h"
#include "ascendc_vector.h"
