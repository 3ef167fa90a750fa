#include "autograder/system/confine.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>

namespace cudalab {
namespace {

#if defined(__x86_64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "CUDA Labs runs on x86-64 and 64-bit Arm."
#endif

constexpr std::uint32_t kRefuse = SECCOMP_RET_ERRNO | EPERM;

// A seccomp program. It has a fixed size, since nothing may allocate after a fork.
class Filter {
 public:
  Filter() {
    constexpr std::uint32_t kFirstX32Call = 0x40000000;
    load(offsetof(seccomp_data, arch));
    add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0));
    finish(kRefuse);
    load(offsetof(seccomp_data, nr));
    add(BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, kFirstX32Call, 0, 1));
    finish(kRefuse);
  }

  void always(std::uint32_t call, std::uint32_t action) {
    add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    finish(action);
  }

  // `test` is BPF_JEQ or BPF_JSET, between the call's first argument and `value`.
  void by_argument(std::uint32_t call, std::uint16_t test, std::uint32_t value,
                   std::uint32_t if_true, std::uint32_t if_false) {
    add(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4));
    load(offsetof(seccomp_data, args));
    add({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), 0, 1, value});
    finish(if_true);
    finish(if_false);
  }

  // Where the kernel has no seccomp this fails, and killing the process group is the only guard.
  void install() {
    finish(SECCOMP_RET_ALLOW);
    const sock_fprog program{size_, steps_.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
  }

 private:
  void add(sock_filter step) { steps_[size_++] = step; }
  void load(std::uint32_t offset) { add(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)); }
  void finish(std::uint32_t action) { add(BPF_STMT(BPF_RET | BPF_K, action)); }

  std::array<sock_filter, 64> steps_{};
  std::uint16_t size_ = 0;
};

}  // namespace

void confine_to_one_process() {
  Filter filter;
#ifdef SYS_fork
  filter.always(SYS_fork, kRefuse);
  filter.always(SYS_vfork, kRefuse);
#endif
  // A filter cannot read clone3's flags. Told that it is missing, the C library uses clone.
  filter.always(SYS_clone3, SECCOMP_RET_ERRNO | ENOSYS);
  filter.by_argument(SYS_clone, BPF_JSET, CLONE_THREAD, SECCOMP_RET_ALLOW, kRefuse);
  for (const int call : {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo}) {
    filter.by_argument(call, BPF_JEQ, getpid(), SECCOMP_RET_ALLOW, kRefuse);
  }
  filter.by_argument(SYS_prctl, BPF_JEQ, PR_SET_PDEATHSIG, kRefuse, SECCOMP_RET_ALLOW);
  filter.install();
}

}  // namespace cudalab
