// The way to a child process. A socket, unlike a pipe, can be written to with no signal when its
// reader has gone.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Programs that are started inherit neither end. These set errno if they fail.
bool channel_open(int ends[2]);
bool channel_send(int end, const void *bytes, size_t size);
bool channel_receive(int end, void *bytes, size_t size);
