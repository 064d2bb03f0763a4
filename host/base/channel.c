#include "base/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>

bool channel_open(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
           fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

bool channel_send(int end, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t part = send(end, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (part < 0 && errno != EINTR)
            return false;
        done += part > 0 ? (size_t)part : 0;
    }
    return true;
}

bool channel_receive(int end, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t part = recv(end, (char *)bytes + done, size - done, 0);
        if (part == 0 || (part < 0 && errno != EINTR))
            return false;
        done += part > 0 ? (size_t)part : 0;
    }
    return true;
}
