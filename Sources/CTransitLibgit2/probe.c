// Shows that a libgit2 works: it makes a repository in the folder that is its argument, stores a blob and reads it back.
// Scripts/release-flags runs it before it trusts the archive that has the stand-ins of offline.c.
#include <git2.h>
#include <string.h>

int main(int count, char **arguments) {
  const char text[] = "probe";
  git_repository *repository;
  git_oid id;
  git_blob *blob;

  if (count != 2 || git_libgit2_init() < 0) return 1;
  if (git_repository_init(&repository, arguments[1], 1) < 0) return 1;
  if (git_blob_create_from_buffer(&id, repository, text, sizeof text) < 0) return 1;
  if (git_blob_lookup(&blob, repository, &id) < 0) return 1;
  return git_blob_rawsize(blob) != sizeof text || memcmp(git_blob_rawcontent(blob), text, sizeof text) != 0;
}
