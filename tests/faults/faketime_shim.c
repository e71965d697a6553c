// What libfaketime needs in order to run gRPC, and processes that get killed.

#include <dlfcn.h>
#include <errno.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { kArguments = 6, kBillion = 1000000000 };

static long (*next_syscall)(long, ...);

static struct timespec RealDate(const struct timespec* faked) {
  struct timespec faked_now;
  struct timespec real_now;
  clock_gettime(CLOCK_REALTIME, &faked_now);
  next_syscall(SYS_clock_gettime, CLOCK_REALTIME, &real_now);
  const long nanoseconds =
      faked->tv_nsec - faked_now.tv_nsec + real_now.tv_nsec + kBillion;
  const time_t seconds = faked->tv_sec - faked_now.tv_sec + real_now.tv_sec -
                         1 + nanoseconds / kBillion;
  return (struct timespec){seconds < 0 ? 0 : seconds, nanoseconds % kBillion};
}

// libfaketime does not see the dates that Abseil's locks pass to the kernel as
// timeouts, so under it gRPC's timers would be late or early for good. This
// turns them back into real dates.
long syscall(long number, ...) {
  if (next_syscall == NULL) *(void**)&next_syscall = dlsym(RTLD_NEXT, "syscall");
  void* with[kArguments];
  va_list list;
  va_start(list, number);
  for (int i = 0; i < kArguments; ++i) with[i] = va_arg(list, void*);
  va_end(list);
  struct timespec real;
  if (number == SYS_futex && ((long)with[1] & FUTEX_CLOCK_REALTIME) != 0 &&
      with[3] != NULL) {
    real = RealDate(with[3]);
    with[3] = &real;
  }
  return next_syscall(number, with[0], with[1], with[2], with[3], with[4],
                      with[5]);
}

// libfaketime shares a named semaphore with a process's children, who exit if
// it has gone with their parent. Refused one, it shares nothing. No other code
// here has a use for one.
sem_t* sem_open(const char* name, int flags, ...) {
  (void)name;
  (void)flags;
  errno = ENOSYS;
  return SEM_FAILED;
}
