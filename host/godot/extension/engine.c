#include "engine.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(X) \
    X(ClassdbConstructObject2, classdb_construct_object2) \
    X(ClassdbGetMethodBind, classdb_get_method_bind) \
    X(ClassdbRegisterExtensionClass5, classdb_register_extension_class5) \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class) \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor) \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor) \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall) \
    X(ObjectSetInstance, object_set_instance) \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index) \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars) \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars) \
    X(StringToUtf8Chars, string_to_utf8_chars) \
    X(VariantCall, variant_call) \
    X(VariantCanConvertStrict, variant_can_convert_strict) \
    X(VariantConstruct, variant_construct) \
    X(VariantDestroy, variant_destroy) \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor) \
    X(VariantGetPtrInternalGetter, variant_get_ptr_internal_getter) \
    X(VariantGetType, variant_get_type) \
    X(VariantNewNil, variant_new_nil) \
    X(VariantSetKeyed, variant_set_keyed)

/* The header's name for this one doesn't follow the rest. */
typedef GDExtensionInterfaceGetVariantGetInternalPtrFunc GDExtensionInterfaceVariantGetPtrInternalGetter;

#define DECLARE(type, name) GDExtensionInterface##type name;
static struct {
    FUNCTIONS(DECLARE)
    GDExtensionClassLibraryPtr library;
} godot;

/* Of Object.notification, as `godot --dump-extension-api` lists it. Later versions keep old hashes working. */
#define NOTIFICATION_HASH 4023243586
#define NOTIFICATION_POSTINITIALIZE 0
#define PROPERTY_USAGE_DEFAULT 6

/* A String or a StringName. */
typedef struct Text {
    void *opaque;
} Text;

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort();
    return memory;
}

static void destroy(GDExtensionVariantType type, void *value) {
    GDExtensionPtrDestructor destructor = godot.variant_get_ptr_destructor(type);
    if (destructor) destructor(value);
}

static Text name_of(const char *utf8) {
    Text name;
    godot.string_name_new_with_utf8_chars(&name, utf8);
    return name;
}

/* Calls a built-in type's method of one argument, which it takes over. */
static void call_with(Variant *self, const char *method, Variant argument) {
    Text name = name_of(method);
    Variant result;
    GDExtensionCallError error;
    godot.variant_call(self, &name, (GDExtensionConstVariantPtr[]){&argument}, 1, &result, &error);
    godot.variant_destroy(&result);
    godot.variant_destroy(&argument);
    destroy(TYPE(STRING_NAME), &name);
}

Variant variant_nil(void) {
    Variant variant;
    godot.variant_new_nil(&variant);
    return variant;
}

Variant variant_of(GDExtensionVariantType type, const void *value) {
    Variant variant;
    godot.get_variant_from_type_constructor(type)(&variant, (void *)value);
    return variant;
}

Variant variant_empty(GDExtensionVariantType type) {
    Variant variant;
    GDExtensionCallError error;
    godot.variant_construct(type, &variant, NULL, 0, &error);
    return variant;
}

Variant variant_bool(GDExtensionBool value) { return variant_of(TYPE(BOOL), &value); }
Variant variant_int(int64_t value) { return variant_of(TYPE(INT), &value); }
Variant variant_float(double value) { return variant_of(TYPE(FLOAT), &value); }

Variant variant_text(const char *utf8) {
    Text text;
    godot.string_new_with_utf8_chars(&text, utf8);
    Variant variant = variant_of(TYPE(STRING), &text);
    destroy(TYPE(STRING), &text);
    return variant;
}

Variant variant_bytes(const uint8_t *bytes, size_t length) {
    Variant variant = variant_empty(TYPE(PACKED_BYTE_ARRAY));
    if (length == 0) return variant;
    call_with(&variant, "resize", variant_int((int64_t)length));
    void *array = godot.variant_get_ptr_internal_getter(TYPE(PACKED_BYTE_ARRAY))(&variant);
    uint8_t *start = godot.packed_byte_array_operator_index(array, 0);
    if (start) memcpy(start, bytes, length);
    return variant;
}

void variant_read(const Variant *variant, GDExtensionVariantType type, void *value) {
    godot.get_variant_to_type_constructor(type)(value, (void *)variant);
}

int64_t variant_to_int(const Variant *variant) {
    int64_t value;
    variant_read(variant, TYPE(INT), &value);
    return value;
}

char *variant_to_text(const Variant *variant) {
    Text text = {0};
    variant_read(variant, TYPE(STRING), &text);
    GDExtensionInt length = godot.string_to_utf8_chars(&text, NULL, 0);
    char *utf8 = allocate((size_t)length + 1);
    godot.string_to_utf8_chars(&text, utf8, length);
    destroy(TYPE(STRING), &text);
    return utf8;
}

void dictionary_set(Variant *dictionary, const char *key, Variant value) {
    Variant name = variant_text(key);
    GDExtensionBool valid;
    godot.variant_set_keyed(dictionary, &name, &value, &valid);
    godot.variant_destroy(&name);
    godot.variant_destroy(&value);
}

void array_append(Variant *array, Variant value) { call_with(array, "append", value); }

static int argument_count(const Method *method) {
    int count = 0;
    while (count < MAX_ARGUMENTS && method->arguments[count].name) count++;
    return count;
}

