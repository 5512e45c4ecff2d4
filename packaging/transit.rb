# Scripts/collect-release fills in the address and the checksum of a release's sources.
class Transit < Formula
  desc "Kanban task tracker that lives in a git repository"
  homepage "@HOMEPAGE@"
  url "@URL@"
  sha256 "@SHA256@"
  license "MIT"

  depends_on "pkgconf" => :build
  depends_on xcode: ["16.0", :build]
  depends_on "cmark-gfm"
  depends_on "libevent"
  depends_on "libgit2"
  depends_on macos: :sequoia
  depends_on "minizip"

  uses_from_macos "curl"
  uses_from_macos "expat"
  uses_from_macos "sqlite"

  def install
    system "swift", "build", "--disable-sandbox", "--configuration", "release", "--product", "transit"
    system "Scripts/stage", ".build/release/transit", prefix
  end

  test do
    system "git", "init", "--quiet"
    system "git", "config", "user.name", "Test"
    system "git", "config", "user.email", "test@example.com"
    system bin/"transit", "init"
    assert_match "T-1", shell_output("#{bin}/transit add First")
  end
end
