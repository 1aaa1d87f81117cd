#include "landlock.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "checked.h"

namespace warpbook::confine {
namespace {

// Spelled out, since the headers may be older than the kernel. All architectures agree on them.
constexpr long kCreateRuleset = 444, kAddRule = 445, kRestrictSelf = 446;
constexpr long kAskForVersion = 1, kPathBeneath = 1;
constexpr std::array<int, 5> kRightsByVersion = {13, 14, 15, 15, 16};
// Execute, write, read, truncate and ioctl. The other rights are for folders.
constexpr std::uint64_t kRightsOfFiles = 0b1100'0000'0000'0111;

struct [[gnu::packed]] Rule {
  std::uint64_t rights;
  std::int32_t descriptor;
};

std::uint64_t known_rights() {
  const long version = checked(syscall(kCreateRuleset, nullptr, 0L, kAskForVersion), "Landlock");
  const int count = kRightsByVersion.at(std::min<long>(version, kRightsByVersion.size()) - 1);
  return (std::uint64_t{1} << count) - 1;
}

void allow(long ruleset, const std::string& path, std::uint64_t rights) {
  const int descriptor = open(path.c_str(), O_PATH);
  if (descriptor < 0 && errno == ENOENT) return;
  struct stat status {};
  checked(fstat(checked(descriptor, path), &status), path);
  const Rule rule{S_ISDIR(status.st_mode) ? rights : rights & kRightsOfFiles, descriptor};
  checked(syscall(kAddRule, ruleset, kPathBeneath, &rule, 0L), "Landlock");
  close(descriptor);
}

// Root keeps only the one that lets it read other users' files, which Landlock still limits.
void drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  checked(syscall(SYS_capget, &header, sets.data()), "reading capabilities");
  const std::uint32_t kept = sets[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
  sets = {{{.effective = kept, .permitted = kept, .inheritable = 0}}};
  checked(syscall(SYS_capset, &header, sets.data()), "dropping capabilities");
}

}  // namespace

void restrict_to(const std::vector<Grant>& grants) {
  const std::uint64_t known = known_rights();
  const long ruleset = checked(syscall(kCreateRuleset, &known, sizeof known, 0L), "Landlock");
  for (const Grant& grant : grants) allow(ruleset, grant.path, grant.rights & known);
  checked(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L), "Landlock");
  drop_capabilities();
  checked(syscall(kRestrictSelf, ruleset, 0L), "Landlock");
  close(static_cast<int>(ruleset));
}

}  // namespace warpbook::confine
