// What makes the generated bindings short to call.

#pragma once

#include <string.h>

#include "mission.h"

// Calls a function that the host can refuse, without its last argument, which is for the reason.
// A refusal ends the run with that reason, and with the file and line of the call.
#define CALL(function, ...)                          \
    do {                                             \
        mission_string_t reason;                     \
        if (!function(__VA_ARGS__, &reason)) {       \
            end_refused(reason, __FILE__, __LINE__); \
        }                                            \
    } while (0)

// A C string as an argument. Nothing is copied, and there is nothing to free.
#define TEXT(chars) (&(mission_string_t){(uint8_t *)(chars), strlen(chars)})

_Noreturn void end_refused(mission_string_t reason, const char *file, int line);

// A C string as a record's field.
mission_string_t text(const char *chars);

// As printf, cut to the size of a buffer that the next call overwrites.
__attribute__((format(printf, 1, 2))) mission_string_t *formatted(const char *format, ...);
