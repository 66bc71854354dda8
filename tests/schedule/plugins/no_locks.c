/* Preloaded, it makes every file system one without locks. NO_LOCKS_ERRNO is how they fail. */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fcntl(int file, int command, ...) {
  if (command == F_GETLK || command == F_SETLK || command == F_OFD_GETLK ||
      command == F_OFD_SETLK) {
    errno = atoi(getenv("NO_LOCKS_ERRNO"));
    return -1;
  }
  va_list arguments;
  va_start(arguments, command);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  return (int)syscall(SYS_fcntl, file, command, argument);
}

int fcntl64(int file, int command, ...) __attribute__((alias("fcntl")));