static Variant run(const Method *method, void *instance, Variant *arguments) {
    Variant result = method->run(instance, arguments);
    for (int index = 0; index < argument_count(method); index++) godot.variant_destroy(&arguments[index]);
    return result;
}

/* A call from untyped code, whose arguments may be anything. */
static void call_checked(void *data, void *instance, const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                         GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const Method *method = data;
    int wanted = argument_count(method);
    if (count != wanted) {
        error->error =
            count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = wanted;
        return;
    }
    for (int index = 0; index < wanted; index++) {
        GDExtensionVariantType type = method->arguments[index].type;
        if (godot.variant_can_convert_strict(godot.variant_get_type(given[index]), type)) continue;
        *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index, (int32_t)type};
        return;
    }
    Variant arguments[MAX_ARGUMENTS];
    for (int index = 0; index < wanted; index++) {
        godot.variant_construct(method->arguments[index].type, &arguments[index], &given[index], 1, error);
    }
    godot.variant_destroy(result);
    *(Variant *)result = run(method, instance, arguments);
}

/* A call from typed code, with bare values. `result` holds one already. */
static void call_typed(void *data, void *instance, const GDExtensionConstTypePtr *given, GDExtensionTypePtr result) {
    const Method *method = data;
    Variant arguments[MAX_ARGUMENTS];
    for (int index = 0; index < argument_count(method); index++) {
        arguments[index] = variant_of(method->arguments[index].type, given[index]);
    }
    Variant returned = run(method, instance, arguments);
    if (method->returns != TYPE(NIL)) {
        destroy(method->returns, result);
        variant_read(&returned, method->returns, result);
    }
    godot.variant_destroy(&returned);
}

static void declare_method(Text *class_name, const Method *method) {
    int count = argument_count(method);
    Text name = name_of(method->name), no_name = name_of(""), no_hint;
    godot.string_new_with_utf8_chars(&no_hint, "");
    GDExtensionPropertyInfo returned = {method->returns, &no_name, &no_name, 0, &no_hint, PROPERTY_USAGE_DEFAULT};

    Text names[MAX_ARGUMENTS];
    GDExtensionPropertyInfo arguments[MAX_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[MAX_ARGUMENTS] = {0};
    for (int index = 0; index < count; index++) {
        names[index] = name_of(method->arguments[index].name);
        arguments[index] = returned;
        arguments[index].type = method->arguments[index].type;
        arguments[index].name = &names[index];
    }
    GDExtensionClassMethodInfo info = {
        .name = &name,
        .method_userdata = (void *)method,
        .call_func = call_checked,
        .ptrcall_func = call_typed,
        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
        .has_return_value = method->returns != TYPE(NIL),
        .return_value_info = &returned,
        .argument_count = (uint32_t)count,
        .arguments_info = arguments,
        .arguments_metadata = metadata,
    };
    godot.classdb_register_extension_class_method(godot.library, class_name, &info);

    for (int index = 0; index < count; index++) destroy(TYPE(STRING_NAME), &names[index]);
    destroy(TYPE(STRING_NAME), &name);
    destroy(TYPE(STRING_NAME), &no_name);
    destroy(TYPE(STRING), &no_hint);
}

static void notify_made(GDExtensionObjectPtr object) {
    Text owner = name_of("Object"), name = name_of("notification");
    GDExtensionMethodBindPtr method = godot.classdb_get_method_bind(&owner, &name, NOTIFICATION_HASH);
    int64_t what = NOTIFICATION_POSTINITIALIZE;
    GDExtensionBool reversed = false;
    godot.object_method_bind_ptrcall(method, object, (GDExtensionConstTypePtr[]){&what, &reversed}, NULL);
    destroy(TYPE(STRING_NAME), &owner);
    destroy(TYPE(STRING_NAME), &name);
}

static GDExtensionObjectPtr create_instance(void *data, GDExtensionBool notify) {
    const Class *declared = data;
    Text name = name_of(declared->name), parent = name_of("RefCounted");
    GDExtensionObjectPtr object = godot.classdb_construct_object2(&parent);
    godot.object_set_instance(object, &name, allocate(declared->size));
    if (notify) notify_made(object);
    destroy(TYPE(STRING_NAME), &name);
    destroy(TYPE(STRING_NAME), &parent);
    return object;
}

static void free_instance(void *data, void *instance) {
    ((const Class *)data)->finish(instance);
    free(instance);
}

static void initialize(void *data, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    const Class *declared = data;
    Text name = name_of(declared->name), parent = name_of("RefCounted");
    GDExtensionClassCreationInfo5 info = {
        .is_exposed = true,
        .create_instance_func = create_instance,
        .free_instance_func = free_instance,
        .class_userdata = data,
    };
    godot.classdb_register_extension_class5(godot.library, &name, &parent, &info);
    for (size_t index = 0; index < declared->method_count; index++) declare_method(&name, &declared->methods[index]);
    destroy(TYPE(STRING_NAME), &name);
    destroy(TYPE(STRING_NAME), &parent);
}

static void deinitialize(void *data, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    Text name = name_of(((const Class *)data)->name);
    godot.classdb_unregister_extension_class(godot.library, &name);
    destroy(TYPE(STRING_NAME), &name);
}

GDExtensionBool engine_start(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                             GDExtensionInitialization *initialization, const Class *declared) {
#define FIND(type, name) \
    if (!(godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name))) return false;
    FUNCTIONS(FIND)
    godot.library = library;
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, (void *)declared, initialize, deinitialize};
    return true;
}
