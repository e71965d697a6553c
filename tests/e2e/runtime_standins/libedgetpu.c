// Stands in for libedgetpu.so.1. It computes nothing; see tflite_runtime/.
//
// STANDIN_TPUS has a letter for each device: p for PCIe, u for USB.
// STANDIN_TPU_FAULT is "busy", or "abort" as with a mismatched LiteRT.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct device {
  int type;
  const char* path;
};

static const char* setting(const char* name) {
  const char* value = getenv(name);
  return value ? value : "";
}

// As in the real one, every failure looks alike and `report` is never called.
void* tflite_plugin_create_delegate(char** keys, char** values, size_t count,
                                    void (*report)(const char*)) {
  const char* wanted = count > 0 && !strcmp(keys[0], "device") ? values[0] : "";
  const char* colon = strchr(wanted, ':');
  int skip = colon ? atoi(colon + 1) : 0;
  (void)report;
  if (!strcmp(setting("STANDIN_TPU_FAULT"), "busy")) return NULL;
  for (const char* tpu = setting("STANDIN_TPUS"); *tpu; ++tpu) {
    if ((!*wanted || *wanted == ':' || *wanted == *tpu) && skip-- == 0) return malloc(1);
  }
  return NULL;
}

void tflite_plugin_destroy_delegate(void* delegate) { free(delegate); }

struct device* edgetpu_list_devices(size_t* count) {
  const char* tpus = setting("STANDIN_TPUS");
  *count = strlen(tpus);
  if (*count == 0) return NULL;
  struct device* devices = calloc(*count, sizeof *devices);
  for (size_t i = 0; i < *count; ++i) devices[i] = (struct device){tpus[i] == 'u', "/dev/null"};
  return devices;
}

void edgetpu_free_devices(struct device* devices) { free(devices); }

const char* edgetpu_version(void) { return "BuildLabel(stand-in), RuntimeVersion(14)"; }

void standin_prepare(void) {
  if (strcmp(setting("STANDIN_TPU_FAULT"), "abort")) return;
  fputs("F port/stand_in.cc:1] Check failed: sizes differ\n", stderr);
  abort();
}
