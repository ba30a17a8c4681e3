// Makes AddressSanitizer work with SystemC's coroutines.
//
// SystemC announces each switch of stack, but gives the main stack as null. After that the sanitizer cannot clean up
// behind an exception, and reports errors that are none. This fills in the true bounds.
#ifdef __SANITIZE_ADDRESS__

#include <dlfcn.h>
#include <pthread.h>
#include <sanitizer/lsan_interface.h>

#include <cstddef>
#include <set>
#include <tuple>

extern "C" [[gnu::no_sanitize_address]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom,
                                                                            std::size_t size) {
  static const auto announce =
      reinterpret_cast<decltype(&__sanitizer_start_switch_fiber)>(dlsym(RTLD_NEXT, "__sanitizer_start_switch_fiber"));
  static const auto main_stack = [] {
    pthread_attr_t attributes;
    std::pair<void*, std::size_t> stack;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &stack.first, &stack.second);
    pthread_attr_destroy(&attributes);
    return stack;
  }();
  static std::set<const void*> coroutine_stacks;
  if (bottom == nullptr) {
    std::tie(bottom, size) = main_stack;
  } else if (coroutine_stacks.insert(bottom).second) {
    __lsan_register_root_region(bottom, size);  // What a waiting kernel still holds is no leak.
  }
  announce(fake_stack, bottom, size);
}

#endif
