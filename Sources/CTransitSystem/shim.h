// The few POSIX calls that Swift cannot import: macros, variadic functions and GNU extensions.
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

#ifdef __linux__
#include <linux/magic.h>
#include <malloc.h>
#include <sys/vfs.h>
// zlib takes and frees 256 KB for each object, and the heap would otherwise grow and shrink every time.
static inline void transit_keep_heap(void) {
#ifdef M_TOP_PAD
  mallopt(M_TOP_PAD, 1 << 20);
#endif
}
static inline int transit_is_on_local_disk(const char *path) {
  const unsigned zfs = 0x2fc12fc1;
  struct statfs status;
  if (statfs(path, &status) != 0) return 0;
  unsigned kind = (unsigned)status.f_type;
  return kind == EXT4_SUPER_MAGIC || kind == XFS_SUPER_MAGIC || kind == BTRFS_SUPER_MAGIC || kind == F2FS_SUPER_MAGIC ||
         kind == TMPFS_MAGIC || kind == OVERLAYFS_SUPER_MAGIC || kind == zfs;
}
extern void *memmem(const void *bytes, size_t count, const void *part, size_t length);
extern int syncfs(int descriptor);
extern int sync_file_range(int descriptor, off_t offset, off_t count, unsigned flags);
static inline void transit_start_flush(int descriptor) {
  const unsigned start_writing = 2;
  sync_file_range(descriptor, 0, 0, start_writing);
}
static inline int transit_flush(int descriptor) { return fsync(descriptor); }
static inline int transit_flush_file_system(int descriptor) { return syncfs(descriptor); }
extern int pipe2(int descriptors[2], int flags);
extern int wcwidth(wchar_t character);
extern char **environ;
static inline char **transit_environment(void) { return environ; }
static inline int transit_pipe(int descriptors[2]) { return pipe2(descriptors, O_CLOEXEC); }
static inline int transit_socket_pair(int descriptors[2]) {
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, descriptors);
}
static inline ssize_t transit_send(int socket, const void *bytes, size_t count) {
  return send(socket, bytes, count, MSG_NOSIGNAL);
}
static inline short transit_spawn_new_session(void) { return 0x80; }
static inline struct timespec transit_modified(const struct stat *status) { return status->st_mtim; }
static inline struct timespec transit_changed(const struct stat *status) { return status->st_ctim; }
#else
#include <crt_externs.h>
#include <xlocale.h>
static inline void transit_keep_heap(void) {}
static inline void transit_start_flush(int descriptor) {}
// Here fsync leaves the data in the drive's own cache. Not every file system can do better.
static inline int transit_flush(int descriptor) { return fcntl(descriptor, F_FULLFSYNC) == 0 ? 0 : fsync(descriptor); }
static inline int transit_flush_file_system(int descriptor) { return fsync_volume_np(descriptor, SYNC_VOLUME_FULLSYNC | SYNC_VOLUME_WAIT); }
static inline int transit_is_on_local_disk(const char *path) { return 0; }
static inline char **transit_environment(void) { return *_NSGetEnviron(); }
static inline int transit_close_on_exec(int result, int descriptors[2]) {
  if (result != 0) return result;
  fcntl(descriptors[0], F_SETFD, FD_CLOEXEC);
  fcntl(descriptors[1], F_SETFD, FD_CLOEXEC);
  return 0;
}
static inline int transit_pipe(int descriptors[2]) { return transit_close_on_exec(pipe(descriptors), descriptors); }
static inline int transit_socket_pair(int descriptors[2]) {
  int on = 1;
  if (transit_close_on_exec(socketpair(AF_UNIX, SOCK_STREAM, 0, descriptors), descriptors) != 0) return -1;
  setsockopt(descriptors[0], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return 0;
}
static inline ssize_t transit_send(int socket, const void *bytes, size_t count) { return send(socket, bytes, count, 0); }
static inline short transit_spawn_new_session(void) { return POSIX_SPAWN_SETSID; }
static inline struct timespec transit_modified(const struct stat *status) { return status->st_mtimespec; }
static inline struct timespec transit_changed(const struct stat *status) { return status->st_ctimespec; }
#endif

/// A child's input. Sending on the first end never blocks, and never raises SIGPIPE.
static inline int transit_input_pair(int descriptors[2]) {
  if (transit_socket_pair(descriptors) != 0) return -1;
  fcntl(descriptors[0], F_SETFL, O_NONBLOCK);
  return 0;
}

static inline const void *transit_find(const void *bytes, size_t count, const char *text) {
  return memmem(bytes, count, text, strlen(text));
}

static inline void transit_close_at_exec(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

/// A wait status as a shell reports it: the exit code, or 128 plus the signal.
static inline int transit_exit_code(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static inline int transit_window_size(int descriptor, struct winsize *size) {
  return ioctl(descriptor, TIOCGWINSZ, size);
}

// macOS, and Linux with glibc before 2.35, may lack the first.
static inline locale_t transit_utf8_locale(void) {
  locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  return locale ? locale : newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
}

static inline int transit_width(unsigned character, locale_t locale) {
  locale_t previous = uselocale(locale);
  int width = wcwidth((wchar_t)character);
  uselocale(previous);
  return width;
}
