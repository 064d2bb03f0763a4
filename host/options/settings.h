// What is done alike to every row of the table.
#pragma once

#include "base/error.h"
#include "options/table.h"

// Nothing is set.
cltrace_settings settings_unset(void);
cltrace_load_options load_options_unset(void);

bool settings_check(const cltrace_settings *settings, Error *error);
bool load_options_check(const cltrace_load_options *options, Error *error);

// These set only what is unset.
void settings_fill(cltrace_settings *settings, const cltrace_settings *from);
void settings_fill_usual(cltrace_settings *settings);

// Goes on from `hash` with the settings that are set and change samples, from this offset on.
uint64_t settings_hash(uint64_t hash, const cltrace_settings *settings, size_t first_offset);
