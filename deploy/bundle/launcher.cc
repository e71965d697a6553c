// Stands in bin/ for a program of the same name in libexec/boardbench/, and
// becomes that program on a glibc that is new enough for it.
//
// Such a program loads the host's libraries (a GPU driver, name services), so
// it cannot be static. The environment stays as it is, since LD_LIBRARY_PATH
// would force our glibc on the host's own programs too. This runs before every
// round: it is static, and reads three small files at most.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace boardbench {
namespace {

#if defined(__aarch64__)
constexpr char kHostLoader[] = "/lib/ld-linux-aarch64.so.1";
constexpr char kTegraFolders[] =
    ":/usr/lib/aarch64-linux-gnu/tegra:/usr/lib/aarch64-linux-gnu/nvidia";
#else
constexpr char kHostLoader[] = "/lib64/ld-linux-x86-64.so.2";
constexpr char kTegraFolders[] = "";
#endif

// Empty if the file cannot be read.
std::string Contents(const char* path) {
  const int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return "";
  struct stat file {};
  std::string bytes(fstat(fd, &file) == 0 ? file.st_size : 0, '\0');
  const ssize_t size = read(fd, bytes.data(), bytes.size());
  close(fd);
  bytes.resize(size < 0 ? 0 : size);
  return bytes;
}

// From the text of the loader's --version, which saves running it. Loaders
// before 2.33 have no such text, nor has musl's: they count as 0.0.
std::pair<int, int> HostGlibc() {
  constexpr std::string_view kLabel = " release version ";
  const std::string loader = Contents(kHostLoader);
  const size_t label = loader.find(kLabel);
  if (label == std::string::npos) return {0, 0};
  char* rest = nullptr;
  const auto major = std::strtol(&loader[label + kLabel.size()], &rest, 10);
  return {major, *rest == '.' ? std::strtol(rest + 1, nullptr, 10) : 0};
}

// What our loader searches before the host's ld.so.cache.
std::string LibraryPath() {
  // The loader expands this itself, so the folder's name may hold a colon.
  std::string path = "$ORIGIN";
  // --library-path replaces the variable.
  const char* chosen = std::getenv("LD_LIBRARY_PATH");
  if (chosen != nullptr && *chosen != '\0') path.append(":").append(chosen);
  // The rest must not hide what the cache knows.
  const std::string cache = Contents("/etc/ld.so.cache");
  if (cache.find("/libcuda.so.1") == std::string::npos) path += kTegraFolders;
  // Built into many loaders, but not into Debian's.
  if (cache.empty()) path += ":/lib64:/usr/lib64";
  return path;
}

int Launch(int argc, char** argv) {
  std::string self(PATH_MAX, '\0');
  const ssize_t size = readlink("/proc/self/exe", self.data(), self.size());
  if (size <= 0) {
    std::perror("boardbench needs /proc mounted: /proc/self/exe");
    return 127;
  }
  self.resize(size);
  const std::string name = self.substr(self.rfind('/') + 1);
  const std::string folder =
      self.substr(0, self.rfind('/')) + "/../libexec/boardbench/";
  const std::string program = folder + name;
  std::string started = program;

  if (HostGlibc() >= std::pair(__GLIBC__, __GLIBC_MINOR__)) {
    execv(program.c_str(), argv);
  } else {
    // A link to the loader that bears the program's name, for ps and top.
    started = folder + "loader/" + name;
    const std::string libraries = LibraryPath();
    std::vector<const char*> command = {started.c_str(), "--library-path",
                                        libraries.c_str(), program.c_str()};
    command.insert(command.end(), argv + 1, argv + argc + 1);
    execv(started.c_str(), const_cast<char**>(command.data()));
  }
  std::fprintf(stderr,
               "%s: cannot start %s: %s; keep bin/ and libexec/ together as "
               "they were unpacked, and link to a program instead of copying "
               "it\n",
               name.c_str(), started.c_str(), std::strerror(errno));
  return 127;
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) { return boardbench::Launch(argc, argv); }
