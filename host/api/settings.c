#include "api/handles.h"

#include "options/values.h"

#include <cltrace/options.h>

cltrace_settings cltrace_default_settings(void) {
    return settings_unset();
}

cltrace_load_options cltrace_default_load_options(void) {
    return load_options_unset();
}

cltrace_status cltrace_check_settings(const cltrace_settings *settings, cltrace_error *error) {
    if (!settings)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(settings_check(settings, &cause), &cause, error);
}

const cltrace_option *cltrace_option_at(size_t index) {
    const OptionRow *row = option_rows;
    for (; row->option.name && index > 0; index--)
        row++;
    return row->option.name ? &row->option : NULL;
}

cltrace_status cltrace_option_parse(const cltrace_option *option, const char *text, void *owner,
                                    cltrace_error *error) {
    if (!option || !owner)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(value_parse(option, text, owner, &cause), &cause, error);
}
