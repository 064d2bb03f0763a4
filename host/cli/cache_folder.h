#pragma once

// PoCL offers no device unless it can write its cache. Where the home folder is read-only, this
// points XDG_CACHE_HOME at a private folder under TMPDIR. Call it before any thread starts.
void provide_cache_folder(void);
