// Stands in for a vendor's library. Like one, it has threads and thread-local
// data, and needs the parts of glibc that used to be separate libraries.
#include <math.h>
#include <pthread.h>
#include <time.h>

static __thread volatile double argument = 27;

static void* Work(void* result) {
  struct timespec now;
  if (clock_gettime(CLOCK_MONOTONIC, &now) == 0) {
    *(double*)result = cbrt(argument);
  }
  return NULL;
}

double CubeRootOf27(void) {
  double result = 0;
  pthread_t thread;
  if (pthread_create(&thread, NULL, Work, &result) == 0) {
    pthread_join(thread, NULL);
  }
  return result;
}
