// For a source's own `main`: the runtime calls round a launch.
#pragma once

#include <cstdlib>

#include "kernel_operator.h"

using aclError = int;
using aclrtStream = void*;
using aclrtContext = void*;
using aclFloat16 = uint16_t;
inline constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000;
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE
};

// There is one device, and a launch is over when it returns.
inline aclError aclInit(const char*) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtCreateContext(aclrtContext* context, int32_t) { return *context = atlasim_host, ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }
inline aclError aclrtCreateStream(aclrtStream* stream) { return *stream = atlasim_host, ACL_SUCCESS; }
inline aclError aclrtDestroyStream(aclrtStream) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeStream(aclrtStream) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }
inline const char* aclGetRecentErrMsg() { return nullptr; }
inline aclError aclrtMalloc(void** to, size_t bytes, aclrtMemMallocPolicy) {
  *to = atlasim_host->allocate(bytes);
  return *to != nullptr ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}
inline aclError aclrtFree(void*) { return ACL_SUCCESS; }
inline aclError aclrtMallocHost(void** to, size_t bytes) { return *to = std::calloc(bytes, 1), ACL_SUCCESS; }
inline aclError aclrtFreeHost(void* memory) { return std::free(memory), ACL_SUCCESS; }
inline aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind) {
  return bytes > room ? ACL_ERROR_INVALID_PARAM : (std::memmove(to, from, bytes), ACL_SUCCESS);
}
inline aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind,
                                 aclrtStream) {
  return aclrtMemcpy(to, room, from, bytes, kind);
}
inline aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
  return bytes > room ? ACL_ERROR_INVALID_PARAM : (std::memset(to, value, bytes), ACL_SUCCESS);
}
inline int memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
  return aclrtMemcpy(to, room, from, bytes, {});
}
inline float aclFloat16ToFloat(aclFloat16 bits) { return AscendC::Sim::bits_as<half>(bits); }
inline aclFloat16 aclFloatToFloat16(float value) { return AscendC::Sim::bits_as<aclFloat16>(half(value)); }
