#include "calls.h"

#include <stdarg.h>
#include <stdio.h>

void end_refused(mission_string_t reason, const char *file, int line) {
    run_explain_trap(formatted("%.*s, at %s:%d", (int)reason.len, (const char *)reason.ptr, file, line));
    __builtin_trap();
}

mission_string_t text(const char *chars) {
    return *TEXT(chars);
}

// The host takes only UTF-8, so a cut must not leave a part of a character.
static void drop_last_character(char *chars) {
    size_t last = strlen(chars) - 1;
    while (last > 0 && (chars[last] & 0xc0) == 0x80) {
        last--;
    }
    chars[last] = '\0';
}

mission_string_t *formatted(const char *format, ...) {
    static char buffer[512];
    static mission_string_t result;

    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(buffer, sizeof buffer, format, arguments);
    va_end(arguments);

    if (length >= (int)sizeof buffer) {
        drop_last_character(buffer);
    }
    result = text(buffer);
    return &result;
}
