// A disk that can fill up and lose power, for the files under $FAULT_DISK.
//
// Each sync copies what it makes durable into $FAULT_SHADOW, from which
// faulty_disk.py rebuilds the folder after a power cut:
//
//   files/INODE    a file's synced bytes
//   pins/INODE     a hard link to it, so that its number is not used again
//   folders/PATH   a folder's synced entries, as "INODE NAME" (0 for a folder)
//
// Empty files there switch faults on: full, lying, trap-before and trap-after.
// With quota too, it is the user's share of the disk that is full.

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

// Small, so that a full disk tears most records.
enum { kBlockBytes = 64 };

typedef struct {
  char text[PATH_MAX];
} Path;

static Path InShadow(const char* folder, const char* name) {
  Path path;
  if (snprintf(path.text, PATH_MAX, "%s/%s/%s", getenv("FAULT_SHADOW"), folder,
               name) >= PATH_MAX) {
    abort();
  }
  return path;
}

static Path Numbered(const char* folder, ino_t inode) {
  char name[32];
  snprintf(name, sizeof name, "%llu", (unsigned long long)inode);
  return InShadow(folder, name);
}

static bool IsOn(const char* fault) {
  const int error = errno;
  const bool on = access(InShadow(".", fault).text, F_OK) == 0;
  errno = error;
  return on;
}

static Path Handle(int fd) {
  Path path;
  snprintf(path.text, PATH_MAX, "/proc/self/fd/%d", fd);
  return path;
}

static Path PathOf(int fd) {
  Path path = {""};
  if (readlink(Handle(fd).text, path.text, PATH_MAX - 1) < 0) path.text[0] = 0;
  return path;
}

// The rest of a path on the disk, else null.
static const char* OnDisk(const char* path) {
  const char* disk = getenv("FAULT_DISK");
  const size_t length = disk == NULL ? 0 : strlen(disk);
  if (length == 0 || strncmp(path, disk, length) != 0) return NULL;
  return path[length] == '/' || path[length] == 0 ? path + length : NULL;
}

static void CopyFile(int fd, FILE* copy) {
  // Closing a second descriptor would drop SQLite's locks. Its files are
  // readable as they are.
  const bool readable = (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY;
  const int source =
      readable ? fd : open(Handle(fd).text, O_RDONLY | O_CLOEXEC);
  char buffer[1 << 14];
  ssize_t count = 0;
  for (off_t at = 0; (count = pread(source, buffer, sizeof buffer, at)) > 0;
       at += count) {
    fwrite(buffer, 1, (size_t)count, copy);
  }
  if (!readable) close(source);
}

// Returns the inode, or 0 if the file has gone.
static ino_t Pin(int folder, const char* name) {
  const Path fresh = InShadow(".", "pin");
  struct stat info;
  unlink(fresh.text);
  if (linkat(folder, name, AT_FDCWD, fresh.text, AT_SYMLINK_FOLLOW) != 0 ||
      stat(fresh.text, &info) != 0) {
    return 0;
  }
  rename(fresh.text, Numbered("pins", info.st_ino).text);
  return info.st_ino;
}

static void ListFolder(const char* path, FILE* copy) {
  DIR* folder = opendir(path);
  if (folder == NULL) return;
  for (const struct dirent* entry; (entry = readdir(folder)) != NULL;) {
    if (entry->d_name[0] == '.') continue;
    const ino_t inode =
        entry->d_type == DT_REG ? Pin(dirfd(folder), entry->d_name) : 0;
    if (inode != 0 || entry->d_type == DT_DIR)
      fprintf(copy, "%llu %s\n", (unsigned long long)inode, entry->d_name);
  }
  closedir(folder);
}

static void Remember(int fd, const char* path) {
  const int lock =
      open(InShadow(".", "lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  while (flock(lock, LOCK_EX) != 0 && errno == EINTR) {
  }
  const Path fresh = InShadow(".", "copy");
  FILE* copy = fopen(fresh.text, "we");
  struct stat info;
  if (copy == NULL || fstat(fd, &info) != 0) abort();
  Path target = Numbered("files", info.st_ino);
  if (S_ISDIR(info.st_mode)) {
    Path name;
    snprintf(name.text, NAME_MAX, "disk%s", OnDisk(path));
    for (char* slash; (slash = strchr(name.text, '/')) != NULL;) *slash = '%';
    target = InShadow("folders", name.text);
    ListFolder(path, copy);
  } else {
    Pin(AT_FDCWD, Handle(fd).text);
    CopyFile(fd, copy);
  }
  if (fclose(copy) != 0 || rename(fresh.text, target.text) != 0) abort();
  flock(lock, LOCK_UN);
  close(lock);
}

// The harness sees "sprung" and kills the process. Its other threads go on
// until then, and would give away anything that is not yet durable.
static void PassTrap(const char* trap) {
  if (rename(InShadow(".", trap).text, InShadow(".", "sprung").text) != 0)
    return;
  while (IsOn("sprung")) usleep(5000);
}

int fsync(int fd) {
  const Path path = PathOf(fd);
  if (OnDisk(path.text) == NULL) return 0;
  PassTrap("trap-before");
  if (!IsOn("lying")) Remember(fd, path.text);
  PassTrap("trap-after");
  return 0;
}

int fdatasync(int fd) { return fsync(fd); }

// On a full disk a file may only fill its last block. `offset` is negative for
// the descriptor's own.
static size_t Allowed(int fd, size_t count, off_t offset) {
  struct stat info;
  if (!IsOn("full") || fstat(fd, &info) != 0 || !S_ISREG(info.st_mode) ||
      OnDisk(PathOf(fd).text) == NULL) {
    return count;
  }
  if (offset < 0) {
    const bool appends = (fcntl(fd, F_GETFL) & O_APPEND) != 0;
    offset = appends ? info.st_size : lseek(fd, 0, SEEK_CUR);
  }
  const off_t end = (info.st_size + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  const size_t room = offset < end ? (size_t)(end - offset) : 0;
  return count < room ? count : room;
}

static int NoSpace(void) {
  errno = IsOn("quota") ? EDQUOT : ENOSPC;
  return -1;
}

ssize_t write(int fd, const void* bytes, size_t count) {
  const size_t allowed = Allowed(fd, count, -1);
  return allowed == 0 && count > 0 ? NoSpace()
                                   : NEXT(write)(fd, bytes, allowed);
}

ssize_t pwrite64(int fd, const void* bytes, size_t count, off64_t offset) {
  const size_t allowed = Allowed(fd, count, offset);
  return allowed == 0 && count > 0 ? NoSpace()
                                   : NEXT(pwrite64)(fd, bytes, allowed, offset);
}

ssize_t pwrite(int fd, const void* bytes, size_t count, off_t offset) {
  return pwrite64(fd, bytes, count, offset);
}

int mkdir(const char* path, mode_t mode) {
  if (OnDisk(path) != NULL && IsOn("full") && access(path, F_OK) != 0)
    return NoSpace();
  return NEXT(mkdir)(path, mode);
}

int statvfs(const char* path, struct statvfs* info) {
  const int result = NEXT(statvfs)(path, info);
  if (result == 0 && OnDisk(path) != NULL && IsOn("full") && !IsOn("quota"))
    info->f_bavail = info->f_bfree = 0;
  return result;
}
