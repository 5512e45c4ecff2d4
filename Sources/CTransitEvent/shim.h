// The system's headers come first. libevent defines _GNU_SOURCE, which would give them other types than Swift has seen.
#include <netdb.h>
#include <netinet/in.h>
#include <sys/select.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <event2/listener.h>
#include <event2/util.h>
