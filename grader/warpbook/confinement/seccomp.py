"""The system calls that confined code is refused, through libseccomp."""

import ctypes
import errno
import functools
import os

_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_NOT_EQUAL, _MASKED_EQUAL = 1, 7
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


class Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("comparison", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


def _differs(argument: int, value: int) -> Condition:
    return Condition(argument, _NOT_EQUAL, value, 0)


def _has(argument: int, mask: int, value: int) -> Condition:
    return Condition(argument, _MASKED_EQUAL, mask, value)


class Filter:
    def __init__(self) -> None:
        self._library = ctypes.CDLL("libseccomp.so.2")
        self._library.seccomp_init.restype = ctypes.c_void_p
        self._context = ctypes.c_void_p(self._library.seccomp_init(ctypes.c_uint32(_ALLOW)))

    def _call(self, function: str, *arguments: object) -> None:
        if (result := getattr(self._library, function)(self._context, *arguments)) < 0:
            raise OSError(f"seccomp: {os.strerror(-result)}")

    def refuse(self, names: str, when: Condition | None = None, error: int = errno.EPERM) -> None:
        for name in names.split():
            number = _RECENT.get(name) or self._library.seccomp_syscall_resolve_name(name.encode())
            if number >= 0:  # Otherwise this architecture lacks the call.
                conditions = (1, ctypes.byref(when)) if when else (0, None)
                self._call("seccomp_rule_add_array", _FAIL_WITH | error, number, *conditions)

    def export(self) -> bytes:
        with os.fdopen(os.memfd_create("filter"), "rb") as file:
            self._call("seccomp_export_bpf", file.fileno())
            file.seek(0)
            return file.read()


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


def keep_to_itself(rules: Filter) -> None:
    """What namespaces would hide, and Landlock does not cover on every kernel."""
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
            keep_to_itself(rules)
    return rules.export()
