// What the system's archives expect of a recent C library, in terms of glibc 2.28. Only `make dist` links this in.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

// Says that there may be threads, which is always safe.
char __libc_single_threaded = 0;

// On x86-64 and arm64 the kernel's structure is the library's.
static int status_at(int folder, const char *path, void *status, int flags) {
  return (int)syscall(SYS_newfstatat, folder, path, status, flags);
}
int fstatat(int folder, const char *path, struct stat *status, int flags) { return status_at(folder, path, status, flags); }
int stat(const char *path, struct stat *status) { return status_at(AT_FDCWD, path, status, 0); }
int stat64(const char *path, struct stat64 *status) { return status_at(AT_FDCWD, path, status, 0); }
int lstat(const char *path, struct stat *status) { return status_at(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW); }
int lstat64(const char *path, struct stat64 *status) { return status_at(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW); }
int fstat(int file, struct stat *status) { return (int)syscall(SYS_fstat, file, status); }
int fstat64(int file, struct stat64 *status) { return (int)syscall(SYS_fstat, file, status); }

void arc4random_buf(void *buffer, size_t count) {
  const size_t most = 256;
  for (size_t done = 0; done < count; done += most) {
    if (getentropy((char *)buffer + done, count - done < most ? count - done : most) != 0) abort();
  }
}

uint32_t arc4random(void) {
  uint32_t number;
  arc4random_buf(&number, sizeof number);
  return number;
}

struct search {
  uintptr_t address;
  struct dl_find_object *result;
};

static int visit(struct dl_phdr_info *object, size_t size, void *context) {
  (void)size;
  struct search *search = context;
  struct dl_find_object found = {0};
  for (int index = 0; index < object->dlpi_phnum; index++) {
    const ElfW(Phdr) *part = &object->dlpi_phdr[index];
    uintptr_t start = object->dlpi_addr + part->p_vaddr;
    if (part->p_type == PT_GNU_EH_FRAME) found.dlfo_eh_frame = (void *)start;
    if (part->p_type == PT_LOAD && search->address - start < part->p_memsz) {
      found.dlfo_map_start = (void *)start;
      found.dlfo_map_end = (void *)(start + part->p_memsz);
    }
  }
  if (found.dlfo_map_end == NULL) return 0;
  *search->result = found;
  return 1;
}

// The unwinder asks it for the frame table of an address.
int _dl_find_object(void *address, struct dl_find_object *result) {
  struct search search = {(uintptr_t)address, result};
  return dl_iterate_phdr(visit, &search) ? 0 : -1;
}
