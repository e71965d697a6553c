// Built into every program of the `threads` preset, since tests start some of
// them with an environment of their own.

// NOLINTBEGIN(readability-identifier-naming)

// Findings go to files, so that one in an agent fails `./dev check` even if the
// test that started the agent passes.
extern "C" const char* __tsan_default_options() {
  return "log_path=" BOARDBENCH_FINDINGS_DIR "/finding atexit_sleep_ms=0";
}

// Debian's gRPC, OpenSSL and Abseil are not instrumented. Each line ignores
// only what such a library does to its own memory.
extern "C" const char* __tsan_default_suppressions() {
  return
      // Their calls to malloc, memcpy and the like, on buffers that they guard
      // with atomic reference counts.
      "called_from_lib:libgrpc.so\n"
      "called_from_lib:libgpr.so\n"
      // The TLS buffers of a connection, which gRPC guards in the same way.
      "called_from_lib:libssl.so\n"
      "called_from_lib:libcrypto.so\n"
      // The table of time zones, which is published through a static's guard.
      "called_from_lib:libabsl_time_zone.so\n"
      // The pool of random numbers, which has a spin lock of its own.
      "called_from_lib:libabsl_random_internal_pool_urbg.so\n"
      // gRPC's own timer threads, which it leaves unjoined at exit.
      "thread:grpc_core::Thread::Thread\n"
      // absl::Mutex's deadlock detector, which has a spin lock of its own.
      "called_from_lib:libabsl_graphcycles_internal.so\n"
      // An error that gRPC shares between its threads, by such a count.
      "called_from_lib:libabsl_status.so\n"
      "race:absl::*::Status::Ref\n"
      "race:absl::*::Status::Unref\n"
      "race:absl::*::status_internal::Payload\n";
}

// NOLINTEND(readability-identifier-naming)
