/* The little of Godot's C interface that the extension needs: making and reading Variants, and declaring a class. */

#ifndef ENGINE_H
#define ENGINE_H

#include <stddef.h>
#include <stdint.h>

#include "gdextension_interface.h"

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
#define MAX_ARGUMENTS 5

/* Room for a Variant, or for any value that one of ours holds. Whoever is given one destroys it or passes it on. */
typedef struct Variant {
    uint64_t opaque[3];
} Variant;

Variant variant_nil(void);
/* `value` is as Godot lays it out: a uint8_t, an int64_t, a double, or a vector's floats. */
Variant variant_of(GDExtensionVariantType type, const void *value);
Variant variant_empty(GDExtensionVariantType type);
Variant variant_bool(GDExtensionBool value);
Variant variant_int(int64_t value);
Variant variant_float(double value);
Variant variant_text(const char *utf8);
Variant variant_bytes(const uint8_t *bytes, size_t length);

/* The Variant must hold that type. */
void variant_read(const Variant *variant, GDExtensionVariantType type, void *value);
int64_t variant_to_int(const Variant *variant);
/* UTF-8, for the caller to free. */
char *variant_to_text(const Variant *variant);

/* Both take `value` over. */
void dictionary_set(Variant *dictionary, const char *key, Variant value);
void array_append(Variant *array, Variant value);

typedef struct Argument {
    const char *name;
    GDExtensionVariantType type;
} Argument;

typedef struct Method {
    const char *name;
    /* Its arguments have the declared types. */
    Variant (*run)(void *instance, const Variant *arguments);
    GDExtensionVariantType returns;
    /* Up to the first without a name. */
    Argument arguments[MAX_ARGUMENTS];
} Method;

/* A RefCounted, whose instance starts as `size` zeros. */
typedef struct Class {
    const char *name;
    size_t size;
    void (*finish)(void *instance);
    const Method *methods;
    size_t method_count;
} Class;

/* The whole of an entry point, for a library with one class. */
GDExtensionBool engine_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                             GDExtensionInitialization *initialization, const Class *declared);

#endif
