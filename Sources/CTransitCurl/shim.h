// libcurl, loaded on first use. Linking it would have every command load its thirty libraries.
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>

/// Looks up a function. Swift cannot call the variadic ones, so those have a wrapper for each type of argument.
static inline void *transit_curl_function(void *library, const char *name) { return dlsym(library, name); }
static inline void *transit_curl_open(const char *name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }

typedef CURLcode (*transit_curl_setter)(void *, CURLoption, ...);
typedef size_t (*transit_curl_receiver)(const char *, size_t, size_t, void *);

static inline CURLcode transit_curl_set_number(void *setter, void *handle, CURLoption option, long value) {
  return ((transit_curl_setter)setter)(handle, option, value);
}
static inline CURLcode transit_curl_set_text(void *setter, void *handle, CURLoption option, const char *value) {
  return ((transit_curl_setter)setter)(handle, option, value);
}
static inline CURLcode transit_curl_set_pointer(void *setter, void *handle, CURLoption option, void *value) {
  return ((transit_curl_setter)setter)(handle, option, value);
}
static inline CURLcode transit_curl_set_receiver(void *setter, void *handle, CURLoption option,
                                                 transit_curl_receiver value) {
  return ((transit_curl_setter)setter)(handle, option, value);
}
