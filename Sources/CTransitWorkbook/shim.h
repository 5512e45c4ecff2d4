// A workbook is XML files in a zip archive. These let minizip read an archive that is in memory.
#include <expat.h>
#include <minizip/unzip.h>
#include <string.h>

typedef struct {
  const unsigned char *bytes;
  ZPOS64_T count, position;
} transit_zip_memory;

static inline voidpf transit_zip_begin(voidpf memory, const void *name, int mode) { return memory; }
static inline int transit_zip_succeed(voidpf memory, voidpf stream) { return 0; }
static inline ZPOS64_T transit_zip_tell(voidpf memory, voidpf stream) { return ((transit_zip_memory *)memory)->position; }

static inline uLong transit_zip_read(voidpf memory, voidpf stream, void *buffer, uLong wanted) {
  transit_zip_memory *zip = memory;
  uLong count = wanted < zip->count - zip->position ? wanted : zip->count - zip->position;
  memcpy(buffer, zip->bytes + zip->position, count);
  zip->position += count;
  return count;
}

static inline long transit_zip_seek(voidpf memory, voidpf stream, ZPOS64_T offset, int origin) {
  transit_zip_memory *zip = memory;
  ZPOS64_T start = origin == ZLIB_FILEFUNC_SEEK_CUR ? zip->position : origin == ZLIB_FILEFUNC_SEEK_END ? zip->count : 0;
  if (offset > zip->count - start) return -1;
  zip->position = start + offset;
  return 0;
}

static inline unzFile transit_zip_open(transit_zip_memory *memory) {
  zlib_filefunc64_def calls = {
      .zopen64_file = transit_zip_begin,  .zread_file = transit_zip_read,     .ztell64_file = transit_zip_tell,
      .zseek64_file = transit_zip_seek,   .zclose_file = transit_zip_succeed, .zerror_file = transit_zip_succeed,
      .opaque = memory};
  return unzOpen2_64("", &calls);
}
