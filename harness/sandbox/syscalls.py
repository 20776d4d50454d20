"""The system calls that student code may make on Linux. Any other fails with EPERM."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import termios
from collections.abc import Callable

import pyseccomp as seccomp

HARMLESS = """
    read readv pread64 write writev lseek close close_range dup dup2 dup3 getdents64 getcwd chdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    mmap munmap mremap mprotect madvise brk mbind
    futex set_robust_list rseq sched_yield sched_getaffinity gettid getpid getppid
    getuid geteuid getgid getegid uname sysinfo getrusage getrlimit times getrandom
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer pause restart_syscall
    clock_gettime clock_getres gettimeofday time nanosleep clock_nanosleep
    poll ppoll select pselect6 exit exit_group
    pipe pipe2 epoll_create1 epoll_ctl epoll_wait epoll_pwait sendto recvfrom getsockname
"""
# Landlock keeps these to the working folder. It cannot do so for chmod or utime.
ON_FILES = """
    mkdir mkdirat unlink unlinkat rmdir rename renameat renameat2
    pwrite64 ftruncate fsync fdatasync flock fchdir umask memfd_create
"""
SOCKET_TYPE = 0xF  # the bits that are not flags
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
INSTRUCTION_BYTES = 8


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def compile_filter() -> Callable[[], None]:
    """Returns what loads the filter."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *arguments: object) -> None:
        rules.add_rule(seccomp.ALLOW, name, *arguments)

    for name in (HARMLESS + ON_FILES).split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened only to read be truncated.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for name in ("listxattr", "llistxattr"):  # shutil.copy2 goes on after this error alone
        rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
    # For asyncio. A pair of streams reaches only itself; datagrams could be sent anywhere.
    stream = seccomp.Arg(1, seccomp.MASKED_EQ, SOCKET_TYPE, socket.SOCK_STREAM)
    allow("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), stream)
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # Its flags cannot be read, and on this error libc falls back on clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # Not F_SETOWN, which would send signals to another process.
    locking = fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW  # as sqlite3 does
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC, *locking):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in ("TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO"):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, getattr(termios, request)))
    itself = seccomp.Arg(0, seccomp.EQ, 0)
    allow("prlimit64", itself, seccomp.Arg(2, seccomp.EQ, 0))
    allow("prlimit64", itself, seccomp.Arg(1, seccomp.EQ, resource.RLIMIT_STACK))

    source, sink = os.pipe()  # the program is a few kilobytes, so it fits
    with open(sink, "wb") as file:
        rules.export_bpf(file)
    with open(source, "rb") as reader:
        instructions = reader.read()
    program = _Program(len(instructions) // INSTRUCTION_BYTES, instructions)
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)

    def load() -> None:
        for arguments in (
            (PR_SET_PDEATHSIG, signal.SIGKILL, 0),
            (PR_SET_NO_NEW_PRIVS, 1, 0),
            (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program)),
        ):
            if prctl(*arguments, 0, 0):
                raise OSError(ctypes.get_errno(), "the kernel refused the seccomp filter")

    return load
