// Preloaded into the runner, it opens libcuda.so.1 as a back end does, and
// prints what it sees from inside that process.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static const char* FileOf(void* symbol) {
  Dl_info found;
  return dladdr(symbol, &found) ? found.dli_fname : "";
}

__attribute__((constructor)) static void Testify(void) {
  char name[16] = "";
  prctl(PR_GET_NAME, name);
  printf("process\t%s\n", name);
  printf("glibc\t%s\n", gnu_get_libc_version());
  printf("libc\t%s\n", FileOf(gnu_get_libc_version));
  printf("page\t%ld\n", sysconf(_SC_PAGESIZE));
  for (char** variable = environ; *variable != NULL; ++variable) {
    printf("variable\t%s\n", *variable);
  }

  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  double (*function)(void) = driver ? dlsym(driver, "CubeRootOf27") : NULL;
  if (function != NULL) {
    printf("driver\t%s\nanswer\t%g\n", FileOf(function), function());
  } else {
    printf("error\t%s\n", dlerror());
  }
}
