"""The system calls that confined code is refused, through libseccomp."""

import errno
import functools
import os
from typing import NamedTuple

from warpbook.base.errors import WarpbookError

_INT = 0xFFFFFFFF  # The kernel ignores the upper half of an `int`, so a comparison must too.

_AF_UNIX, _SOCKET_TYPE, _SOCK_DGRAM, _SOCK_RAW = 1, 0xF, 2, 3
_CLONE_THREAD = 0x10000
_F_SETOWN, _F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 8, 15, 0x8901, 0x8902
_OWN_ID = 0x7E1F7E1F  # harness/confine/filter.cpp puts the process's id in its place.

_NEW_PROCESSES = "fork vfork unshare setns"
_OTHER_PROCESSES = "ptrace process_vm_readv process_vm_writev pidfd_open pidfd_send_signal tkill"
_LASTING_STATE = "shmget shmat msgget msgsnd msgrcv semget mq_open add_key request_key keyctl"
_KERNEL_SURFACE = "bpf perf_event_open userfaultfd mount open_by_handle_at"
_FILE_ATTRIBUTES = (
    "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat "
    "setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat "
    "truncate"
)
# An older libseccomp does not know these. Their numbers are the same on every architecture.
_RECENT = {"fchmodat2": 452, "setxattrat": 463, "removexattrat": 466}


class NoSeccomp(WarpbookError):
    pass


class Condition(NamedTuple):
    argument: int
    comparison: str  # The name of pyseccomp's constant.
    operands: tuple[int, ...]


def _differs(argument: int, value: int) -> Condition:
    return Condition(argument, "NE", (value,))


def _has(argument: int, mask: int, value: int) -> Condition:
    return Condition(argument, "MASKED_EQ", (mask, value))


class Filter:
    def __init__(self) -> None:
        try:
            import pyseccomp  # type: ignore[import-untyped,unused-ignore]
        except (RuntimeError, OSError):  # Importing it loads the system's library.
            raise NoSeccomp("libseccomp is not installed") from None
        self._seccomp = pyseccomp
        self._filter = pyseccomp.SyscallFilter(pyseccomp.ALLOW)

    def refuse(self, names: str, when: Condition | None = None, error: int = errno.EPERM) -> None:
        seccomp, conditions = self._seccomp, []
        if when:
            comparison = getattr(seccomp, when.comparison)
            conditions.append(seccomp.Arg(when.argument, comparison, *when.operands))
        for name in names.split():
            number = _RECENT.get(name) or seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)
            if number >= 0:  # Otherwise this architecture lacks the call.
                self._filter.add_rule(seccomp.ERRNO(error), number, *conditions)

    def export(self) -> bytes:
        reading, writing = os.pipe()  # It holds far more than a filter, and needs no disk.
        with os.fdopen(reading, "rb") as exported:
            with os.fdopen(writing, "wb") as file:
                self._filter.export_bpf(file)
            return exported.read()


def forbid_network(rules: Filter) -> None:
    """NVIDIA's driver must be able to make a local socket, but it need not reach anyone."""
    rules.refuse("socket socketpair", _differs(0, _AF_UNIX))
    for connectionless in (_SOCK_DGRAM, _SOCK_RAW):
        rules.refuse("socket socketpair", _has(1, _SOCKET_TYPE, connectionless))
    rules.refuse("connect", error=errno.ENOENT)
    rules.refuse("accept accept4 io_uring_setup")


def forbid_to_answers(rules: Filter) -> None:
    for names in (_NEW_PROCESSES, _OTHER_PROCESSES, _LASTING_STATE, _KERNEL_SURFACE):
        rules.refuse(names)
    rules.refuse("clone", _has(0, _CLONE_THREAD, 0))
    # Its flags cannot be inspected. Told that it is missing, the C library uses `clone`.
    rules.refuse("clone3", error=errno.ENOSYS)


def forbid_what_landlock_misses(rules: Filter) -> None:
    """Without namespaces, these calls could affect other processes or files despite Landlock."""
    rules.refuse("kill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", _differs(0, _OWN_ID))
    rules.refuse("prlimit64 sched_setaffinity sched_setscheduler sched_setattr", _differs(0, 0))
    rules.refuse("setpriority ioprio_set")
    for command in (_F_SETOWN, _F_SETOWN_EX):
        rules.refuse("fcntl", _has(1, _INT, command))
    for request in (_FIOSETOWN, _SIOCSPGRP):
        rules.refuse("ioctl", _has(1, _INT, request))
    rules.refuse(_FILE_ATTRIBUTES)
    for name, flags in (("open", 1), ("openat", 2)):
        rules.refuse(name, _has(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY | os.O_TRUNC))
    rules.refuse("openat2", error=errno.ENOSYS)


@functools.cache
def compiled_filter(*, runs_answer: bool, in_namespaces: bool) -> bytes:
    rules = Filter()
    forbid_network(rules)
    if runs_answer:
        forbid_to_answers(rules)
        if not in_namespaces:
            forbid_what_landlock_misses(rules)
    return rules.export()
