// Stand-ins for libgit2's TLS, SSH and Kerberos modules, for the statically linked release build only.
//
// Transit leaves the network to the git executable, so libgit2 never needs them. Without them the executable loads
// no crypto libraries and git_libgit2_init does not parse the CA bundle, which would dominate a short command.
// The names are private to libgit2 1.5; Scripts/release-flags links the shared library for any other version, or if
// probe.c fails with them.
int git_mbedtls_stream_global_init(void) { return 0; }
int git_transport_ssh_global_init(void) { return 0; }
int git_mbedtls_stream_new(void) { return -1; }
int git_mbedtls_stream_wrap(void) { return -1; }
int git_mbedtls__set_cert_location(void) { return -1; }
int git_smart_subtransport_ssh(void) { return -1; }
int git_http_auth_negotiate(void) { return -1; }
